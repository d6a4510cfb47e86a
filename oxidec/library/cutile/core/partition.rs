//! Tensors cut into tiles. An index counts tiles, and is checked unless the function is unchecked.

use super::intrinsics::*;
use super::tensor::View;
use super::{ordering, scope, tma, ElementType, PartitionIndex, Tile, Token};
use core::marker::PhantomData;

/// Which of a view's tiles the indices reach, and the bits of an element outside the view.
#[derive(Clone, Copy)]
pub struct Window {
    first: [i32; 6],
    pub(super) counts: [i32; 6],
    padding: u64,
}

#[derive(Clone, Copy)]
pub struct Tiles<E, const R: [i32]> {
    view: View,
    pub(super) window: Window,
    element: PhantomData<E>,
}

impl<E, const R: [i32]> Tiles<E, R> {
    #[inline] pub(super) fn new((view, window): (View, Window)) -> Self { Tiles { view, window, element: PhantomData } }

    #[inline]
    pub(super) fn load<const CHECKED: bool, Order, Scope, Index>(&self, index: Index) -> Tile<E, R> {
        tile_load::<Order, Scope, E, R>(self.view, tile_locate::<R, CHECKED, Index>(self.window, index), self.window.padding)
    }

    #[inline]
    pub(super) fn store<const CHECKED: bool, Order, Scope, Index>(&self, tile: Tile<E, R>, index: Index) {
        tile_store::<Order, Scope, E, R>(self.view, tile_locate::<R, CHECKED, Index>(self.window, index), tile)
    }
}

/// Any kind of partition.
pub trait Partitioned {
    fn tiles_along(&self, axis: i32) -> i32;
}

impl<P: Partitioned> Partitioned for &P {
    #[inline] fn tiles_along(&self, axis: i32) -> i32 { P::tiles_along(self, axis) }
}

macro_rules! partitions {
    ($($(#[$doc:meta])* $name:ident($borrow:ty))*) => { $(
        $(#[$doc])*
        pub struct $name<'a, E: ElementType, const R: [i32]> {
            pub(super) tiles: Tiles<E, R>,
            tensor: PhantomData<$borrow>,
        }

        impl<E: ElementType, const R: [i32]> $name<'_, E, R> {
            #[inline] pub(super) fn new(parts: (View, Window)) -> Self { $name { tiles: Tiles::new(parts), tensor: PhantomData } }
            #[inline] pub fn load(&self, index: [i32; R.len()]) -> Tile<E, R> { self.tiles.load::<true, ordering::Weak, scope::Device, _>(index) }
            #[inline] pub fn load_pipelined<const LATENCY: i32>(&self, index: [i32; R.len()]) -> Tile<E, R> { self.load(index) }
            #[inline] pub fn load_index(&self, index: PartitionIndex<R>) -> Tile<E, R> { self.load(index.coords()) }

            /// Every index is checked against the partition's own counts, so this adds nothing.
            #[inline] pub fn with_bounds<Bounds>(self, bounds: Bounds) -> Self { self }
        }

        impl<E: ElementType, const R: [i32]> Partitioned for $name<'_, E, R> {
            #[inline] fn tiles_along(&self, axis: i32) -> i32 { self.tiles.window.counts[tile_axis::<R>(axis)] }
        }
    )* };
}
partitions! {
    /// A tensor's tiles, for reading.
    Partition(&'a E)
    /// A tensor's tiles, for writing. Those of a slab count from its start.
    PartitionMut(&'a mut E)
}
pub use {Partition as BoundedPartition, PartitionMut as BoundedPartitionMut};

impl<E: ElementType, const R: [i32]> PartitionMut<'_, E, R> {
    #[inline]
    pub fn store(&mut self, tile: Tile<E, R>, index: [i32; R.len()]) -> Token { self.tiles.store::<true, ordering::Weak, scope::Device, _>(tile, index) }
    #[inline] pub fn store_index(&mut self, tile: Tile<E, R>, index: PartitionIndex<R>) -> Token { self.store(tile, index.coords()) }

    #[inline]
    pub unsafe fn store_unchecked(&mut self, tile: Tile<E, R>, index: [i32; R.len()]) -> Token {
        self.tiles.store::<false, ordering::Weak, scope::Device, _>(tile, index)
    }
}

#[inline] pub fn num_tiles<P: Partitioned>(partition: &P, axis: i32) -> i32 { partition.tiles_along(axis) }

#[inline]
pub fn get_index_space_shape<E: ElementType, const R: [i32]>(partition: &Partition<E, R>) -> [i32; R.len()] { tile_leading(partition.tiles.window.counts) }

/// A tile outside the tensor is all padding.
#[inline]
pub fn load_view_tko<E: ElementType, const R: [i32], Order: ordering::LoadMode, Scope: scope::Mode, Tma: tma::Mode>(
    partition: &Partition<E, R>, index: [i32; R.len()], _: Order, _: Scope, latency: Option<i32>, _: Tma,
) -> Tile<E, R> {
    partition.tiles.load::<false, Order, Scope, _>(index)
}

#[inline]
pub unsafe fn load_view_tko_mut<E: ElementType, const R: [i32], Order: ordering::LoadMode, Scope: scope::Mode, Tma: tma::Mode>(
    partition: &PartitionMut<E, R>, index: [i32; R.len()], _: Order, _: Scope, latency: Option<i32>, _: Tma,
) -> Tile<E, R> {
    partition.tiles.load::<false, Order, Scope, _>(index)
}

#[inline]
pub unsafe fn store_view_tko_mut<E: ElementType, const R: [i32], Order: ordering::StoreMode, Scope: scope::Mode, Tma: tma::Mode>(
    partition: &mut PartitionMut<E, R>, tile: Tile<E, R>, index: [i32; R.len()], _: Order, _: Scope, latency: Option<i32>, _: Tma,
) -> Token {
    partition.tiles.store::<false, Order, Scope, _>(tile, index)
}
