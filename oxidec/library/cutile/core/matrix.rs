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

/// Each run of `K / RUNS` inputs has one scale. A scaled input is exact as a `bf16`.
#[inline]
pub fn mmaf_scaled<F: ElementType, G: ElementType, const M: i32, const N: i32, const K: i32, const RUNS: i32>(
    a: Tile<F, { [M, K] }>, b: Tile<F, { [K, N] }>, addend: Tile<f32, { [M, N] }>,
    a_scales: Tile<G, { [M, RUNS] }>, b_scales: Tile<G, { [RUNS, N] }>,
) -> Tile<f32, { [M, N] }> {
    tile_expect::<F>("mmaf_scaled", "small floats");
    tile_expect::<G>("mmaf_scaled", "scales");
    tile_require(RUNS <= K, "`mmaf_scaled` has more scales than inputs");
    let a_scales: Tile<f32, { [M, RUNS, 1] }> = tile_reshape(convert_tile(a_scales));
    let b_scales: Tile<f32, { [RUNS, 1, N] }> = tile_reshape(convert_tile(b_scales));
    let a_scales: Tile<f32, { [M, RUNS, K / RUNS] }> = tile_broadcast(a_scales);
    let b_scales: Tile<f32, { [RUNS, K / RUNS, N] }> = tile_broadcast(b_scales);
    mma(scaled(a, tile_reshape(a_scales)), scaled(b, tile_reshape(b_scales)), addend)
}

#[inline]
fn scaled<F: ElementType, const S: [i32]>(inputs: Tile<F, S>, scales: Tile<f32, S>) -> Tile<bf16, S> {
    convert_tile(convert_tile::<F, f32, S>(inputs) * scales)
}
