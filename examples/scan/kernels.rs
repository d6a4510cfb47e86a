//! Running sums of any length: scan each block, scan the blocks' totals, and add those back.

use cuda_device::{DisjointSlice, kernel, launch_contract, shared, thread, warp};

const WARPS: usize = 8;

fn scan_warp(mut value: u32) -> u32 {
    for distance in [1, 2, 4, 8, 16] {
        let earlier = warp::shuffle_up(value, distance);
        if warp::lane_id() >= distance {
            value = value.wrapping_add(earlier);
        }
    }
    value
}

/// Scans each run of 256 elements by itself, and records each run's total.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn scan_blocks(values: &[u32], mut sums: DisjointSlice<u32>, mut totals: DisjointSlice<u32>) {
    let mut warp_totals = shared::array::<u32, WARPS>();
    let idx = thread::index_1d();
    let (block, warp) = (thread::blockIdx_x() as usize, warp::warp_id() as usize);

    let mut sum = scan_warp(values.get(idx.get()).copied().unwrap_or(0));
    if warp::lane_id() == 31 {
        warp_totals[warp] = sum;
    }
    thread::sync_threads();
    for earlier in 0..warp {
        sum = sum.wrapping_add(warp_totals[earlier]);
    }

    if let Some(slot) = sums.get_mut(idx) {
        *slot = sum;
    }
    if thread::threadIdx_x() == 255 && block < totals.len() {
        totals[block] = sum;
    }
}

/// Adds to each run the total of all the runs before it.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn add_earlier_blocks(scanned_totals: &[u32], mut sums: DisjointSlice<u32>) {
    let block = thread::blockIdx_x() as usize;
    if block > 0 && let Some(slot) = sums.get_mut(thread::index_1d()) {
        *slot = slot.wrapping_add(scanned_totals[block - 1]);
    }
}
