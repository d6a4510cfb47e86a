//! Outputs of which each block writes many tiles.
//!
//! The tiles are numbered in a stream, and of `G` blocks, block `b` has items `b`, `b + G` and so
//! on. The stream runs down bands of `MAP[0]` rows, so that blocks which run together share inputs.

use super::intrinsics::*;
use super::partition::{Partitioned, Tiles};
use super::tensor::View;
use super::{dim_map, ordering, scope, ElementType, Tile, Token};
use core::marker::PhantomData;

/// In a map, takes an axis out of the stream: each item has the whole of that axis.
pub const OWNED: i32 = 0;

#[tile_type = "mapped"]
pub struct MappedPartitionMut<E: ElementType, const R: [i32], const MAP: [i32]> {
    view: View,
    element: PhantomData<E>,
}

/// A tile that belongs to this block, in the outputs at `owners`.
#[derive(Clone, Copy)]
pub struct PartitionIndex<const R: [i32]> {
    index: [i32; 3],
    owners: [*mut u8; 2],
}

impl<const R: [i32]> PartitionIndex<R> {
    #[inline] pub fn coords(self) -> [i32; R.len()] { let [i, j, k] = self.index; tile_leading([i, j, k, 0, 0, 0]) }
}

impl<const M: i32, const N: i32> PartitionIndex<{ [M, N] }> {
    #[inline] pub fn components(self) -> (i32, i32) { (self.index[0], self.index[1]) }
}

impl<const L: i32, const M: i32, const N: i32> PartitionIndex<{ [L, M, N] }> {
    #[inline] pub fn components(self) -> (i32, i32, i32) { (self.index[0], self.index[1], self.index[2]) }
}

/// The order of a stream over planes, rows and columns. A lower rank has one plane.
#[derive(Clone, Copy)]
struct Stream { planes: i32, rows: i32, columns: i32, band: i32, has_planes: bool }

impl Stream {
    #[inline]
    fn new<const MAP: [i32]>(counts: [i32; 3]) -> Stream {
        let [x, y, z, ..] = tile_static_shape::<MAP>();
        let streamed = |count: i32, entry: i32| if entry == OWNED { 1 } else { count };
        let (a, b, c) = (streamed(counts[0], x), streamed(counts[1], y), streamed(counts[2], z));
        let has_planes = tile_rank::<MAP>() == 3;
        let (planes, rows, columns, band) = if has_planes { (a, b, c, y) } else { (1, a, b, x) };
        Stream { planes, rows, columns, band: band.min(rows).max(1), has_planes }
    }

    #[inline] fn len(&self) -> u32 { (self.planes * self.rows * self.columns) as u32 }

    #[inline]
    fn index_of(&self, item: i32) -> [i32; 3] {
        let area = self.rows * self.columns;
        let (plane, item) = if self.has_planes { split(item, area) } else { (0, item) };
        let (bands, within) = split(item, self.band * self.columns);
        let first = bands * self.band;
        let (column, row) = split(within, self.band.min(self.rows - first));
        if self.has_planes { [plane, first + row, column] } else { [first + row, column, 0] }
    }

    #[inline]
    fn item_at(&self, [i, j, k]: [i32; 3]) -> i32 {
        let (plane, row, column) = if self.has_planes { (i, j, k) } else { (0, i, j) };
        let first = row - split(row, self.band).1;
        (plane * self.rows + first) * self.columns + column * self.band.min(self.rows - first) + row - first
    }
}

/// The quotient and remainder of counts, with no path that panics.
#[inline]
fn split(value: i32, size: i32) -> (i32, i32) {
    let size = size as u32;
    if size == 0 { (0, 0) } else { ((value as u32 / size) as i32, (value as u32 % size) as i32) }
}

pub struct PartitionIndices<const R: [i32]> {
    stream: Stream,
    first: [i32; 3],
    next: u32,
    owners: [*mut u8; 2],
}

impl<const R: [i32]> Iterator for PartitionIndices<R> {
    type Item = PartitionIndex<R>;

    #[inline]
    fn next(&mut self) -> Option<PartitionIndex<R>> {
        if self.next >= self.stream.len() {
            return None;
        }
        let ([i, j, k], [x, y, z]) = (self.stream.index_of(self.next as i32), self.first);
        self.next += tile_block_count()[0] as u32;
        Some(PartitionIndex { index: [x + i, y + j, z + k], owners: self.owners })
    }
}

/// What a mapped output can be stored at: an index from its iterator, or `coord(..)`.
pub trait MappedIndex<const R: [i32]> {
    /// The index, if it belongs to this block.
    fn owned<E: ElementType, const MAP: [i32]>(self, output: &MappedPartitionMut<E, R, MAP>) -> [i32; R.len()];
}

impl<const R: [i32]> MappedIndex<R> for PartitionIndex<R> {
    #[inline]
    fn owned<E: ElementType, const MAP: [i32]>(self, output: &MappedPartitionMut<E, R, MAP>) -> [i32; R.len()] {
        let base = output.view.base;
        assert!((self.owners[0] == base) | (self.owners[1] == base), "this index comes from the iterator of another output");
        self.coords()
    }
}

