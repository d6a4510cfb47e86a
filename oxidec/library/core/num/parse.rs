//! Reading numbers from text.

use super::{NonZero, ZeroablePrimitive};
use crate::error::described;
use crate::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IntErrorKind { Empty, InvalidDigit, PosOverflow, NegOverflow, Zero }

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseIntError {
    kind: IntErrorKind,
}

impl ParseIntError {
    pub const fn kind(&self) -> &IntErrorKind { &self.kind }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FloatErrorKind { Empty, Invalid }

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseFloatError {
    kind: FloatErrorKind,
}

described! {
    ParseIntError, |error| match error.kind {
        IntErrorKind::Empty => "cannot parse integer from empty string",
        IntErrorKind::InvalidDigit => "invalid digit found in string",
        IntErrorKind::PosOverflow => "number too large to fit in target type",
        IntErrorKind::NegOverflow => "number too small to fit in target type",
        IntErrorKind::Zero => "number would be zero for non-zero type",
    };
    ParseFloatError, |error| match error.kind {
        FloatErrorKind::Empty => "cannot parse float from empty string",
        FloatErrorKind::Invalid => "invalid float literal",
    };
}

/// Gives the bits of a number that is at most `max`.
#[precompiled]
#[track_caller]
const fn read_integer(text: &str, radix: u32, max: u128, is_signed: bool) -> Result<u128, IntErrorKind> {
    assert!(radix >= 2 && radix <= 36, "from_ascii_radix: radix must lie in the range `[2, 36]` - found {}", radix);
    let (is_negative, mut digits) = match text.as_bytes() {
        [] => return Err(IntErrorKind::Empty),
        [b'+', rest @ ..] if !rest.is_empty() => (false, rest),
        [b'-', rest @ ..] if is_signed && !rest.is_empty() => (true, rest),
        all => (false, all),
    };
    let (limit, mut magnitude) = (max + is_negative as u128, 0u128);
    while let [first, rest @ ..] = digits {
        let Some(digit) = (*first as char).to_digit(radix) else { return Err(IntErrorKind::InvalidDigit) };
        let (grown, carried) = magnitude.carrying_mul(radix as u128, digit as u128);
        if carried != 0 || grown > limit {
            return Err(if is_negative { IntErrorKind::NegOverflow } else { IntErrorKind::PosOverflow });
        }
        (magnitude, digits) = (grown, rest);
    }
    Ok(if is_negative { magnitude.wrapping_neg() } else { magnitude })
}

macro_rules! integers {
    ($($t:ident)*) => { $(
        impl $t {
            #[track_caller]
            pub const fn from_str_radix(text: &str, radix: u32) -> Result<$t, ParseIntError> {
                match read_integer(text, radix, $t::MAX as u128, $t::MIN != 0) {
                    Ok(bits) => Ok(bits as $t),
                    Err(kind) => Err(ParseIntError { kind }),
                }
            }
        }
        impl FromStr for $t {
            type Err = ParseIntError;
            fn from_str(text: &str) -> Result<$t, ParseIntError> { $t::from_str_radix(text, 10) }
        }
    )* };
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl<T: ZeroablePrimitive + FromStr<Err = ParseIntError>> FromStr for NonZero<T> {
    type Err = ParseIntError;
    fn from_str(text: &str) -> Result<Self, ParseIntError> { Self::new(text.parse()?).ok_or(ParseIntError { kind: IntErrorKind::Zero }) }
}

unsafe extern "C" {
    fn strndup(text: *const u8, len: usize) -> *mut u8;
    fn free(memory: *mut u8);
    fn strtof(text: *const u8, end: *mut *const u8) -> f32;
    fn strtod(text: *const u8, end: *mut *const u8) -> f64;
}

/// C rounds correctly too, but also takes spaces, hexadecimal and `nan(..)`.
fn has_only_float_characters(text: &str) -> bool {
    let unsigned = text.trim_start_matches(['+', '-']);
    ["inf", "infinity", "nan"].iter().any(|word| unsigned.eq_ignore_ascii_case(word))
        || text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-'))
}

macro_rules! floats {
    ($($t:ident $read:ident;)*) => { $(
        impl FromStr for $t {
            type Err = ParseFloatError;
            #[precompiled]
            #[host_only = "reading a float from text on a device"]
            fn from_str(text: &str) -> Result<$t, ParseFloatError> {
                if text.is_empty() {
                    return Err(ParseFloatError { kind: FloatErrorKind::Empty });
                }
                let mut end = crate::ptr::null();
                let copy = unsafe { strndup(text.as_ptr(), text.len()) };
                let value = unsafe { $read(copy, &mut end) };
                let is_whole = end.addr() - copy.addr() == text.len();
                unsafe { free(copy) };
                if is_whole && has_only_float_characters(text) { Ok(value) } else { Err(ParseFloatError { kind: FloatErrorKind::Invalid }) }
            }
        }
    )* };
}
floats!(f32 strtof; f64 strtod;);
