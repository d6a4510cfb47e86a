//! Kernels that are bound by arithmetic. The twins are in compute.cu.

use cuda_device::{DisjointSlice, SharedArray, float, kernel, launch_contract, thread};

/// `c = a * b`, in tiles of 128 x 128 of which each thread keeps 8 x 8 in registers.
/// `m` and `n` are multiples of 128, and `k` is one of 8.
#[kernel]
#[launch_contract(
    domain = 2,
    block = (256, 1, 1),
    requires = (a.len() >= m * k, b.len() >= k * n, c.len() >= m * n)
)]
pub fn matmul(m: u32, n: u32, k: u32, a: &[f32], b: &[f32], c: &mut [f32]) {
    static mut A: SharedArray<f32, { 8 * 128 }> = SharedArray::UNINIT;
    static mut B: SharedArray<f32, { 8 * 128 }> = SharedArray::UNINIT;
    let (m, n, k) = (m as usize, n as usize, k as usize);
    let t = thread::threadIdx_x() as usize;
    let (top, left) = (thread::blockIdx_y() as usize * 128, thread::blockIdx_x() as usize * 128);
    if top >= m || left >= n {
        return;
    }
    let (row, col) = (t / 16 * 8, t % 16 * 8);
    let mut sums = [[0.0f32; 8]; 8];
    let mut depth = 0;
    while depth < k {
        for i in 0..4 {
            unsafe {
                A[(t % 2 * 4 + i) * 128 + t / 2] = a[(top + t / 2) * k + depth + t % 2 * 4 + i];
                B[t / 32 * 128 + t % 32 * 4 + i] = b[(depth + t / 32) * n + left + t % 32 * 4 + i];
            }
        }
        thread::sync_threads();
        #[unroll]
        for step in 0..8 {
            let (mut column, mut line) = ([0.0; 8], [0.0; 8]);
            for i in 0..8 {
                column[i] = unsafe { A[step * 128 + row + i] };
                line[i] = unsafe { B[step * 128 + col + i] };
            }
            for i in 0..8 {
                for j in 0..8 {
                    sums[i][j] += column[i] * line[j];
                }
            }
        }
        thread::sync_threads();
        depth += 8;
    }
    for i in 0..8 {
        for j in 0..8 {
            c[(top + row + i) * n + left + col + j] = sums[i][j];
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Body {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub mass: f32,
}

/// The pull on each body of all the others.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn nbody(bodies: &[Body], mut pulls: DisjointSlice<Body>) {
    let count = pulls.len();
    let idx = thread::index_1d();
    let i = idx.get();
    if let Some(pull) = pulls.get_mut(idx) {
        let own = bodies[i];
        let (mut x, mut y, mut z) = (0.0, 0.0, 0.0);
        for j in 0..count {
            let other = bodies[j];
            let (dx, dy, dz) = (other.x - own.x, other.y - own.y, other.z - own.z);
            let inverse = float::rsqrt_approx_f32(dx * dx + dy * dy + dz * dz + 0.01);
            let strength = other.mass * inverse * inverse * inverse;
            x += dx * strength;
            y += dy * strength;
            z += dz * strength;
        }
        *pull = Body { x, y, z, mass: own.mass };
    }
}
