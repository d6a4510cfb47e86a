pub fn relu(x: f32) -> f32 {
    if x > 0.0 {
        return x;

    0.0
}

pub fn idle() {}
