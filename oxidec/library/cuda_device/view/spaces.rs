//! Index spaces in which a thread owns a run or a tile, and how a `DisjointSlice` hands those out.

use super::owned::*;
use crate::disjoint::{DisjointSlice, SpaceLayout};
use crate::thread::{self, Index1D, ThreadCoord2D32, ThreadIndex32};

/// Thread `t` owns the elements from `t * N`.
pub enum LinearTiles<const N: usize> {}
/// The thread at (row, col) owns the tile at (`row * ROWS`, `col * COLS`).
pub enum RowMajorTiles<const ROWS: usize, const COLS: usize, const ROW_STRIDE: usize> {}
/// The same, with a row width that the slice carries.
pub enum RuntimeRowMajorTiles<const ROWS: usize, const COLS: usize> {}

#[domains(1)]
impl<const N: usize> SpaceLayout for LinearTiles<N> { type Data = (); }
#[domains(2)]
impl<const ROWS: usize, const COLS: usize, const ROW_STRIDE: usize> SpaceLayout for RowMajorTiles<ROWS, COLS, ROW_STRIDE> {
    type Data = ();
}
#[domains(2)]
impl<const ROWS: usize, const COLS: usize> SpaceLayout for RuntimeRowMajorTiles<ROWS, COLS> { type Data = u32; }

const U32_POSITIONS: usize = 1 << 32;

impl<T, Space: SpaceLayout> DisjointSlice<'_, T, Space> {
    #[inline(always)]
    unsafe fn exclusive_from(&mut self, start: usize) -> Exclusive<'_, T> { Exclusive::new(unsafe { self.data.add(start) }) }

    /// Where the thread's tile starts, if it lies within one row's width and ends before `limit`.
    /// No factor exceeds 32 bits, so no product overflows.
    #[inline(always)]
    fn tile_start<const ROWS: usize, const COLS: usize>(thread: ThreadCoord2D32<'_>, stride: usize, limit: usize) -> Option<usize> {
        if const { !is_addressable::<T>(ROWS) || !is_addressable::<T>(COLS) } {
            return None;
        }
        let (row, col) = (thread.row() as usize * ROWS, thread.col() as usize * COLS);
        let (last_row, end_col) = (row + (ROWS - 1), col + COLS);
        let fits = end_col <= stride && last_row < U32_POSITIONS && last_row * stride + end_col <= limit;
        if fits { Some(row * stride + col) } else { None }
    }
}

impl<T> DisjointSlice<'_, T, Index1D> {
    #[inline(always)]
    pub fn element_thread32(&mut self, thread: ThreadIndex32<'_>) -> Option<InBoundsMut32<'_, T>> {
        let start = thread.get() as usize;
        if const { size_of::<T>() != 0 } && start < self.len { Some(InBoundsMut32(unsafe { self.exclusive_from(start) })) } else { None }
    }
}

impl<'a, T, const N: usize> DisjointSlice<'a, T, LinearTiles<N>> {
    #[inline(always)]
    pub fn tile_thread32(&mut self, thread: ThreadIndex32<'_>) -> Option<StaticViewMut32<'_, T, N>> {
        let start = thread.get() as usize * N;
        let fits = const { is_addressable::<T>(N) } && start + N <= self.len && start + N <= U32_POSITIONS;
        if fits { Some(StaticViewMut32(unsafe { self.exclusive_from(start) })) } else { None }
    }

    #[inline(always)]
    pub fn thread_run32(&mut self, thread: ThreadIndex32<'_>) -> Option<ThreadRunMut32<'_, T, N>> { self.run(thread.get() as usize) }

    #[inline(always)]
    pub fn grid_stride_runs32<'slice>(&'slice mut self, thread: ThreadIndex32<'_>) -> GridStrideRuns32<'slice, 'a, T, N> {
        let period = thread::gridDim_x() as u64 * thread::blockDim_x() as u64;
        GridStrideRuns32 { slice: self, next: thread.get() as usize, period }
    }

    #[inline(always)]
    fn run(&mut self, number: usize) -> Option<ThreadRunMut32<'_, T, N>> {
        let (start, len) = (number.wrapping_mul(N), self.len);
        if const { !is_addressable::<T>(N) } || number >= U32_POSITIONS || start >= U32_POSITIONS || start >= len {
            return None;
        }
        let first = unsafe { self.exclusive_from(start) };
        Some(if len - start >= N {
            ThreadRunMut32::Full(StaticViewMut32(first))
        } else {
            ThreadRunMut32::Clipped(RuntimeViewMut32(first, (len - start) as u32))
        })
    }
}

/// A thread's runs, one for each pass of the grid over the slice.
pub struct GridStrideRuns32<'slice, 'a, T, const N: usize> {
    slice: &'slice mut DisjointSlice<'a, T, LinearTiles<N>>,
    next: usize,
    period: u64,
}

impl<T, const N: usize> GridStrideRuns32<'_, '_, T, N> {
    #[inline(always)]
    pub fn next_run(&mut self) -> Option<ThreadRunMut32<'_, T, N>> {
        let run = self.slice.run(self.next)?;
        self.next += self.period as usize;
        Some(run)
    }

    #[inline(always)]
    pub const fn period(&self) -> u64 { self.period }
}

impl<T, const ROWS: usize, const COLS: usize, const ROW_STRIDE: usize> DisjointSlice<'_, T, RowMajorTiles<ROWS, COLS, ROW_STRIDE>> {
    #[inline(always)]
    pub fn tile_2d32(&mut self, thread: ThreadCoord2D32<'_>) -> Option<StaticTileMut32<'_, T, ROWS, COLS, ROW_STRIDE>> {
        if const { ROW_STRIDE >= U32_POSITIONS } {
            return None;
        }
        let start = Self::tile_start::<ROWS, COLS>(thread, ROW_STRIDE, self.len.min(U32_POSITIONS))?;
        Some(StaticTileMut32(unsafe { self.exclusive_from(start) }))
    }
}

impl<T, const ROWS: usize, const COLS: usize> DisjointSlice<'_, T, RuntimeRowMajorTiles<ROWS, COLS>> {
    #[inline(always)]
    pub fn tile_2d32_rt(&mut self, thread: ThreadCoord2D32<'_>) -> Option<RuntimeTileMut32<'_, T, ROWS, COLS>> {
        let width = self.space;
        let start = Self::tile_start::<ROWS, COLS>(thread, width as usize, self.len)?;
        Some(RuntimeTileMut32(unsafe { self.exclusive_from(start) }, width))
    }
}
