pub struct Size {
    width: u32,
    height: Pixels,
}

pub fn area(size: &Size) -> u32 {
    // Nothing follows from the unknown type of `height`.
    size.width * size.height
}

pub fn halve(n: u32) -> u32 {
    let half = n / 2
    half
}

pub fn scale(x: f32, by: u32) -> f32 {
    x * by
}

pub fn bump(n: u32) -> u32 {
    n += 1;
    n
}
