//! Operations among the 32 lanes of a warp. A form without `_sync` involves all of them.

use crate::intrinsics::{gpu_active_mask, gpu_register, gpu_warp_exchange};
use crate::thread::{blockDim_x, threadIdx_x};

pub(crate) const ALL_LANES: u32 = u32::MAX;

#[inline(always)] pub fn lane_id() -> u32 { gpu_register::<12>() }
#[inline(always)] pub fn active_mask() -> u32 { gpu_active_mask() }

/// The warp's position in a one-dimensional block.
#[inline(always)] pub fn warp_id() -> u32 { threadIdx_x() / 32 }

/// How many lanes this warp has in a one-dimensional block.
#[inline(always)] pub fn live_lanes_1d() -> u32 { (blockDim_x() - 32 * warp_id()).min(32) }

/// The slot that the warp has on its multiprocessor, which may change as it runs.
#[instruction(llvm = "llvm.nvvm.read.ptx.sreg.warpid")]
pub fn warpid() -> u32 { crate::thread::rank_in_block() / 32 }

#[instruction(llvm = "llvm.nvvm.read.ptx.sreg.nwarpid", pure)]
pub fn nwarpid() -> u32 { 64 }

macro_rules! lane_masks {
    ($($relation:ident $mask:expr;)*) => { $(paste! {
        #[instruction(llvm("llvm.nvvm.read.ptx.sreg.lanemask.", $relation), pure)]
        pub fn [<lanemask_ $relation>]() -> u32 { $mask }
    })* };
}
lane_masks! {
    eq 1 << lane_id();
    lt lanemask_eq() - 1;
    le lanemask_lt() | lanemask_eq();
    ge !lanemask_lt();
    gt !lanemask_le();
}

/// On the CPU device: what each lane of `mask` passed, with zeros for the lanes that took no part.
/// The table lasts until this thread's next exchange.
#[inline(always)]
pub(crate) fn exchange<'a, T>(mask: u32, value: T) -> &'a [T; 32] { unsafe { &*gpu_warp_exchange(mask, &value) } }

/// Waits for the lanes of `mask`, and makes their writes visible to each other.
#[instruction(llvm = "llvm.nvvm.bar.warp.sync", convergent)]
pub fn sync_mask(mask: u32) { exchange(mask, ()); }

/// `$bound` is the instruction's last operand: the furthest lane that can be a source.
macro_rules! shuffles {
    ($($name:ident $mode:ident $bound:literal $source:expr;)*) => { $(paste! {
        #[instruction(llvm("llvm.nvvm.shfl.sync.", $mode, ".i32"), pure, convergent)]
        fn [<shfl_ $mode>](mask: u32, value: u32, lanes: u32, _bound: u32) -> u32 {
            let source: u32 = $source(lane_id(), lanes % 32);
            let offered = exchange(mask, value);
            if source < 32 { offered[source as usize] } else { value }
        }

        #[inline(always)]
        pub fn [<$name _sync>](mask: u32, value: u32, lanes: u32) -> u32 { [<shfl_ $mode>](mask, value, lanes, $bound) }
        #[inline(always)]
        pub fn [<$name _f32_sync>](mask: u32, value: f32, lanes: u32) -> f32 {
            f32::from_bits([<$name _sync>](mask, value.to_bits(), lanes))
        }
        #[inline(always)]
        pub fn [<$name _u64_sync>](mask: u32, value: u64, lanes: u32) -> u64 {
            let low = [<$name _sync>](mask, value as u32, lanes);
            low as u64 | ([<$name _sync>](mask, (value >> 32) as u32, lanes) as u64) << 32
        }
        #[inline(always)]
        pub fn [<$name _f64_sync>](mask: u32, value: f64, lanes: u32) -> f64 {
            f64::from_bits([<$name _u64_sync>](mask, value.to_bits(), lanes))
        }
        shuffles!(@whole_warp $name u32, [<$name _f32>] f32, [<$name _u64>] u64, [<$name _f64>] f64);
    })* };
    (@whole_warp $($name:ident $t:ident),*) => { $(paste! {
        #[inline(always)]
        pub fn $name(value: $t, lanes: u32) -> $t { [<$name _sync>](ALL_LANES, value, lanes) }
    })* };
}
shuffles! {
    shuffle idx 31 |_, lane| lane;
    shuffle_xor bfly 31 core::ops::BitXor::bitxor;
    shuffle_down down 31 u32::wrapping_add;
    shuffle_up up 0 u32::wrapping_sub;
}

/// The lanes whose entry of `table` passes `test`.
#[inline(always)]
fn lanes_where<T: Copy>(table: &[T; 32], test: impl Fn(T) -> bool) -> u32 {
    let (mut lanes, mut lane) = (0, 0);
    while lane < 32 {
        lanes |= (test(table[lane]) as u32) << lane;
        lane += 1;
    }
    lanes
}

#[instruction(llvm = "llvm.nvvm.vote.ballot.sync", pure, convergent)]
pub fn ballot_sync(mask: u32, predicate: bool) -> u32 { lanes_where(exchange(mask, predicate), |vote| vote) }

#[instruction(llvm = "llvm.nvvm.vote.all.sync", pure, convergent)]
pub fn all_sync(mask: u32, predicate: bool) -> bool { ballot_sync(mask, !predicate) == 0 }

#[instruction(llvm = "llvm.nvvm.vote.any.sync", pure, convergent)]
pub fn any_sync(mask: u32, predicate: bool) -> bool { ballot_sync(mask, predicate) != 0 }

