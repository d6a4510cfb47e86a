//! From one type of element to another.

use super::element::Element;
use super::intrinsics::*;
use super::real::narrowed;
use super::{overflow, rounding, ElementType, Shape, Tile};

/// As `as` does, but to nearest even where a float has too few digits.
#[inline]
pub fn convert_tile<F: ElementType, E: ElementType, const S: [i32]>(tile: Tile<F, S>) -> Tile<E, S> {
    tile_expect::<F>("convert_tile", "values");
    tile_expect::<E>("convert_tile", "values");
    tile_convert(F::converted::<E>, tile)
}

#[inline] pub fn convert_scalar<E: ElementType>(value: impl ElementType) -> E { Element::converted(value) }

#[inline]
pub fn bitcast<F: ElementType, E: ElementType, const S: [i32]>(tile: Tile<F, S>) -> Tile<E, S> {
    tile_expect_widths::<F, E>("bitcast", "==");
    tile_convert(same_bits, tile)
}

#[inline] pub(super) fn same_bits<A, R>(value: A) -> R { tile_same_bits(value) }

#[inline]
pub fn exti<F: ElementType, E: ElementType, const S: [i32]>(tile: Tile<F, S>) -> Tile<E, S> {
    tile_expect::<F>("exti", "resizable");
    tile_expect::<E>("exti", "resizable");
    tile_expect_widths::<F, E>("exti", "<=");
    tile_convert(F::converted::<E>, tile)
}

#[inline]
pub fn trunci<F: ElementType, E: ElementType, const S: [i32], O: overflow::Mode>(tile: Tile<F, S>, _: O) -> Tile<E, S> {
    tile_expect::<F>("trunci", "resizable");
    tile_expect::<E>("trunci", "resizable");
    tile_expect_widths::<F, E>("trunci", ">=");
    tile_convert(|a| if E::IS_FLOAT { F::converted(a) } else { E::with_bits(F::bits_of(a)) }, tile)
}

#[inline]
pub fn ftof<F: ElementType, E: ElementType, const S: [i32], R: rounding::Mode>(tile: Tile<F, S>, _: R) -> Tile<E, S> {
    tile_expect::<F>("ftof", "reals");
    tile_expect::<E>("ftof", "reals");
    if R::side(true) != 0 { tile_expect::<E>("ftof with a directed rounding", "floats") }
    tile_convert(|a| narrowed(a, R::side(F::into_f64(a).is_sign_negative())), tile)
}

#[inline]
pub fn itof<F: ElementType, E: ElementType, const S: [i32], R: rounding::Mode>(tile: Tile<F, S>, _: R) -> Tile<E, S> {
    tile_expect::<F>("itof", "resizable");
    tile_expect::<E>("itof", "reals");
    tile_require(R::side(true) == 0, "`itof` rounds only to nearest even");
    convert_tile(tile)
}

#[inline]
pub fn ftoi<F: ElementType, E: ElementType, const S: [i32], R: rounding::Mode>(tile: Tile<F, S>, _: R) -> Tile<E, S> {
    tile_expect::<F>("ftoi", "reals");
    tile_expect::<E>("ftoi", "resizable");
    tile_require(R::side(true) > R::side(false), "`ftoi` rounds only towards zero");
    convert_tile(tile)
}

#[inline]
fn repack<F: Element, E: Element, const S: [i32], const R: [i32]>(tile: Tile<F, S>) -> Tile<E, R> {
    let part = |bits: u64, shift: u32, mask: u64| bits >> shift & mask;
    tile_repack(tile, part, |low, high, shift| low | high << shift, F::bits_of, E::with_bits)
}

/// The bytes of the elements, lowest first.
#[inline]
pub fn pack<E: ElementType, B: ByteElement, const L: i32, const N: i32>(tile: Tile<E, { [L] }>) -> Tile<B, { [N] }> { repack(tile) }
#[inline]
pub fn unpack<E: ElementType, B: ByteElement, const L: i32, const N: i32>(tile: Tile<B, { [L] }>) -> Tile<E, { [N] }> { repack(tile) }

pub trait ByteElement: ElementType {}
impl ByteElement for u8 {}
impl ByteElement for i8 {}
impl ByteElement for super::f4e2m1fnx2 {}

impl<const S: [i32]> Tile<super::f4e2m1fnx2, S> {
    #[inline] pub fn unpack<const R: [i32]>(self, shape: Shape<R>) -> Tile<super::f4e2m1fn, R> { repack(self) }
}

impl<const S: [i32]> Tile<super::f4e2m1fn, S> {
    #[inline] pub fn pack<const R: [i32]>(self, shape: Shape<R>) -> Tile<super::f4e2m1fnx2, R> { repack(self) }
}
