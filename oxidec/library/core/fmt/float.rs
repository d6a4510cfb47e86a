//! Formatting of floats, in exact decimal arithmetic.
//!
//! A float is `mantissa * 2^exponent`, whose decimal expansion is finite. It is written out in
//! full and then rounded. The shortest form is the first rounding that lies between the midpoints
//! to the neighbouring floats, so that reading it gives the float back.

use super::*;
use crate::cmp::Ordering;

/// Enough for the midpoint below the smallest `f64`.
const MAX_DIGITS: usize = 800;

/// `0.d1 d2 .. * 10^point`, with no zero at either end of the digits.
#[derive(Clone)]
struct Decimal {
    digits: [u8; MAX_DIGITS],
    len: usize,
    point: isize,
}

impl Decimal {
    #[precompiled]
    fn new(mantissa: u64, exponent: i32) -> Decimal {
        let mut number = Decimal { digits: [0; MAX_DIGITS], len: 0, point: 0 };
        number.multiply_add(1, mantissa);
        // Halving is multiplying by five and moving the point.
        let (base, mut count): (u64, u32) = (if exponent < 0 { 5 } else { 2 }, exponent.unsigned_abs());
        while count > 0 {
            number.multiply_add(base.pow(count.min(24)), 0);
            count -= count.min(24);
        }
        number.finish(exponent.min(0) as isize);
        number
    }

    fn finish(&mut self, power: isize) {
        self.digits[..self.len].reverse();
        self.point = self.len as isize + power;
        self.trim();
    }

    /// Only until `finish`, before which the least digit is first.
    fn multiply_add(&mut self, factor: u64, mut carry: u64) {
        let mut at = 0;
        while at < self.len || carry > 0 {
            carry += self.digits[at] as u64 * factor;
            self.digits[at] = (carry % 10) as u8;
            carry /= 10;
            at += 1;
        }
        self.len = at;
    }

    fn trim(&mut self) {
        while self.len > 0 && self.digits[self.len - 1] == 0 {
            self.len -= 1;
        }
        if self.len == 0 {
            self.point = 1;
        }
    }

    fn digit(&self, at: isize) -> u8 { if at >= 0 && at < self.len as isize { self.digits[at as usize] } else { 0 } }

    fn compare(&self, other: &Decimal) -> Ordering {
        Ord::cmp(&(self.point, &self.digits[..self.len]), &(other.point, &other.digits[..other.len]))
    }

    /// The first `keep` digits, with one added to the last if `up`.
    fn cut(&self, keep: isize, up: bool) -> Decimal {
        let mut number = self.clone();
        if keep < self.len as isize {
            number.len = keep.max(0) as usize;
            while up && number.len > 0 && number.digits[number.len - 1] == 9 {
                number.len -= 1;
            }
            if up && number.len == 0 {
                (number.digits[0], number.len, number.point) = (0, 1, self.point + 1);
            }
            if up {
                number.digits[number.len - 1] += 1;
            }
            number.trim();
        }
        number
    }

    /// Ties go to the even digit.
    fn rounded(&self, keep: isize) -> Decimal {
        let is_tie = self.digit(keep) == 5 && self.len as isize == keep + 1;
        self.cut(keep, if is_tie { self.digit(keep - 1) % 2 == 1 } else { self.digit(keep) >= 5 })
    }
}

struct Parts {
    mantissa: u64,
    exponent: i32,
    /// At a power of two the float below is half as far away as the one above.
    is_binade_start: bool,
}

impl Parts {
    fn shortest(&self, exact: Decimal) -> Decimal {
        if self.mantissa == 0 {
            return exact;
        }
        let low = Decimal::new(4 * self.mantissa - if self.is_binade_start { 1 } else { 2 }, self.exponent - 2);
        let high = Decimal::new(4 * self.mantissa + 2, self.exponent - 2);
        let reads_back = |candidate: &Decimal| match (candidate.compare(&low), candidate.compare(&high)) {
            (Ordering::Greater, Ordering::Less) => true,
            (from_low, from_high) => self.mantissa % 2 == 0 && (from_low.is_eq() || from_high.is_eq()),
        };
        for keep in 1..exact.len as isize {
            let nearer_is_up = exact.digit(keep) >= 5;
            for up in [nearer_is_up, !nearer_is_up] {
                let candidate = exact.cut(keep, up);
                if reads_back(&candidate) {
                    return candidate;
                }
            }
        }
        exact
    }
}

