//! Copies from global to shared memory that go on while the thread does. The CPU device copies at once.

use crate::barrier::{mbarrier_arrive, Barrier};

macro_rules! copies {
    ($($cache:ident $bytes:literal)*) => { $(paste! {
        #[instruction(ptx(
            "{ .reg .u64 to, from; cvta.to.shared.u64 to, $0; cvta.to.global.u64 from, $1; ",
            "cp.async.", $cache, ".shared.global [to], [from], ", $bytes, "; }",
        ), sm = 80)]
        pub unsafe fn [<cp_async_ $cache _ $bytes>](shared: *mut u32, global: *const u32) {
            unsafe { shared.copy_from_nonoverlapping(global, $bytes / 4) }
        }

        /// Reads only `size` bytes, and writes zeros for the rest.
        #[instruction(ptx(
            "{ .reg .u64 to, from; cvta.to.shared.u64 to, $0; cvta.to.global.u64 from, $1; ",
            "cp.async.", $cache, ".shared.global [to], [from], ", $bytes, ", $2; }",
        ), sm = 80)]
        pub unsafe fn [<cp_async_ $cache _zfill_ $bytes>](shared: *mut u32, global: *const u8, size: u32) {
            for position in 0..$bytes {
                unsafe { *(shared as *mut u8).add(position) = if position < size as usize { *global.add(position) } else { 0 } }
            }
        }
    })* };
}
copies!(ca 4 ca 8 ca 16 cg 16);

#[instruction(ptx = "cp.async.commit_group;", sm = 80)] pub unsafe fn cp_async_commit_group() {}
#[instruction(ptx = "cp.async.wait_all;", sm = 80)] pub unsafe fn cp_async_wait_all() {}

/// Waits until no more than a constant number of this thread's latest groups are pending.
#[instruction(ptx = "cp.async.wait_group $0;", constraints = "n", sm = 80)]
pub unsafe fn cp_async_wait_group(_pending: u32) {}

/// Holds the barrier's phase open until this thread's copies are done.
#[instruction(ptx = "{ .reg .u64 at; cvta.to.shared.u64 at, $0; cp.async.mbarrier.arrive.shared.b64 [at]; }", sm = 80)]
pub unsafe fn cp_async_mbarrier_arrive(_barrier: *mut Barrier) {}

/// Counts as one of the barrier's expected arrivals, once this thread's copies are done.
#[instruction(ptx = "{ .reg .u64 at; cvta.to.shared.u64 at, $0; cp.async.mbarrier.arrive.noinc.shared.b64 [at]; }", sm = 80)]
pub unsafe fn cp_async_mbarrier_arrive_noinc(barrier: *mut Barrier) { unsafe { mbarrier_arrive(barrier); } }

pub use cp_async_mbarrier_arrive as cp_async_mbarrier_arrive_shared;
pub use cp_async_mbarrier_arrive_noinc as cp_async_mbarrier_arrive_noinc_shared;
