//! What each type of element does, one scalar at a time.
//!
//! Every operation exists for every type, since a kernel may be generic over all of them. Those that
//! a type lacks are refused for each instance, so their defaults here never run. None of them
//! panics: they also run on the padding of edge tiles.

use super::real::Real;
use crate::half::{bf16, f16};

#[diagnostic::on_unimplemented(message = "`{Self}` cannot be the element of a tile")]
pub trait ElementType: Element {
    const ZERO: Self;
    const ONE: Self;
}

pub trait Element: Copy + Send + Sync + 'static {
    /// What a float computes in.
    type Wide: Real;
    const IS_FLOAT: bool = true;
    /// Whether it rounds to zero all that is subnormal in `Wide`.
    const HAS_SHORT_RANGE: bool = false;
    /// The bit that is worth one unit in the last place.
    const LAST_PLACE: u64 = 1;

    fn bits_of(a: Self) -> u64;
    fn with_bits(bits: u64) -> Self;

    /// Calls whichever of the constructors below loses nothing.
    fn converted<E: Element>(a: Self) -> E;
    fn of_f32(a: f32) -> Self;
    fn of_f64(a: f64) -> Self;
    #[inline] fn of_i32(a: i32) -> Self { Self::of_i64(a as i64) }
    #[inline] fn of_i64(a: i64) -> Self { Self::of_f64(a as f64) }
    #[inline] fn of_u64(a: u64) -> Self { Self::of_f64(a as f64) }
    #[inline] fn into_f64(a: Self) -> f64 { Self::converted(a) }
    #[inline] fn widened(a: Self) -> Self::Wide { Self::converted(a) }
    #[inline] fn flushed(a: Self) -> Self { a }

    #[inline] fn is_less(a: Self, b: Self) -> bool { Self::widened(a) < Self::widened(b) }
    #[inline] fn is_at_most(a: Self, b: Self) -> bool { Self::widened(a) <= Self::widened(b) }
    #[inline] fn is_equal(a: Self, b: Self) -> bool { Self::widened(a) == Self::widened(b) }

    fn plus(a: Self, b: Self) -> Self { a }
    fn minus(a: Self, b: Self) -> Self { a }
    fn times(a: Self, b: Self) -> Self { a }
    fn over(a: Self, b: Self) -> Self { a }
    fn modulo(a: Self, b: Self) -> Self { a }
    fn negated(a: Self) -> Self { a }
    fn magnitude_of(a: Self) -> Self { a }
    fn larger(a: Self, b: Self) -> Self { a }
    fn smaller(a: Self, b: Self) -> Self { a }

    fn both(a: Self, b: Self) -> Self { a }
    fn either(a: Self, b: Self) -> Self { a }
    fn one_of(a: Self, b: Self) -> Self { a }
    fn inverted(a: Self) -> Self { a }
    fn shifted_left(a: Self, b: Self) -> Self { a }
    fn shifted_right(a: Self, b: Self) -> Self { a }
    fn high_product(a: Self, b: Self) -> Self { a }
    /// The quotient, rounded down for a `side` of -1 and up for 1.
    fn over_towards(a: Self, b: Self, side: i32) -> Self { a }
}

macro_rules! exact_items {
    () => {
        type Wide = f64;
        const IS_FLOAT: bool = false;
        #[inline] fn bits_of(a: Self) -> u64 { a as u64 & u64::MAX >> 64 - 8 * size_of::<Self>() }
        #[inline] fn is_less(a: Self, b: Self) -> bool { a < b }
        #[inline] fn is_at_most(a: Self, b: Self) -> bool { a <= b }
        #[inline] fn is_equal(a: Self, b: Self) -> bool { a == b }
        #[inline] fn larger(a: Self, b: Self) -> Self { if a < b { b } else { a } }
        #[inline] fn smaller(a: Self, b: Self) -> Self { if b < a { b } else { a } }
        #[inline] fn both(a: Self, b: Self) -> Self { a & b }
        #[inline] fn either(a: Self, b: Self) -> Self { a | b }
        #[inline] fn one_of(a: Self, b: Self) -> Self { a ^ b }
        #[inline] fn inverted(a: Self) -> Self { !a }
    };
}

/// The constructors of a type that `as` converts to.
macro_rules! casts {
    () => {
        #[inline] fn of_f32(a: f32) -> Self { a as Self }
        #[inline] fn of_f64(a: f64) -> Self { a as Self }
        #[inline] fn of_i32(a: i32) -> Self { a as Self }
        #[inline] fn of_i64(a: i64) -> Self { a as Self }
        #[inline] fn of_u64(a: u64) -> Self { a as Self }
    };
}

