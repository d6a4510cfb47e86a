//! Sums an array: each thread a strided share, each block a tree, and the blocks one atomic.

use cuda_device::atomic::{AtomicOrdering, DeviceAtomicF32};
use cuda_device::{SharedArray, kernel, launch_contract, thread};

const THREADS: usize = 256;

/// Adds the elements of `values` to `total[0]`. Any grid will do.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1), requires = (total.len() == 1))]
pub fn sum(values: &[f32], total: &[DeviceAtomicF32]) {
    static mut PARTIAL: SharedArray<f32, THREADS> = SharedArray::UNINIT;
    let t = thread::threadIdx_x() as usize;

    let mut mine = 0.0;
    let mut i = thread::index_1d().get();
    while i < values.len() {
        mine += values[i];
        i += thread::gridDim_x() as usize * THREADS;
    }
    unsafe { PARTIAL[t] = mine };

    let mut half = THREADS / 2;
    while half > 0 {
        thread::sync_threads();
        if t < half {
            unsafe { PARTIAL[t] += PARTIAL[t + half] };
        }
        half /= 2;
    }
    if t == 0 {
        total[0].fetch_add(unsafe { PARTIAL[0] }, AtomicOrdering::Relaxed);
    }
}
