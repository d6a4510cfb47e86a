//! Transcendental functions: libdevice's on a GPU, and the C library's on the CPU.

macro_rules! functions {
    ($($name:ident($($x:ident)*);)*) => { $(paste! {
        #[instruction(libdevice = [<__nv_ $name f>], host = [<$name f>], pure)]
        pub fn [<$name f>]($($x: f32),*) -> f32;
        #[instruction(libdevice = [<__nv_ $name>], host = $name, pure)]
        pub fn $name($($x: f64),*) -> f64;
    })* };
}

functions! {
    exp(x); exp2(x); expm1(x); log(x); log2(x); log10(x); log1p(x); pow(x y); cbrt(x); hypot(x y);
    sin(x); cos(x); tan(x); asin(x); acos(x); atan(x); atan2(y x);
    sinh(x); cosh(x); tanh(x); asinh(x); acosh(x); atanh(x);
    erf(x); erfc(x); tgamma(x); lgamma(x);
}
