//! What `mma` does, for the CPU device.
//!
//! Every shape has one layout when counted in registers. Lane `4 * g + t` holds column `g` of B,
//! its register `r` being word `4 * r + t` along k. It holds rows `g` and `g + 8` of A in the same
//! way, their registers alternating. Its results are in those rows, at columns `2 * t` and `2 * t + 1`.
//!
//! Floats are summed in `f64` and rounded once. A GPU truncates on the way, by rules that differ
//! between models, so the two agree exactly only where no rounding is needed.

use crate::rounding::{self, Format, Rounding};
use crate::warp::{exchange, lane_id, ALL_LANES};

/// The registers in which a lane passes its part of a matrix.
pub trait Fragment: Copy {
    fn words(&self) -> &[u32];
}

impl Fragment for u32 {
    #[inline(always)] fn words(&self) -> &[u32] { core::slice::from_ref(self) }
}

impl<const N: usize> Fragment for [u32; N] {
    #[inline(always)] fn words(&self) -> &[u32] { self }
}

/// Folds each pair of words that meet in each of this lane's `N` results.
#[inline(always)]
fn fold<A: Fragment, B: Fragment, Sum: Copy, const N: usize>(mut sums: [Sum; N], a: A, b: B, step: impl Fn(Sum, u32, u32) -> Sum) -> [Sum; N] {
    let (lanes, lane) = (exchange(ALL_LANES, (a, b)), lane_id() as usize % 32);
    for j in 0..N {
        let (row, col) = (lane / 4, lane % 4 * 2 + j % 2);
        for word in 0..4 * b.words().len() {
            let (r, t) = (word / 4, word % 4);
            sums[j] = step(sums[j], lanes[4 * row + t].0.words()[r * N / 2 + j / 2], lanes[4 * col + t].1.words()[r]);
        }
    }
    sums
}

/// An element takes `bits` of its word, and has its own bits at the top of those.
#[inline(always)]
fn float_sums<A: Fragment, B: Fragment>(c: [f64; 4], a: A, b: B, a_format: Format, b_format: Format) -> [f64; 4] {
    let bits = a_format.bits.next_power_of_two();
    fold(c, a, b, |mut sum, a, b| {
        for element in 1..32 / bits + 1 {
            let shift = element * bits - a_format.bits;
            sum += a_format.decode(a >> shift) * b_format.decode(b >> shift);
        }
        sum
    })
}

#[inline(always)]
pub fn into_f32<A: Fragment, B: Fragment>(c: [f32; 4], a: A, b: B, a_format: Format, b_format: Format) -> [f32; 4] {
    float_sums(c.map(|value| value as f64), a, b, a_format, b_format).map(|sum| sum as f32)
}

#[inline(always)]
pub fn into_f16<A: Fragment, B: Fragment>(c: [u32; 2], a: A, b: B, a_format: Format, b_format: Format) -> [u32; 2] {
    let half = rounding::F16;
    let c = [c[0], c[0] >> 16, c[1], c[1] >> 16].map(|bits| half.decode(bits));
    let d = float_sums(c, a, b, a_format, b_format).map(|sum| half.encode(Rounding(half, rounding::RN).round(sum)));
    [d[0] | d[1] << 16, d[2] | d[3] << 16]
}

pub fn into_f64(mut c: [f64; 2], a: f64, b: f64) -> [f64; 2] {
    let (lanes, lane) = (exchange(ALL_LANES, (a, b)), lane_id() as usize);
    for j in 0..2 {
        for k in 0..4 {
            c[j] = lanes[lane / 4 * 4 + k].0.mul_add(lanes[(lane % 4 * 2 + j) * 4 + k].1, c[j]);
        }
    }
    c
}

/// An integer type, as its bits and whether it has a sign.
pub type Integer = (u32, bool);
pub const S8: Integer = (8, true);
pub const U8: Integer = (8, false);
pub const S4: Integer = (4, true);
pub const U4: Integer = (4, false);

#[inline(always)]
fn element(word: u32, position: u32, (bits, is_signed): Integer) -> i64 {
    let at_top = word << position * bits;
    if is_signed { (at_top as i32 >> 32 - bits) as i64 } else { (at_top >> 32 - bits) as i64 }
}

pub fn into_s32<A: Fragment, B: Fragment, const N: usize>(c: [i32; N], a: A, b: B, a_type: Integer, b_type: Integer, saturates: bool) -> [i32; N] {
    let sums = fold(c.map(i64::from), a, b, |mut sum, a, b| {
        for position in 0..32 / a_type.0 {
            sum += element(a, position, a_type) * element(b, position, b_type);
        }
        sum
    });
    sums.map(|sum| if saturates { sum.max(i32::MIN as i64).min(i32::MAX as i64) } else { sum } as i32)
}

pub fn count_bits<A: Fragment, B: Fragment, const N: usize>(c: [i32; N], a: A, b: B, combine: impl Fn(u32, u32) -> u32) -> [i32; N] {
    fold(c, a, b, |sum, a, b| sum.wrapping_add(combine(a, b).count_ones() as i32))
}

/// The dense fragment that a sparse one stands for.
///
/// Half a sparse register is two bytes of one dense word, and a nibble of metadata says which two.
/// The metadata for the sparse register `r` of a group of lanes is all in one of them.
pub fn densified<const SPARSE: usize, const DENSE: usize>(a: [u32; SPARSE], metadata: u32, selector: u32) -> [u32; DENSE] {
    let (lanes, lane) = (exchange(ALL_LANES, (a, metadata)), lane_id() as usize);
    let group = &lanes[lane / 4 * 4..];
    core::array::from_fn(|dense| {
        let (r, word) = (dense / 4 * 2 + dense % 2, dense / 2 % 2 * 4 + lane % 4);
        let bytes = group[word / 2].0[r] >> word % 2 * 16;
        let positions = group[selector as usize * SPARSE + r].1 >> 4 * word;
        (bytes & 0xFF) << 8 * (positions & 3) | (bytes >> 8 & 0xFF) << 8 * (positions >> 2 & 3)
    })
}