/// Writes `number` with `whole` digits before the point and `fraction` after it.
fn write_digits(f: &mut Formatter<'_>, number: &Decimal, whole: isize, fraction: isize) -> Result {
    for at in (whole - 1).min(0)..whole + fraction {
        if at == whole {
            f.write_char('.')?;
        }
        f.write_char((b'0' + number.digit(at)) as char)?;
    }
    Ok(())
}

#[precompiled]
pub(super) fn write_integer_with_exponent(f: &mut Formatter<'_>, is_negative: bool, magnitude: u128, mark: char) -> Result {
    let mut exact = Decimal::new(0, 0);
    for byte in magnitude.to_be_bytes() {
        exact.multiply_add(256, byte as u64);
    }
    exact.finish(0);
    write_finite(f, f.sign(is_negative), exact, None, Some(mark), 0)
}

/// Without a precision, the digits of a float's `parts` are as few as identify it.
#[precompiled]
fn write_finite(
    f: &mut Formatter<'_>, sign: &str, exact: Decimal, parts: Option<Parts>, exponent_mark: Option<char>, least_fraction: isize,
) -> Result {
    let whole_of = |number: &Decimal| if exponent_mark.is_some() { 1 } else { number.point };
    let precision = f.spec.precision.map(|digits| digits as isize);
    let number = match precision {
        Some(fraction) => exact.rounded(whole_of(&exact) + fraction),
        None => if let Some(parts) = parts { parts.shortest(exact) } else { exact },
    };
    let whole = whole_of(&number);
    let fraction = precision.unwrap_or((number.len as isize - whole).max(least_fraction));
    let power = number.point - 1;
    let power_len = 2 + (power < 0) as isize + power.unsigned_abs().checked_ilog10().unwrap_or(0) as isize;
    let len = whole.max(1) + (fraction > 0) as isize + fraction + if exponent_mark.is_some() { power_len } else { 0 };
    f.pad_number(sign, "", len as usize, &mut |f| {
        write_digits(f, &number, whole, fraction)?;
        if let Some(mark) = exponent_mark { write!(f, "{}{}", mark, power) } else { Ok(()) }
    })
}

trait Float: Copy {
    fn write(self, f: &mut Formatter<'_>, exponent_mark: Option<char>, least_fraction: isize) -> Result;
}

macro_rules! floats {
    ($($t:ident)*) => { $(
        impl Float for $t {
            #[precompiled]
            fn write(self, f: &mut Formatter<'_>, exponent_mark: Option<char>, least_fraction: isize) -> Result {
                let sign = if self.is_nan() { "" } else { f.sign(self.is_sign_negative()) };
                if !self.is_finite() {
                    return f.pad_number(sign, "", 3, &mut |f| f.write_str(if self.is_nan() { "NaN" } else { "inf" }));
                }
                let (bits, width) = (self.abs().to_bits() as u64, $t::MANTISSA_DIGITS - 1);
                let (biased, fraction) = ((bits >> width) as i32, bits & ((1 << width) - 1));
                let parts = Parts {
                    mantissa: fraction | ((biased > 0) as u64) << width,
                    exponent: biased.max(1) + $t::MIN_EXP - 2 - width as i32,
                    is_binade_start: fraction == 0 && biased > 1,
                };
                write_finite(f, sign, Decimal::new(parts.mantissa, parts.exponent), Some(parts), exponent_mark, least_fraction)
            }
        }

        impl Display for $t {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result { Float::write(*self, f, None, 0) }
        }
        impl LowerExp for $t {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result { Float::write(*self, f, Some('e'), 0) }
        }
        impl UpperExp for $t {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result { Float::write(*self, f, Some('E'), 0) }
        }
        impl Debug for $t {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result {
                let size = (*self).abs();
                if f.spec.precision.is_none() && (size != 0.0 && size < 1e-4 || size >= 1e16f64 as $t) {
                    Float::write(*self, f, Some('e'), 0)
                } else {
                    Float::write(*self, f, None, 1)
                }
            }
        }
    )* };
}
floats!(f16 f32 f64);
