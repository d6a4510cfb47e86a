//! The methods of the floats.

use super::math;
use crate::cmp::Ordering;
use crate::intrinsics;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FpCategory {
    Nan,
    Infinite,
    Zero,
    Subnormal,
    Normal,
}

pub trait FloatToInt<I> {
    fn truncated(self) -> I;
}

macro_rules! float_to_int {
    ($($t:ident)*) => { $(
        impl FloatToInt<$t> for f32 { #[inline] fn truncated(self) -> $t { self as $t } }
        impl FloatToInt<$t> for f64 { #[inline] fn truncated(self) -> $t { self as $t } }
    )* };
}
float_to_int!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! floats {
    ($($t:ident $bits:ident $signed:ident $bytes:literal { $($name:ident: $ty:ty = $value:expr;)* })*) => { $(
        impl $t {
            $(pub const $name: $ty = $value;)*
            pub const RADIX: u32 = 2;
            pub const MIN: Self = -Self::MAX;
            pub const INFINITY: Self = Self::from_bits(Self::MAX.to_bits() + 1);
            pub const NEG_INFINITY: Self = -Self::INFINITY;
            pub const NAN: Self = Self::from_bits(Self::INFINITY.to_bits() | 1 << (Self::MANTISSA_DIGITS - 2));

            #[inline] pub const fn to_bits(self) -> $bits { unsafe { intrinsics::transmute(self) } }
            #[inline] pub const fn from_bits(bits: $bits) -> Self { unsafe { intrinsics::transmute(bits) } }
            #[inline] pub const fn to_be_bytes(self) -> [u8; $bytes] { self.to_bits().to_be_bytes() }
            #[inline] pub const fn to_le_bytes(self) -> [u8; $bytes] { self.to_bits().to_le_bytes() }
            #[inline] pub const fn to_ne_bytes(self) -> [u8; $bytes] { self.to_bits().to_ne_bytes() }
            #[inline] pub const fn from_be_bytes(bytes: [u8; $bytes]) -> Self { Self::from_bits($bits::from_be_bytes(bytes)) }
            #[inline] pub const fn from_le_bytes(bytes: [u8; $bytes]) -> Self { Self::from_bits($bits::from_le_bytes(bytes)) }
            #[inline] pub const fn from_ne_bytes(bytes: [u8; $bytes]) -> Self { Self::from_bits($bits::from_ne_bytes(bytes)) }

            #[inline] pub const fn is_nan(self) -> bool { self != self }
            #[inline] pub const fn is_infinite(self) -> bool { self.abs() == Self::INFINITY }
            #[inline] pub const fn is_finite(self) -> bool { self.abs() < Self::INFINITY }
            #[inline] pub const fn is_normal(self) -> bool { self.is_finite() && self.abs() >= Self::MIN_POSITIVE }
            #[inline] pub const fn is_subnormal(self) -> bool { self != 0.0 && self.abs() < Self::MIN_POSITIVE }
            #[inline] pub const fn is_sign_negative(self) -> bool { (self.to_bits() as $signed) < 0 }
            #[inline] pub const fn is_sign_positive(self) -> bool { !self.is_sign_negative() }

            pub const fn classify(self) -> FpCategory {
                if self.is_nan() {
                    FpCategory::Nan
                } else if self.is_infinite() {
                    FpCategory::Infinite
                } else if self == 0.0 {
                    FpCategory::Zero
                } else if self.is_subnormal() {
                    FpCategory::Subnormal
                } else {
                    FpCategory::Normal
                }
            }

            #[inline] pub const fn abs(self) -> Self { intrinsics::fabs(self) }
            #[inline] pub const fn copysign(self, sign: Self) -> Self { intrinsics::copysign(self, sign) }
            #[inline] pub const fn signum(self) -> Self { if self.is_nan() { Self::NAN } else { intrinsics::copysign(1.0, self) } }
            #[inline] pub const fn min(self, other: Self) -> Self { intrinsics::minnum(self, other) }
            #[inline] pub const fn max(self, other: Self) -> Self { intrinsics::maxnum(self, other) }
            #[inline] pub const fn recip(self) -> Self { 1.0 / self }
            #[inline] pub const fn floor(self) -> Self { intrinsics::floor(self) }
            #[inline] pub const fn ceil(self) -> Self { intrinsics::ceil(self) }
            #[inline] pub const fn trunc(self) -> Self { intrinsics::trunc(self) }
            #[inline] pub const fn fract(self) -> Self { self - self.trunc() }
            #[inline] pub const fn round_ties_even(self) -> Self { intrinsics::round_ties_even(self) }
            #[inline] pub const fn mul_add(self, factor: Self, addend: Self) -> Self { intrinsics::fma(self, factor, addend) }
            #[inline] pub fn abs_sub(self, other: Self) -> Self { if self <= other { 0.0 } else { self - other } }
            #[inline] pub unsafe fn to_int_unchecked<I>(self) -> I where Self: FloatToInt<I> { self.truncated() }
            #[inline] pub fn sqrt(self) -> Self { intrinsics::sqrt(self) }

            /// Ties go away from zero.
            #[inline]
            pub const fn round(self) -> Self {
                let whole = self.trunc();
                if (self - whole).abs() >= 0.5 { whole + intrinsics::copysign(1.0, self) } else { whole }
            }

            #[inline]
            #[track_caller]
            pub const fn clamp(self, min: Self, max: Self) -> Self {
                assert!(min <= max, "min > max, or either was NaN. min = {:?}, max = {:?}", min, max);
                if self < min { min } else if self > max { max } else { self }
            }

            /// Halves first only where the sum could overflow, since halving loses a subnormal's last bit.
            #[inline]
            pub const fn midpoint(self, other: Self) -> Self {
                let sum = self + other;
                if sum.is_finite() { sum / 2.0 } else { self / 2.0 + other / 2.0 }
            }

            pub const fn next_up(self) -> Self {
                if self.is_nan() || self == Self::INFINITY {
                    self
                } else if self == 0.0 {
                    Self::from_bits(1)
                } else if self > 0.0 {
                    Self::from_bits(self.to_bits() + 1)
                } else {
                    Self::from_bits(self.to_bits() - 1)
                }
            }
            pub const fn next_down(self) -> Self { -(-self).next_up() }

            #[inline]
            pub fn total_cmp(&self, other: &Self) -> Ordering { self.rank().cmp(&other.rank()) }

            /// An integer that sorts as the float does: negative magnitudes count down.
            #[inline]
            const fn rank(self) -> $signed {
                let bits = self.to_bits() as $signed;
                if bits < 0 { bits ^ $signed::MAX } else { bits }
            }

            #[inline]
            pub fn div_euclid(self, rhs: Self) -> Self {
                let quotient = (self / rhs).trunc();
                if self % rhs < 0.0 { quotient - intrinsics::copysign(1.0, rhs) } else { quotient }
            }
            #[inline]
            pub fn rem_euclid(self, rhs: Self) -> Self {
                let rest = self % rhs;
                if rest < 0.0 { rest + rhs.abs() } else { rest }
            }

            /// Multiplies from the exponent's low bit up, which is the order that rustc's builds round in.
            #[inline]
            pub fn powi(self, exponent: i32) -> Self {
                let (mut square, mut power, mut rest) = (self, 1.0, exponent.unsigned_abs());
                while rest != 0 {
                    if rest & 1 == 1 {
                        power *= square;
                    }
                    square *= square;
                    rest >>= 1;
                }
                if exponent < 0 { 1.0 / power } else { power }
            }

            #[inline] pub const fn to_degrees(self) -> Self { self * 57.295779513082320876798154814105 }
            #[inline] pub const fn to_radians(self) -> Self { self * 0.017453292519943295769236907684886 }
            #[inline] pub fn log(self, base: Self) -> Self { self.ln() / base.ln() }
            #[inline] pub fn sin_cos(self) -> (Self, Self) { (self.sin(), self.cos()) }
        }
    )* };
}

floats! {
    f16 u16 i16 2 {
        MAX: Self = 65504.0;
        MIN_POSITIVE: Self = 6.103515625e-5;
        EPSILON: Self = 9.765625e-4;
        MANTISSA_DIGITS: u32 = 11;
        DIGITS: u32 = 3;
        MIN_EXP: i32 = -13;
        MAX_EXP: i32 = 16;
        MIN_10_EXP: i32 = -4;
        MAX_10_EXP: i32 = 4;
    }
    f32 u32 i32 4 {
        MAX: Self = 3.4028235e38;
        MIN_POSITIVE: Self = 1.1754944e-38;
        EPSILON: Self = 1.1920929e-7;
        MANTISSA_DIGITS: u32 = 24;
        DIGITS: u32 = 6;
        MIN_EXP: i32 = -125;
        MAX_EXP: i32 = 128;
        MIN_10_EXP: i32 = -37;
        MAX_10_EXP: i32 = 38;
    }
    f64 u64 i64 8 {
        MAX: Self = 1.7976931348623157e308;
        MIN_POSITIVE: Self = 2.2250738585072014e-308;
        EPSILON: Self = 2.220446049250313e-16;
        MANTISSA_DIGITS: u32 = 53;
        DIGITS: u32 = 15;
        MIN_EXP: i32 = -1021;
        MAX_EXP: i32 = 1024;
        MIN_10_EXP: i32 = -307;
        MAX_10_EXP: i32 = 308;
    }
}

macro_rules! transcendental {
    ($($method:ident($($y:ident)?) = $function:ident;)*) => { paste! {
        impl f16 {
            $(#[inline] pub fn $method(self $(, $y: f16)?) -> f16 { math::[<$function f>](self as f32 $(, $y as f32)?) as f16 })*
        }
        impl f32 {
            $(#[inline] pub fn $method(self $(, $y: f32)?) -> f32 { math::[<$function f>](self $(, $y)?) })*
        }
        impl f64 {
            $(#[inline] pub fn $method(self $(, $y: f64)?) -> f64 { math::$function(self $(, $y)?) })*
        }
    } };
}

transcendental! {
    exp() = exp; exp2() = exp2; exp_m1() = expm1; powf(exponent) = pow; cbrt() = cbrt;
    ln() = log; log2() = log2; log10() = log10; ln_1p() = log1p; hypot(other) = hypot;
    sin() = sin; cos() = cos; tan() = tan; asin() = asin; acos() = acos; atan() = atan;
    atan2(other) = atan2; sinh() = sinh; cosh() = cosh; tanh() = tanh;
    asinh() = asinh; acosh() = acosh; atanh() = atanh;
}
