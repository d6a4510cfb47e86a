//! `f32` and `f64`, in which all arithmetic on floats is done.

use super::element::Element;
use core::ops::{Add, Div, Mul, Neg, Rem, Sub};

macro_rules! reals {
    ([$($unary:ident)*] [$($binary:ident)*] [$($mode:ident)*]) => { core::paste! {
        pub trait Real: Element + PartialOrd + Neg<Output = Self> + Add<Output = Self> + Sub<Output = Self>
            + Mul<Output = Self> + Div<Output = Self> + Rem<Output = Self>
        {
            $(fn $unary(a: Self) -> Self;)*
            $(fn $binary(a: Self, b: Self) -> Self;)*
            fn powi(a: Self, n: i32) -> Self;
            fn mul_add(a: Self, b: Self, c: Self) -> Self;
            fn rsqrt(a: Self) -> Self;
            fn div_approx(a: Self, b: Self) -> Self;
            fn exp2_flushing(a: Self) -> Self;
            /// -0 is below +0, and a NaN loses to a number.
            fn greater(a: Self, b: Self) -> Self;
            fn lesser(a: Self, b: Self) -> Self;
            $(
                fn [<add_ $mode>](a: Self, b: Self) -> Self;
                fn [<mul_ $mode>](a: Self, b: Self) -> Self;
                fn [<div_ $mode>](a: Self, b: Self) -> Self;
                fn [<sqrt_ $mode>](a: Self) -> Self;
                fn [<fma_ $mode>](a: Self, b: Self, c: Self) -> Self;
            )*
        }
        reals!(@impl f32 [$($unary)*] [$($binary)*] [$($mode)*]);
        reals!(@impl f64 [$($unary)*] [$($binary)*] [$($mode)*]);
    } };
    (@impl $t:ident [$($unary:ident)*] [$($binary:ident)*] [$($mode:ident)*]) => { core::paste! {
        impl Real for $t {
            $(#[inline] fn $unary(a: $t) -> $t { a.$unary() })*
            $(#[inline] fn $binary(a: $t, b: $t) -> $t { a.$binary(b) })*
            #[inline] fn powi(a: $t, n: i32) -> $t { a.powi(n) }
            #[inline] fn mul_add(a: $t, b: $t, c: $t) -> $t { a.mul_add(b, c) }
            #[inline] fn rsqrt(a: $t) -> $t { [<rsqrt_ $t>](a) }
            #[inline] fn div_approx(a: $t, b: $t) -> $t { [<div_approx_ $t>](a, b) }
            #[inline] fn exp2_flushing(a: $t) -> $t { [<exp2_flushing_ $t>](a) }

            #[instruction(ptx("max.", $t, " $0, $1, $2;"), pure)]
            fn greater(a: $t, b: $t) -> $t { if a == b { $t::from_bits(a.to_bits() & b.to_bits()) } else { a.max(b) } }
            #[instruction(ptx("min.", $t, " $0, $1, $2;"), pure)]
            fn lesser(a: $t, b: $t) -> $t { if a == b { $t::from_bits(a.to_bits() | b.to_bits()) } else { a.min(b) } }
            $(
                #[instruction(ptx("add.", $mode, ".", $t, " $0, $1, $2;"), pure)]
                fn [<add_ $mode>](a: $t, b: $t) -> $t { sum(a as f64, b as f64, $mode).rounded($mode) }
                #[instruction(ptx("mul.", $mode, ".", $t, " $0, $1, $2;"), pure)]
                fn [<mul_ $mode>](a: $t, b: $t) -> $t { product(a as f64, b as f64).rounded($mode) }
                #[instruction(ptx("div.", $mode, ".", $t, " $0, $1, $2;"), pure)]
                fn [<div_ $mode>](a: $t, b: $t) -> $t { quotient(a as f64, b as f64).rounded($mode) }
                #[instruction(ptx("sqrt.", $mode, ".", $t, " $0, $1;"), pure)]
                fn [<sqrt_ $mode>](a: $t) -> $t { root(a as f64).rounded($mode) }
                #[inline] fn [<fma_ $mode>](a: $t, b: $t, c: $t) -> $t { [<fma_ $mode _ $t>](a, b, c) }
            )*
        }
    } };
}
reals!([sqrt exp exp2 ln log2 sin cos tan sinh cosh tanh floor ceil] [powf atan2] [rz rm rp]);

#[instruction(libdevice = "__nv_rsqrtf", pure)]
fn rsqrt_f32(a: f32) -> f32 { 1.0 / a.sqrt() }
#[inline] fn rsqrt_f64(a: f64) -> f64 { 1.0 / a.sqrt() }

#[instruction(llvm = "llvm.nvvm.div.approx.ftz.f", pure)]
fn div_approx_f32(a: f32, b: f32) -> f32 { f32::flushed(f32::flushed(a) / f32::flushed(b)) }
#[inline] fn div_approx_f64(a: f64, b: f64) -> f64 { a / b }

#[instruction(ptx = "ex2.approx.ftz.f32 $0, $1;", pure)]
fn exp2_flushing_f32(a: f32) -> f32 { f32::flushed(a.exp2()) }
#[inline] fn exp2_flushing_f64(a: f64) -> f64 { a.exp2() }

macro_rules! directed_fma {
    ($($mode:ident)*) => { $(core::paste! {
        /// The product of two `f32`s is exact in an `f64`.
        #[instruction(ptx("fma.", $mode, ".f32 $0, $1, $2, $3;"), pure)]
        fn [<fma_ $mode _f32>](a: f32, b: f32, c: f32) -> f32 { sum(a as f64 * b as f64, c as f64, $mode).rounded($mode) }
        #[instruction(ptx("fma.", $mode, ".f64 $0, $1, $2, $3;"), pure)]
        fn [<fma_ $mode _f64>](a: f64, b: f64, c: f64) -> f64;
    })* };
}
directed_fma!(rz rm rp);

// Directed rounding on the CPU: the nearest result, and the side on which the exact one lies.

type Direction = fn(bool) -> i32;
fn rz(is_negative: bool) -> i32 { if is_negative { 1 } else { -1 } }
fn rm(is_negative: bool) -> i32 { -1 }
fn rp(is_negative: bool) -> i32 { 1 }

struct Inexact { nearest: f64, error: f64 }

impl Inexact {
    /// An overflow leaves the exact result nearer to zero than the infinity.
    fn new(nearest: f64, error: f64, has_finite_result: bool) -> Self {
        Inexact { nearest, error: if nearest.is_infinite() && has_finite_result { -nearest } else { error } }
    }

    /// Rounding twice in one direction is the same as rounding once.
    fn rounded<E: Element>(self, direction: Direction) -> E {
        let side = direction(self.nearest.is_sign_negative());
        let is_beyond = self.error * side as f64 > 0.0;
        narrowed(if is_beyond { step(self.nearest, side) } else { self.nearest }, side)
    }
}

fn sum(a: f64, b: f64, direction: Direction) -> Inexact {
    let rounds_down = direction(true) < 0;
    let nearest = if rounds_down && a == -b { -(-a - b) } else { a + b };
    let (large, small) = if a.abs() < b.abs() { (b, a) } else { (a, b) };
    Inexact::new(nearest, small - (nearest - large), a.is_finite() && b.is_finite())
}

fn product(a: f64, b: f64) -> Inexact { Inexact::new(a * b, a.mul_add(b, -(a * b)), a.is_finite() && b.is_finite()) }
fn quotient(a: f64, b: f64) -> Inexact { Inexact::new(a / b, (-a / b).mul_add(b, a) * b.signum(), a.is_finite() && b != 0.0) }
fn root(a: f64) -> Inexact { Inexact::new(a.sqrt(), (-a.sqrt()).mul_add(a.sqrt(), a), false) }

/// The next float on one side, which for a zero is the side of its sign.
#[inline]
fn step<E: Element>(value: E, side: i32) -> E {
    let is_outwards = E::into_f64(value).is_sign_negative() == (side < 0);
    E::with_bits(if is_outwards { E::bits_of(value) + E::LAST_PLACE } else { E::bits_of(value) - E::LAST_PLACE })
}

/// `value` in a narrower type, rounded towards `side`, or for 0 to the nearest.
#[inline]
pub fn narrowed<F: Element, E: Element>(value: F, side: i32) -> E {
    let nearest: E = F::converted(value);
    let (exact, found) = (F::into_f64(value), E::into_f64(nearest));
    if (side < 0 && found > exact) || (side > 0 && found < exact) { step(nearest, side) } else { nearest }
}
