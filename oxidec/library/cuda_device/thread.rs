//! Where a thread is in its launch, and indexes that no other thread holds.
#![incomplete]

use crate::disjoint::DisjointSlice;
use crate::intrinsics::{gpu_block_barrier, gpu_register};
use core::marker::PhantomData;

macro_rules! registers {
    ($($name:ident $number:literal)*) => {
        $(#[inline(always)] pub fn $name() -> u32 { gpu_register::<$number>() })*
    };
}
registers! {
    threadIdx_x 0 threadIdx_y 1 threadIdx_z 2 blockDim_x 3 blockDim_y 4 blockDim_z 5
    blockIdx_x 6 blockIdx_y 7 blockIdx_z 8 gridDim_x 9 gridDim_y 10 gridDim_z 11
}

// The CPU device is one multiprocessor that runs one grid at a time.
#[instruction(ptx = "mov.u32 $0, %smid;")] pub fn smid() -> u32 { 0 }
#[instruction(ptx = "mov.u32 $0, %nsmid;", pure)] pub fn nsmid() -> u32 { 1 }
#[instruction(ptx = "mov.u64 $0, %gridid;", pure)] pub fn gridid() -> u64 { 1 }

/// Waits until every thread of the block is here, and makes their writes visible to each other.
#[inline(always)]
pub fn sync_threads() { gpu_block_barrier() }

/// Asks that the innermost loop around the call be unrolled `N` times, or fully for 0.
#[doc(hidden)]
#[intrinsic]
pub fn __unroll_config<const N: u32>() {}

/// The thread's position in its block, with x running fastest.
#[inline(always)]
pub(crate) fn rank_in_block() -> u32 { (threadIdx_z() * blockDim_y() + threadIdx_y()) * blockDim_x() + threadIdx_x() }

/// One index a thread of a one-dimensional launch.
pub enum Index1D {}
/// Row-major indexes, with `ROW_STRIDE` elements a row.
pub enum Index2D<const ROW_STRIDE: usize> {}
/// Row-major indexes, with a row width that the slice carries.
pub enum Runtime2DIndex {}
/// One index a warp.
pub enum WarpIndex {}

/// A space whose indexes are plain positions in the slice.
pub trait FlatSpace {}
pub use FlatSpace as FlatIndexSpace;
impl FlatSpace for Index1D {}
impl<const ROW_STRIDE: usize> FlatSpace for Index2D<ROW_STRIDE> {}
impl FlatSpace for WarpIndex {}

const INVALID: usize = usize::MAX;

/// Proof that no other thread of the launch holds this index in `Space`.
#[lang = "thread_index"]
pub struct ThreadIndex<'kernel, Space = Index1D> {
    /// For `Runtime2DIndex`, the row in the high half and the column in the low.
    pub(crate) raw: usize,
    marker: PhantomData<(fn(&'kernel ()) -> &'kernel (), *const Space)>,
}

impl<Space> ThreadIndex<'_, Space> {
    #[inline(always)]
    pub(crate) fn new(raw: usize) -> Self { Self { raw, marker: PhantomData } }

    #[inline(always)]
    pub fn is_valid(&self) -> bool { self.raw != INVALID }
}

impl<Space: FlatSpace> ThreadIndex<'_, Space> {
    /// Reading the number cannot make a second `&mut`, so it is allowed after a move.
    #[usable_after_move]
    #[inline(always)]
    pub fn get(&self) -> usize { self.raw }

    #[inline(always)]
    pub fn in_bounds(&self, len: usize) -> bool { self.raw < len }
}

impl ThreadIndex<'_, Runtime2DIndex> {
    #[inline(always)] pub fn row(&self) -> usize { self.raw >> 32 }
    #[inline(always)] pub fn col(&self) -> usize { self.raw & 0xFFFF_FFFF }
}

impl<Space> core::fmt::Debug for ThreadIndex<'_, Space> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result { f.debug_tuple("ThreadIndex").field(&self.raw).finish() }
}

// A contract's domain fixes the registers of the other axes, so these tests fold away under one.
#[inline(always)]
fn is_at_most_2d() -> bool { (blockDim_z() == 1) & (gridDim_z() == 1) }
#[inline(always)]
fn is_1d() -> bool { is_at_most_2d() & (blockDim_y() == 1) & (gridDim_y() == 1) }

