//! Float instructions: the macro that states their families, and what each does on the CPU device.
//!
//! An operation takes its operands as `f64`. Where one of those rounds to nearest twice, first to
//! `f64`, the result is the same, since `f64` has over twice the digits of any narrower format.

use crate::rounding::*;

/// Each `[..]` lists one instruction's modifiers, which give both its name and its text: `fma` with
/// `[rn ftz]` on `f32` is `fma_rn_ftz_f32`. Text after an operation is in the instruction alone.
/// The form is `ptx`, or the suffix that LLVM's intrinsics have for the type.
macro_rules! float_instructions {
    ($kind:ident in $t:ident, $form:tt, sm $sm:literal; $($operation:ident $implied:literal $operands:tt $modifiers:tt)*) => {
        $(float_instructions!(@family $kind $t $form $sm $operation $implied $operands $modifiers);)*
    };
    (@family $kind:ident $t:ident $form:tt $sm:literal $operation:ident $implied:literal $operands:tt { $($modifiers:tt)* }) => {
        $(float_instructions!(@form $form $operands $modifiers $kind $t $sm $operation $implied);)*
    };
    (@form ptx ($a:ident) $($rest:tt)*) => { float_instructions!(@ptx " $0, $1;" ($a) $($rest)*); };
    (@form ptx ($a:ident $b:ident) $($rest:tt)*) => { float_instructions!(@ptx " $0, $1, $2;" ($a $b) $($rest)*); };
    (@form ptx $($rest:tt)*) => { float_instructions!(@ptx " $0, $1, $2, $3;" $($rest)*); };
    (@form $suffix:literal $operands:tt [$($m:ident)*] $kind:ident $t:ident $sm:literal $operation:ident $implied:literal) => {
        float_instructions!(@one llvm("llvm.nvvm.", $operation, $(".", $m,)* $suffix) $operands [$($m)*] $kind $t $sm $operation);
    };
    (@ptx $text:literal $operands:tt [$($m:ident)*] $kind:ident $t:ident $sm:literal $operation:ident $implied:literal) => {
        float_instructions!(@one ptx($operation, $implied, $(".", $m,)* ".", $kind, $text) $operands [$($m)*] $kind $t $sm $operation);
    };
    (@one $form:ident $text:tt ($($x:ident)*) [$($m:ident)*] $kind:ident $t:ident $sm:literal $operation:ident) => { paste! {
        #[instruction($form $text, sm = $sm, pure)]
        pub fn [<$operation $(_ $m:lower)* _ $kind>]($($x: $t),*) -> $t {
            crate::arithmetic::[<on_ $kind>](crate::arithmetic::$operation, 0 $(| crate::rounding::[<$m:upper>])*, [$($x),*])
        }
    } };
}
pub use float_instructions;

#[inline(always)]
fn apply<T: Copy, const N: usize>(
    operation: impl Fn(Rounding, [f64; N]) -> f64, rounding: Rounding, operands: [T; N], widen: impl Fn(T) -> f64,
) -> f64 {
    let (mut values, mut position) = ([0.0; N], 0);
    while position < N {
        values[position] = rounding.flush(widen(operands[position]));
        position += 1;
    }
    operation(rounding, values)
}

// Giving every NaN one pattern also keeps a product from fusing with the sum that uses it.
#[inline(always)]
pub fn on_f64<const N: usize>(operation: impl Fn(Rounding, [f64; N]) -> f64, modifiers: Modifiers, operands: [f64; N]) -> f64 {
    let value = apply(operation, Rounding(F64, modifiers), operands, |operand| operand);
    f64::from_bits(if value.is_nan() { 0xFFF8 << 48 } else { value.to_bits() })
}

#[inline(always)]
pub fn on_f32<const N: usize>(operation: impl Fn(Rounding, [f64; N]) -> f64, modifiers: Modifiers, operands: [f32; N]) -> f32 {
    let value = apply(operation, Rounding(F32, modifiers), operands, |operand| operand as f64) as f32;
    f32::from_bits(if value.is_nan() { 0x7FFF_FFFF } else { value.to_bits() })
}

macro_rules! halves {
    ($($kind:ident)*) => { $(paste! {
        #[inline(always)]
        pub fn [<on_ $kind>]<const N: usize>(operation: impl Fn(Rounding, [f64; N]) -> f64, modifiers: Modifiers, operands: [u16; N]) -> u16 {
            let format = [<$kind:upper>];
            format.encode(apply(operation, Rounding(format, modifiers), operands, |bits| format.decode(bits as u32))) as u16
        }

        #[inline(always)]
        pub fn [<on_ $kind x2>]<const N: usize>(operation: impl Fn(Rounding, [f64; N]) -> f64, modifiers: Modifiers, operands: [u32; N]) -> u32 {
            let format = [<$kind:upper>];
            let half = |shift: u32| apply(&operation, Rounding(format, modifiers), operands, |word| format.decode(word >> shift));
            format.encode(half(0)) | format.encode(half(16)) << 16
        }
    })* };
}
halves!(f16 bf16);

fn product(a: f64, b: f64) -> Exact {
    let (a, b) = (Exact::of(a), Exact::of(b));
    Exact { is_negative: a.is_negative != b.is_negative, magnitude: a.magnitude * b.magnitude, exponent: a.exponent + b.exponent }
}

