//! A `static` that blocks share through atomic operations.

use super::element::Element;
use super::intrinsics::*;
use super::{atomic, ordering, scope, ElementType, Tile, Token};
use core::cell::UnsafeCell;
pub use core::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64};

/// An element type, or the atomic type that later versions name in its place.
pub trait GlobalElement {
    type Value: ElementType;
}

macro_rules! global_elements {
    ($($t:ident = $value:ident),*) => { $(impl GlobalElement for $t { type Value = $value; })* };
}
global_elements! {
    i32 = i32, i64 = i64, u32 = u32, u64 = u64, f32 = f32, f64 = f64,
    AtomicI32 = i32, AtomicI64 = i64, AtomicU32 = u32, AtomicU64 = u64
}

pub struct Global<E: GlobalElement, const S: [i32]>(UnsafeCell<E::Value>);

unsafe impl<E: GlobalElement, const S: [i32]> Sync for Global<E, S> {}

impl<E: GlobalElement> Global<E, { [] }> {
    pub const fn new(value: E::Value) -> Self { Global(UnsafeCell::new(value)) }

    #[inline]
    pub fn load<Order: ordering::LoadMode, Scope: scope::Mode>(&self, _: Order, _: Scope) -> (Tile<E::Value, { [] }>, Token) {
        let zero = tile_splat(<E::Value as ElementType>::ZERO);
        (tile_gather::<Order, Scope, _, _, { [] }>(self.address(), tile_splat(true), zero), ())
    }

    #[inline]
    pub fn store<Order: ordering::StoreMode, Scope: scope::Mode>(&self, value: Tile<E::Value, { [] }>, _: Order, _: Scope) -> Token {
        tile_scatter::<Order, Scope, _, _, { [] }>(self.address(), tile_splat(true), value)
    }

    #[inline]
    pub fn atomic_add<Order: ordering::AtomicMode, Scope: scope::Mode>(&self, value: Tile<E::Value, { [] }>, _: Order, _: Scope) -> (Tile<E::Value, { [] }>, Token) {
        let old = if <E::Value as Element>::IS_FLOAT {
            tile_atomic::<Order, Scope, atomic::AddF, _, _, { [] }>(self.address(), tile_splat(true), value)
        } else {
            tile_atomic::<Order, Scope, atomic::Add, _, _, { [] }>(self.address(), tile_splat(true), value)
        };
        (old, ())
    }

    #[inline] fn address(&self) -> Tile<*mut E::Value, { [] }> { tile_splat(self.0.get()) }
}
