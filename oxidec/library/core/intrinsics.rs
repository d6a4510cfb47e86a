//! Operations that the compiler implements by name, in constants and in generated code alike.
//!
//! A `T` here is whichever primitive the operation makes sense for; callers see to that.
#![incomplete]

// Types.
#[intrinsic] #[promotable] pub const fn size_of<T>() -> usize;
#[intrinsic] #[promotable] pub const fn align_of<T>() -> usize;
#[intrinsic] pub const fn size_of_val<T: ?Sized>(value: *const T) -> usize;
#[intrinsic] pub const fn align_of_val<T: ?Sized>(value: *const T) -> usize;
#[intrinsic] pub const fn needs_drop<T: ?Sized>() -> bool;
#[intrinsic] pub const fn type_name<T: ?Sized>() -> &'static str;
/// A constant needs no answer, since the evaluator refuses such a value itself.
#[intrinsic] pub const fn is_uninhabited<T>() -> bool { false }
#[intrinsic] pub fn type_id<T: ?Sized>() -> u64;
/// The declared discriminant of an enum's variant, and 0 for any other type.
#[intrinsic] pub const fn discriminant_value<T>(value: &T) -> i128;
/// Sizes that differ are an error.
#[intrinsic] pub const unsafe fn transmute<Src, Dst>(value: Src) -> Dst;
/// For generic code, where only the author knows that the sizes agree.
#[intrinsic] pub const unsafe fn transmute_unchecked<Src, Dst>(value: Src) -> Dst;

// Control.
/// `template` is a literal, and `arguments` a list `(first, (second, ()))` of `fmt::rt::Argument`.
#[intrinsic] #[track_caller] pub const fn panic<A>(template: &'static str, arguments: A) -> !;
/// The text of the place that a panic here would name. Host code alone has it.
#[intrinsic] pub fn caller_location() -> *const u8;
#[intrinsic] pub const unsafe fn unreachable() -> !;
#[intrinsic] pub const unsafe fn assume(condition: bool);
#[intrinsic] pub const fn black_box<T>(value: T) -> T { value }

// Integers.
#[intrinsic] pub const fn wrapping_add<T: Copy>(a: T, b: T) -> T;
#[intrinsic] pub const fn wrapping_sub<T: Copy>(a: T, b: T) -> T;
#[intrinsic] pub const fn wrapping_mul<T: Copy>(a: T, b: T) -> T;
#[intrinsic] pub const fn add_with_overflow<T: Copy>(a: T, b: T) -> (T, bool);
#[intrinsic] pub const fn sub_with_overflow<T: Copy>(a: T, b: T) -> (T, bool);
#[intrinsic] pub const fn mul_with_overflow<T: Copy>(a: T, b: T) -> (T, bool);
#[intrinsic] pub const fn saturating_add<T: Copy>(a: T, b: T) -> T;
#[intrinsic] pub const fn saturating_sub<T: Copy>(a: T, b: T) -> T;
/// The caller knows that the sum does not overflow, and the optimiser may rely on it.
#[intrinsic] pub const unsafe fn unchecked_add<T: Copy>(a: T, b: T) -> T { wrapping_add(a, b) }
#[intrinsic] pub const unsafe fn unchecked_sub<T: Copy>(a: T, b: T) -> T { wrapping_sub(a, b) }
#[intrinsic] pub const unsafe fn unchecked_mul<T: Copy>(a: T, b: T) -> T { wrapping_mul(a, b) }
#[intrinsic] pub const fn ctpop<T: Copy>(value: T) -> u32;
#[intrinsic] pub const fn ctlz<T: Copy>(value: T) -> u32;
#[intrinsic] pub const fn cttz<T: Copy>(value: T) -> u32;
#[intrinsic] pub const fn bswap<T: Copy>(value: T) -> T;
#[intrinsic] pub const fn bitreverse<T: Copy>(value: T) -> T;
#[intrinsic] pub const fn rotate_left<T: Copy>(value: T, amount: u32) -> T;
#[intrinsic] pub const fn rotate_right<T: Copy>(value: T, amount: u32) -> T;

