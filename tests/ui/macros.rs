macro_rules! doubled {
    ($value:expr) => {
        $value * 2.0
    };
}

macro_rules! quadrupled {
    ($value:expr) => {
        doubled!(doubled!($value))
    };
}

pub fn scale(n: u32) -> u32 {
    quadrupled!(n)
}

pub fn misuse(n: u32) {
    doubled!(n, n);
    assert_eq!(n, "one");
    panic!("{} of {}", n);
}
