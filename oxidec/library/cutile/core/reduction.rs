//! Reductions and scans along one axis.

use super::intrinsics::*;
use super::{reverse, ElementType, Tile};

macro_rules! reductions {
    ($($name:ident $class:literal $scalar:ident;)*) => { $(
        /// Removes the axis. The result may have any shape with that many elements.
        #[inline] #[reduces_axis]
        pub fn $name<E: ElementType, const S: [i32], const R: [i32]>(tile: Tile<E, S>, axis: i32) -> Tile<E, R> {
            tile_expect::<E>(stringify!($name), $class);
            tile_reduce(tile, axis, E::$scalar)
        }
    )* };
}
reductions! {
    reduce_sum "numbers" plus;  reduce_prod "numbers" times;  reduce_max "ordered" larger;  reduce_min "ordered" smaller;
}

#[inline] fn call<E, F: Fn(E, E) -> E>(earlier: E, later: E, combine: &F) -> E { combine(earlier, later) }

/// `combine` must be associative.
#[inline] #[reduces_axis]
pub fn reduce<E: ElementType, const S: [i32], const R: [i32], F: Fn(E, E) -> E>(tile: Tile<E, S>, axis: i32, identity: E, combine: F) -> Tile<E, R> {
    tile_map_with(call::<E, F>, identity, tile_reduce_with(tile, axis, call::<E, F>, &combine), &combine)
}

/// Each element is included in its own result. `combine` must be associative.
#[inline]
pub fn scan<E: ElementType, const S: [i32], D: reverse::Mode, F: Fn(E, E) -> E>(tile: Tile<E, S>, axis: i32, _: D, identity: E, combine: F) -> Tile<E, S> {
    tile_map_with(call::<E, F>, identity, tile_scan::<E, S, D, &F>(tile, axis, call::<E, F>, &combine), &combine)
}

#[inline]
pub fn scan_sum<E: ElementType, const S: [i32], D: reverse::Mode>(tile: Tile<E, S>, axis: i32, direction: D, identity: E) -> Tile<E, S> {
    tile_expect::<E>("scan_sum", "numbers");
    scan(tile, axis, direction, identity, E::plus)
}
