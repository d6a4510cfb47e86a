//! The types that are only moved, converted, packed and multiplied as matrices, as elements.

use super::element::{Element, ElementType};
use crate::half::formats::round_to_tf32;
pub use crate::half::formats::{f4e2m1fn, f4e2m1fnx2, f8e4m3fn, f8e5m2, f8e8m0fnu, i4, tf32};

macro_rules! formats {
    ($($t:ident, one = $one:literal { $($items:tt)* })*) => { $(
        impl ElementType for $t { const ZERO: $t = $t(0); const ONE: $t = $t($one); }
        impl Element for $t {
            type Wide = f32;
            #[inline] fn bits_of(a: $t) -> u64 { a.0 as u64 }
            #[inline] fn with_bits(bits: u64) -> $t { $t(bits as _) }
            #[inline] fn converted<E: Element>(a: $t) -> E { E::of_f32(a.to_f32()) }
            #[inline] fn of_f64(a: f64) -> $t { $t::from_f64(a) }
            formats!(@items $($items)*);
        }
    )* };
    (@items) => { #[inline] fn of_f32(a: f32) -> Self { Self::of_f64(a as f64) } };
    (@items $($items:tt)+) => { $($items)+ };
}

formats! {
    tf32, one = 0x3F80_0000 {
        const LAST_PLACE: u64 = 1 << 13;
        #[inline] fn of_f32(a: f32) -> tf32 { tf32(round_to_tf32(a)) }
    }
    f8e4m3fn, one = 0x38 {}
    f8e5m2, one = 0x3C {}
    f8e8m0fnu, one = 127 {}
    f4e2m1fn, one = 2 {}
    f4e2m1fnx2, one = 0x22 {}
    i4, one = 1 {
        #[inline] fn of_f32(a: f32) -> i4 { Self::of_f64(a as f64) }
        #[inline] fn of_i64(a: i64) -> i4 { i4(a as u8 & 15) }
    }
}
