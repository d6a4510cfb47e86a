const LANES: usize = 4;

pub fn certain(x: i32, a: [u8; LANES]) {
    let zero = 0;
    x / zero; //~ unconditional_panic
    x % 0; //~ unconditional_panic
    i32::MIN / -1; //~ unconditional_panic
    a[LANES]; //~ unconditional_panic
    255u8 + 1; //~ arithmetic_overflow
    x << 32; //~ arithmetic_overflow
    -i8::MIN; //~ arithmetic_overflow
    let pair = (0u32, 1u32);
    pair.0 - pair.1; //~ arithmetic_overflow
    let mut count = 250u8;
    count += 10; //~ arithmetic_overflow
    let _ = || 1u8 - 2; //~ arithmetic_overflow
}

pub fn uncertain<const N: usize>(flag: bool, a: [u8; LANES], generic: [u8; N]) {
    let mut divisor = 0;
    if flag {
        divisor = 1;
    }
    1 / divisor;
    let mut index = 9;
    *&mut index = 0;
    a[index];
    if LANES > 4 {
        a[4];
    }
    generic[7];
    N - 1;
}

pub fn dead_branches(value: Option<u8>) {
    const SCALE: f32 = 1.0;
    let zero = 0;
    if let Some(x) = value {
        x / zero;
    }
    if SCALE > 2.0 {
        1 / 0;
    }
}
