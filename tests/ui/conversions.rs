fn norm(_row: &[f32], _scale: f32) {}

pub fn call(row: [f32; 4], lane: u32) -> usize {
    norm(row, 2);
    norm(&row);
    lane
}

pub fn tail(x: u32) -> u32 {
    x + 1;
}

pub fn index(row: &[f32], lane: u32) -> f32 {
    row[lane]
}
