pub fn longer(a: &[f32], b: &[f32]) -> &[f32] {
    if a.len() > b.len() { a } else { b }
}

pub fn second<'a, 'b>(_: &'a f32, b: &'b f32) -> &'a f32 {
    b
}

pub fn scaler(gain: f32) -> impl Fn(f32) -> f32 {
    |x| x * gain
}
