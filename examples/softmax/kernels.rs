//! The softmax of each row of a matrix, by one block a row.

use cuda_device::{DisjointSlice, kernel, launch_contract, shared, thread};

const THREADS: usize = 256;

/// Combines one value from each thread of the block, and gives all of them the result.
fn across_block(mine: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    let mut partial = shared::array::<f32, THREADS>();
    let t = thread::threadIdx_x() as usize;
    partial[t] = mine;
    let mut half = THREADS / 2;
    while half > 0 {
        thread::sync_threads();
        if t < half {
            partial[t] = combine(partial[t], partial[t + half]);
        }
        half /= 2;
    }
    thread::sync_threads();
    partial[0]
}

/// The grid has one block for each row.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1), requires = (output.len() == input.len()))]
pub fn softmax(cols: u32, input: &[f32], mut output: DisjointSlice<f32>) {
    let cols = cols as usize;
    let start = thread::blockIdx_x() as usize * cols;
    let mine = || (thread::threadIdx_x() as usize..cols).step_by(THREADS);

    let most = mine().fold(f32::NEG_INFINITY, |most, col| most.max(input[start + col]));
    let most = across_block(most, f32::max);
    let sum = mine().fold(0.0, |sum, col| sum + (input[start + col] - most).exp());
    let sum = across_block(sum, |a, b| a + b);
    for col in mine() {
        output[start + col] = (input[start + col] - most).exp() / sum;
    }
}