// Floats. All are exactly rounded, so every device agrees.
#[intrinsic] pub const fn fabs<T: Copy>(value: T) -> T;
#[intrinsic] pub const fn copysign<T: Copy>(magnitude: T, sign: T) -> T;
/// A NaN loses to a number.
#[intrinsic] pub const fn minnum<T: Copy>(a: T, b: T) -> T;
#[intrinsic] pub const fn maxnum<T: Copy>(a: T, b: T) -> T;
#[intrinsic] pub const fn floor<T: Copy>(value: T) -> T;
#[intrinsic] pub const fn ceil<T: Copy>(value: T) -> T;
#[intrinsic] pub const fn trunc<T: Copy>(value: T) -> T;
#[intrinsic] pub const fn round_ties_even<T: Copy>(value: T) -> T;
#[intrinsic] pub const fn fma<T: Copy>(a: T, b: T, c: T) -> T;
#[intrinsic] pub fn sqrt<T: Copy>(value: T) -> T;

// Memory. Counts are in elements.
/// The result stays inside the allocation.
#[intrinsic] pub const unsafe fn offset<T>(pointer: *const T, count: isize) -> *const T;
#[intrinsic] pub const fn wrapping_offset<T>(pointer: *const T, count: isize) -> *const T;
#[intrinsic] pub const unsafe fn byte_distance(to: *const u8, from: *const u8) -> isize;
#[intrinsic] pub const fn is_null(pointer: *const u8) -> bool;
#[intrinsic] pub const fn slice_len<T>(slice: *const [T]) -> usize;
#[intrinsic] pub const fn slice_from_raw_parts<T>(data: *const T, len: usize) -> *const [T];
#[intrinsic] pub const unsafe fn read<T>(source: *const T) -> T;
#[intrinsic] pub const unsafe fn write<T>(target: *mut T, value: T);
#[intrinsic] pub unsafe fn volatile_load<T>(source: *const T) -> T;
#[intrinsic] pub unsafe fn volatile_store<T>(target: *mut T, value: T);
#[intrinsic] pub const unsafe fn copy<T>(source: *const T, target: *mut T, count: usize);
#[intrinsic] pub const unsafe fn copy_nonoverlapping<T>(source: *const T, target: *mut T, count: usize);
#[intrinsic] pub const unsafe fn write_bytes<T>(target: *mut T, byte: u8, count: usize);

/// Atomics, on integers, floats and pointers.
///
/// `ORDER` counts relaxed, acquire, release, acquire-release and sequentially consistent from 0.
/// `SCOPE` counts block, cluster, device and system from 0. `OP` counts exchange, add, subtract,
/// and, or, xor, minimum, maximum and nand from 0.
pub mod scoped {
    #[intrinsic] pub unsafe fn atomic_load<T: Copy, const ORDER: u8, const SCOPE: u8>(source: *const T) -> T;
    #[intrinsic] pub unsafe fn atomic_store<T: Copy, const ORDER: u8, const SCOPE: u8>(target: *mut T, value: T);
    #[intrinsic]
    pub unsafe fn atomic_rmw<T: Copy, const OP: u8, const ORDER: u8, const SCOPE: u8>(target: *mut T, value: T) -> T;
    /// Gives the old value and whether it was replaced. A failure has the load half of `ORDER`.
    #[intrinsic]
    pub unsafe fn atomic_compare_exchange<T: Copy, const ORDER: u8, const SCOPE: u8>(target: *mut T, current: T, new: T) -> (T, bool);
    #[intrinsic] pub fn atomic_fence<const ORDER: u8, const SCOPE: u8>();
}

// The spellings of nightly Rust, which real kernels call directly.
macro_rules! nightly_spellings {
    ($($t:ident)*) => { $(paste! {
        nightly_spellings!(@unary $t: sqrt exp exp2 log2 log10 sin cos floor ceil trunc round);
        #[inline] pub fn [<log $t>](x: $t) -> $t { x.ln() }
        #[inline] pub fn [<round_ties_even_ $t>](x: $t) -> $t { x.round_ties_even() }
        #[inline] pub fn [<fabs $t>](x: $t) -> $t { x.abs() }
        #[inline] pub fn [<pow $t>](x: $t, y: $t) -> $t { x.powf(y) }
        #[inline] pub fn [<powi $t>](x: $t, n: i32) -> $t { x.powi(n) }
        #[inline] pub fn [<minnum $t>](x: $t, y: $t) -> $t { x.min(y) }
        #[inline] pub fn [<maxnum $t>](x: $t, y: $t) -> $t { x.max(y) }
        #[inline] pub fn [<copysign $t>](x: $t, y: $t) -> $t { x.copysign(y) }
        #[inline] pub fn [<fma $t>](a: $t, b: $t, c: $t) -> $t { fma(a, b, c) }
        #[inline] pub fn [<fmuladd $t>](a: $t, b: $t, c: $t) -> $t { fma(a, b, c) }
    })* };
    (@unary $t:ident: $($name:ident)*) => { $(paste! {
        #[inline] pub fn [<$name $t>](x: $t) -> $t { x.$name() }
    })* };
}
nightly_spellings!(f32 f64);