macro_rules! integers {
    ($($t:ident: $via:ident $constructor:ident, $double:ident;)*) => { $(
        impl ElementType for $t { const ZERO: $t = 0; const ONE: $t = 1; }
        impl Element for $t {
            exact_items!();
            casts!();
            #[inline] fn with_bits(bits: u64) -> $t { bits as $t }
            #[inline] fn converted<E: Element>(a: $t) -> E { E::$constructor(a as $via) }
            #[inline] fn plus(a: $t, b: $t) -> $t { a.wrapping_add(b) }
            #[inline] fn minus(a: $t, b: $t) -> $t { a.wrapping_sub(b) }
            #[inline] fn times(a: $t, b: $t) -> $t { a.wrapping_mul(b) }
            #[inline] fn over(a: $t, b: $t) -> $t { if b == 0 { 0 } else { a.wrapping_div(b) } }
            #[inline] fn modulo(a: $t, b: $t) -> $t { if b == 0 { 0 } else { a.wrapping_rem(b) } }
            #[inline] fn negated(a: $t) -> $t { a.wrapping_neg() }
            #[inline] fn magnitude_of(a: $t) -> $t { if a < Self::ZERO { a.wrapping_neg() } else { a } }
            #[inline] fn shifted_left(a: $t, b: $t) -> $t { a.wrapping_shl(b as u32) }
            #[inline] fn shifted_right(a: $t, b: $t) -> $t { a.wrapping_shr(b as u32) }
            #[inline] fn high_product(a: $t, b: $t) -> $t { (a as $double * b as $double >> $t::BITS) as $t }
            #[inline]
            fn over_towards(a: $t, b: $t, side: i32) -> $t {
                let rest = Self::modulo(a, b);
                let is_short = rest != 0 && ((rest < Self::ZERO) != (b < Self::ZERO)) == (side < 0);
                Self::over(a, b).wrapping_add(if is_short { side as $t } else { 0 })
            }
        }
    )* };
}
integers! {
    i8: i32 of_i32, i16;  i16: i32 of_i32, i32;  i32: i32 of_i32, i64;  i64: i64 of_i64, i128;
    u8: i32 of_i32, u16;  u16: i32 of_i32, u32;  u32: u64 of_u64, u64;  u64: u64 of_u64, u128;
}

impl ElementType for bool { const ZERO: bool = false; const ONE: bool = true; }
impl Element for bool {
    exact_items!();
    #[inline] fn with_bits(bits: u64) -> bool { bits & 1 == 1 }
    #[inline] fn converted<E: Element>(a: bool) -> E { E::of_i32(a as i32) }
    #[inline] fn of_f32(a: f32) -> bool { a != 0.0 }
    #[inline] fn of_f64(a: f64) -> bool { a != 0.0 }
}

macro_rules! floats {
    ($($t:ident: $bits:ident, $wide:ident $constructor:ident, $zero:expr, $one:expr, { $($items:tt)* })*) => { $(
        impl ElementType for $t { const ZERO: $t = $zero; const ONE: $t = $one; }
        impl Element for $t {
            type Wide = $wide;
            $($items)*
            #[inline] fn bits_of(a: $t) -> u64 { a.to_bits() as u64 }
            #[inline] fn with_bits(bits: u64) -> $t { $t::from_bits(bits as $bits) }
            #[inline] fn converted<E: Element>(a: $t) -> E { E::$constructor(Self::widened(a)) }
            #[inline] fn plus(a: $t, b: $t) -> $t { a + b }
            #[inline] fn minus(a: $t, b: $t) -> $t { a - b }
            #[inline] fn times(a: $t, b: $t) -> $t { a * b }
            #[inline] fn over(a: $t, b: $t) -> $t { a / b }
            #[inline] fn modulo(a: $t, b: $t) -> $t { a % b }
            #[inline] fn negated(a: $t) -> $t { -a }
            #[inline] fn magnitude_of(a: $t) -> $t { a.abs() }
            #[inline] fn larger(a: $t, b: $t) -> $t { Self::$constructor(Self::widened(a).max(Self::widened(b))) }
            #[inline] fn smaller(a: $t, b: $t) -> $t { Self::$constructor(Self::widened(a).min(Self::widened(b))) }
        }
    )* };
}

macro_rules! half_conversions {
    () => {
        #[inline] fn widened(a: Self) -> f32 { a.to_f32() }
        #[inline] fn of_f32(a: f32) -> Self { Self::from_f32(a) }
        #[inline] fn of_f64(a: f64) -> Self { Self::from_f64(a) }
    };
}

floats! {
    f32: u32, f32 of_f32, 0.0, 1.0, {
        casts!();
        #[inline] fn widened(a: f32) -> f32 { a }
        #[inline] fn flushed(a: f32) -> f32 { if a.abs() < f32::MIN_POSITIVE { 0f32.copysign(a) } else { a } }
    }
    f64: u64, f64 of_f64, 0.0, 1.0, {
        casts!();
        #[inline] fn widened(a: f64) -> f64 { a }
    }
    f16: u16, f32 of_f32, f16::ZERO, f16::ONE, {
        half_conversions!();
        const HAS_SHORT_RANGE: bool = true;
        // An integer that an `f32` would round is far too large for this type.
        #[inline] fn of_i32(a: i32) -> f16 { f16::from_f32(a as f32) }
    }
    bf16: u16, f32 of_f32, bf16::ZERO, bf16::ONE, { half_conversions!(); }
}
