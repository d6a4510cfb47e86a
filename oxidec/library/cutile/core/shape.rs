//! Shapes and arrays whose entries are in their types.

use super::intrinsics::*;
use core::ops::Index;

macro_rules! descriptors {
    ($($(#[$doc:meta])* $name:ident)*) => { $(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'a, const S: [i32]> {
            /// The entries that are -1 in `S`, in order.
            pub dims: &'a [i32],
        }

        impl<const S: [i32]> Index<usize> for $name<'_, S> {
            type Output = i32;
            #[inline]
            fn index(&self, axis: usize) -> &i32 { tile_keep(tile_complete_shape::<S>(self.dims)[tile_axis::<S>(axis as i32)]) }
        }
    )* };
}
descriptors! {
    /// The extents of a tile or tensor.
    Shape
    /// Strides, or an order of axes.
    Array
}

macro_rules! shape {
    ($($extent:expr),* $(,)?) => { $crate::core::Shape::<{ [$($extent),*] }> { dims: &[] } };
}
macro_rules! const_array {
    ($($entry:expr),* $(,)?) => { $crate::core::Array::<{ [$($entry),*] }> { dims: &[] } };
}
pub use {const_array, shape, shape as const_shape};

#[inline] pub fn get_shape_dim<const S: [i32]>(shape: Shape<S>, axis: i32) -> i32 { shape[axis as usize] }

#[inline]
pub fn permute_array<const I: [i32]>(array: [i32; I.len()], order: Array<I>) -> [i32; I.len()] { tile_permute_array::<I>(array) }

#[inline] pub fn get_tile_block_id() -> (i32, i32, i32) { let [x, y, z] = tile_block_id(); (x, y, z) }
#[inline] pub fn get_num_tile_blocks() -> (i32, i32, i32) { let [x, y, z] = tile_block_count(); (x, y, z) }
#[inline] pub fn program_id(axis: i32) -> i32 { tile_block_id()[tile_axis::<{ [0, 0, 0] }>(axis)] }
#[inline] pub fn num_programs(axis: i32) -> i32 { tile_block_count()[tile_axis::<{ [0, 0, 0] }>(axis)] }

/// A number of tiles, which iterates from 0.
#[derive(Clone, Copy)]
pub struct Dim(i32);

impl Dim {
    #[inline] pub fn new(count: i32) -> Dim { Dim(count) }
    #[inline] pub fn value(self) -> i32 { self.0 }
}

pub trait IntoDim {
    fn into_dim(self) -> Dim;
}

impl IntoDim for i32 {
    #[inline] fn into_dim(self) -> Dim { Dim(self) }
}

impl IntoDim for Dim {
    #[inline] fn into_dim(self) -> Dim { self }
}

impl IntoIterator for Dim {
    type Item = i32;
    type IntoIter = core::ops::Range<i32>;
    #[inline] fn into_iter(self) -> Self::IntoIter { 0..self.0 }
}

/// A tuple of one index for each axis.
pub trait Coordinates {
    type Index;
    fn into_index(self) -> Self::Index;
}

impl Coordinates for (i32, i32) {
    type Index = [i32; 2];
    #[inline] fn into_index(self) -> [i32; 2] { [self.0, self.1] }
}

impl Coordinates for (i32, i32, i32) {
    type Index = [i32; 3];
    #[inline] fn into_index(self) -> [i32; 3] { [self.0, self.1, self.2] }
}

#[inline] pub fn coord<C: Coordinates>(coordinates: C) -> C::Index { coordinates.into_index() }
