//! Arithmetic on the bits of 16-bit floats: one in a `u16`, or two side by side in a `u32`.

use crate::arithmetic::float_instructions;

macro_rules! extrema {
    ($kind:ident in $t:ident $(, $ftz:ident)?) => {
        float_instructions! {
            $kind in $t, ptx, sm 80;
            min "" (a b) { [] [NaN] $([$ftz] [$ftz NaN])? }
            max "" (a b) { [] [NaN] $([$ftz] [$ftz NaN])? }
        }
        float_instructions! {
            $kind in $t, ptx, sm 86;
            min "" (a b) { [xorsign abs] [NaN xorsign abs] $([$ftz xorsign abs] [$ftz NaN xorsign abs])? }
            max "" (a b) { [xorsign abs] [NaN xorsign abs] $([$ftz xorsign abs] [$ftz NaN xorsign abs])? }
        }
    };
}

pub mod f16 {
    use super::float_instructions;

    extrema!(f16 in u16, ftz);
}

pub mod bf16 {
    use super::float_instructions;

    extrema!(bf16 in u16);
}

pub mod f16x2 {
    use super::float_instructions;

    extrema!(f16x2 in u32, ftz);
    float_instructions! {
        f16x2 in u32, ptx, sm 0;
        add ".rn" (a b) { [] } sub ".rn" (a b) { [] } mul ".rn" (a b) { [] }
        neg "" (a) { [] } abs "" (a) { [] }
        fma ".rn" (a b c) { [] [ftz] [sat] [ftz sat] }
    }
    float_instructions!(f16x2 in u32, ptx, sm 80; fma ".rn" (a b c) { [relu] [ftz relu] });
}

pub mod bf16x2 {
    use super::float_instructions;

    extrema!(bf16x2 in u32);
    float_instructions!(bf16x2 in u32, ptx, sm 80; neg "" (a) { [] } abs "" (a) { [] } fma ".rn" (a b c) { [] [relu] });
    float_instructions!(bf16x2 in u32, ptx, sm 90; add ".rn" (a b) { [] } sub ".rn" (a b) { [] } mul ".rn" (a b) { [] });
}
