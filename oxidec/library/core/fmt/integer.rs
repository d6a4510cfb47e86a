//! Formatting of integers.

use super::float::write_integer_with_exponent;
use super::*;

#[precompiled]
fn write_digits(f: &mut Formatter<'_>, is_negative: bool, mut magnitude: u128, radix: u8, prefix: &str, ten: u8) -> Result {
    let mut digits = [0u8; 128];
    let mut start = digits.len();
    loop {
        let digit = (magnitude % radix as u128) as u8;
        magnitude /= radix as u128;
        start -= 1;
        digits[start] = if digit < 10 { b'0' + digit } else { ten + (digit - 10) };
        if magnitude == 0 {
            return f.pad_integral(!is_negative, prefix, unsafe { crate::str::from_utf8_unchecked(&digits[start..]) });
        }
    }
}

macro_rules! integers {
    ($($t:ident $bits:ident;)*) => { $(
        impl Display for $t {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result { write_digits(f, *self < 0, (*self).abs_diff(0) as u128, 10, "", b'a') }
        }

        impl Debug for $t {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result {
                match f.spec.debug_hex {
                    Some('x') => LowerHex::fmt(self, f),
                    Some(_) => UpperHex::fmt(self, f),
                    None => Display::fmt(self, f),
                }
            }
        }

        impl LowerExp for $t {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result { write_integer_with_exponent(f, *self < 0, (*self).abs_diff(0) as u128, 'e') }
        }
        impl UpperExp for $t {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result { write_integer_with_exponent(f, *self < 0, (*self).abs_diff(0) as u128, 'E') }
        }

        integers!(@bits $t $bits: LowerHex 16 "0x" b'a', UpperHex 16 "0x" b'A', Octal 8 "0o" b'a', Binary 2 "0b" b'a');
    )* };
    (@bits $t:ident $bits:ident: $($Style:ident $radix:literal $prefix:literal $ten:literal),*) => { $(
        impl $Style for $t {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result { write_digits(f, false, *self as $bits as u128, $radix, $prefix, $ten) }
        }
    )* };
}
integers! {
    u8 u8; u16 u16; u32 u32; u64 u64; u128 u128; usize usize;
    i8 u8; i16 u16; i32 u32; i64 u64; i128 u128; isize usize;
}
