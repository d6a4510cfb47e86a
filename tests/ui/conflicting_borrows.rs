pub fn rebase(row: &mut [f32]) -> f32 {
    let first = &row[0];
    row[1] = 0.0;
    *first
}

pub fn exchange(row: &mut [f32]) {
    core::mem::swap(&mut row[0], &mut row[1]);
}

pub fn dangle(x: f32) -> f32 {
    let chosen;
    {
        let doubled = x * 2.0;
        chosen = &doubled;
    }
    *chosen
}
