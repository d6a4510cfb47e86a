pub fn pick(fast: bool, x: u32) {
    let _chosen = if fast {
        x + 1
    } else {
        x as f32
    };
}

pub fn sign(x: i32) -> i32 {
    if x > 0 {
        let one = 1;
        let two = one + one;
        let three = two + one;
        let four = three + one;
        let five = four + one;
        five / 5
    }
}

pub fn name(n: u32) {
    let _name = match n {
        0 => "none",
        1 => "one",
        _ => n,
    };
}
