//! Float instructions with their rounding spelled out. The name is the instruction's:
//! `fma_rn_ftz_f32` is `fma.rn.ftz.f32`. None of them fuses with another.

use crate::arithmetic::float_instructions;

macro_rules! rounded {
    ($t:ident $suffix:literal $modifiers:tt) => {
        float_instructions! {
            $t in $t, $suffix, sm 0;
            add "" (a b) $modifiers mul "" (a b) $modifiers div "" (a b) $modifiers
            fma "" (a b c) $modifiers rcp "" (a) $modifiers sqrt "" (a) $modifiers
        }
    };
}
rounded!(f32 ".f" { [rn] [rz] [rm] [rp] [rn ftz] [rz ftz] [rm ftz] [rp ftz] });
rounded!(f64 ".d" { [rn] [rz] [rm] [rp] });

float_instructions! {
    f32 in f32, ptx, sm 0;
    add "" (a b) { [rn sat] [rz sat] [rm sat] [rp sat] [rn ftz sat] [rz ftz sat] [rm ftz sat] [rp ftz sat] }
    fma "" (a b c) { [rn sat] [rz sat] [rm sat] [rp sat] [rn ftz sat] [rz ftz sat] [rm ftz sat] [rp ftz sat] }
}

float_instructions! {
    f32 in f32, ".f", sm 0;
    ex2 "" (a) { [approx] [approx ftz] }
    lg2 "" (a) { [approx] [approx ftz] }
    sin "" (a) { [approx] [approx ftz] }
    cos "" (a) { [approx] [approx ftz] }
    sqrt "" (a) { [approx] [approx ftz] }
    rsqrt "" (a) { [approx] [approx ftz] }
    rcp "" (a) { [approx ftz] }
}
float_instructions!(f32 in f32, ptx, sm 75; tanh "" (a) { [approx] });
float_instructions!(f64 in f64, ".d", sm 0; rcp "" (a) { [approx ftz] } rsqrt "" (a) { [approx] });

float_instructions! {
    f32 in f32, ptx, sm 86;
    min "" (a b) { [xorsign abs] [ftz xorsign abs] [NaN xorsign abs] [ftz NaN xorsign abs] }
    max "" (a b) { [xorsign abs] [ftz xorsign abs] [NaN xorsign abs] [ftz NaN xorsign abs] }
}
