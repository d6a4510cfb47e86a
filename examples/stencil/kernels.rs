//! One step of heat diffusion: each point becomes the mean of itself and its four neighbours.

use cuda_device::{DisjointSlice, kernel, launch_contract, shared, thread};

const WIDE: usize = 32;
const HIGH: usize = 8;
/// A tile has a border of one point, which belongs to the blocks around it.
const PITCH: usize = WIDE + 2;
const POINTS: usize = PITCH * (HIGH + 2);

/// Points beyond the edge repeat the nearest one inside. The grid covers the plate.
#[kernel]
#[launch_contract(domain = 2, block = (32, 8, 1), requires = (input.len() == rows * cols, output.len() == rows * cols, input.len() > 0))]
pub fn diffuse(rows: u32, cols: u32, input: &[f32], mut output: DisjointSlice<f32>) {
    let mut tile = shared::array::<f32, POINTS>();
    let (rows, cols) = (rows as usize, cols as usize);
    let (x, y) = (thread::threadIdx_x() as usize, thread::threadIdx_y() as usize);
    let (top, left) = (thread::blockIdx_y() as usize * HIGH, thread::blockIdx_x() as usize * WIDE);

    for at in (y * WIDE + x..POINTS).step_by(WIDE * HIGH) {
        let row = (top + at / PITCH).saturating_sub(1).min(rows - 1);
        let col = (left + at % PITCH).saturating_sub(1).min(cols - 1);
        tile[at] = input[row * cols + col];
    }
    thread::sync_threads();

    let (row, col, at) = (top + y, left + x, (y + 1) * PITCH + x + 1);
    if row < rows && col < cols {
        let sum = tile[at] + tile[at - 1] + tile[at + 1] + tile[at - PITCH] + tile[at + PITCH];
        output[row * cols + col] = 0.2 * sum;
    }
}