/// Whether the lanes all agree.
#[instruction(llvm = "llvm.nvvm.vote.uni.sync", pure, convergent)]
pub fn uni_sync(mask: u32, predicate: bool) -> bool { match_all_sync(mask, predicate as u32) != 0 }

#[inline(always)] pub fn ballot(predicate: bool) -> u32 { ballot_sync(ALL_LANES, predicate) }
#[inline(always)] pub fn all(predicate: bool) -> bool { all_sync(ALL_LANES, predicate) }
#[inline(always)] pub fn any(predicate: bool) -> bool { any_sync(ALL_LANES, predicate) }

/// How many lanes pass `true`.
#[inline(always)] pub fn popc(predicate: bool) -> u32 { ballot(predicate).count_ones() }

macro_rules! matching {
    ($($t:ident $width:ident $any:ident $all:ident;)*) => { $(paste! {
        /// The lanes that pass the same value as this one.
        #[instruction(llvm("llvm.nvvm.match.any.sync.", $width), pure, convergent)]
        pub fn $any(mask: u32, value: $t) -> u32 {
            lanes_where(exchange(mask, (true, value)), |(is_present, other)| is_present && other == value)
        }

        #[instruction(llvm("llvm.nvvm.match.all.sync.", $width, "p"), pure, convergent)]
        fn [<agreement_ $width>](mask: u32, value: $t) -> (u32, bool) {
            let offered = exchange(mask, (true, value));
            let agree = lanes_where(offered, |(is_present, other)| is_present && other != value) == 0;
            (lanes_where(offered, |(is_present, _)| is_present && agree), agree)
        }

        /// The lanes that take part if they all pass one value, and otherwise 0.
        #[inline(always)]
        pub fn $all(mask: u32, value: $t) -> u32 { [<agreement_ $width>](mask, value).0 }
    })* };
}
matching! {
    u32 i32 match_any_sync match_all_sync;
    u64 i64 match_any_i64_sync match_all_i64_sync;
}

macro_rules! integer_reductions {
    ($($name:ident $t:ident $operation:ident $identity:expr, $combine:expr;)*) => { $(
        #[instruction(llvm("llvm.nvvm.redux.sync.", $operation), sm = 80, pure, convergent)]
        fn $operation(value: $t, mask: u32) -> $t {
            let mut total = $identity;
            for &(is_present, other) in exchange(mask, (true, value)) {
                if is_present { total = $combine(total, other) }
            }
            total
        }

        #[inline(always)]
        pub fn $name(mask: u32, value: $t) -> $t { $operation(value, mask) }
    )* };
}
integer_reductions! {
    redux_sync_add u32 add 0, u32::wrapping_add;
    redux_sync_and u32 and u32::MAX, core::ops::BitAnd::bitand;
    redux_sync_or u32 or 0, core::ops::BitOr::bitor;
    redux_sync_xor u32 xor 0, core::ops::BitXor::bitxor;
    redux_sync_min_u32 u32 umin u32::MAX, Ord::min;
    redux_sync_max_u32 u32 umax 0, Ord::max;
    redux_sync_min_i32 i32 min i32::MAX, Ord::min;
    redux_sync_max_i32 i32 max i32::MIN, Ord::max;
}

/// The lane chosen among those of `mask`, and whether it is this one.
#[instruction(llvm = "llvm.nvvm.elect.sync", sm = 90, pure, convergent)]
pub fn elect_sync(mask: u32) -> (u32, bool) {
    let leader = ballot_sync(mask, true).trailing_zeros();
    (leader, leader == lane_id())
}

#[inline(always)] pub fn is_elected_sync(mask: u32) -> bool { elect_sync(mask).1 }

/// The order in which values meet is part of the interface, since it decides a sum's last bits.
macro_rules! float_reductions {
    ($($operation:ident $t:ident $combine:expr;)*) => { $(paste! {
        #[inline(always)]
        pub fn [<reduce_ $operation _ $t>](mut value: $t) -> $t {
            value = $combine(value, [<shuffle_xor_ $t>](value, 16));
            value = $combine(value, [<shuffle_xor_ $t>](value, 8));
            value = $combine(value, [<shuffle_xor_ $t>](value, 4));
            value = $combine(value, [<shuffle_xor_ $t>](value, 2));
            $combine(value, [<shuffle_xor_ $t>](value, 1))
        }

        /// Over lanes `0..live_lanes`, which are the only ones that call it.
        #[inline(always)]
        pub fn [<reduce_ $operation _ $t _partial>](mut value: $t, live_lanes: u32) -> $t {
            let mut span = live_lanes.max(1).min(32);
            let mask = ALL_LANES >> (32 - span);
            if span.is_power_of_two() {
                while span > 1 {
                    span /= 2;
                    value = $combine(value, [<shuffle_xor_ $t _sync>](mask, value, span));
                }
                return value;
            }
            while span > 1 {
                let half = (span + 1) / 2;
                let has_partner = lane_id() + half < span;
                let other = [<shuffle_ $t _sync>](mask, value, if has_partner { lane_id() + half } else { 0 });
                if has_partner { value = $combine(value, other) }
                span = half;
            }
            [<shuffle_ $t _sync>](mask, value, 0)
        }
    })* };
}
float_reductions! {
    sum f32 core::ops::Add::add; max f32 f32::max; min f32 f32::min;
    sum f64 core::ops::Add::add; max f64 f64::max; min f64 f64::min;
}
