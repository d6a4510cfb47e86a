//! The modules named after the number types, such as `core::f32`.

macro_rules! integer_modules {
    ($($t:ident)*) => { $(
        pub mod $t {
            pub const MIN: $t = <$t>::MIN;
            pub const MAX: $t = <$t>::MAX;
        }
    )* };
}
integer_modules!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! float_modules {
    ($($t:ident)*) => { $(
        pub mod $t {
            #![incomplete]
            float_modules!(@limits $t, $t: MIN MAX MIN_POSITIVE EPSILON INFINITY NEG_INFINITY NAN);
            float_modules!(@limits $t, u32: RADIX MANTISSA_DIGITS DIGITS);
            float_modules!(@limits $t, i32: MIN_EXP MAX_EXP MIN_10_EXP MAX_10_EXP);

            pub mod consts {
                #![incomplete]
                pub const PI: $t = 3.141592653589793238462643383;
                pub const TAU: $t = 6.283185307179586476925286767;
                pub const E: $t = 2.718281828459045235360287471;
                pub const SQRT_2: $t = 1.414213562373095048801688724;
                pub const LN_2: $t = 0.693147180559945309417232121;
                pub const LN_10: $t = 2.302585092994045684017991455;
                pub const LOG2_E: $t = 1.442695040888963407359924681;
                pub const LOG2_10: $t = 3.321928094887362347870319429;
                pub const LOG10_E: $t = 0.434294481903251827651128919;
                pub const LOG10_2: $t = 0.301029995663981195213738895;
                pub const FRAC_PI_2: $t = 1.570796326794896619231321692;
                pub const FRAC_PI_3: $t = 1.047197551196597746154214461;
                pub const FRAC_PI_4: $t = 0.785398163397448309615660846;
                pub const FRAC_PI_6: $t = 0.523598775598298873077107231;
                pub const FRAC_PI_8: $t = 0.392699081698724154807830423;
                pub const FRAC_1_PI: $t = 0.318309886183790671537767527;
                pub const FRAC_2_PI: $t = 0.636619772367581343075535053;
                pub const FRAC_2_SQRT_PI: $t = 1.128379167095512573896158903;
                pub const FRAC_1_SQRT_2: $t = 0.707106781186547524400844362;
                pub const EULER_GAMMA: $t = 0.577215664901532860606512090;
                pub const GOLDEN_RATIO: $t = 1.618033988749894848204586834;
            }

            /// The methods again, as functions: how nightly `core` offers them.
            pub mod math {
                #![incomplete]
                float_modules!(@functions $t: floor() ceil() round() round_ties_even() trunc() fract()
                    sqrt() cbrt() mul_add(a b) div_euclid(rhs) rem_euclid(rhs));
                #[inline] pub fn powi(x: $t, exponent: i32) -> $t { x.powi(exponent) }
            }
        }
    )* };
    (@limits $t:ident, $ty:ident: $($name:ident)*) => { $(pub const $name: $ty = <$t>::$name;)* };
    (@functions $t:ident: $($name:ident($($y:ident)*))*) => {
        $(#[inline] pub fn $name(x: $t $(, $y: $t)*) -> $t { x.$name($($y),*) })*
    };
}
float_modules!(f16 f32 f64);
