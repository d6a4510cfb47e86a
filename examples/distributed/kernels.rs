use cuda_device::{DisjointSlice, kernel, launch_contract};

/// Writes the heights of the unit quarter circle at the midpoints of strips `first`, `first + 1`, ...
#[kernel]
#[launch_contract(domain = 1, block = (128, 1, 1))]
pub fn heights(first: u64, strips: u64, mut out: DisjointSlice<f64>) {
    if let Some((slot, idx)) = out.get_mut_indexed() {
        let x = ((first + idx.get() as u64) as f64 + 0.5) / strips as f64;
        *slot = (1.0 - x * x).sqrt();
    }
}
