//! Groups within one warp.

use super::{ThreadBlock, ThreadGroup};
use crate::warp;

/// `shfl` names its source by rank in the group. The other shuffles count in lanes, and give the
/// caller's own value where that leaves the group.
pub trait WarpCollective: ThreadGroup {
    #[doc(hidden)] fn members(&self) -> u32;
    #[doc(hidden)] fn lane_of_rank(&self, rank: u32) -> u32;

    #[inline(always)] fn ballot(&self, predicate: bool) -> u32 { warp::ballot_sync(self.members(), predicate) & self.members() }
    #[inline(always)] fn all(&self, predicate: bool) -> bool { warp::all_sync(self.members(), predicate) }
    #[inline(always)] fn any(&self, predicate: bool) -> bool { warp::any_sync(self.members(), predicate) }

    #[inline(always)]
    fn shfl(&self, value: u32, rank: u32) -> u32 { from_lane(self.members(), value, self.lane_of_rank(rank)) }
    #[inline(always)]
    fn shfl_xor(&self, value: u32, lane_mask: u32) -> u32 { from_lane(self.members(), value, warp::lane_id() ^ lane_mask) }
    #[inline(always)]
    fn shfl_down(&self, value: u32, delta: u32) -> u32 { from_lane(self.members(), value, warp::lane_id().saturating_add(delta)) }
    #[inline(always)]
    fn shfl_up(&self, value: u32, delta: u32) -> u32 { from_lane(self.members(), value, warp::lane_id().wrapping_sub(delta.min(32))) }

    #[inline(always)] fn shfl_f32(&self, value: f32, rank: u32) -> f32 { f32::from_bits(self.shfl(value.to_bits(), rank)) }
    #[inline(always)] fn shfl_xor_f32(&self, value: f32, lane_mask: u32) -> f32 { f32::from_bits(self.shfl_xor(value.to_bits(), lane_mask)) }
    #[inline(always)] fn shfl_down_f32(&self, value: f32, delta: u32) -> f32 { f32::from_bits(self.shfl_down(value.to_bits(), delta)) }
    #[inline(always)] fn shfl_up_f32(&self, value: f32, delta: u32) -> f32 { f32::from_bits(self.shfl_up(value.to_bits(), delta)) }

    #[inline(always)] fn match_any(&self, value: u32) -> u32 { warp::match_any_sync(self.members(), value) }
    #[inline(always)] fn match_all(&self, value: u32) -> u32 { warp::match_all_sync(self.members(), value) }
    #[inline(always)] fn match_any_i64(&self, value: u64) -> u32 { warp::match_any_i64_sync(self.members(), value) }
    #[inline(always)] fn match_all_i64(&self, value: u64) -> u32 { warp::match_all_i64_sync(self.members(), value) }
}

#[inline(always)]
fn from_lane(members: u32, value: u32, lane: u32) -> u32 {
    let is_member = members.unbounded_shr(lane) & 1 == 1;
    warp::shuffle_sync(members, value, if is_member { lane } else { warp::lane_id() })
}

/// `N` neighbouring lanes.
#[derive(Clone, Copy)]
pub struct WarpTile<const N: u32>(());

impl ThreadBlock {
    #[inline(always)]
    pub fn tiled_partition<const N: u32>(self) -> WarpTile<N> {
        const { assert!(N.is_power_of_two() && N <= 32, "a tile has 1, 2, 4, 8, 16 or 32 lanes") };
        WarpTile(())
    }
}

impl<const N: u32> WarpTile<N> {
    #[inline(always)]
    fn first_lane(&self) -> u32 { warp::lane_id() & (32 - N) }
}

impl<const N: u32> ThreadGroup for WarpTile<N> {
    #[inline(always)] fn size(&self) -> u32 { N }
    #[inline(always)] fn thread_rank(&self) -> u32 { warp::lane_id() % N }
    #[inline(always)] fn sync(&self) { warp::sync_mask(self.members()) }
}

impl<const N: u32> WarpCollective for WarpTile<N> {
    #[inline(always)] fn members(&self) -> u32 { u32::MAX >> (32 - N) << self.first_lane() }
    #[inline(always)] fn lane_of_rank(&self, rank: u32) -> u32 { self.first_lane() + rank % N }

    #[inline(always)]
    fn ballot(&self, predicate: bool) -> u32 { (warp::ballot_sync(self.members(), predicate) & self.members()) >> self.first_lane() }

    #[inline(always)]
    fn shfl_xor(&self, value: u32, lane_mask: u32) -> u32 {
        warp::shuffle_xor_sync(self.members(), value, if lane_mask < N { lane_mask } else { 0 })
    }
}

/// The lanes that were running together when it was made.
#[derive(Clone, Copy)]
pub struct CoalescedThreads(u32);

#[inline(always)]
pub fn coalesced_threads() -> CoalescedThreads { CoalescedThreads(warp::active_mask()) }

impl CoalescedThreads {
    #[inline(always)] pub fn raw_mask(&self) -> u32 { self.0 }
}

impl ThreadGroup for CoalescedThreads {
    #[inline(always)] fn size(&self) -> u32 { self.0.count_ones() }
    #[inline(always)] fn thread_rank(&self) -> u32 { (self.0 & warp::lanemask_lt()).count_ones() }
    #[inline(always)] fn sync(&self) { warp::sync_mask(self.0) }
}

impl WarpCollective for CoalescedThreads {
    #[inline(always)] fn members(&self) -> u32 { self.0 }

    #[inline(always)]
    fn lane_of_rank(&self, rank: u32) -> u32 {
        let mut rest = self.0;
        for _ in 0..rank.min(32) {
            rest &= rest.wrapping_sub(1);
        }
        rest.trailing_zeros()
    }
}
