//! Conversions between `f32` and the narrower floats, which are held as bits.
//!
//! A pair has its first number in the low half, which is the reverse of PTX's order of operands.

use crate::rounding::*;

#[inline(always)] pub fn cvt_f32_f16x2_lo(packed: u32) -> f32 { f16::from_bits(packed as u16) as f32 }
#[inline(always)] pub fn cvt_f32_f16x2_hi(packed: u32) -> f32 { f16::from_bits((packed >> 16) as u16) as f32 }
#[inline(always)] pub fn cvt_f32_bf16x2_lo(packed: u32) -> f32 { f32::from_bits(packed << 16) }
#[inline(always)] pub fn cvt_f32_bf16x2_hi(packed: u32) -> f32 { f32::from_bits(packed & 0xFFFF_0000) }
#[inline(always)] pub fn cvt_f32x2_f16x2(packed: u32) -> (f32, f32) { (cvt_f32_f16x2_lo(packed), cvt_f32_f16x2_hi(packed)) }
#[inline(always)] pub fn cvt_f32x2_bf16x2(packed: u32) -> (f32, f32) { (cvt_f32_bf16x2_lo(packed), cvt_f32_bf16x2_hi(packed)) }

#[inline(always)]
fn pack(format: Format, modifiers: Modifiers, low: f64, high: f64) -> u32 {
    let rounding = Rounding(format, modifiers);
    format.encode(rounding.round(low)) | format.encode(rounding.round(high)) << format.bits
}

macro_rules! pairs_from_f32 {
    ($($format:ident in $t:ident, sm $sm:literal: $([$($m:ident)*])*;)*) => { $($(paste! {
        #[instruction(ptx("cvt", $(".", $m,)* ".", $format, "x2.f32 $0, $2, $1;"), sm = $sm, pure)]
        pub fn [<cvt $(_ $m)* _ $format x2_f32>](low: f32, high: f32) -> $t {
            pack([<$format:upper>], 0 $(| [<$m:upper>])*, low as f64, high as f64) as $t
        }
    })*)* };
}
pairs_from_f32! {
    f16 in u32, sm 80: [rn] [rz] [rn relu];
    bf16 in u32, sm 80: [rn] [rz] [rn relu];
    e4m3 in u16, sm 89: [rn satfinite] [rn satfinite relu];
    e5m2 in u16, sm 89: [rn satfinite] [rn satfinite relu];
}

/// Rounds to nearest even, on any target.
#[inline(always)]
pub fn cvt_f16x2_f32(low: f32, high: f32) -> u32 { crate::tcgen05::pack_f16_pair((low as f16).to_bits(), (high as f16).to_bits()) }

macro_rules! pairs_from_pairs {
    ($($to:ident in $t:ident from $from:ident in $f:ident: $([$($m:ident)*])*;)*) => { $($(paste! {
        #[instruction(ptx("cvt", $(".", $m,)* ".", $to, "x2.", $from, "x2 $0, $1;"), sm = 89, pure)]
        pub fn [<cvt $(_ $m)* _ $to x2_ $from x2>](packed: $f) -> $t {
            let (from, packed) = ([<$from:upper>], packed as u32);
            pack([<$to:upper>], 0 $(| [<$m:upper>])*, from.decode(packed), from.decode(packed >> from.bits)) as $t
        }
    })*)* };
}
pairs_from_pairs! {
    e4m3 in u16 from f16 in u32: [rn satfinite] [rn satfinite relu];
    e5m2 in u16 from f16 in u32: [rn satfinite] [rn satfinite relu];
    f16 in u32 from e4m3 in u16: [rn] [rn relu];
    f16 in u32 from e5m2 in u16: [rn] [rn relu];
}

/// A `tf32` is an `f32` whose low 13 bits count for nothing. Only the newest GPUs can saturate in
/// the same instruction, so that is a step of its own.
macro_rules! tensor_floats {
    ($(sm $sm:literal [$($m:ident)*])*) => { $(paste! {
        #[instruction(ptx("cvt", $(".", $m,)* ".tf32.f32 $0, $1;"), sm = $sm, pure)]
        pub fn [<cvt $(_ $m)* _tf32_f32>](value: f32) -> u32 {
            TF32.encode(Rounding(TF32, 0 $(| [<$m:upper>])*).round(value as f64)) << 13
        }

        #[inline(always)]
        pub fn [<cvt $(_ $m)* _satfinite_tf32_f32>](value: f32) -> u32 {
            let rounded = [<cvt $(_ $m)* _tf32_f32>](value);
            if f32::from_bits(rounded).is_infinite() { rounded - (1 << 13) } else { rounded }
        }
    })* };
}
tensor_floats!(sm 80 [rna] sm 90 [rn] sm 90 [rz] sm 90 [rn relu] sm 90 [rz relu]);
