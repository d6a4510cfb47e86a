//! Integers that are never zero, so that an `Option` of one is no larger.

use super::wrapping::formats_as_inner;
use crate::fmt;
use crate::ops::{BitOr, Div, DivAssign, Neg, Rem, RemAssign};

/// An integer type.
pub trait ZeroablePrimitive: Copy {}

#[lang = "non_zero"]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct NonZero<T>(T);

#[lacks(abs, cast_signed, cast_unsigned, checked_abs, checked_neg, checked_next_power_of_two, checked_pow, count_ones)]
#[lacks(div_ceil, ilog10, is_negative, is_positive, isqrt, midpoint, overflowing_abs, overflowing_neg, saturating_abs)]
#[lacks(saturating_neg, saturating_pow, unsigned_abs, wrapping_abs, wrapping_neg)]
impl<T: ZeroablePrimitive> NonZero<T> {
    /// Zero is how `None` is stored.
    #[inline]
    pub const fn new(value: T) -> Option<Self> { unsafe { crate::intrinsics::transmute_unchecked(value) } }
    #[inline]
    pub const unsafe fn new_unchecked(value: T) -> Self { Self(value) }
    #[inline]
    pub const fn get(self) -> T { self.0 }
}

formats_as_inner!(NonZero);

macro_rules! non_zero {
    ($($Alias:ident $t:ident;)*) => { $(
        pub type $Alias = NonZero<$t>;

        impl ZeroablePrimitive for $t {}

        impl NonZero<$t> {
            pub const BITS: u32 = $t::BITS;
            pub const MIN: Self = Self(if $t::MIN == 0 { 1 } else { $t::MIN });
            pub const MAX: Self = Self($t::MAX);

            #[inline] pub const fn leading_zeros(self) -> u32 { self.0.leading_zeros() }
            #[inline] pub const fn trailing_zeros(self) -> u32 { self.0.trailing_zeros() }
            #[inline] pub const fn saturating_mul(self, rhs: Self) -> Self { Self(self.0.saturating_mul(rhs.0)) }
            #[inline]
            pub const fn checked_mul(self, rhs: Self) -> Option<Self> {
                if let Some(product) = self.0.checked_mul(rhs.0) { Some(Self(product)) } else { None }
            }
        }

        impl From<NonZero<$t>> for $t {
            #[inline] fn from(value: NonZero<$t>) -> $t { value.0 }
        }
        impl TryFrom<$t> for NonZero<$t> {
            type Error = super::TryFromIntError;
            #[inline]
            fn try_from(value: $t) -> Result<Self, Self::Error> { Self::new(value).ok_or(super::TryFromIntError(())) }
        }
        impl BitOr for NonZero<$t> {
            type Output = Self;
            #[inline] fn bitor(self, rhs: Self) -> Self { Self(self.0 | rhs.0) }
        }
        impl BitOr<$t> for NonZero<$t> {
            type Output = Self;
            #[inline] fn bitor(self, rhs: $t) -> Self { Self(self.0 | rhs) }
        }
    )* };
}
non_zero! {
    NonZeroU8 u8; NonZeroU16 u16; NonZeroU32 u32; NonZeroU64 u64; NonZeroU128 u128; NonZeroUsize usize;
    NonZeroI8 i8; NonZeroI16 i16; NonZeroI32 i32; NonZeroI64 i64; NonZeroI128 i128; NonZeroIsize isize;
}

macro_rules! unsigned_non_zero {
    ($($t:ident)*) => { $(
        impl NonZero<$t> {
            #[inline] pub const fn ilog2(self) -> u32 { self.0.ilog2() }
            #[inline] pub const fn is_power_of_two(self) -> bool { self.0.is_power_of_two() }
            #[inline] pub const fn saturating_add(self, rhs: $t) -> Self { Self(self.0.saturating_add(rhs)) }
            #[inline]
            pub const fn checked_add(self, rhs: $t) -> Option<Self> {
                if let Some(sum) = self.0.checked_add(rhs) { Some(Self(sum)) } else { None }
            }
        }
        impl Div<NonZero<$t>> for $t {
            type Output = $t;
            #[inline] fn div(self, rhs: NonZero<$t>) -> $t { self / rhs.0 }
        }
        impl Rem<NonZero<$t>> for $t {
            type Output = $t;
            #[inline] fn rem(self, rhs: NonZero<$t>) -> $t { self % rhs.0 }
        }
        impl DivAssign<NonZero<$t>> for $t {
            #[inline] fn div_assign(&mut self, rhs: NonZero<$t>) { *self /= rhs.0 }
        }
        impl RemAssign<NonZero<$t>> for $t {
            #[inline] fn rem_assign(&mut self, rhs: NonZero<$t>) { *self %= rhs.0 }
        }
    )* };
}
unsigned_non_zero!(u8 u16 u32 u64 u128 usize);

macro_rules! signed_non_zero {
    ($($t:ident)*) => { $(
        impl Neg for NonZero<$t> {
            type Output = Self;
            #[inline] #[track_caller] #[inherit_overflow_checks]
            fn neg(self) -> Self { Self(-self.0) }
        }
    )* };
}
signed_non_zero!(i8 i16 i32 i64 i128 isize);
