//! Transposes through a tile in shared memory, so that both the reads and the writes run along rows.

use cuda_device::{DisjointSlice, Runtime2DIndex, SharedArray, kernel, launch_contract, thread};

const TILE: usize = 16;
/// One spare element a row puts a column's elements in different banks.
const PITCH: usize = TILE + 1;

/// Writes the transpose of the `rows` by `cols` matrix. The grid covers the output.
#[kernel]
#[launch_contract(domain = 2, block = (16, 16, 1), requires = (input.len() == rows * cols))]
pub fn transpose(rows: u32, cols: u32, input: &[f32], mut output: DisjointSlice<f32, Runtime2DIndex>) {
    static mut STAGED: SharedArray<f32, { TILE * PITCH }> = SharedArray::UNINIT;
    let (x, y) = (thread::threadIdx_x() as usize, thread::threadIdx_y() as usize);
    let row = thread::blockIdx_x() as usize * TILE + y;
    let col = thread::blockIdx_y() as usize * TILE + x;

    let is_inside = row < rows as usize && col < cols as usize;
    unsafe { STAGED[y * PITCH + x] = if is_inside { input[row * cols as usize + col] } else { 0.0 } };
    thread::sync_threads();

    if let Some(idx) = thread::index_2d_runtime(&output)
        && let Some(slot) = output.get_mut(idx)
    {
        *slot = unsafe { STAGED[x * PITCH + y] };
    }
}
