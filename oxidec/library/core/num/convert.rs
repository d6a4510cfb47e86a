//! `From` between numbers where no value is lost, and `TryFrom` where one may be.

use super::NonZero;
use crate::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TryFromIntError(pub(crate) ());

impl fmt::Display for TryFromIntError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("out of range integral type conversion attempted")
    }
}
impl crate::error::Error for TryFromIntError {}

impl From<crate::convert::Infallible> for TryFromIntError {
    fn from(never: crate::convert::Infallible) -> Self { match never {} }
}

macro_rules! lossless {
    ($($from:ident => $($to:ident)*;)*) => { $($(
        impl From<$from> for $to {
            #[inline]
            fn from(value: $from) -> $to { value as $to }
        }
    )*)* };
}
macro_rules! widening {
    ($($from:ident => $($to:ident)*;)*) => { $($(
        lossless!($from => $to;);
        impl From<NonZero<$from>> for NonZero<$to> {
            #[inline]
            fn from(value: NonZero<$from>) -> Self { unsafe { Self::new_unchecked(value.get() as $to) } }
        }
    )*)* };
}
widening! {
    u8 => u16 u32 u64 u128 usize i16 i32 i64 i128 isize;
    u16 => u32 u64 u128 usize i32 i64 i128;
    u32 => u64 u128 i64 i128;
    u64 => u128 i128;
    i8 => i16 i32 i64 i128 isize;
    i16 => i32 i64 i128 isize;
    i32 => i64 i128;
    i64 => i128;
}
lossless! {
    bool => u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize;
    u8 => f16 f32 f64 char;
    u16 => f32 f64;
    u32 => f64;
    i8 => f16 f32 f64;
    i16 => f32 f64;
    i32 => f64;
    f16 => f64;
    f32 => f64;
    char => u32 u64 u128;
}

impl From<bool> for f32 {
    #[inline] fn from(value: bool) -> f32 { value as u8 as f32 }
}
impl From<bool> for f64 {
    #[inline] fn from(value: bool) -> f64 { value as u8 as f64 }
}

macro_rules! fallible {
    ($($from:ident => $($to:ident)*;)*) => { $($(
        impl TryFrom<$from> for $to {
            type Error = TryFromIntError;
            /// A value fits when it survives the round trip with its sign.
            #[inline]
            fn try_from(value: $from) -> Result<$to, TryFromIntError> {
                let cast = value as $to;
                if cast as $from == value && (cast < 0) == (value < 0) { Ok(cast) } else { Err(TryFromIntError(())) }
            }
        }
        impl TryFrom<NonZero<$from>> for NonZero<$to> {
            type Error = TryFromIntError;
            #[inline]
            fn try_from(value: NonZero<$from>) -> Result<Self, TryFromIntError> { Self::try_from($to::try_from(value.get())?) }
        }
    )*)* };
}
fallible! {
    u8 => i8;
    u16 => u8 i8 i16 isize;
    u32 => u8 u16 usize i8 i16 i32 isize;
    u64 => u8 u16 u32 usize i8 i16 i32 i64 isize;
    u128 => u8 u16 u32 u64 usize i8 i16 i32 i64 i128 isize;
    usize => u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 isize;
    i8 => u8 u16 u32 u64 u128 usize;
    i16 => u8 u16 u32 u64 u128 usize i8;
    i32 => u8 u16 u32 u64 u128 usize i8 i16 isize;
    i64 => u8 u16 u32 u64 u128 usize i8 i16 i32 isize;
    i128 => u8 u16 u32 u64 u128 usize i8 i16 i32 i64 isize;
    isize => u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128;
}

macro_rules! flags {
    ($($from:ident)*) => { $(
        impl TryFrom<$from> for bool {
            type Error = TryFromIntError;
            #[inline]
            fn try_from(value: $from) -> Result<bool, TryFromIntError> { if matches!(value, 0 | 1) { Ok(value == 1) } else { Err(TryFromIntError(())) } }
        }
    )* };
}
flags!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128);
