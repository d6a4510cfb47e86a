//! Reductions and inclusive scans over a tile of lanes, or a block of whole warps.

use super::ops::ReduceOp;
use super::{ThreadBlock, ThreadGroup, WarpCollective, WarpTile};
use crate::shared::SharedArray;

pub trait WarpShuffle: Copy {
    fn shfl_xor_via<G: WarpCollective>(group: &G, value: Self, lane_mask: u32) -> Self;
    fn shfl_up_via<G: WarpCollective>(group: &G, value: Self, delta: u32) -> Self;
}

macro_rules! as_bits {
    ($($t:ident)*) => { $(
        impl WarpShuffle for $t {
            #[inline(always)]
            fn shfl_xor_via<G: WarpCollective>(group: &G, value: $t, lane_mask: u32) -> $t {
                unsafe { core::mem::transmute(group.shfl_xor(core::mem::transmute::<$t, u32>(value), lane_mask)) }
            }
            #[inline(always)]
            fn shfl_up_via<G: WarpCollective>(group: &G, value: $t, delta: u32) -> $t {
                unsafe { core::mem::transmute(group.shfl_up(core::mem::transmute::<$t, u32>(value), delta)) }
            }
        }
    )* };
}
as_bits!(u32 i32 f32);

#[inline(always)]
pub fn warp_reduce<T: WarpShuffle, Op: ReduceOp<T>, const N: u32>(tile: &WarpTile<N>, mut value: T) -> T {
    let mut distance = N / 2;
    while distance > 0 {
        value = Op::combine(value, T::shfl_xor_via(tile, value, distance));
        distance /= 2;
    }
    value
}

#[inline(always)]
pub fn warp_scan<T: WarpShuffle, Op: ReduceOp<T>, const N: u32>(tile: &WarpTile<N>, mut value: T) -> T {
    let mut distance = 1;
    while distance < N {
        let earlier = T::shfl_up_via(tile, value, distance);
        if tile.thread_rank() >= distance {
            value = Op::combine(earlier, value);
        }
        distance *= 2;
    }
    value
}

/// Leaves in `totals[w]` what `combine` makes, in lane `w`, of every warp's total. The last lane
/// of each warp passes that total. Holds two barriers.
#[inline(always)]
#[track_caller]
fn across_warps<T: WarpShuffle, Op: ReduceOp<T>, const NUM_WARPS: usize>(
    block: &ThreadBlock,
    total: T,
    totals: *mut T,
    combine: impl FnOnce(T) -> T,
) {
    const { assert!(NUM_WARPS >= 1 && NUM_WARPS <= 32, "a block has 1 to 32 warps") };
    let (rank, warps) = (block.thread_rank() as usize, block.size() as usize / 32);
    assert!(block.size() % 32 == 0 && warps <= NUM_WARPS, "the block must be at most {} whole warps", NUM_WARPS);
    if rank % 32 == 31 {
        unsafe { totals.add(rank / 32).write(total) };
    }
    block.sync();
    if rank < 32 {
        let combined = combine(if rank < warps { unsafe { totals.add(rank).read() } } else { Op::identity() });
        if rank < warps {
            unsafe { totals.add(rank).write(combined) };
        }
    }
    block.sync();
}

/// Synchronise the block before using `scratch` again.
#[inline(always)]
#[track_caller]
pub fn block_reduce<T: WarpShuffle, Op: ReduceOp<T>, const NUM_WARPS: usize>(
    block: &ThreadBlock,
    value: T,
    scratch: *mut SharedArray<T, NUM_WARPS>,
) -> T {
    let (warp, totals) = (block.tiled_partition::<32>(), scratch as *mut T);
    let total = warp_reduce::<T, Op, 32>(&warp, value);
    across_warps::<T, Op, NUM_WARPS>(block, total, totals, |each| warp_reduce::<T, Op, 32>(&warp, each));
    unsafe { totals.read() }
}

/// Synchronise the block before using `scratch` again.
#[inline(always)]
#[track_caller]
pub fn block_scan<T: WarpShuffle, Op: ReduceOp<T>, const NUM_WARPS: usize>(
    block: &ThreadBlock,
    value: T,
    scratch: *mut SharedArray<T, NUM_WARPS>,
) -> T {
    let (warp, totals) = (block.tiled_partition::<32>(), scratch as *mut T);
    let within_warp = warp_scan::<T, Op, 32>(&warp, value);
    across_warps::<T, Op, NUM_WARPS>(block, within_warp, totals, |each| warp_scan::<T, Op, 32>(&warp, each));
    match block.thread_rank() as usize / 32 {
        0 => within_warp,
        number => Op::combine(unsafe { totals.add(number - 1).read() }, within_warp),
    }
}
