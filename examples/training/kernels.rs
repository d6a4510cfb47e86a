//! The gated activation of a SwiGLU layer, `silu(gate) * value`, and its gradient.

use cuda_device::{DisjointSlice, kernel, launch_contract, thread};

fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1), requires = (gate.len() == y.len(), value.len() == y.len()))]
pub fn swiglu(gate: &[f32], value: &[f32], mut y: DisjointSlice<f32>) {
    if let Some((slot, idx)) = y.get_mut_indexed() {
        let i = idx.get();
        *slot = gate[i] * sigmoid(gate[i]) * value[i];
    }
}

#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn swiglu_backward(
    gate: &[f32],
    value: &[f32],
    grad_y: &[f32],
    mut grad_gate: DisjointSlice<f32>,
    mut grad_value: DisjointSlice<f32>,
) {
    let i = thread::index_1d().get();
    if let Some(for_gate) = grad_gate.get_mut(thread::index_1d())
        && let Some(for_value) = grad_value.get_mut(thread::index_1d())
    {
        let s = sigmoid(gate[i]);
        *for_gate = grad_y[i] * value[i] * s * (1.0 + gate[i] * (1.0 - s));
        *for_value = grad_y[i] * gate[i] * s;
    }
}
