//! The methods of signed integers alone.

macro_rules! signed {
    ($($t:ident $unsigned:ident;)*) => { $(
        impl $t {
            pub const MAX: Self = ($unsigned::MAX >> 1) as Self;
            pub const MIN: Self = !Self::MAX;

            #[inline] pub const fn cast_unsigned(self) -> $unsigned { self as $unsigned }
            #[inline] pub const fn is_positive(self) -> bool { self > 0 }
            #[inline] pub const fn is_negative(self) -> bool { self < 0 }
            #[inline] pub const fn signum(self) -> Self { (self > 0) as Self - (self < 0) as Self }

            #[inline] #[track_caller] #[inherit_overflow_checks]
            pub const fn abs(self) -> Self { if self < 0 { -self } else { self } }
            #[inline] pub const fn wrapping_abs(self) -> Self { if self < 0 { self.wrapping_neg() } else { self } }
            #[inline] pub const fn unsigned_abs(self) -> $unsigned { self.wrapping_abs() as $unsigned }
            #[inline] pub const fn overflowing_abs(self) -> (Self, bool) { (self.wrapping_abs(), self == Self::MIN) }
            #[inline] pub const fn checked_abs(self) -> Option<Self> { Self::unless_overflowed(self.overflowing_abs()) }
            #[inline] pub const fn saturating_abs(self) -> Self { if self < 0 { self.saturating_neg() } else { self } }
            #[inline] pub const fn saturating_neg(self) -> Self { (0 as Self).saturating_sub(self) }

            #[inline] #[track_caller]
            pub const fn div_euclid(self, rhs: Self) -> Self {
                let quotient = self / rhs;
                if self % rhs < 0 { quotient - rhs.signum() } else { quotient }
            }
            #[inline] #[track_caller]
            pub const fn rem_euclid(self, rhs: Self) -> Self {
                let rest = self % rhs;
                if rest < 0 { rest.wrapping_add_unsigned(rhs.unsigned_abs()) } else { rest }
            }
            #[inline] #[track_caller] pub const fn strict_abs(self) -> Self { self.checked_abs().expect("attempt to negate with overflow") }
            #[inline] #[track_caller] pub const fn strict_add_unsigned(self, rhs: $unsigned) -> Self { self.checked_add_unsigned(rhs).expect("attempt to add with overflow") }
            #[inline] #[track_caller] pub const fn strict_sub_unsigned(self, rhs: $unsigned) -> Self { self.checked_sub_unsigned(rhs).expect("attempt to subtract with overflow") }
            #[inline] pub const unsafe fn unchecked_neg(self) -> Self { self.wrapping_neg() }

            /// The unsigned result, less what each negative operand's sign bit added to its high half.
            #[inline]
            pub const fn carrying_mul_add(self, rhs: Self, carry: Self, addend: Self) -> ($unsigned, Self) {
                let (low, high) = (self as $unsigned).carrying_mul_add(rhs as $unsigned, carry as $unsigned, addend as $unsigned);
                let factors = (if self < 0 { rhs } else { 0 }).wrapping_add(if rhs < 0 { self } else { 0 });
                (low, (high as Self).wrapping_sub(factors).wrapping_sub((carry < 0) as Self + (addend < 0) as Self))
            }
            #[inline] pub const fn carrying_mul(self, rhs: Self, carry: Self) -> ($unsigned, Self) { self.carrying_mul_add(rhs, carry, 0) }
            #[inline] pub const fn widening_mul(self, rhs: Self) -> ($unsigned, Self) { self.carrying_mul_add(rhs, 0, 0) }

            /// Rounds towards zero.
            #[inline]
            pub const fn midpoint(self, rhs: Self) -> Self {
                let floor = (self & rhs) + ((self ^ rhs) >> 1);
                if floor < 0 { floor + ((self ^ rhs) & 1) } else { floor }
            }

            pub const fn checked_isqrt(self) -> Option<Self> {
                if self < 0 { None } else { Some((self as $unsigned).isqrt() as Self) }
            }
            #[track_caller]
            pub const fn isqrt(self) -> Self {
                self.checked_isqrt().expect("argument of integer square root cannot be negative")
            }

            #[inline] pub const fn wrapping_add_unsigned(self, rhs: $unsigned) -> Self { self.wrapping_add(rhs as Self) }
            #[inline] pub const fn wrapping_sub_unsigned(self, rhs: $unsigned) -> Self { self.wrapping_sub(rhs as Self) }
            #[inline]
            pub const fn overflowing_add_unsigned(self, rhs: $unsigned) -> (Self, bool) {
                (self.wrapping_add_unsigned(rhs), rhs > self.abs_diff(Self::MAX))
            }
            #[inline]
            pub const fn overflowing_sub_unsigned(self, rhs: $unsigned) -> (Self, bool) {
                (self.wrapping_sub_unsigned(rhs), rhs > self.abs_diff(Self::MIN))
            }
            #[inline]
            pub const fn checked_add_unsigned(self, rhs: $unsigned) -> Option<Self> { Self::unless_overflowed(self.overflowing_add_unsigned(rhs)) }
            #[inline]
            pub const fn checked_sub_unsigned(self, rhs: $unsigned) -> Option<Self> { Self::unless_overflowed(self.overflowing_sub_unsigned(rhs)) }
            #[inline]
            pub const fn saturating_add_unsigned(self, rhs: $unsigned) -> Self {
                if let Some(sum) = self.checked_add_unsigned(rhs) { sum } else { Self::MAX }
            }
            #[inline]
            pub const fn saturating_sub_unsigned(self, rhs: $unsigned) -> Self {
                if let Some(difference) = self.checked_sub_unsigned(rhs) { difference } else { Self::MIN }
            }
        }
    )* };
}
signed!(i8 u8; i16 u16; i32 u32; i64 u64; i128 u128; isize usize;);
