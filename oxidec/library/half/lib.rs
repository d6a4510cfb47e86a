//! The 16-bit floats of the `half` crate. Each operation rounds once, to nearest even, as NumPy's
//! `float16` and ml-dtypes' `bfloat16` do.
#![no_std]
#![incomplete]

extern crate core;

mod encoding;
pub mod slice;
pub mod formats;

use core::cmp::Ordering;
use core::fmt;
use core::iter::{Product, Sum};
use core::num::FpCategory;
use core::ops::*;
use core::paste;

/// IEEE 754's binary16.
#[host_scalar = "f16"]
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct f16(encoding::Binary16);

/// The top half of an `f32`.
#[host_scalar = "bf16"]
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct bf16(u16);

pub mod prelude {
    pub use crate::slice::{HalfBitsSliceExt, HalfFloatSliceExt};
    pub use crate::{bf16, f16};
}

impl f16 {
    #[inline(always)] pub const fn from_f32(value: f32) -> Self { Self(value as encoding::Binary16) }
    #[inline(always)] pub const fn from_f64(value: f64) -> Self { Self(value as encoding::Binary16) }
    #[inline(always)] pub const fn to_f32(self) -> f32 { self.0 as f32 }

    /// The hardware computes in this type directly.
    #[inline(always)] const fn operand(self) -> encoding::Binary16 { self.0 }
    #[inline(always)] const fn from_result(value: encoding::Binary16) -> Self { Self(value) }
}

impl bf16 {
    #[inline(always)] pub const fn from_f32(value: f32) -> Self { Self(encoding::round_to_bf16(value)) }
    #[inline(always)] pub const fn from_f64(value: f64) -> Self { Self::from_f32(encoding::round_to_odd(value)) }
    #[inline(always)] pub const fn to_f32(self) -> f32 { f32::from_bits((self.0 as u32) << 16) }

    /// An `f32` has over twice the digits, so rounding its result again changes nothing.
    #[inline(always)] const fn operand(self) -> f32 { self.to_f32() }
    #[inline(always)] const fn from_result(value: f32) -> Self { Self::from_f32(value) }
}

