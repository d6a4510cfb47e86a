//! A type's natural starting value.

pub trait Default: Sized {
    fn default() -> Self;
}

mod derive {
    #[builtin_derive(Default)]
    macro_rules! Default { () => {} }
}
pub use derive::Default;

macro_rules! defaults {
    ($($value:expr => $($t:ty),*;)*) => { $($(
        impl Default for $t {
            #[inline]
            fn default() -> Self { $value }
        }
    )*)* };
}
defaults! {
    0 => u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize;
    0.0 => f16, f32, f64;
    false => bool;
    '\0' => char;
    "" => &str;
}
