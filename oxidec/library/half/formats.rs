//! The types that tiles only move, convert, pack and multiply as matrices.
//!
//! The real `half` lacks them. They are here because `cutile::core` and `cuda_core` both export them.

/// A float of `fraction` bits below an exponent with this `bias`. `greatest` is its largest code.
struct Format { fraction: u32, bias: i32, greatest: u32 }

impl Format {
    /// Rounds to nearest even, and saturates.
    #[inline]
    fn encode(&self, magnitude: f64) -> u32 {
        let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).clamp(1 - self.bias, 64);
        let units = (magnitude * power_of_two(self.fraction as i32 - exponent)).round_ties_even() as u32;
        units.saturating_add(((exponent + self.bias - 1) as u32) << self.fraction).min(self.greatest)
    }

    #[inline]
    fn decode(&self, code: u32) -> f32 {
        let unbiased = f32::from_bits(code << 23 - self.fraction);
        unbiased * f32::from_bits(((254 - self.bias) as u32) << 23)
    }
}

#[inline] fn power_of_two(exponent: i32) -> f64 { f64::from_bits(((exponent + 1023) as u64) << 52) }

const E4M3: Format = Format { fraction: 3, bias: 7, greatest: 0x7E };
const E5M2: Format = Format { fraction: 2, bias: 15, greatest: 0x7B };
const E2M1: Format = Format { fraction: 1, bias: 1, greatest: 7 };

#[inline]
fn signed(magnitude: f32, is_negative: bool) -> f32 { if is_negative { -magnitude } else { magnitude } }

#[inline]
fn encode_byte(format: &Format, a: f64) -> u8 {
    if a.is_nan() { 0x7F } else { (a.is_sign_negative() as u8) << 7 | format.encode(a.abs()) as u8 }
}

#[inline]
pub fn round_to_tf32(a: f32) -> u32 {
    let bits = a.to_bits();
    if a.is_nan() { 0x7FFF_E000 } else { (bits + 0xFFF + (bits >> 13 & 1)) & !0x1FFF }
}

macro_rules! formats {
    ($($(#[$attribute:meta])* $t:ident($bits:ident), |$code:ident| $decode:expr, |$a:ident| $encode:expr;)*) => { $(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[repr(transparent)]
        pub struct $t(pub $bits);

        impl $t {
            #[inline] pub const fn from_bits(bits: $bits) -> Self { $t(bits) }
            #[inline] pub const fn to_bits(self) -> $bits { self.0 }
            #[inline] pub fn from_f64($a: f64) -> Self { $t($encode) }
            #[inline] pub fn to_f32(self) -> f32 { let $code = self.0 as u32; $decode }
        }
    )* };
}

formats! {
    /// An `f32` with ten bits of fraction, as tensor cores take it.
    #[host_scalar = "f32"]
    tf32(u32), |code| f32::from_bits(code), |a| round_to_tf32(a as f32);

    #[host_scalar = "f8e4m3fn"]
    f8e4m3fn(u8),
    |code| if code & 0x7F == 0x7F { f32::NAN } else { signed(E4M3.decode(code & 0x7F), code > 0x7F) },
    |a| encode_byte(&E4M3, a);

    #[host_scalar = "f8e5m2"]
    f8e5m2(u8), |code| crate::f16::from_bits((code << 8) as u16).to_f32(), |a| encode_byte(&E5M2, a);

    /// A power of two. A conversion to it keeps the exponent alone.
    #[host_scalar = "f8e8m0fnu"]
    f8e8m0fnu(u8),
    |code| match code { 0 => f32::from_bits(1 << 22), 255 => f32::NAN, _ => f32::from_bits(code << 23) },
    |a| if a.is_nan() { 255 } else { ((a.abs().to_bits() >> 52) as i32 - 1023 + 127).clamp(0, 254) as u8 };

    /// Four bits, in tiles only.
    f4e2m1fn(u8), |code| signed(E2M1.decode(code & 7), code & 8 != 0),
    |a| (a.is_sign_negative() as u8) << 3 | E2M1.encode(a.abs()) as u8;

    /// Two `f4e2m1fn`s, the first in the low half.
    f4e2m1fnx2(u8), |code| code as f32, |a| a as u8;

    /// Four bits, in tiles only.
    i4(u8), |code| ((code << 28) as i32 >> 28) as f32, |a| (a as i8).clamp(-8, 7) as u8 & 15;
}

impl f4e2m1fnx2 {
    #[inline] pub const fn from_nibbles(low: u8, high: u8) -> Self { Self(low & 15 | high << 4) }
    #[inline] pub const fn low(self) -> f4e2m1fn { f4e2m1fn(self.0 & 15) }
    #[inline] pub const fn high(self) -> f4e2m1fn { f4e2m1fn(self.0 >> 4) }
}
