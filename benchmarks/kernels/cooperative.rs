//! Kernels whose threads work together. The twins are in cooperative.cu.

use cuda_device::atomic::{AtomicOrdering::Relaxed, BlockAtomicU32, DeviceAtomicU32};
use cuda_device::{DisjointSlice, SharedArray, kernel, launch_contract, thread, warp};

fn warp_sum(mut value: f32) -> f32 {
    for level in 0..5 {
        value += warp::shuffle_down_f32(value, 16 >> level);
    }
    value
}

/// Each block sums its share of the input, which its threads stride over.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn reduce(input: &[f32], sums: &mut [f32]) {
    static mut PARTS: SharedArray<f32, 8> = SharedArray::UNINIT;
    let t = thread::threadIdx_x() as usize;
    let stride = (thread::gridDim_x() * thread::blockDim_x()) as usize;
    let mut sum = 0.0;
    let mut i = thread::index_1d().get();
    while i < input.len() {
        sum += input[i];
        i += stride;
    }
    sum = warp_sum(sum);
    if t % 32 == 0 {
        unsafe { PARTS[t / 32] = sum };
    }
    thread::sync_threads();
    if t < 32 {
        sum = warp_sum(if t < 8 { unsafe { PARTS[t] } } else { 0.0 });
        if t == 0 {
            sums[thread::blockIdx_x() as usize] = sum;
        }
    }
}

fn warp_scan(mut value: u32, lane: usize) -> u32 {
    for level in 0..5 {
        let below = warp::shuffle_up(value, 1 << level);
        if lane >= 1 << level {
            value += below;
        }
    }
    value
}

/// The inclusive prefix sums of each block's elements.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn scan(input: &[u32], mut out: DisjointSlice<u32>) {
    static mut TOTALS: SharedArray<u32, 8> = SharedArray::UNINIT;
    let t = thread::threadIdx_x() as usize;
    let idx = thread::index_1d();
    let i = idx.get();
    let mut value = warp_scan(if i < out.len() { input[i] } else { 0 }, t % 32);
    if t % 32 == 31 {
        unsafe { TOTALS[t / 32] = value };
    }
    thread::sync_threads();
    for earlier in 0..7 {
        if earlier < t / 32 {
            value += unsafe { TOTALS[earlier] };
        }
    }
    if let Some(sum) = out.get_mut(idx) {
        *sum = value;
    }
}

/// Counts bytes in shared memory, and then adds each block's counts to the whole.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn histogram(bytes: &[u8], counts: &[DeviceAtomicU32]) {
    static mut BINS: SharedArray<BlockAtomicU32, 256> = SharedArray::UNINIT;
    let t = thread::threadIdx_x() as usize;
    let stride = (thread::gridDim_x() * thread::blockDim_x()) as usize;
    unsafe { BINS[t] = BlockAtomicU32::new(0) };
    thread::sync_threads();
    let mut i = thread::index_1d().get();
    while i < bytes.len() {
        unsafe { BINS[bytes[i] as usize].fetch_add(1, Relaxed) };
        i += stride;
    }
    thread::sync_threads();
    counts[t].fetch_add(unsafe { BINS[t].load(Relaxed) }, Relaxed);
}
