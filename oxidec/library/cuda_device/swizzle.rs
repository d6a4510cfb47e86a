//! Spreading shared-memory accesses over the banks, and counting the conflicts that remain.

pub const BANKS: usize = 32;
pub const BANK_WIDTH_BYTES: usize = 4;
pub const WARP_LANES: usize = 32;

/// Flips bits `M..M + B` of an offset by its bits `S..S + B`.
pub struct Swizzle<const B: usize, const M: usize, const S: usize>;

impl<const B: usize, const M: usize, const S: usize> Swizzle<B, M, S> {
    pub const BITS: usize = B;
    pub const SPREAD: usize = 1 << B;

    #[inline(always)]
    pub const fn apply(offset: usize) -> usize {
        const { assert!(M + B <= S, "a swizzle's bit ranges must not overlap") };
        offset ^ (offset >> S & (Self::SPREAD - 1)) << M
    }

    /// The deciding bits never change, so a swizzle is its own inverse.
    #[inline(always)]
    pub const fn undo(offset: usize) -> usize { Self::apply(offset) }
}

#[inline]
pub const fn bank_of(elem_offset: usize, elem_size: usize) -> usize { elem_offset * elem_size / BANK_WIDTH_BYTES % BANKS }

/// The most lanes on one bank. Lanes that read one address count, though they would not conflict.
pub const fn conflict_degree(offsets: &[usize; WARP_LANES], elem_size: usize) -> usize {
    let (mut lanes_on, mut most, mut lane) = ([0; BANKS], 0, 0);
    while lane < WARP_LANES {
        let count = &mut lanes_on[bank_of(offsets[lane], elem_size)];
        *count += 1;
        most = if *count > most { *count } else { most };
        lane += 1;
    }
    most
}

pub const fn banks_used(offsets: &[usize; WARP_LANES], elem_size: usize) -> usize {
    let (mut used, mut lane) = (0u32, 0);
    while lane < WARP_LANES {
        used |= 1 << bank_of(offsets[lane], elem_size);
        lane += 1;
    }
    used.count_ones() as usize
}

const fn progression(start: usize, step: usize) -> [usize; WARP_LANES] {
    let (mut offsets, mut lane) = ([0; WARP_LANES], 0);
    while lane < WARP_LANES {
        offsets[lane] = start + lane * step;
        lane += 1;
    }
    offsets
}

pub const fn column_offsets(row_stride_elems: usize, col: usize) -> [usize; WARP_LANES] { progression(col, row_stride_elems) }

pub const fn row_offsets(row: usize, row_stride_elems: usize) -> [usize; WARP_LANES] { progression(row * row_stride_elems, 1) }