macro_rules! coordinates {
    ($([$($extent:ident)*] $rank:literal |$index:ident| $padded:expr;)*) => { $(
        impl<$(const $extent: i32),*> MappedIndex<{ [$($extent),*] }> for [i32; $rank] {
            #[inline]
            fn owned<E: ElementType, const MAP: [i32]>(self, output: &MappedPartitionMut<E, { [$($extent),*] }, MAP>) -> [i32; $rank] {
                let $index = self;
                output.expect_own($padded);
                self
            }
        }
    )* };
}
coordinates! { [M N] 2 |index| [index[0], index[1], 0]; [L M N] 3 |index| index; }

impl<E: ElementType, const R: [i32], const MAP: [i32]> MappedPartitionMut<E, R, MAP> {
    #[inline] pub fn iter_indices(&self) -> PartitionIndices<R> { self.indices([0; 3], self.counts(), self.view.base) }

    /// Indices for two outputs, which must have the same number of tiles on each axis.
    #[inline]
    pub fn iter_indices_with<F: ElementType, const Q: [i32]>(&self, other: &MappedPartitionMut<F, Q, MAP>) -> PartitionIndices<R> {
        self.indices([0; 3], self.counts(), self.partner(other))
    }

    /// Takes a start and a count of tiles for each axis. A count of -1 reaches the end.
    #[inline]
    pub fn iter_indices_within(&self, ranges: [(i32, i32); R.len()]) -> PartitionIndices<R> { self.within(&ranges, self.view.base) }

    #[inline]
    pub fn iter_indices_within_with<F: ElementType, const Q: [i32]>(&self, ranges: [(i32, i32); R.len()], other: &MappedPartitionMut<F, Q, MAP>) -> PartitionIndices<R> {
        self.within(&ranges, self.partner(other))
    }

    #[inline]
    pub fn store(&mut self, tile: Tile<E, R>, index: impl MappedIndex<R>) -> Token {
        self.tiles().store::<true, ordering::Weak, scope::Device, _>(tile, index.owned(self))
    }

    #[inline] fn tiles(&self) -> Tiles<E, R> { Tiles::new(<dim_map::Identity as dim_map::Mode>::cut::<R, R>(self.view, false, 0)) }
    #[inline] fn counts(&self) -> [i32; 3] { tile_leading(self.tiles().window.counts) }

    #[inline]
    fn indices(&self, first: [i32; 3], counts: [i32; 3], partner: *mut u8) -> PartitionIndices<R> {
        PartitionIndices { stream: Stream::new::<MAP>(counts), first, next: tile_block_id()[0] as u32, owners: [self.view.base, partner] }
    }

    #[inline]
    fn partner<F: ElementType, const Q: [i32]>(&self, other: &MappedPartitionMut<F, Q, MAP>) -> *mut u8 {
        let ([a, b, c], [x, y, z]) = (self.counts(), other.counts());
        assert!((a == x) & (b == y) & (c == z), "the two outputs have different numbers of tiles");
        other.view.base
    }

    #[inline]
    fn within(&self, ranges: &[(i32, i32)], partner: *mut u8) -> PartitionIndices<R> {
        let ([x, y, z, ..], all) = (tile_static_shape::<MAP>(), self.counts());
        tile_require((x != OWNED) & (y != OWNED) & (z != OWNED), "a map with an owned axis cannot be iterated in part");
        let ((i, a), (j, b), (k, c)) = (part(ranges, 0, all[0]), part(ranges, 1, all[1]), part(ranges, 2, all[2]));
        self.indices([i, j, k], [a, b, c], partner)
    }

    #[inline]
    fn expect_own(&self, [i, j, k]: [i32; 3]) {
        let [x, y, z, ..] = tile_static_shape::<MAP>();
        let streamed = |index: i32, entry: i32| if entry == OWNED { 0 } else { index };
        let item = Stream::new::<MAP>(self.counts()).item_at([streamed(i, x), streamed(j, y), streamed(k, z)]);
        let owner = split(item, tile_block_count()[0]).1;
        assert!(owner == tile_block_id()[0], "this tile belongs to block {}", owner);
    }
}

#[inline]
fn part(ranges: &[(i32, i32)], axis: usize, total: i32) -> (i32, i32) {
    let (start, count) = if axis < ranges.len() { ranges[axis] } else { (0, -1) };
    let count = if count == -1 { total.wrapping_sub(start) } else { count };
    assert!(start >= 0 && count >= 0 && count <= total - start, "{} tiles from {} do not lie within the {} of axis {}", count, start, total, axis);
    (start, count)
}

impl<E: ElementType, const R: [i32], const MAP: [i32]> Partitioned for MappedPartitionMut<E, R, MAP> {
    #[inline] fn tiles_along(&self, axis: i32) -> i32 { self.counts()[tile_axis::<R>(axis)] }
}