macro_rules! floats {
    ($($t:ident { $($name:ident: $ty:ty = $value:expr;)* })*) => { $(
        impl $t {
            $(pub const $name: $ty = $value;)*
            pub const RADIX: u32 = 2;
            pub const ZERO: Self = Self::from_bits(0);
            pub const NEG_ZERO: Self = Self::from_bits(0x8000);
            pub const ONE: Self = Self::from_f32(1.0);
            pub const NEG_ONE: Self = Self::from_f32(-1.0);
            pub const INFINITY: Self = Self::from_f32(f32::INFINITY);
            pub const NEG_INFINITY: Self = Self::from_f32(f32::NEG_INFINITY);
            pub const MAX: Self = Self::from_bits(Self::INFINITY.to_bits() - 1);
            pub const MIN: Self = Self::from_bits(Self::NEG_INFINITY.to_bits() - 1);
            pub const MIN_POSITIVE: Self = Self::from_bits(1 << (Self::MANTISSA_DIGITS - 1));
            pub const MIN_POSITIVE_SUBNORMAL: Self = Self::from_bits(1);
            pub const MAX_SUBNORMAL: Self = Self::from_bits(Self::MIN_POSITIVE.to_bits() - 1);
            pub const NAN: Self = Self::from_bits(Self::INFINITY.to_bits() | Self::MIN_POSITIVE.to_bits() >> 1);
            pub const EPSILON: Self = Self::from_f32(1.0 / Self::MIN_POSITIVE.to_bits() as f32);
            floats!(@constants E PI SQRT_2 LN_2 LN_10 LOG2_E LOG2_10 LOG10_E LOG10_2 FRAC_1_PI FRAC_2_PI
                FRAC_1_SQRT_2 FRAC_2_SQRT_PI FRAC_PI_2 FRAC_PI_3 FRAC_PI_4 FRAC_PI_6 FRAC_PI_8);

            #[inline(always)] pub const fn from_bits(bits: u16) -> Self { unsafe { core::mem::transmute(bits) } }
            #[inline(always)] pub const fn to_bits(self) -> u16 { unsafe { core::mem::transmute(self) } }
            #[inline(always)] pub const fn to_f64(self) -> f64 { self.to_f32() as f64 }
            #[inline] pub const fn from_f32_const(value: f32) -> Self { Self::from_f32(value) }
            #[inline] pub const fn from_f64_const(value: f64) -> Self { Self::from_f64(value) }
            #[inline] pub const fn to_f32_const(self) -> f32 { self.to_f32() }
            #[inline] pub const fn to_f64_const(self) -> f64 { self.to_f64() }
            #[inline] pub const fn to_le_bytes(self) -> [u8; 2] { self.to_bits().to_le_bytes() }
            #[inline] pub const fn to_be_bytes(self) -> [u8; 2] { self.to_bits().to_be_bytes() }
            #[inline] pub const fn to_ne_bytes(self) -> [u8; 2] { self.to_bits().to_ne_bytes() }
            #[inline] pub const fn from_le_bytes(bytes: [u8; 2]) -> Self { Self::from_bits(u16::from_le_bytes(bytes)) }
            #[inline] pub const fn from_be_bytes(bytes: [u8; 2]) -> Self { Self::from_bits(u16::from_be_bytes(bytes)) }
            #[inline] pub const fn from_ne_bytes(bytes: [u8; 2]) -> Self { Self::from_bits(u16::from_ne_bytes(bytes)) }

            #[inline] const fn magnitude(self) -> u16 { self.to_bits() & 0x7FFF }
            #[inline] pub const fn is_nan(self) -> bool { self.magnitude() > Self::INFINITY.to_bits() }
            #[inline] pub const fn is_infinite(self) -> bool { self.magnitude() == Self::INFINITY.to_bits() }
            #[inline] pub const fn is_finite(self) -> bool { self.magnitude() < Self::INFINITY.to_bits() }
            #[inline] pub const fn is_normal(self) -> bool { self.is_finite() && self.magnitude() >= Self::MIN_POSITIVE.to_bits() }
            #[inline] pub const fn is_sign_negative(self) -> bool { self.to_bits() >> 15 == 1 }
            #[inline] pub const fn is_sign_positive(self) -> bool { !self.is_sign_negative() }
            #[inline] pub const fn copysign(self, sign: Self) -> Self { Self::from_bits(self.magnitude() | sign.to_bits() & 0x8000) }
            #[inline] pub const fn signum(self) -> Self { if self.is_nan() { self } else { Self::ONE.copysign(self) } }

            pub const fn classify(self) -> FpCategory {
                match self.to_f32().classify() {
                    FpCategory::Normal if !self.is_normal() => FpCategory::Subnormal,
                    category => category,
                }
            }

            #[inline] pub fn max(self, other: Self) -> Self { if other > self || self.is_nan() { other } else { self } }
            #[inline] pub fn min(self, other: Self) -> Self { if other < self || self.is_nan() { other } else { self } }
            #[inline] #[track_caller]
            pub fn clamp(self, min: Self, max: Self) -> Self {
                assert!(min <= max);
                if self < min { min } else if self > max { max } else { self }
            }
            #[inline]
            pub fn total_cmp(&self, other: &Self) -> Ordering {
                let rank = |x: &Self| if x.is_sign_negative() { !(x.magnitude() as i16) } else { x.magnitude() as i16 };
                Ord::cmp(&rank(self), &rank(other))
            }
        }

        // The `half` crate offers these through `num_traits::Float`.
        impl $t {
            #[inline] pub const fn abs(self) -> Self { Self::from_bits(self.magnitude()) }
            #[inline]
            pub fn mul_add(self, factor: Self, addend: Self) -> Self {
                Self::from_f64(self.to_f64() * factor.to_f64() + addend.to_f64())
            }
            #[inline] pub fn powi(self, exponent: i32) -> Self { Self::from_f32(self.to_f32().powi(exponent)) }
            #[inline] pub fn powf(self, exponent: Self) -> Self { Self::from_f32(self.to_f32().powf(exponent.to_f32())) }
            floats!(@functions floor ceil round trunc fract recip sqrt exp exp2 ln log2 log10 sin cos tan tanh);
        }

        impl PartialEq for $t {
            #[inline(always)] fn eq(&self, other: &Self) -> bool { self.operand() == other.operand() }
        }
        impl PartialOrd for $t {
            #[inline] fn partial_cmp(&self, other: &Self) -> Option<Ordering> { self.operand().partial_cmp(&other.operand()) }
            #[inline(always)] fn lt(&self, other: &Self) -> bool { self.operand() < other.operand() }
            #[inline(always)] fn le(&self, other: &Self) -> bool { self.operand() <= other.operand() }
            #[inline(always)] fn gt(&self, other: &Self) -> bool { self.operand() > other.operand() }
            #[inline(always)] fn ge(&self, other: &Self) -> bool { self.operand() >= other.operand() }
        }

        impl Neg for $t {
            type Output = $t;
            #[inline(always)] fn neg(self) -> $t { $t::from_bits(self.to_bits() ^ 0x8000) }
        }
        impl Neg for &$t {
            type Output = $t;
            #[inline(always)] fn neg(self) -> $t { -*self }
        }
        floats!(@operators $t: Add add +, Sub sub -, Mul mul *, Div div /, Rem rem %);
        floats!(@gather $t: Sum sum, Product product);
        floats!(@formats $t: Debug Display LowerExp UpperExp);

        impl From<$t> for f32 {
            #[inline(always)] fn from(value: $t) -> f32 { value.to_f32() }
        }
        impl From<$t> for f64 {
            #[inline(always)] fn from(value: $t) -> f64 { value.to_f64() }
        }
        impl From<u8> for $t {
            #[inline] fn from(value: u8) -> $t { $t::from_f32(value as f32) }
        }
        impl From<i8> for $t {
            #[inline] fn from(value: i8) -> $t { $t::from_f32(value as f32) }
        }
    )* };
    (@constants $($name:ident)*) => { $(pub const $name: Self = Self::from_f64(core::f64::consts::$name);)* };
    (@functions $($name:ident)*) => { $(#[inline] pub fn $name(self) -> Self { Self::from_f32(self.to_f32().$name()) })* };
    (@operators $t:ident: $($Trait:ident $method:ident $op:tt),*) => { $(
        floats!(@operator $t, $Trait $method $op, $t, $t);
        floats!(@operator $t, $Trait $method $op, &$t, $t);
        floats!(@operator $t, $Trait $method $op, $t, &$t);
        floats!(@operator $t, $Trait $method $op, &$t, &$t);
        paste! {
            impl [<$Trait Assign>] for $t {
                #[inline(always)] fn [<$method _assign>](&mut self, rhs: $t) { *self = *self $op rhs }
            }
            impl [<$Trait Assign>]<&$t> for $t {
                #[inline(always)] fn [<$method _assign>](&mut self, rhs: &$t) { *self = *self $op *rhs }
            }
        }
    )* };
    (@operator $t:ident, $Trait:ident $method:ident $op:tt, $left:ty, $right:ty) => {
        impl $Trait<$right> for $left {
            type Output = $t;
            #[inline(always)]
            fn $method(self, rhs: $right) -> $t { $t::from_result(self.operand() $op rhs.operand()) }
        }
    };
    // These accumulate in `f32`, as the `half` crate's do.
    (@gather $t:ident: $($Trait:ident $method:ident),*) => { $(
        impl $Trait for $t {
            #[inline]
            fn $method<I: Iterator<Item = $t>>(items: I) -> $t { $t::from_f32(items.map($t::to_f32).$method()) }
        }
        impl<'a> $Trait<&'a $t> for $t {
            #[inline]
            fn $method<I: Iterator<Item = &'a $t>>(items: I) -> $t { items.copied().$method() }
        }
    )* };
    (@formats $t:ident: $($Style:ident)*) => { $(
        impl fmt::$Style for $t {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { fmt::$Style::fmt(&self.to_f32(), f) }
        }
    )* };
}

floats! {
    f16 {
        MANTISSA_DIGITS: u32 = 11;
        DIGITS: u32 = 3;
        MIN_EXP: i32 = -13;
        MAX_EXP: i32 = 16;
        MIN_10_EXP: i32 = -4;
        MAX_10_EXP: i32 = 4;
    }
    bf16 {
        MANTISSA_DIGITS: u32 = 8;
        DIGITS: u32 = 2;
        MIN_EXP: i32 = -125;
        MAX_EXP: i32 = 128;
        MIN_10_EXP: i32 = -37;
        MAX_10_EXP: i32 = 38;
    }
}
