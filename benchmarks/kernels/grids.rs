//! Kernels over two-dimensional arrays. The twins are in grids.cu.

use cuda_device::thread::{self, Runtime2DIndex};
use cuda_device::{DisjointSlice, SharedArray, kernel, launch_contract};

/// A 3 x 3 binomial blur of a byte image, whose edge pixels repeat.
#[kernel]
#[launch_contract(domain = 2, block = (32, 8, 1))]
pub fn blur(image: &[u8], height: i32, mut out: DisjointSlice<u8, Runtime2DIndex>) {
    let width = out.row_width() as i32;
    let Some(idx) = thread::index_2d_runtime(&out) else { return };
    let (x, y) = (idx.col() as i32, idx.row() as i32);
    if let Some(pixel) = out.get_mut(idx) {
        let mut sum = 0;
        for dy in -1..=1i32 {
            for dx in -1..=1i32 {
                let row = (y + dy).max(0).min(height - 1);
                let col = (x + dx).max(0).min(width - 1);
                sum += (2 - dy * dy) * (2 - dx * dx) * image[(row * width + col) as usize] as i32;
            }
        }
        *pixel = (sum >> 4) as u8;
    }
}

/// One five-point step of the heat equation. The border keeps its values.
#[kernel]
#[launch_contract(domain = 2, block = (32, 8, 1))]
pub fn stencil(grid: &[f32], height: u32, mut out: DisjointSlice<f32, Runtime2DIndex>) {
    let width = out.row_width() as usize;
    let Some(idx) = thread::index_2d_runtime(&out) else { return };
    let (x, y) = (idx.col(), idx.row());
    if let Some(cell) = out.get_mut(idx) {
        let i = y * width + x;
        if x == 0 || y == 0 || x == width - 1 || y == height as usize - 1 {
            *cell = grid[i];
        } else {
            *cell = 0.2 * (grid[i] + grid[i - 1] + grid[i + 1] + grid[i - width] + grid[i + width]);
        }
    }
}

/// Each block turns a 32 x 32 tile in shared memory.
#[kernel]
#[launch_contract(domain = 2, block = (32, 8, 1))]
pub fn transpose(input: &[f32], rows: u32, cols: u32, out: &mut [f32]) {
    static mut TILE: SharedArray<f32, { 32 * 33 }> = SharedArray::UNINIT;
    let (tx, ty) = (thread::threadIdx_x(), thread::threadIdx_y());
    let (left, top) = (thread::blockIdx_x() * 32, thread::blockIdx_y() * 32);
    for step in 0..4 {
        let j = ty + 8 * step;
        if top + j < rows && left + tx < cols {
            unsafe { TILE[(j * 33 + tx) as usize] = input[((top + j) * cols + left + tx) as usize] };
        }
    }
    thread::sync_threads();
    for step in 0..4 {
        let j = ty + 8 * step;
        if left + j < cols && top + tx < rows {
            out[((left + j) * rows + top + tx) as usize] = unsafe { TILE[(tx * 33 + j) as usize] };
        }
    }
}
