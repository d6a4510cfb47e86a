//! The softmax of each row of a matrix, by one block a row.

use cuda_device::{DisjointSlice, SharedArray, kernel, launch_contract, thread};

const THREADS: usize = 256;

/// Combines one value from each thread of the block, and gives all of them the result.
fn across_block<const AT: usize>(mine: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    static mut PARTIAL: SharedArray<f32, { 2 * THREADS }> = SharedArray::UNINIT;
    let t = thread::threadIdx_x() as usize;
    unsafe { PARTIAL[AT + t] = mine };
    let mut half = THREADS / 2;
    while half > 0 {
        thread::sync_threads();
        if t < half {
            unsafe { PARTIAL[AT + t] = combine(PARTIAL[AT + t], PARTIAL[AT + t + half]) };
        }
        half /= 2;
    }
    thread::sync_threads();
    unsafe { PARTIAL[AT] }
}

/// The grid has one block for each row.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1), requires = (output.len() == input.len()))]
pub fn softmax(cols: u32, input: &[f32], mut output: DisjointSlice<f32>) {
    let cols = cols as usize;
    let start = thread::blockIdx_x() as usize * cols;
    let mine = || (thread::threadIdx_x() as usize..cols).step_by(THREADS);

    let most = mine().fold(f32::NEG_INFINITY, |most, col| most.max(input[start + col]));
    let most = across_block::<0>(most, f32::max);
    let sum = mine().fold(0.0, |sum, col| sum + (input[start + col] - most).exp());
    let sum = across_block::<THREADS>(sum, |a, b| a + b);
    for col in mine() {
        unsafe { *output.get_unchecked_mut(start + col) = (input[start + col] - most).exp() / sum };
    }
}
