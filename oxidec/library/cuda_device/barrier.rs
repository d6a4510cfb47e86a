//! Barriers in shared memory, at which arriving and waiting are separate steps.

use crate::atomic::{AtomicOrdering::*, BlockAtomicU64};
use crate::thread::{sync_threads, threadIdx_x};
use core::marker::PhantomData;

/// As a `static mut`, one barrier a block.
#[address_space = "shared"]
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Barrier(u64);

impl Barrier {
    pub const UNINIT: Self = Self(0);
}

// On the CPU device the word holds the arrivals that a phase expects, above a count of all arrivals,
// which is kept below the length of two phases. A token is the parity of its phase.
#[inline(always)]
unsafe fn word<'a>(barrier: *const Barrier) -> &'a BlockAtomicU64 { unsafe { BlockAtomicU64::from_ptr(barrier as *mut u64) } }

#[inline(always)]
fn parity(state: u64) -> u64 { (state as u32 >= (state >> 32) as u32) as u64 }

#[instruction(ptx = "{ .reg .u64 at; cvta.to.shared.u64 at, $0; mbarrier.init.shared.b64 [at], $1; }", sm = 80)]
pub unsafe fn mbarrier_init(barrier: *mut Barrier, arrivals: u32) { unsafe { word(barrier) }.store((arrivals as u64) << 32, Relaxed) }

#[instruction(ptx = "{ .reg .u64 at; cvta.to.shared.u64 at, $0; mbarrier.inval.shared.b64 [at]; }", sm = 80)]
pub unsafe fn mbarrier_inval(_barrier: *mut Barrier) {}

/// Gives a token for the phase that this arrival counts towards.
#[instruction(ptx = "{ .reg .u64 at; cvta.to.shared.u64 at, $1; mbarrier.arrive.shared.b64 $0, [at]; }", sm = 80)]
pub unsafe fn mbarrier_arrive(barrier: *const Barrier) -> u64 {
    let word = unsafe { word(barrier) };
    let mut state = word.load(Relaxed);
    loop {
        let count = state as u32 as u64;
        let next = if count + 1 == 2 * (state >> 32) { state - count } else { state + 1 };
        match word.compare_exchange(state, next, Release, Relaxed) {
            Ok(_) => return parity(state),
            Err(found) => state = found,
        }
    }
}

/// An arrival that the caller knows is not the phase's last.
#[inline(always)]
pub unsafe fn mbarrier_arrive_no_complete(barrier: *const Barrier) { unsafe { mbarrier_arrive(barrier); } }

/// Each tells whether a phase is over. Those named `try` may wait a while for it first.
macro_rules! phase_tests {
    ($($name:ident $phase:ident $text:literal $sm:literal;)*) => { $(
        #[instruction(ptx("{ .reg .u64 at; cvta.to.shared.u64 at, $1; mbarrier.", $text, ".shared::cta.b64 $0, [at], $2; }"), sm = $sm)]
        pub unsafe fn $name(barrier: *const Barrier, phase: $phase) -> bool { parity(unsafe { word(barrier) }.load(Acquire)) != phase as u64 % 2 }
    )* };
}
phase_tests! {
    mbarrier_test_wait u64 "test_wait" 80;
    mbarrier_try_wait u64 "try_wait" 90;
    mbarrier_try_wait_parity u32 "try_wait.parity" 90;
    mbarrier_try_wait_parity_cluster u32 "try_wait.parity.acquire.cluster" 90;
}

#[inline(always)]
pub unsafe fn mbarrier_wait(barrier: *const Barrier, token: u64) { while !unsafe { mbarrier_test_wait(barrier, token) } {} }

#[inline(always)]
pub unsafe fn mbarrier_arrive_and_wait(barrier: *const Barrier) { unsafe { mbarrier_wait(barrier, mbarrier_arrive(barrier)) } }

/// Each arrives, and holds the phase open until copies have delivered `bytes` more.
macro_rules! expecting_arrivals {
    ($($name:ident $text:literal $isa:literal;)*) => { $(
        #[instruction(
            ptx("{ .reg .u64 at; cvta.to.shared.u64 at, $1; mbarrier.arrive.expect_tx.", $text, ".shared::cta.b64 $0, [at], $3; }"),
            sm = 90, isa = $isa,
        )]
        pub unsafe fn $name(barrier: *const Barrier, unused: u32, bytes: u32) -> u64;
    )* };
}
expecting_arrivals! {
    mbarrier_arrive_expect_tx "release.cta" 0;
    mbarrier_arrive_expect_tx_cluster "relaxed.cluster" 86;
}

/// `address` is another block's barrier: a mapped pointer, or an offset in the cluster's shared memory.
#[instruction(ptx(
    "{ .reg .u64 at; .reg .pred is_pointer; mov.u64 at, $0; isspacep.shared::cluster is_pointer, at; ",
    "@is_pointer cvta.to.shared::cluster.u64 at, at; mbarrier.arrive.release.cluster.shared::cluster.b64 _, [at]; }",
), sm = 90)]
pub unsafe fn mbarrier_arrive_cluster(address: u64);