fn sum(rounding: Rounding, a: Exact, b: Exact) -> Exact {
    let is_difference = a.is_negative != b.is_negative;
    let mut total = if a.magnitude == 0 {
        b
    } else if b.magnitude == 0 {
        a
    } else {
        let (a, b) = (a.with_top_bit(125), b.with_top_bit(125));
        let (large, small) = if a.exponent > b.exponent || a.exponent == b.exponent && a.magnitude > b.magnitude { (a, b) } else { (b, a) };
        let shift = (large.exponent - small.exponent).min(127);
        let aligned = small.magnitude >> shift | (small.magnitude.trailing_zeros() < shift as u32) as u128;
        Exact { magnitude: if is_difference { large.magnitude - aligned } else { large.magnitude + aligned }, ..large }
    };
    if total.magnitude == 0 && is_difference {
        total.is_negative = rounding.has(RM);
    }
    total
}

fn quotient(a: f64, b: f64) -> Exact {
    let (a, b) = (Exact::of(a).with_top_bit(126), Exact::of(b).with_top_bit(52));
    let magnitude = a.magnitude / b.magnitude | (a.magnitude % b.magnitude != 0) as u128;
    Exact { is_negative: a.is_negative != b.is_negative, magnitude, exponent: a.exponent - b.exponent }
}

fn root(a: f64) -> Exact {
    let a = Exact::of(a).with_top_bit(124);
    let a = a.with_top_bit(124 + (a.exponent & 1) as u32);
    let floor = a.magnitude.isqrt();
    Exact { magnitude: floor | (floor * floor != a.magnitude) as u128, exponent: a.exponent / 2, ..a }
}

/// Whether `f64` arithmetic is all that an operation on these needs.
#[inline(always)]
fn is_plain(rounding: Rounding, a: f64, b: f64) -> bool { rounding.is_to_nearest() || !a.is_finite() || !b.is_finite() }

#[inline(always)]
pub fn add(rounding: Rounding, [a, b]: [f64; 2]) -> f64 {
    if is_plain(rounding, a, b) { rounding.round(a + b) } else { rounding.round_exact(sum(rounding, Exact::of(a), Exact::of(b))) }
}

#[inline(always)]
pub fn mul(rounding: Rounding, [a, b]: [f64; 2]) -> f64 {
    if is_plain(rounding, a, b) { rounding.round(a * b) } else { rounding.round_exact(product(a, b)) }
}

#[inline(always)]
pub fn div(rounding: Rounding, [a, b]: [f64; 2]) -> f64 {
    if is_plain(rounding, a, b) || a == 0.0 || b == 0.0 { rounding.round(a / b) } else { rounding.round_exact(quotient(a, b)) }
}

#[inline(always)]
pub fn sqrt(rounding: Rounding, [a]: [f64; 1]) -> f64 {
    if is_plain(rounding, a, a) || a <= 0.0 { rounding.round(a.sqrt()) } else { rounding.round_exact(root(a)) }
}

#[inline(always)]
pub fn fma(rounding: Rounding, [a, b, c]: [f64; 3]) -> f64 {
    if rounding.is_to_nearest() && rounding.0.bits == 32 {
        let native = (a as f32).mul_add(b as f32, c as f32);
        if !rounding.has(FTZ) || native.abs() > f32::MIN_POSITIVE {
            return rounding.round(native as f64);
        }
    }
    if rounding.is_to_nearest() && rounding.0.bits == 64 || !(a.is_finite() && b.is_finite() && c.is_finite()) {
        rounding.round(a.mul_add(b, c))
    } else {
        rounding.round_exact(sum(rounding, product(a, b), Exact::of(c)))
    }
}

#[inline(always)] pub fn sub(rounding: Rounding, [a, b]: [f64; 2]) -> f64 { add(rounding, [a, -b]) }
#[inline(always)] pub fn rcp(rounding: Rounding, [a]: [f64; 1]) -> f64 { div(rounding, [1.0, a]) }
#[inline(always)] pub fn neg(_: Rounding, [a]: [f64; 1]) -> f64 { -a }
#[inline(always)] pub fn abs(_: Rounding, [a]: [f64; 1]) -> f64 { a.abs() }

// A GPU's approximations differ between models, so the CPU gives the value that they approximate.
#[inline(always)] pub fn ex2(rounding: Rounding, [a]: [f64; 1]) -> f64 { rounding.round(a.exp2()) }
#[inline(always)] pub fn lg2(rounding: Rounding, [a]: [f64; 1]) -> f64 { rounding.round(a.log2()) }
#[inline(always)] pub fn sin(rounding: Rounding, [a]: [f64; 1]) -> f64 { rounding.round(a.sin()) }
#[inline(always)] pub fn cos(rounding: Rounding, [a]: [f64; 1]) -> f64 { rounding.round(a.cos()) }
#[inline(always)] pub fn tanh(rounding: Rounding, [a]: [f64; 1]) -> f64 { rounding.round(a.tanh()) }
#[inline(always)] pub fn rsqrt(rounding: Rounding, [a]: [f64; 1]) -> f64 { rounding.round(1.0 / a.sqrt()) }

#[inline(always)] pub fn min(rounding: Rounding, [a, b]: [f64; 2]) -> f64 { extremum(rounding, a, b, true) }
#[inline(always)] pub fn max(rounding: Rounding, [a, b]: [f64; 2]) -> f64 { extremum(rounding, a, b, false) }

/// Negative zero is below zero.
#[inline(always)]
fn extremum(rounding: Rounding, a: f64, b: f64, is_least: bool) -> f64 {
    let changes_sign = rounding.has(XORSIGN) && a.is_sign_negative() != b.is_sign_negative();
    let (a, b) = if rounding.has(ABS) { (a.abs(), b.abs()) } else { (a, b) };
    let chosen = if a.is_nan() || b.is_nan() {
        if rounding.has(NAN) { f64::NAN } else { a.min(b) }
    } else if (a < b || a == b && a.is_sign_negative()) == is_least {
        a
    } else {
        b
    };
    if changes_sign { -chosen } else { chosen }
}
