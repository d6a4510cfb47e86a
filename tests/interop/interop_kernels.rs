use core::ops::Add;
use cuda_device::atomic::{AtomicOrdering, DeviceAtomicF32};
use cuda_device::{DisjointSlice, kernel, launch_contract, thread};

#[kernel]
#[launch_contract(domain = 1, block = (64, 1, 1), requires = (x.len() >= y.len()))]
pub fn axpy(a: f32, x: &[f32], mut y: DisjointSlice<f32>) {
    if let Some((slot, idx)) = y.get_mut_indexed() {
        *slot += a * x[idx.get()];
    }
}

#[kernel]
#[launch_contract(domain = 1, block = (64, 1, 1))]
pub fn axpy_backward(a: f32, grad_y: &[f32], mut grad_x: DisjointSlice<f32>) {
    if let Some((slot, idx)) = grad_x.get_mut_indexed() {
        *slot = a * grad_y[idx.get()];
    }
}

#[kernel]
#[launch_contract(domain = 1, block = (64, 1, 1))]
pub fn total(x: &[f32], sum: &[DeviceAtomicF32]) {
    if let Some(value) = x.get(thread::index_1d().get()) {
        sum[0].fetch_add(*value, AtomicOrdering::Relaxed);
    }
}

#[kernel]
#[launch_contract(domain = 1, block = (64, 1, 1))]
pub fn double<T: Add<Output = T> + Copy>(x: &[T], mut y: DisjointSlice<T>) {
    if let Some((slot, idx)) = y.get_mut_indexed() {
        *slot = x[idx.get()] + x[idx.get()];
    }
}

#[kernel]
#[launch_contract(domain = 1, block = (64, 1, 1))]
pub fn copy<T: Copy>(x: &[T], mut y: DisjointSlice<T>) {
    if let Some((slot, idx)) = y.get_mut_indexed() {
        *slot = x[idx.get()];
    }
}

/// Adds one, after `DELAY` steps that cannot be optimised away.
#[kernel]
#[launch_contract(domain = 1, block = (64, 1, 1))]
pub fn slow_increment<const DELAY: u32>(mut y: DisjointSlice<u32>) {
    const { assert!(DELAY != 13) };
    if let Some(slot) = y.get_mut(thread::index_1d()) {
        for _ in 0..DELAY {
            unsafe { core::ptr::read_volatile(slot) };
        }
        *slot += 1;
    }
}
