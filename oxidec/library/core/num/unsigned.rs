//! The methods of unsigned integers alone.

macro_rules! unsigned {
    ($($t:ident $signed:ident;)*) => { $(
        impl $t {
            pub const MIN: Self = 0;
            pub const MAX: Self = !0;

            #[inline] pub const fn cast_signed(self) -> $signed { self as $signed }
            #[inline] #[track_caller] pub const fn div_euclid(self, rhs: Self) -> Self { self / rhs }
            #[inline] #[track_caller] pub const fn rem_euclid(self, rhs: Self) -> Self { self % rhs }
            #[inline] #[track_caller]
            pub const fn div_ceil(self, rhs: Self) -> Self { self / rhs + (self % rhs != 0) as Self }
            #[inline] pub const fn midpoint(self, rhs: Self) -> Self { (self & rhs) + ((self ^ rhs) >> 1) }

            #[inline]
            pub const fn is_multiple_of(self, rhs: Self) -> bool {
                if rhs == 0 { self == 0 } else { self % rhs == 0 }
            }
            #[inline] #[track_caller] #[inherit_overflow_checks]
            pub const fn next_multiple_of(self, rhs: Self) -> Self {
                let rest = self % rhs;
                if rest == 0 { self } else { self + (rhs - rest) }
            }
            #[inline]
            pub const fn checked_next_multiple_of(self, rhs: Self) -> Option<Self> {
                if rhs == 0 { None } else { self.div_ceil(rhs).checked_mul(rhs) }
            }

            #[inline] pub const fn is_power_of_two(self) -> bool { self.count_ones() == 1 }
            /// The ones below the next power of two.
            #[inline]
            const fn covering_mask(self) -> Self { Self::MAX.unbounded_shr(self.saturating_sub(1).leading_zeros()) }
            #[inline] #[track_caller] #[inherit_overflow_checks]
            pub const fn next_power_of_two(self) -> Self { self.covering_mask() + 1 }
            #[inline]
            pub const fn checked_next_power_of_two(self) -> Option<Self> { self.covering_mask().checked_add(1) }

            /// Decides the root's bits from the top.
            pub const fn isqrt(self) -> Self {
                let mut root: Self = 0;
                let mut bit: Self = 1 << (Self::BITS / 2 - 1);
                while bit != 0 {
                    if (root | bit) * (root | bit) <= self {
                        root |= bit;
                    }
                    bit >>= 1;
                }
                root
            }

            #[inline] #[track_caller] pub const fn strict_add_signed(self, rhs: $signed) -> Self { self.checked_add_signed(rhs).expect("attempt to add with overflow") }
            #[inline] #[track_caller] pub const fn strict_sub_signed(self, rhs: $signed) -> Self { self.checked_sub_signed(rhs).expect("attempt to subtract with overflow") }
            #[inline] pub const fn wrapping_add_signed(self, rhs: $signed) -> Self { self.wrapping_add(rhs as Self) }
            #[inline] pub const fn wrapping_sub_signed(self, rhs: $signed) -> Self { self.wrapping_sub(rhs as Self) }
            #[inline]
            pub const fn overflowing_add_signed(self, rhs: $signed) -> (Self, bool) {
                if rhs < 0 { self.overflowing_sub(rhs.unsigned_abs()) } else { self.overflowing_add(rhs as Self) }
            }
            #[inline]
            pub const fn overflowing_sub_signed(self, rhs: $signed) -> (Self, bool) {
                if rhs < 0 { self.overflowing_add(rhs.unsigned_abs()) } else { self.overflowing_sub(rhs as Self) }
            }
            #[inline]
            pub const fn checked_add_signed(self, rhs: $signed) -> Option<Self> { Self::unless_overflowed(self.overflowing_add_signed(rhs)) }
            #[inline]
            pub const fn checked_sub_signed(self, rhs: $signed) -> Option<Self> { Self::unless_overflowed(self.overflowing_sub_signed(rhs)) }
            #[inline]
            pub const fn saturating_add_signed(self, rhs: $signed) -> Self {
                if rhs < 0 { self.saturating_sub(rhs.unsigned_abs()) } else { self.saturating_add(rhs as Self) }
            }
            #[inline]
            pub const fn saturating_sub_signed(self, rhs: $signed) -> Self {
                if rhs < 0 { self.saturating_add(rhs.unsigned_abs()) } else { self.saturating_sub(rhs as Self) }
            }
            #[inline]
            pub const fn checked_signed_diff(self, rhs: Self) -> Option<$signed> {
                let difference = self.wrapping_sub(rhs) as $signed;
                if (difference < 0) == (self < rhs) { Some(difference) } else { None }
            }

            #[inline]
            pub const fn carrying_add(self, rhs: Self, carry: bool) -> (Self, bool) {
                let (partial, first) = self.overflowing_add(rhs);
                let (sum, second) = partial.overflowing_add(carry as Self);
                (sum, first | second)
            }
            #[inline]
            pub const fn borrowing_sub(self, rhs: Self, borrow: bool) -> (Self, bool) {
                let (partial, first) = self.overflowing_sub(rhs);
                let (difference, second) = partial.overflowing_sub(borrow as Self);
                (difference, first | second)
            }
            #[inline]
            pub const fn carrying_mul(self, rhs: Self, carry: Self) -> (Self, Self) { self.carrying_mul_add(rhs, carry, 0) }
            #[inline]
            pub const fn widening_mul(self, rhs: Self) -> (Self, Self) { self.carrying_mul_add(rhs, 0, 0) }
        }
    )* };
}
unsigned!(u8 i8; u16 i16; u32 i32; u64 i64; u128 i128; usize isize;);

macro_rules! multiply_in_wider_type {
    ($($t:ident $wide:ident;)*) => { $(
        impl $t {
            /// The low and high halves of `self * rhs + carry + addend`, which cannot overflow.
            #[inline]
            pub const fn carrying_mul_add(self, rhs: Self, carry: Self, addend: Self) -> (Self, Self) {
                let total = self as $wide * rhs as $wide + carry as $wide + addend as $wide;
                (total as Self, (total >> Self::BITS) as Self)
            }
        }
    )* };
}
multiply_in_wider_type!(u8 u16; u16 u32; u32 u64; u64 u128; usize u128;);

impl u128 {
    /// Long multiplication, in 64-bit digits.
    pub const fn carrying_mul_add(self, rhs: Self, carry: Self, addend: Self) -> (Self, Self) {
        let (a0, a1, b0, b1) = (self as u64, (self >> 64) as u64, rhs as u64, (rhs >> 64) as u64);
        let (digit0, over) = a0.carrying_mul_add(b0, carry as u64, addend as u64);
        let (middle, upper) = a1.carrying_mul_add(b0, over, (carry >> 64) as u64);
        let (digit1, over) = a0.carrying_mul_add(b1, middle, (addend >> 64) as u64);
        let (digit2, digit3) = a1.carrying_mul_add(b1, over, upper);
        ((digit1 as u128) << 64 | digit0 as u128, (digit3 as u128) << 64 | digit2 as u128)
    }
}

#[lacks(escape_ascii)]
impl u8 {}
