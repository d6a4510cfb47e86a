//! A matrix product that stages square tiles of both operands in shared memory.

use cuda_device::{DisjointSlice, Runtime2DIndex, SharedArray, kernel, launch_contract, thread};

const TILE: usize = 16;

/// An element of a row-major matrix, and zero beyond its edges.
fn padded(matrix: &[f32], (rows, cols): (u32, u32), row: usize, col: usize) -> f32 {
    if row < rows as usize && col < cols as usize { matrix[row * cols as usize + col] } else { 0.0 }
}

/// `c = a b`, where `a` is `m` by `k` and `b` is `k` by `n`. The grid covers `c`.
#[kernel]
#[launch_contract(domain = 2, block = (16, 16, 1), requires = (a.len() == m * k, b.len() == k * n, c.len() == m * n))]
pub fn matmul(m: u32, n: u32, k: u32, a: &[f32], b: &[f32], mut c: DisjointSlice<f32, Runtime2DIndex>) {
    static mut A: SharedArray<f32, { TILE * TILE }> = SharedArray::UNINIT;
    static mut B: SharedArray<f32, { TILE * TILE }> = SharedArray::UNINIT;
    let (x, y) = (thread::threadIdx_x() as usize, thread::threadIdx_y() as usize);
    let (row, col) = (thread::index_2d_row(), thread::index_2d_col());

    let mut sum = 0.0;
    for start in (0..k as usize).step_by(TILE) {
        unsafe {
            A[y * TILE + x] = padded(a, (m, k), row, start + x);
            B[y * TILE + x] = padded(b, (k, n), start + y, col);
        }
        thread::sync_threads();
        for i in 0..TILE {
            sum += unsafe { A[y * TILE + i] * B[i * TILE + x] };
        }
        thread::sync_threads();
    }

    if let Some(idx) = thread::index_2d_runtime(&c)
        && let Some(slot) = c.get_mut(idx)
    {
        *slot = sum;
    }
}