/// Each allows the compiler more than the plain operator does, which is therefore a correct form of it.
macro_rules! as_operators {
    ($($Trait:ident $op:tt [$($unsafe_name:ident)*] $name:ident;)*) => { $(
        $(#[inline] pub unsafe fn $unsafe_name<T: Copy + crate::ops::$Trait<Output = T>>(a: T, b: T) -> T { a $op b })*
        #[inline] pub fn $name<T: Copy + crate::ops::$Trait<Output = T>>(a: T, b: T) -> T { a $op b }
    )* };
}
as_operators! {
    Add + [fadd_fast] fadd_algebraic;
    Sub - [fsub_fast] fsub_algebraic;
    Mul * [fmul_fast] fmul_algebraic;
    Div / [fdiv_fast exact_div unchecked_div] fdiv_algebraic;
    Rem % [frem_fast unchecked_rem] frem_algebraic;
}

#[inline] pub unsafe fn unchecked_shl<T: Copy + crate::ops::Shl<U, Output = T>, U: Copy>(value: T, amount: U) -> T { value << amount }
#[inline] pub unsafe fn unchecked_shr<T: Copy + crate::ops::Shr<U, Output = T>, U: Copy>(value: T, amount: U) -> T { value >> amount }
#[inline] pub const unsafe fn ctlz_nonzero<T: Copy>(value: T) -> u32 { ctlz(value) }
#[inline] pub const unsafe fn cttz_nonzero<T: Copy>(value: T) -> u32 { cttz(value) }
#[inline] pub unsafe fn float_to_int_unchecked<F: crate::num::FloatToInt<I>, I>(value: F) -> I { value.truncated() }
#[track_caller] pub fn abort() -> ! { crate::panic!("aborted") }

pub use crate::hint::{cold_path, likely, select_unpredictable, unlikely};

#[allow(non_snake_case, non_upper_case_globals)]
pub mod AtomicOrdering {
    pub const Relaxed: u8 = 0;
    pub const Acquire: u8 = 1;
    pub const Release: u8 = 2;
    pub const AcqRel: u8 = 3;
    pub const SeqCst: u8 = 4;
}

use crate::sync::atomic::scoped::{self as ordered, ADD, EXCHANGE, SYSTEM};
use crate::sync::atomic::Ordering::{self, *};

const ORDERINGS: [Ordering; 5] = [Relaxed, Acquire, Release, AcqRel, SeqCst];

#[inline] pub unsafe fn atomic_load<T: Copy, const ORDER: u8>(source: *const T) -> T { unsafe { scoped::atomic_load::<T, ORDER, SYSTEM>(source) } }
#[inline] pub unsafe fn atomic_store<T: Copy, const ORDER: u8>(target: *mut T, value: T) { unsafe { scoped::atomic_store::<T, ORDER, SYSTEM>(target, value) } }
#[inline] pub unsafe fn atomic_xchg<T: Copy, const ORDER: u8>(target: *mut T, value: T) -> T { unsafe { scoped::atomic_rmw::<T, EXCHANGE, ORDER, SYSTEM>(target, value) } }

#[inline]
pub unsafe fn atomic_xadd<T: Copy, U: Copy, const ORDER: u8>(target: *mut T, value: U) -> T {
    unsafe { scoped::atomic_rmw::<T, ADD, ORDER, SYSTEM>(target, crate::mem::transmute_copy(&value)) }
}

#[inline]
pub unsafe fn atomic_cxchg<T: Copy, const SUCCESS: u8, const FAILURE: u8>(target: *mut T, current: T, new: T) -> (T, bool) {
    let (success, failure) = const { (ORDERINGS[SUCCESS as usize], ORDERINGS[FAILURE as usize]) };
    match unsafe { ordered::compare_exchange::<T, SYSTEM>(target, current, new, success, failure) } {
        Ok(old) => (old, true),
        Err(old) => (old, false),
    }
}
