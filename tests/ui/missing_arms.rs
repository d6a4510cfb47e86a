pub enum Op {
    Add,
    Shift(u8),
    Load { aligned: bool },
}

pub fn cost(op: Op) -> u32 {
    match op {
        Op::Add => 1,
        Op::Shift(0..=31) => 2,
        Op::Load { aligned: true } => 4,
    }
}

pub fn first(row: &[f32]) -> f32 {
    let [x, ..] = row;
    *x
}
