//! One thread for each element. The twins are in elementwise.cu.

use cuda_device::{DisjointSlice, kernel, launch_contract, thread};
use half::f16;

#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn add_f32(a: &[f32], b: &[f32], mut c: DisjointSlice<f32>) {
    let idx = thread::index_1d();
    let i = idx.get();
    if let Some(sum) = c.get_mut(idx) {
        *sum = a[i] + b[i];
    }
}

#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn add_f16(a: &[f16], b: &[f16], mut c: DisjointSlice<f16>) {
    let idx = thread::index_1d();
    let i = idx.get();
    if let Some(sum) = c.get_mut(idx) {
        *sum = a[i] + b[i];
    }
}

#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn saxpy(alpha: f32, x: &[f32], mut y: DisjointSlice<f32>) {
    let idx = thread::index_1d();
    let i = idx.get();
    if let Some(y) = y.get_mut(idx) {
        *y = alpha * x[i] + *y;
    }
}

fn gelu_of(x: f32) -> f32 {
    0.5 * x * (1.0 + (0.797_884_6 * (x + 0.044_715 * x * x * x)).tanh())
}

#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn gelu(x: &[f32], mut y: DisjointSlice<f32>) {
    let idx = thread::index_1d();
    let i = idx.get();
    if let Some(y) = y.get_mut(idx) {
        *y = gelu_of(x[i]);
    }
}
