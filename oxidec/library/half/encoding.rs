//! Rounding to the 16-bit formats.

/// The primitive, whose name the crate's own `f16` hides at the root.
pub type Binary16 = f16;

#[instruction(ptx = "cvt.rn.bf16.f32 $0, $1;", pure)]
pub const fn round_to_bf16(value: f32) -> u16 {
    let bits = value.to_bits();
    if value.is_nan() { 0x7FFF } else { ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16) as u16 }
}

/// Marks an inexact result in its last bit, so that rounding it again is like rounding once.
#[inline]
pub const fn round_to_odd(value: f64) -> f32 {
    let near = value as f32;
    let bits = near.to_bits();
    if near as f64 == value || value.is_nan() || bits & 1 == 1 {
        near
    } else if (near as f64).abs() > value.abs() {
        f32::from_bits(bits - 1)
    } else {
        f32::from_bits(bits + 1)
    }
}
