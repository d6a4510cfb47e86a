//! The `libm` crate: C's names for the float functions.
#![no_std]
#![incomplete]

extern crate core;

pub use core::num::math::*;

use core::paste;

macro_rules! as_methods {
    ($($name:ident($($y:ident)*) = $method:ident;)*) => { $(paste! {
        #[inline] pub fn [<$name f>](x: f32 $(, $y: f32)*) -> f32 { x.$method($($y),*) }
        #[inline] pub fn $name(x: f64 $(, $y: f64)*) -> f64 { x.$method($($y),*) }
    })* };
}

as_methods! {
    sqrt() = sqrt; fabs() = abs; floor() = floor; ceil() = ceil; trunc() = trunc; round() = round;
    rint() = round_ties_even; roundeven() = round_ties_even;
    fmin(y) = min; fmax(y) = max; copysign(y) = copysign; fma(y z) = mul_add;
}

macro_rules! for_both_widths {
    ($($t:ident [$($f:ident)?];)*) => { $(paste! {
        #[inline] pub fn [<fmod $($f)?>](x: $t, y: $t) -> $t { x % y }
        #[inline] pub fn [<sincos $($f)?>](x: $t) -> ($t, $t) { x.sin_cos() }
        #[inline] pub fn [<fdim $($f)?>](x: $t, y: $t) -> $t { if x <= y { 0.0 } else { x - y } }
        #[inline] pub fn [<modf $($f)?>](x: $t) -> ($t, $t) {
            ((if x.is_infinite() { 0.0 } else { x.fract() }).copysign(x), x.trunc())
        }

        #[instruction(libdevice = [<__nv_ldexp $($f)?>], host = [<ldexp $($f)?>], pure)]
        pub fn [<ldexp $($f)?>](x: $t, exponent: i32) -> $t;
        pub use [<ldexp $($f)?>] as [<scalbn $($f)?>];
        #[instruction(libdevice = [<__nv_remainder $($f)?>], host = [<remainder $($f)?>], pure)]
        pub fn [<remainder $($f)?>](x: $t, y: $t) -> $t;
        #[instruction(libdevice = [<__nv_nextafter $($f)?>], host = [<nextafter $($f)?>], pure)]
        pub fn [<nextafter $($f)?>](x: $t, towards: $t) -> $t;
        #[instruction(libdevice = [<__nv_ilogb $($f)?>], host = [<ilogb $($f)?>], pure)]
        pub fn [<ilogb $($f)?>](x: $t) -> i32;
        #[inline] pub fn [<frexp $($f)?>](x: $t) -> ($t, i32) {
            let exponent = if x == 0.0 || !x.is_finite() { 0 } else { [<ilogb $($f)?>](x) + 1 };
            ([<ldexp $($f)?>](x, -exponent), exponent)
        }
        #[instruction(libdevice = [<__nv_exp10 $($f)?>], pure)]
        pub fn [<exp10 $($f)?>](x: $t) -> $t { [<pow $($f)?>](10.0, x) }
    })* };
}
for_both_widths!(f32 [f]; f64 [];);

macro_rules! bessel {
    ($($t:ident: $($name:ident)*;)*) => { $($(paste! {
        #[instruction(libdevice = [<__nv_ $name>], host = $name, pure)]
        pub fn $name(x: $t) -> $t;
    })*)* };
}
bessel!(f32: j0f j1f y0f y1f; f64: j0 j1 y0 y1;);
