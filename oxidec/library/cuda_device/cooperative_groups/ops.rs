//! The operations that groups reduce and scan with.

pub trait ReduceOp<T> {
    fn identity() -> T;
    fn combine(a: T, b: T) -> T;
}

macro_rules! operations {
    ($($Op:ident |$a:ident, $b:ident| $($t:ident: $identity:expr, $combined:expr),*;)*) => { $(
        pub struct $Op;
        $(impl ReduceOp<$t> for $Op {
            #[inline(always)] fn identity() -> $t { $identity }
            #[inline(always)] fn combine($a: $t, $b: $t) -> $t { $combined }
        })*
    )* };
}

operations! {
    Sum |a, b| u32: 0, a.wrapping_add(b), i32: 0, a.wrapping_add(b), f32: 0.0, a + b;
    Min |a, b| u32: u32::MAX, a.min(b), i32: i32::MAX, a.min(b), f32: f32::INFINITY, a.min(b);
    Max |a, b| u32: 0, a.max(b), i32: i32::MIN, a.max(b), f32: f32::NEG_INFINITY, a.max(b);
    BitAnd |a, b| u32: u32::MAX, a & b;
    BitOr |a, b| u32: 0, a | b;
    BitXor |a, b| u32: 0, a ^ b;
}
