//! Tiles of addresses: gathers, scatters and atomics. A lane whose mask is false touches nothing.

use super::convert::same_bits;
use super::intrinsics::*;
use super::{atomic, ordering, scope, ElementType, Latency, Tile, Token};

pub type PointerTile<P, const S: [i32]> = Tile<P, S>;

pub trait Pointer: Copy {
    type Pointee: ElementType;
    fn advanced(pointer: Self, count: i64) -> Self;
}

impl<E: ElementType> Pointer for *mut E {
    type Pointee = E;
    #[inline] fn advanced(pointer: Self, count: i64) -> Self { pointer.wrapping_offset(count as isize) }
}

impl<E: ElementType> Pointer for *const E {
    type Pointee = E;
    #[inline] fn advanced(pointer: Self, count: i64) -> Self { pointer.wrapping_offset(count as isize) }
}

impl<P: Pointer, const S: [i32]> Tile<P, S> {
    #[inline] pub fn offset(self, count: i32) -> Self { self.offset_tile(tile_splat(count)) }

    #[inline]
    pub fn offset_tile<I: ElementType>(self, counts: Tile<I, S>) -> Self {
        tile_expect::<I>("offset_tile", "integers");
        tile_map2(advance, self, counts)
    }
}

#[inline] fn advance<P: Pointer, I: ElementType>(pointer: P, count: I) -> P { P::advanced(pointer, I::converted(count)) }

#[inline] pub fn addptr<P: Pointer, const S: [i32]>(pointers: Tile<P, S>, count: i32) -> Tile<P, S> { pointers.offset(count) }
#[inline] pub fn addptr_tile<I: ElementType, P: Pointer, const S: [i32]>(pointers: Tile<P, S>, counts: Tile<I, S>) -> Tile<P, S> { pointers.offset_tile(counts) }
#[inline] pub fn pointer_to_tile<P: Pointer>(pointer: P) -> PointerTile<P, { [] }> { tile_splat(pointer) }
#[inline] pub fn tile_to_pointer<P: Pointer>(tile: PointerTile<P, { [] }>) -> P { tile_element(tile) }
#[inline] pub fn cast_const<E: ElementType>(pointer: *mut E) -> *const E { pointer }
#[inline] pub fn cast_mut<E: ElementType>(pointer: *const E) -> *mut E { pointer as *mut E }
#[inline] pub fn cast_tile_const<E: ElementType, const S: [i32]>(pointers: Tile<*mut E, S>) -> Tile<*const E, S> { ptr_to_ptr(pointers) }
#[inline] pub fn cast_tile_mut<E: ElementType, const S: [i32]>(pointers: Tile<*const E, S>) -> Tile<*mut E, S> { ptr_to_ptr(pointers) }
#[inline] pub fn ptr_to_ptr<P: Pointer, Q: Pointer, const S: [i32]>(pointers: Tile<P, S>) -> Tile<Q, S> { tile_convert(same_bits, pointers) }

#[inline]
pub fn int_to_ptr<I: ElementType, P: Pointer, const S: [i32]>(addresses: Tile<I, S>) -> Tile<P, S> {
    tile_expect::<I>("int_to_ptr", "addresses");
    tile_map1(same_bits, addresses)
}

#[inline]
pub fn ptr_to_int<P: Pointer, const S: [i32]>(pointers: Tile<P, S>) -> Tile<P::Pointee, S> {
    tile_expect::<P::Pointee>("ptr_to_int", "addresses");
    tile_map1(same_bits, pointers)
}

#[inline] fn lanes<const S: [i32]>(mask: Option<Tile<bool, S>>) -> Tile<bool, S> { mask.unwrap_or(tile_splat(true)) }

#[inline] #[safe_for_unsafe_entries]
pub unsafe fn load_ptr_tko<P: Pointer, const S: [i32], Order: ordering::LoadMode, Scope: scope::Mode, const CYCLES: i32>(
    pointers: Tile<P, S>, _: Order, _: Option<Scope>, mask: Option<Tile<bool, S>>, padding: Option<P::Pointee>, token: Option<Token>, _: Latency<CYCLES>,
) -> (Tile<P::Pointee, S>, Token) {
    let otherwise = tile_splat(padding.unwrap_or(<P::Pointee as ElementType>::ZERO));
    (tile_gather::<Order, Scope, P, P::Pointee, S>(pointers, lanes(mask), otherwise), ())
}

#[inline] #[safe_for_unsafe_entries]
pub unsafe fn store_ptr_tko<E: ElementType, const S: [i32], Order: ordering::StoreMode, Scope: scope::Mode, const CYCLES: i32>(
    pointers: Tile<*mut E, S>, value: Tile<E, S>, _: Order, _: Option<Scope>, mask: Option<Tile<bool, S>>, token: Option<Token>, _: Latency<CYCLES>,
) -> Token {
    tile_scatter::<Order, Scope, *mut E, E, S>(pointers, lanes(mask), value)
}

/// Gives the old values.
#[inline] #[safe_for_unsafe_entries]
pub unsafe fn atomic_rmw_tko<E: ElementType, const S: [i32], Mode: atomic::Mode, Order: ordering::AtomicMode, Scope: scope::Mode>(
    pointers: Tile<*mut E, S>, value: Tile<E, S>, _: Mode, _: Order, _: Scope, mask: Option<Tile<bool, S>>, token: Option<Token>,
) -> (Tile<E, S>, Token) {
    (tile_atomic::<Order, Scope, Mode, *mut E, E, S>(pointers, lanes(mask), value), ())
}

/// Compares bits, and gives the old values.
#[inline] #[safe_for_unsafe_entries]
pub unsafe fn atomic_cas_tko<E: ElementType, const S: [i32], Order: ordering::AtomicMode, Scope: scope::Mode>(
    pointers: Tile<*mut E, S>, expected: Tile<E, S>, value: Tile<E, S>, _: Order, _: Scope, mask: Option<Tile<bool, S>>, token: Option<Token>,
) -> (Tile<E, S>, Token) {
    tile_expect::<E>("atomic_cas_tko", "words");
    (tile_compare_exchange::<Order, Scope, *mut E, E, S>(pointers, lanes(mask), expected, value), ())
}
