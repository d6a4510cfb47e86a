//! Matrix products: each is `a * b + addend`.

use super::intrinsics::*;
use super::{bf16, convert_tile, signedness, ElementType, Tile};

#[inline]
pub fn mma<E: ElementType, F: ElementType, const M: i32, const N: i32, const K: i32>(
    a: Tile<F, { [M, K] }>, b: Tile<F, { [K, N] }>, addend: Tile<E, { [M, N] }>,
) -> Tile<E, { [M, N] }> {
    tile_mma::<(), (), F, F, E, { [M, K] }, { [K, N] }, { [M, N] }>(a, b, addend)
}

/// The operands may have a leading batch axis.
#[inline]
pub fn mmaf<F: ElementType, E: ElementType, const A: [i32], const B: [i32], const C: [i32]>(a: Tile<F, A>, b: Tile<F, B>, addend: Tile<E, C>) -> Tile<E, C> {
    tile_expect::<F>("mmaf", "reals");
    tile_mma::<(), (), F, F, E, A, B, C>(a, b, addend)
}

#[inline]
pub fn mmai<F: ElementType, G: ElementType, const A: [i32], const B: [i32], const C: [i32], SignA: signedness::Mode, SignB: signedness::Mode>(
    a: Tile<F, A>, b: Tile<G, B>, addend: Tile<i32, C>, _: SignA, _: SignB,
) -> Tile<i32, C> {
    tile_expect::<F>("mmai", "bytes");
    tile_expect::<G>("mmai", "bytes");
    tile_mma::<SignA, SignB, F, G, i32, A, B, C>(a, b, addend)
}

/// Each run of inputs along the inner axis has one scale.
#[inline]
pub fn mmaf_scaled<F: ElementType, G: ElementType, const A: [i32], const B: [i32], const C: [i32], const SA: [i32], const SB: [i32]>(
    a: Tile<F, A>, b: Tile<F, B>, addend: Tile<f32, C>, a_scales: Tile<G, SA>, b_scales: Tile<G, SB>,
) -> Tile<f32, C> {
    tile_expect::<F>("mmaf_scaled", "small floats");
    tile_expect::<G>("mmaf_scaled", "scales");
    mmaf(scaled::<F, G, A, SA, 1>(a, a_scales), scaled::<F, G, B, SB, 2>(b, b_scales), addend)
}

/// A scaled input is exact as a `bf16`.
#[inline]
fn scaled<F: ElementType, G: ElementType, const S: [i32], const R: [i32], const FROM_END: usize>(inputs: Tile<F, S>, scales: Tile<G, R>) -> Tile<bf16, S> {
    convert_tile(convert_tile::<F, f32, S>(inputs) * tile_repeat::<f32, R, S, FROM_END>(convert_tile(scales)))
}