#[inline(always)]
pub fn index_2d_col() -> usize { blockIdx_x() as usize * blockDim_x() as usize + threadIdx_x() as usize }

#[inline(always)]
pub fn index_2d_row() -> usize { blockIdx_y() as usize * blockDim_y() as usize + threadIdx_y() as usize }

/// Invalid unless the launch is one-dimensional, since threads would otherwise share it.
#[inline(always)]
pub fn index_1d<'kernel>() -> ThreadIndex<'kernel, Index1D> {
    let position = index_2d_col();
    ThreadIndex::new(if is_1d() { position } else { INVALID })
}

#[inline(always)]
pub fn index_2d<'kernel, const ROW_STRIDE: usize>() -> Option<ThreadIndex<'kernel, Index2D<ROW_STRIDE>>> {
    let (row, col) = (index_2d_row(), index_2d_col());
    // With this many rows at most, the position is below `INVALID`.
    let fits = row < const { if ROW_STRIDE == 0 { 0 } else { INVALID / ROW_STRIDE } };
    if is_at_most_2d() && col < ROW_STRIDE && fits { Some(ThreadIndex::new(row * ROW_STRIDE + col)) } else { None }
}

#[inline(always)]
pub fn index_2d_runtime<'kernel, T>(slice: &DisjointSlice<'_, T, Runtime2DIndex>) -> Option<ThreadIndex<'kernel, Runtime2DIndex>> {
    let (row, col) = (index_2d_row(), index_2d_col());
    if is_at_most_2d() && col < slice.row_width() as usize && row <= u32::MAX as usize {
        Some(ThreadIndex::new(row << 32 | col))
    } else {
        None
    }
}

/// The warp's position in the launch, for its first lane alone.
#[inline(always)]
pub fn warp_index<'kernel>() -> Option<ThreadIndex<'kernel, WarpIndex>> {
    let (thread, warps) = (threadIdx_x() as usize, (blockDim_x() as usize + 31) / 32);
    if is_1d() && thread % 32 == 0 { Some(ThreadIndex::new(blockIdx_x() as usize * warps + thread / 32)) } else { None }
}

/// What `#[kernel(launch_context = name)]` declares: the contract's facts, as a type.
/// `DOMAIN` is 0 without a contract.
#[launch_context]
pub struct LaunchContext<'kernel, const DOMAIN: u8, const U32_COORDINATES: bool>(PhantomData<&'kernel ()>);

#[unsupported = "naming the type of a launch context (`LaunchContextRef`)"]
pub struct LaunchContextRef {}

#[doc(hidden)]
#[launch_context]
#[inline(always)]
pub fn __launch_context<'kernel, const DOMAIN: u8, const U32: bool>() -> &'kernel LaunchContext<'kernel, DOMAIN, U32> {
    &LaunchContext(PhantomData)
}

/// A one-dimensional index that fits 32 bits.
pub struct ThreadIndex32<'kernel>(u32, PhantomData<ThreadIndex<'kernel>>);

/// A two-dimensional position whose coordinates fit 32 bits.
pub struct ThreadCoord2D32<'kernel>(u32, u32, PhantomData<ThreadIndex<'kernel>>);

impl ThreadIndex32<'_> {
    #[inline(always)] pub fn get(&self) -> u32 { self.0 }
}

impl ThreadCoord2D32<'_> {
    #[inline(always)] pub fn row(&self) -> u32 { self.0 }
    #[inline(always)] pub fn col(&self) -> u32 { self.1 }
}

#[inline(always)]
pub fn index_1d_u32<'kernel>(_: &LaunchContext<'kernel, 1, true>) -> ThreadIndex32<'kernel> {
    ThreadIndex32(blockIdx_x() * blockDim_x() + threadIdx_x(), PhantomData)
}

#[inline(always)]
pub fn coord_2d_u32<'kernel>(_: &LaunchContext<'kernel, 2, true>) -> ThreadCoord2D32<'kernel> {
    ThreadCoord2D32(blockIdx_y() * blockDim_y() + threadIdx_y(), blockIdx_x() * blockDim_x() + threadIdx_x(), PhantomData)
}
