//! Binary float formats, and rounding to them in every mode, for the CPU device.
//!
//! An `f64` holds any value of any format here, so values travel as `f64` and become bits last.

/// The modifiers of an instruction, as bits. With no rounding among them it is to nearest even.
pub type Modifiers = u16;

pub const RN: Modifiers = 0;
pub const APPROX: Modifiers = 0;
pub const RZ: Modifiers = 1;
pub const RM: Modifiers = 1 << 1;
pub const RP: Modifiers = 1 << 2;
pub const RNA: Modifiers = 1 << 3;
pub const FTZ: Modifiers = 1 << 4;
pub const SAT: Modifiers = 1 << 5;
pub const SATFINITE: Modifiers = 1 << 6;
pub const RELU: Modifiers = 1 << 7;
pub const NAN: Modifiers = 1 << 8;
pub const XORSIGN: Modifiers = 1 << 9;
pub const ABS: Modifiers = 1 << 10;

#[derive(Clone, Copy)]
pub struct Format {
    pub bits: u32,
    pub fraction_bits: i32,
    /// That of the least normal number.
    pub min_exponent: i32,
    pub max: f64,
}

pub const F64: Format = Format { bits: 64, fraction_bits: 52, min_exponent: -1022, max: f64::MAX };
pub const F32: Format = Format { bits: 32, fraction_bits: 23, min_exponent: -126, max: f32::MAX as f64 };
pub const TF32: Format = Format { bits: 19, fraction_bits: 10, min_exponent: -126, max: f32::from_bits(0x7F7F_E000) as f64 };
pub const BF16: Format = Format { bits: 16, fraction_bits: 7, min_exponent: -126, max: f32::from_bits(0x7F7F_0000) as f64 };
pub const F16: Format = Format { bits: 16, fraction_bits: 10, min_exponent: -14, max: 65504.0 };
pub const E5M2: Format = Format { bits: 8, fraction_bits: 2, min_exponent: -14, max: 57344.0 };
pub const E4M3: Format = Format { bits: 8, fraction_bits: 3, min_exponent: -6, max: 448.0 };

/// Only for the exponents of normal numbers.
#[inline(always)]
fn power_of_two(exponent: i32) -> f64 { f64::from_bits(((exponent + 1023) as u64) << 52) }

// For the formats narrower than `f32`.
impl Format {
    /// Reads the low bits of `word`.
    #[inline(always)]
    pub fn decode(self, word: u32) -> f64 {
        let (sign, hidden) = (1 << (self.bits - 1), 1 << self.fraction_bits);
        let (field, fraction) = ((word & (sign - 1)) / hidden, word % hidden);
        let significand = if field == 0 { fraction } else { fraction | hidden };
        let mut size = significand as f64 * power_of_two(field.max(1) as i32 - 1 + self.min_exponent - self.fraction_bits);
        if size > self.max {
            size = if fraction == 0 { f64::INFINITY } else { f64::NAN };
        }
        if word & sign == 0 { size } else { -size }
    }

    /// `value` is one that the format has. Every NaN becomes the GPU's, which is all ones.
    #[inline(always)]
    pub fn encode(self, value: f64) -> u32 {
        let sign = 1 << (self.bits - 1);
        let size = if value.is_nan() {
            return sign - 1;
        } else if value.is_infinite() {
            sign - (1 << self.fraction_bits)
        } else {
            let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).max(self.min_exponent);
            let significand = value.abs() * power_of_two(self.fraction_bits - exponent);
            ((exponent - self.min_exponent) << self.fraction_bits) as u32 + significand as u32
        };
        if value.is_sign_negative() { sign | size } else { size }
    }
}

/// A finite number, `magnitude * 2^exponent`. Where bits were lost, the lowest is set.
#[derive(Clone, Copy)]
pub struct Exact {
    pub is_negative: bool,
    pub magnitude: u128,
    pub exponent: i32,
}

impl Exact {
    pub fn of(value: f64) -> Self {
        let (field, fraction) = ((value.abs().to_bits() >> 52) as i32, value.to_bits() % (1 << 52));
        let magnitude = if field == 0 { fraction } else { fraction | 1 << 52 };
        Self { is_negative: value.is_sign_negative(), magnitude: magnitude as u128, exponent: field.max(1) - 1075 }
    }

    /// The same number, which is not zero, with its highest bit moved up to `position`.
    pub fn with_top_bit(self, position: u32) -> Self {
        let shift = position + self.magnitude.leading_zeros() - 127;
        Self { magnitude: self.magnitude << shift, exponent: self.exponent - shift as i32, ..self }
    }
}

/// What an instruction does to its exact result.
#[derive(Clone, Copy)]
pub struct Rounding(pub Format, pub Modifiers);

impl Rounding {
    #[inline(always)] pub fn has(self, modifiers: Modifiers) -> bool { self.1 & modifiers != 0 }
    #[inline(always)] pub fn is_to_nearest(self) -> bool { !self.has(RZ | RM | RP | RNA) }

    #[inline(always)]
    pub fn flush(self, value: f64) -> f64 {
        if self.has(FTZ) && value.abs() < power_of_two(self.0.min_exponent) { 0f64.copysign(value) } else { value }
    }

    #[inline(always)]
    pub fn round(self, value: f64) -> f64 {
        if self.0.bits == 64 || value == 0.0 || !value.is_finite() {
            self.clamp(value)
        } else if self.0.bits == 32 && self.is_to_nearest() && value.abs() >= f32::MIN_POSITIVE as f64 {
            self.clamp(value as f32 as f64)
        } else {
            self.round_exact(Exact::of(value))
        }
    }

    pub fn round_exact(self, number: Exact) -> f64 {
        let size = if number.magnitude == 0 { 0.0 } else { self.rounded_size(number.with_top_bit(126)) };
        self.clamp(if number.is_negative { -size } else { size })
    }

    /// An instruction that flushes rounds as though exponents had no lower bound, and flushes after.
    fn rounded_size(self, number: Exact) -> f64 {
        let (format, top) = (self.0, number.exponent + 126);
        let is_outward = self.has(if number.is_negative { RM } else { RP });
        let is_inward = self.has(RZ | RM | RP) && !is_outward;
        let least_exponent = format.min_exponent - self.has(FTZ) as i32 * 2;
        let unit = top.max(least_exponent) - format.fraction_bits;
        let dropped = (unit - number.exponent) as u32;
        let kept = number.magnitude.checked_shr(dropped).unwrap_or(0) as u64;
        // What is dropped, as a fraction of one unit. Far below the unit, only that there is any matters.
        let rest = if dropped <= 128 { number.magnitude << (128 - dropped) } else { 1 };
        let half = 1 << 127;
        let goes_up = match (is_outward, is_inward) {
            (true, _) => rest != 0,
            (_, true) => false,
            _ => rest > half || rest == half && (self.has(RNA) || kept % 2 == 1),
        };
        let size = (kept + goes_up as u64) as f64 * power_of_two(unit / 2) * power_of_two(unit - unit / 2);
        if top <= 1023 && size <= format.max { size } else if is_inward { format.max } else { f64::INFINITY }
    }

    #[inline(always)]
    fn clamp(self, value: f64) -> f64 {
        if self.has(SAT) {
            if value > 0.0 { self.flush(value).min(1.0) } else { 0.0 }
        } else if self.has(RELU) && value <= 0.0 {
            0.0
        } else if self.has(SATFINITE) && value.abs() > self.0.max {
            self.0.max.copysign(value)
        } else {
            self.flush(value)
        }
    }
}
