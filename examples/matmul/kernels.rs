//! A matrix product that stages square tiles of both operands in shared memory.

use cuda_device::{DisjointSlice, kernel, launch_contract, shared, thread};

const TILE: usize = 16;

/// An element of a row-major matrix, and zero beyond its edges.
fn padded(matrix: &[f32], (rows, cols): (u32, u32), row: usize, col: usize) -> f32 {
    if row < rows as usize && col < cols as usize { matrix[row * cols as usize + col] } else { 0.0 }
}

/// `c = a b`, where `a` is `m` by `k` and `b` is `k` by `n`. The grid covers `c`.
#[kernel]
#[launch_contract(domain = 2, block = (16, 16, 1), requires = (a.len() == m * k, b.len() == k * n, c.len() == m * n))]
pub fn matmul(m: u32, n: u32, k: u32, a: &[f32], b: &[f32], mut c: DisjointSlice<f32>) {
    let mut a_tile = shared::array::<f32, { TILE * TILE }>();
    let mut b_tile = shared::array::<f32, { TILE * TILE }>();
    let (x, y) = (thread::threadIdx_x() as usize, thread::threadIdx_y() as usize);
    let (row, col) = (thread::index_2d_row(), thread::index_2d_col());

    let mut sum = 0.0;
    for start in (0..k as usize).step_by(TILE) {
        a_tile[y * TILE + x] = padded(a, (m, k), row, start + x);
        b_tile[y * TILE + x] = padded(b, (k, n), start + y, col);
        thread::sync_threads();
        for i in 0..TILE {
            sum += a_tile[y * TILE + i] * b_tile[i * TILE + x];
        }
        thread::sync_threads();
    }

    if row < m as usize && col < n as usize {
        c[row * n as usize + col] = sum;
    }
}
