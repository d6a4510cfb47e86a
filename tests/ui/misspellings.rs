use core::mem::swpa;

pub struct Point {
    pub depth: f32,
}

pub enum Mode {
    Fast,
}

pub fn length(point: &Point, values: &[f32]) -> f32 {
    let count = value.len();
    let _mode = Mode::Fats;
    point.detph + values.frist().unwrap() + count as f32
}

pub fn sum<T: Add>(_: T) {}
