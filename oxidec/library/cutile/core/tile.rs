//! Tiles: making them, and moving their elements about.

use super::intrinsics::*;
use super::{Array, ElementType, Shape};
use core::marker::PhantomData;

/// An array of elements that a block holds by value.
#[tile_type = "tile"]
pub struct Tile<E, const S: [i32]> {
    /// Stands for the value until the kernel has been inlined.
    handle: u64,
    element: PhantomData<E>,
}

impl<E, const S: [i32]> Copy for Tile<E, S> {}
impl<E, const S: [i32]> Clone for Tile<E, S> {
    #[inline] fn clone(&self) -> Self { *self }
}

impl<E, const S: [i32]> Tile<E, S> {
    #[inline] pub fn shape(&self) -> Shape<'static, S> { Shape { dims: &[] } }
    #[inline] pub fn reshape<const R: [i32]>(self, shape: Shape<R>) -> Tile<E, R> { tile_reshape(self) }
    #[inline] pub fn broadcast<const R: [i32]>(self, shape: Shape<R>) -> Tile<E, R> { tile_broadcast(self) }
}

impl<E, const M: i32, const N: i32> Tile<E, { [M, N] }> {
    #[inline] pub fn transpose(self) -> Tile<E, { [N, M] }> { tile_permute::<E, { [M, N] }, { [N, M] }, { [1, 0] }>(self) }
}

pub trait BroadcastScalar: ElementType {
    #[inline] fn broadcast<const S: [i32]>(self, shape: Shape<S>) -> Tile<Self, S> { tile_splat(self) }
}
impl<E: ElementType> BroadcastScalar for E {}

#[inline] pub fn constant<E: ElementType, const S: [i32]>(value: E, shape: Shape<S>) -> Tile<E, S> { tile_splat(value) }
pub use constant as broadcast_scalar;

#[inline]
#[lang = "iota"]
pub fn iota<E: ElementType, const S: [i32]>(shape: Shape<S>) -> Tile<E, S> {
    tile_expect::<E>("iota", "integers");
    tile_require(tile_rank::<S>() == 1, "`iota` makes a tile of rank 1, which `reshape` can give another shape");
    tile_iota()
}

#[inline] pub fn scalar_to_tile<E: ElementType>(value: E) -> Tile<E, { [] }> { tile_splat(value) }
#[inline] pub fn tile_to_scalar<E: ElementType>(tile: Tile<E, { [] }>) -> E { tile_element(tile) }

#[inline] pub fn reshape<E, const S: [i32], const R: [i32]>(tile: Tile<E, S>, shape: Shape<R>) -> Tile<E, R> { tile_reshape(tile) }
#[inline] pub fn broadcast<E, const S: [i32], const R: [i32]>(tile: Tile<E, S>, shape: Shape<R>) -> Tile<E, R> { tile_broadcast(tile) }
pub use {broadcast as broadcast_ptr, reshape as reshape_ptr};

#[inline]
pub fn permute<E, const S: [i32], const I: [i32], const R: [i32]>(tile: Tile<E, S>, order: Array<I>) -> Tile<E, R> {
    tile_permute::<E, S, R, I>(tile)
}

/// The indices count sub-tiles.
#[inline]
pub fn extract<E, const S: [i32], const R: [i32]>(tile: Tile<E, S>, index: [Tile<i32, { [] }>; S.len()]) -> Tile<E, R> {
    tile_extract(tile, index)
}

#[inline]
pub fn cat<E, const A: [i32], const B: [i32], const R: [i32]>(a: Tile<E, A>, b: Tile<E, B>, axis: i32) -> Tile<E, R> {
    tile_concatenate(a, b, axis)
}

#[inline]
pub fn select<E: Copy, const S: [i32]>(mask: Tile<bool, S>, if_true: Tile<E, S>, if_false: Tile<E, S>) -> Tile<E, S> {
    tile_map3(choose, mask, if_true, if_false)
}

#[inline] fn choose<E: Copy>(condition: bool, if_true: E, if_false: E) -> E { if condition { if_true } else { if_false } }

/// For a pointer, `DIVISOR` counts bytes.
#[inline] pub unsafe fn assume_div_by<T, const DIVISOR: i32>(value: T) -> T { tile_multiple_of::<T, DIVISOR>(value) }

/// A hint, which changes no result.
pub trait Likely: Sized {
    #[inline] fn likely<const OUTCOME: bool>(self) -> Self { self }
}
impl Likely for bool {}

macro_rules! unused_promises {
    ($($name:ident($($parameter:ident: $ty:ty),*))*) => { $(
        #[inline] pub unsafe fn $name<T, $(const $parameter: $ty),*>(value: T) -> T { value }
    )* };
}
unused_promises! {
    assume_bounds_lower(LEAST: i32) assume_bounds_upper(MOST: i32) assume_bounds(LEAST: i32, MOST: i32)
    assume_div_by_every_along(DIVISOR: i32, EVERY: i32, AXIS: i32)
    assume_same_elements_1d(A: i32) assume_same_elements_2d(A: i32, B: i32)
    assume_same_elements_3d(A: i32, B: i32, C: i32) assume_same_elements_4d(A: i32, B: i32, C: i32, D: i32)
}