// The CPU device has one way to reach memory, so it has no proxies to order.
#[instruction(ptx = "fence.proxy.async.shared::cta;", sm = 90)]
pub unsafe fn fence_proxy_async_shared_cta() {}
#[instruction(ptx = "fence.mbarrier_init.release.cluster;", sm = 90)]
pub unsafe fn fence_mbarrier_init_release_cluster();
#[instruction(ptx = "fence.proxy.async::generic.release.sync_restrict::shared::cta.cluster;", sm = 90, isa = 86)]
pub unsafe fn fence_proxy_async_generic_release_shared_cta_cluster();
#[instruction(ptx = "fence.proxy.async::generic.acquire.sync_restrict::shared::cluster.cluster;", sm = 90, isa = 86)]
pub unsafe fn fence_proxy_async_generic_acquire_shared_cluster_cluster();

/// Sleeps for anything from no time to twice as long.
#[instruction(ptx = "nanosleep.u32 $0;")]
pub unsafe fn nanosleep(_nanoseconds: u32) {}

// The states of a managed barrier.
pub struct Uninit;
pub struct Ready;
pub struct Invalidated;

// Its purposes, which only keep barriers from being mixed up.
pub struct TmaBarrier;
pub struct MmaBarrier;
pub struct GeneralBarrier;

pub type TmaBarrierHandle<State> = ManagedBarrier<State, TmaBarrier, 0>;
pub type MmaBarrierHandle<State> = ManagedBarrier<State, MmaBarrier, 0>;
pub type TmaBarrier0<State> = ManagedBarrier<State, TmaBarrier, 0>;
pub type TmaBarrier1<State> = ManagedBarrier<State, TmaBarrier, 1>;

#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct BarrierToken(u64);

impl BarrierToken {
    #[inline(always)] pub const fn raw(self) -> u64 { self.0 }
    #[inline(always)] pub const fn from_raw(raw: u64) -> Self { Self(raw) }
}

/// A barrier whose type says whether it may be used. The whole block makes each change of state.
pub struct ManagedBarrier<State, Kind, const ID: usize = 0>(*mut Barrier, PhantomData<(State, Kind)>);

unsafe impl<State, Kind, const ID: usize> Send for ManagedBarrier<State, Kind, ID> {}

impl<Kind, const ID: usize> ManagedBarrier<Uninit, Kind, ID> {
    #[inline(always)] pub fn from_static(barrier: *mut Barrier) -> Self { Self(barrier, PhantomData) }
    #[inline(always)] pub unsafe fn init(self, arrivals: u32) -> ManagedBarrier<Ready, Kind, ID> { unsafe { self.init_by(arrivals, 0) } }

    #[inline(always)]
    pub unsafe fn init_by(self, arrivals: u32, thread: u32) -> ManagedBarrier<Ready, Kind, ID> {
        if threadIdx_x() == thread {
            unsafe {
                mbarrier_init(self.0, arrivals);
                fence_proxy_async_shared_cta();
            }
        }
        sync_threads();
        ManagedBarrier(self.0, PhantomData)
    }
}

impl<Kind, const ID: usize> ManagedBarrier<Ready, Kind, ID> {
    #[inline(always)] pub fn as_ptr(&self) -> *const Barrier { self.0 }
    #[inline(always)] pub fn arrive(&self) -> BarrierToken { BarrierToken(unsafe { mbarrier_arrive(self.0) }) }
    #[inline(always)] pub fn arrive_expect_tx(&self, bytes: u32) -> BarrierToken { BarrierToken(unsafe { mbarrier_arrive_expect_tx(self.0, 1, bytes) }) }
    #[inline(always)] pub fn wait(&self, token: BarrierToken) { unsafe { mbarrier_wait(self.0, token.0) } }
    #[inline(always)] pub fn try_wait(&self, token: BarrierToken) -> bool { unsafe { mbarrier_try_wait(self.0, token.0) } }
    #[inline(always)] pub fn test_wait(&self, token: BarrierToken) -> bool { unsafe { mbarrier_test_wait(self.0, token.0) } }
    #[inline(always)] pub fn try_wait_parity(&self, parity: u32) -> bool { unsafe { mbarrier_try_wait_parity(self.0, parity) } }
    #[inline(always)] pub unsafe fn inval(self) -> ManagedBarrier<Invalidated, Kind, ID> { unsafe { self.inval_by(0) } }

    #[inline(always)]
    pub unsafe fn inval_by(self, thread: u32) -> ManagedBarrier<Invalidated, Kind, ID> {
        sync_threads();
        if threadIdx_x() == thread {
            unsafe { mbarrier_inval(self.0) }
        }
        sync_threads();
        ManagedBarrier(self.0, PhantomData)
    }
}
