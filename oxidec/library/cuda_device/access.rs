//! Compile-time arithmetic for planning wide, coalesced accesses to global memory.

use crate::swizzle::WARP_LANES;

pub const TXN_32: usize = 4;
pub const TXN_64: usize = 8;
pub const TXN_128: usize = 16;
pub const LINE_BYTES: usize = 128;
pub const SECTOR_BYTES: usize = 32;

/// What one access of `txn_bytes` by each of a block's threads moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AccessPlan {
    pub txn_bytes: usize,
    pub align: usize,
    pub elems_per_thread: usize,
    pub threads: usize,
    pub elems_per_block: usize,
}

/// `whole / part`, if that is exact and neither is zero.
const fn times_in(whole: usize, part: usize) -> Option<usize> {
    if whole != 0 && whole.is_multiple_of(part) { Some(whole / part) } else { None }
}

impl AccessPlan {
    /// How many rows of `other` elements one access covers, if it covers whole rows and no thread's
    /// part crosses one.
    pub const fn min_extent(&self, other: usize) -> Option<usize> {
        if other.is_multiple_of(self.elems_per_thread) { times_in(self.elems_per_block, other) } else { None }
    }

    pub const fn fits_tile(&self, tile_elems: usize) -> bool { self.passes_for_tile(tile_elems).is_some() }

    pub const fn passes_for_tile(&self, tile_elems: usize) -> Option<usize> { times_in(tile_elems, self.elems_per_block) }
}

pub const fn plan<T>(txn_bytes: usize, threads: usize) -> Option<AccessPlan> { plan_for_elem_size(size_of::<T>(), txn_bytes, threads) }

pub const fn plan_for_elem_size(elem_size: usize, txn_bytes: usize, threads: usize) -> Option<AccessPlan> {
    if let TXN_32 | TXN_64 | TXN_128 = txn_bytes
        && let Some(elems_per_thread) = times_in(txn_bytes, elem_size)
        && let Some(elems_per_block @ 1..) = elems_per_thread.checked_mul(threads)
    {
        Some(AccessPlan { txn_bytes, align: txn_bytes, elems_per_thread, threads, elems_per_block })
    } else {
        None
    }
}

/// The widest plan that moves the tile in whole accesses.
pub const fn widest<T>(tile_elems: usize, threads: usize) -> Option<AccessPlan> {
    let mut width = TXN_128;
    while width >= TXN_32 {
        if let Some(found) = plan::<T>(width, threads) && found.fits_tile(tile_elems) {
            return Some(found);
        }
        width /= 2;
    }
    None
}

/// The cache lines that a warp's elements lie on, where offset 0 starts a line.
pub const fn lines_touched(offsets: &[usize; WARP_LANES], elem_size: usize) -> usize {
    if elem_size == 0 {
        return 0;
    }
    // Each round counts the lines of the lowest element that reaches past those already counted.
    let (mut count, mut counted_to) = (0, 0);
    loop {
        let (mut lowest, mut lane) = (None, 0);
        while lane < WARP_LANES {
            let start = offsets[lane].saturating_mul(elem_size);
            let is_new = start.saturating_add(elem_size - 1) / LINE_BYTES >= counted_to;
            if is_new && !matches!(lowest, Some(other) if other < start) {
                lowest = Some(start);
            }
            lane += 1;
        }
        let Some(start) = lowest else { return count };
        let (first, end) = (start / LINE_BYTES, start.saturating_add(elem_size - 1) / LINE_BYTES + 1);
        count += end - if first > counted_to { first } else { counted_to };
        counted_to = end;
    }
}

pub const fn minimum_lines(total_bytes: usize) -> usize { total_bytes.div_ceil(LINE_BYTES) }

pub const fn wasted_lines(offsets: &[usize; WARP_LANES], elem_size: usize) -> usize {
    lines_touched(offsets, elem_size).saturating_sub(minimum_lines(WARP_LANES.saturating_mul(elem_size)))
}

pub const fn is_fully_coalesced(offsets: &[usize; WARP_LANES], elem_size: usize) -> bool { wasted_lines(offsets, elem_size) == 0 }
