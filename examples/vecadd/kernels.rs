//! The smallest useful kernel: one thread for each element.

use cuda_device::{DisjointSlice, kernel, launch_contract, thread};

/// Adds two arrays, element by element.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn vecadd(a: &[f32], b: &[f32], mut c: DisjointSlice<f32>) {
    let idx = thread::index_1d();
    let i = idx.get();
    if let Some(sum) = c.get_mut(idx) {
        *sum = a[i] + b[i];
    }
}
