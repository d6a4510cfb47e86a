use cuda_device::{DisjointSlice, kernel, launch_contract, thread};

/// Squares each element in place.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn square(mut values: DisjointSlice<f32>) {
    if let Some(value) = values.get_mut(thread::index_1d()) {
        *value *= *value;
    }
}
