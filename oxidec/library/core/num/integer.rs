//! The methods that signed and unsigned integers share.

use crate::intrinsics;

macro_rules! integers {
    ($($t:ident $unsigned:ident $bits:literal $bytes:literal;)*) => { $(
        impl $t {
            pub const BITS: u32 = $bits;

            #[inline] #[promotable] pub const fn min_value() -> Self { Self::MIN }
            #[inline] #[promotable] pub const fn max_value() -> Self { Self::MAX }

            #[inline] pub const fn count_ones(self) -> u32 { intrinsics::ctpop(self) }
            #[inline] pub const fn count_zeros(self) -> u32 { intrinsics::ctpop(!self) }
            #[inline] pub const fn leading_zeros(self) -> u32 { intrinsics::ctlz(self) }
            #[inline] pub const fn trailing_zeros(self) -> u32 { intrinsics::cttz(self) }
            #[inline] pub const fn leading_ones(self) -> u32 { intrinsics::ctlz(!self) }
            #[inline] pub const fn trailing_ones(self) -> u32 { intrinsics::cttz(!self) }
            #[inline] pub const fn rotate_left(self, n: u32) -> Self { intrinsics::rotate_left(self, n) }
            #[inline] pub const fn rotate_right(self, n: u32) -> Self { intrinsics::rotate_right(self, n) }
            #[inline] pub const fn swap_bytes(self) -> Self { intrinsics::bswap(self) }
            #[inline] pub const fn reverse_bits(self) -> Self { intrinsics::bitreverse(self) }

            // Every target is little-endian.
            #[inline] pub const fn from_be(value: Self) -> Self { value.swap_bytes() }
            #[inline] pub const fn from_le(value: Self) -> Self { value }
            #[inline] pub const fn to_be(self) -> Self { self.swap_bytes() }
            #[inline] pub const fn to_le(self) -> Self { self }
            #[inline] pub const fn to_ne_bytes(self) -> [u8; $bytes] { unsafe { intrinsics::transmute(self) } }
            #[inline] pub const fn to_le_bytes(self) -> [u8; $bytes] { self.to_ne_bytes() }
            #[inline] pub const fn to_be_bytes(self) -> [u8; $bytes] { self.swap_bytes().to_ne_bytes() }
            #[inline] pub const fn from_ne_bytes(bytes: [u8; $bytes]) -> Self { unsafe { intrinsics::transmute(bytes) } }
            #[inline] pub const fn from_le_bytes(bytes: [u8; $bytes]) -> Self { Self::from_ne_bytes(bytes) }
            #[inline] pub const fn from_be_bytes(bytes: [u8; $bytes]) -> Self { Self::from_ne_bytes(bytes).swap_bytes() }

            #[inline] pub const fn wrapping_add(self, rhs: Self) -> Self { intrinsics::wrapping_add(self, rhs) }
            #[inline] pub const fn wrapping_sub(self, rhs: Self) -> Self { intrinsics::wrapping_sub(self, rhs) }
            #[inline] pub const fn wrapping_mul(self, rhs: Self) -> Self { intrinsics::wrapping_mul(self, rhs) }
            #[inline] pub const fn wrapping_neg(self) -> Self { intrinsics::wrapping_sub(0, self) }
            #[inline] pub const fn wrapping_shl(self, n: u32) -> Self { self << (n & ($bits - 1)) }
            #[inline] pub const fn wrapping_shr(self, n: u32) -> Self { self >> (n & ($bits - 1)) }
            #[inline] pub const fn wrapping_pow(self, exponent: u32) -> Self { self.overflowing_pow(exponent).0 }
            #[inline] #[track_caller] pub const fn wrapping_div(self, rhs: Self) -> Self { self.overflowing_div(rhs).0 }
            #[inline] #[track_caller] pub const fn wrapping_rem(self, rhs: Self) -> Self { self.overflowing_rem(rhs).0 }
            #[inline] #[track_caller]
            pub const fn wrapping_div_euclid(self, rhs: Self) -> Self { self.overflowing_div_euclid(rhs).0 }
            #[inline] #[track_caller]
            pub const fn wrapping_rem_euclid(self, rhs: Self) -> Self { self.overflowing_rem_euclid(rhs).0 }

            #[inline] pub const fn overflowing_add(self, rhs: Self) -> (Self, bool) { intrinsics::add_with_overflow(self, rhs) }
            #[inline] pub const fn overflowing_sub(self, rhs: Self) -> (Self, bool) { intrinsics::sub_with_overflow(self, rhs) }
            #[inline] pub const fn overflowing_mul(self, rhs: Self) -> (Self, bool) { intrinsics::mul_with_overflow(self, rhs) }
            #[inline] pub const fn overflowing_neg(self) -> (Self, bool) { intrinsics::sub_with_overflow(0, self) }
            #[inline] pub const fn overflowing_shl(self, n: u32) -> (Self, bool) { (self.wrapping_shl(n), n >= $bits) }
            #[inline] pub const fn overflowing_shr(self, n: u32) -> (Self, bool) { (self.wrapping_shr(n), n >= $bits) }

            #[inline]
            const fn division_overflows(self, rhs: Self) -> bool {
                (const { Self::MIN != 0 }) && self == Self::MIN && rhs == !0
            }
            #[inline] #[track_caller]
            pub const fn overflowing_div(self, rhs: Self) -> (Self, bool) {
                if self.division_overflows(rhs) { (self, true) } else { (self / rhs, false) }
            }
            #[inline] #[track_caller]
            pub const fn overflowing_rem(self, rhs: Self) -> (Self, bool) {
                if self.division_overflows(rhs) { (0, true) } else { (self % rhs, false) }
            }
            #[inline] #[track_caller]
            pub const fn overflowing_div_euclid(self, rhs: Self) -> (Self, bool) {
                if self.division_overflows(rhs) { (self, true) } else { (self.div_euclid(rhs), false) }
            }
            #[inline] #[track_caller]
            pub const fn overflowing_rem_euclid(self, rhs: Self) -> (Self, bool) {
                if self.division_overflows(rhs) { (0, true) } else { (self.rem_euclid(rhs), false) }
            }

            /// Goes from the exponent's top bit down, so each step is a power that the result needs.
            #[inline]
            pub const fn overflowing_pow(self, exponent: u32) -> (Self, bool) {
                let (mut power, mut overflowed): (Self, bool) = (1, false);
                let mut bit = 32 - exponent.leading_zeros();
                while bit > 0 {
                    bit -= 1;
                    let (square, first) = power.overflowing_mul(power);
                    let (next, second) = square.overflowing_mul(if exponent >> bit & 1 == 1 { self } else { 1 });
                    power = next;
                    overflowed |= first | second;
                }
                (power, overflowed)
            }

            #[inline] #[track_caller] #[inherit_overflow_checks]
            pub const fn pow(self, exponent: u32) -> Self {
                let mut power: Self = 1;
                let mut bit = 32 - exponent.leading_zeros();
                while bit > 0 {
                    bit -= 1;
                    power = power * power;
                    if exponent >> bit & 1 == 1 {
                        power = power * self;
                    }
                }
                power
            }

            #[inline]
            pub(super) const fn unless_overflowed(outcome: (Self, bool)) -> Option<Self> {
                if outcome.1 { None } else { Some(outcome.0) }
            }
            #[inline] pub const fn checked_add(self, rhs: Self) -> Option<Self> { Self::unless_overflowed(self.overflowing_add(rhs)) }
            #[inline] pub const fn checked_sub(self, rhs: Self) -> Option<Self> { Self::unless_overflowed(self.overflowing_sub(rhs)) }
            #[inline] pub const fn checked_mul(self, rhs: Self) -> Option<Self> { Self::unless_overflowed(self.overflowing_mul(rhs)) }
            #[inline] pub const fn checked_neg(self) -> Option<Self> { Self::unless_overflowed(self.overflowing_neg()) }
            #[inline] pub const fn checked_shl(self, n: u32) -> Option<Self> { Self::unless_overflowed(self.overflowing_shl(n)) }
            #[inline] pub const fn checked_shr(self, n: u32) -> Option<Self> { Self::unless_overflowed(self.overflowing_shr(n)) }
            #[inline] pub const fn checked_pow(self, exponent: u32) -> Option<Self> { Self::unless_overflowed(self.overflowing_pow(exponent)) }
            #[inline]
            pub const fn checked_div(self, rhs: Self) -> Option<Self> {
                if rhs == 0 { None } else { Self::unless_overflowed(self.overflowing_div(rhs)) }
            }
            #[inline]
            pub const fn checked_rem(self, rhs: Self) -> Option<Self> {
                if rhs == 0 { None } else { Self::unless_overflowed(self.overflowing_rem(rhs)) }
            }
            #[inline]
            pub const fn checked_div_euclid(self, rhs: Self) -> Option<Self> {
                if rhs == 0 { None } else { Self::unless_overflowed(self.overflowing_div_euclid(rhs)) }
            }
            #[inline]
            pub const fn checked_rem_euclid(self, rhs: Self) -> Option<Self> {
                if rhs == 0 { None } else { Self::unless_overflowed(self.overflowing_rem_euclid(rhs)) }
            }

            #[inline] #[track_caller] pub const fn strict_add(self, rhs: Self) -> Self { self.checked_add(rhs).expect("attempt to add with overflow") }
            #[inline] #[track_caller] pub const fn strict_sub(self, rhs: Self) -> Self { self.checked_sub(rhs).expect("attempt to subtract with overflow") }
            #[inline] #[track_caller] pub const fn strict_mul(self, rhs: Self) -> Self { self.checked_mul(rhs).expect("attempt to multiply with overflow") }
            #[inline] #[track_caller] pub const fn strict_neg(self) -> Self { self.checked_neg().expect("attempt to negate with overflow") }
            #[inline] #[track_caller] pub const fn strict_pow(self, exponent: u32) -> Self { self.checked_pow(exponent).expect("attempt to multiply with overflow") }
            #[inline] #[track_caller] pub const fn strict_shl(self, n: u32) -> Self { self.checked_shl(n).expect("attempt to shift left with overflow") }
            #[inline] #[track_caller] pub const fn strict_shr(self, n: u32) -> Self { self.checked_shr(n).expect("attempt to shift right with overflow") }
            #[inline] #[track_caller] pub const fn strict_div(self, rhs: Self) -> Self { self / rhs }
            #[inline] #[track_caller] pub const fn strict_rem(self, rhs: Self) -> Self { self % rhs }
            #[inline] #[track_caller] pub const fn strict_div_euclid(self, rhs: Self) -> Self { self.div_euclid(rhs) }
            #[inline] #[track_caller] pub const fn strict_rem_euclid(self, rhs: Self) -> Self { self.rem_euclid(rhs) }
            #[inline] pub const unsafe fn unchecked_shl(self, n: u32) -> Self { self << n }
            #[inline] pub const unsafe fn unchecked_shr(self, n: u32) -> Self { self >> n }
            #[inline] pub const unsafe fn unchecked_add(self, rhs: Self) -> Self { unsafe { intrinsics::unchecked_add(self, rhs) } }
            #[inline] pub const unsafe fn unchecked_sub(self, rhs: Self) -> Self { unsafe { intrinsics::unchecked_sub(self, rhs) } }
            #[inline] pub const unsafe fn unchecked_mul(self, rhs: Self) -> Self { unsafe { intrinsics::unchecked_mul(self, rhs) } }
            #[inline] pub const fn unbounded_shl(self, n: u32) -> Self { if n < $bits { self << n } else { 0 } }
            #[inline] pub const fn unbounded_shr(self, n: u32) -> Self { if n < $bits { self >> n } else { self >> ($bits - 1) >> 1 } }

            #[inline] pub const fn saturating_add(self, rhs: Self) -> Self { intrinsics::saturating_add(self, rhs) }
            #[inline] pub const fn saturating_sub(self, rhs: Self) -> Self { intrinsics::saturating_sub(self, rhs) }
            #[inline]
            pub const fn saturating_mul(self, rhs: Self) -> Self {
                match self.checked_mul(rhs) {
                    Some(product) => product,
                    None => if (self > 0) == (rhs > 0) { Self::MAX } else { Self::MIN },
                }
            }
            #[inline] #[track_caller]
            pub const fn saturating_div(self, rhs: Self) -> Self {
                if self.division_overflows(rhs) { Self::MAX } else { self / rhs }
            }
            #[inline]
            pub const fn saturating_pow(self, exponent: u32) -> Self {
                match self.checked_pow(exponent) {
                    Some(power) => power,
                    None => if self > 0 || exponent % 2 == 0 { Self::MAX } else { Self::MIN },
                }
            }

            #[inline]
            pub const fn abs_diff(self, other: Self) -> $unsigned {
                (if self < other { other.wrapping_sub(self) } else { self.wrapping_sub(other) }) as $unsigned
            }

            #[inline]
            pub const fn checked_ilog2(self) -> Option<u32> {
                if self > 0 { Some($bits - 1 - self.leading_zeros()) } else { None }
            }
            #[inline]
            pub const fn checked_ilog(self, base: Self) -> Option<u32> {
                if self <= 0 || base < 2 {
                    return None;
                }
                let (mut rest, mut count) = (self, 0);
                while rest >= base {
                    rest /= base;
                    count += 1;
                }
                Some(count)
            }
            #[inline] pub const fn checked_ilog10(self) -> Option<u32> { self.checked_ilog(10) }
            #[inline] #[track_caller]
            pub const fn ilog2(self) -> u32 { self.checked_ilog2().expect("argument of integer logarithm must be positive") }
            #[inline] #[track_caller]
            pub const fn ilog10(self) -> u32 { self.ilog(10) }
            #[inline] #[track_caller]
            pub const fn ilog(self, base: Self) -> u32 {
                assert!(base >= 2, "base of integer logarithm must be at least 2");
                self.checked_ilog(base).expect("argument of integer logarithm must be positive")
            }
        }
    )* };
}

integers! {
    u8 u8 8 1; u16 u16 16 2; u32 u32 32 4; u64 u64 64 8; u128 u128 128 16; usize usize 64 8;
    i8 u8 8 1; i16 u16 16 2; i32 u32 32 4; i64 u64 64 8; i128 u128 128 16; isize usize 64 8;
}
