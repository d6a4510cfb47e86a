//! The whole grid as one group, in a kernel marked `#[cooperative_launch]`.

/// Waits until every thread of the grid is here, and makes their writes visible to each other.
#[inline(always)]
pub fn sync() { crate::intrinsics::gpu_grid_barrier() }

// The high and low halves of the address at which the driver keeps the barrier's counter.
#[instruction(ptx = "mov.b32 $0, %envreg1;", pure)] pub fn envreg1() -> u32;
#[instruction(ptx = "mov.b32 $0, %envreg2;", pure)] pub fn envreg2() -> u32;
