//! Integers whose operators always wrap, or always saturate.

use crate::fmt;
use crate::iter::{Product, Sum};
use crate::ops::*;

/// The methods that the operators stand for, so that each operator is written once.
pub trait Integer: Copy {
    const ZERO: Self;
    const ONE: Self;
    fn wrapping_add(self, rhs: Self) -> Self;
    fn wrapping_sub(self, rhs: Self) -> Self;
    fn wrapping_mul(self, rhs: Self) -> Self;
    fn wrapping_div(self, rhs: Self) -> Self;
    fn wrapping_rem(self, rhs: Self) -> Self;
    fn saturating_add(self, rhs: Self) -> Self;
    fn saturating_sub(self, rhs: Self) -> Self;
    fn saturating_mul(self, rhs: Self) -> Self;
    fn saturating_div(self, rhs: Self) -> Self;
    fn wrapping_shl(self, amount: u32) -> Self;
    fn wrapping_shr(self, amount: u32) -> Self;
}

macro_rules! integers {
    ($($t:ident)*) => { $(
        impl Integer for $t {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            integers!(@forward $t: wrapping_add wrapping_sub wrapping_mul wrapping_div wrapping_rem
                saturating_add saturating_sub saturating_mul saturating_div);
            integers!(@forward u32: wrapping_shl wrapping_shr);
        }
    )* };
    (@forward $rhs:ident: $($method:ident)*) => {
        $(#[inline] #[track_caller] fn $method(self, rhs: $rhs) -> Self { Self::$method(self, rhs) })*
    };
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! operators {
    ($W:ident: $($Trait:ident $method:ident [$($bound:tt)*] $inner:ident;)*) => { $(paste! {
        impl<T: $($bound)*> $Trait for $W<T> {
            type Output = Self;
            #[inline] #[track_caller]
            fn $method(self, rhs: Self) -> Self { $W(self.0.$inner(rhs.0)) }
        }
        impl<T: $($bound)*> [<$Trait Assign>] for $W<T> {
            #[inline] #[track_caller]
            fn [<$method _assign>](&mut self, rhs: Self) { self.0 = self.0.$inner(rhs.0) }
        }
        impl<T: $($bound)*> [<$Trait Assign>]<T> for $W<T> {
            #[inline] #[track_caller]
            fn [<$method _assign>](&mut self, rhs: T) { self.0 = self.0.$inner(rhs) }
        }
        operators!(@borrowed $W $Trait $method [$($bound)*] $inner: [$W<T>, &$W<T>] [&$W<T>, $W<T>] [&$W<T>, &$W<T>]);
        impl<T: $($bound)*> [<$Trait Assign>]<&Self> for $W<T> {
            #[inline] #[track_caller]
            fn [<$method _assign>](&mut self, rhs: &Self) { self.0 = self.0.$inner(rhs.0) }
        }
        impl<T: $($bound)*> [<$Trait Assign>]<&T> for $W<T> {
            #[inline] #[track_caller]
            fn [<$method _assign>](&mut self, rhs: &T) { self.0 = self.0.$inner(*rhs) }
        }
    })* };
    (@borrowed $W:ident $Trait:ident $method:ident $bounds:tt $inner:ident: $([$Lhs:ty, $Rhs:ty])*) => {
        $(operators!(@one $W $Trait $method $bounds $inner $Lhs, $Rhs);)*
    };
    (@one $W:ident $Trait:ident $method:ident [$($bound:tt)*] $inner:ident $Lhs:ty, $Rhs:ty) => {
        impl<T: $($bound)*> $Trait<$Rhs> for $Lhs {
            type Output = $W<T>;
            #[inline] #[track_caller]
            fn $method(self, rhs: $Rhs) -> $W<T> { $W(self.0.$inner(rhs.0)) }
        }
    };
}

macro_rules! formats_as_inner {
    ($W:ident) => { formats_as_inner!($W: Debug Display Binary Octal LowerHex UpperHex); };
    ($W:ident: $($Style:ident)*) => { $(
        impl<T: fmt::$Style> fmt::$Style for $W<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { self.0.fmt(f) }
        }
    )* };
}
pub(super) use formats_as_inner;

macro_rules! wrappers {
    ($($W:ident $add:ident $sub:ident $mul:ident $div:ident;)*) => { $(
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct $W<T>(pub T);

        operators! { $W:
            Add add [Integer] $add;
            Sub sub [Integer] $sub;
            Mul mul [Integer] $mul;
            Div div [Integer] $div;
            Rem rem [Integer] wrapping_rem;
            BitAnd bitand [Integer + BitAnd<Output = T>] bitand;
            BitOr bitor [Integer + BitOr<Output = T>] bitor;
            BitXor bitxor [Integer + BitXor<Output = T>] bitxor;
        }

        impl<T: Integer + Not<Output = T>> Not for $W<T> {
            type Output = Self;
            #[inline] fn not(self) -> Self { $W(!self.0) }
        }
        impl<T: Integer> Neg for $W<T> {
            type Output = Self;
            #[inline] fn neg(self) -> Self { $W(T::ZERO) - self }
        }
        impl<T: Integer + Not<Output = T>> Not for &$W<T> {
            type Output = $W<T>;
            #[inline] fn not(self) -> $W<T> { !*self }
        }
        impl<T: Integer> Neg for &$W<T> {
            type Output = $W<T>;
            #[inline] fn neg(self) -> $W<T> { -*self }
        }
        impl<T: Integer> Sum for $W<T> {
            fn sum<I: Iterator<Item = Self>>(items: I) -> Self { items.fold($W(T::ZERO), Add::add) }
        }
        impl<T: Integer> Product for $W<T> {
            fn product<I: Iterator<Item = Self>>(items: I) -> Self { items.fold($W(T::ONE), Mul::mul) }
        }
        impl<'a, T: Integer> Sum<&'a Self> for $W<T> {
            fn sum<I: Iterator<Item = &'a Self>>(items: I) -> Self { items.copied().sum() }
        }
        impl<'a, T: Integer> Product<&'a Self> for $W<T> {
            fn product<I: Iterator<Item = &'a Self>>(items: I) -> Self { items.copied().product() }
        }
        formats_as_inner!($W);
    )* };
}
wrappers! {
    Wrapping wrapping_add wrapping_sub wrapping_mul wrapping_div;
    Saturating saturating_add saturating_sub saturating_mul saturating_div;
}

macro_rules! shifts {
    ($($Trait:ident $method:ident)*) => { $(
        shifts!($Trait $method, usize);
        shifts!($Trait $method, &usize);
    )* };
    ($Trait:ident $method:ident, $Amount:ty) => { paste! {
        impl<T: Integer> $Trait<$Amount> for Wrapping<T> {
            type Output = Self;
            #[inline] fn $method(self, amount: $Amount) -> Self { Wrapping(self.0.[<wrapping_ $method>](amount.clone() as u32)) }
        }
        impl<T: Integer> $Trait<$Amount> for &Wrapping<T> {
            type Output = Wrapping<T>;
            #[inline] fn $method(self, amount: $Amount) -> Wrapping<T> { $Trait::$method(*self, amount) }
        }
        impl<T: Integer> [<$Trait Assign>]<$Amount> for Wrapping<T> {
            #[inline] fn [<$method _assign>](&mut self, amount: $Amount) { *self = $Trait::$method(*self, amount) }
        }
    } };
}
shifts!(Shl shl Shr shr);

#[lacks(reverse_bits)]
impl<T> Wrapping<T> {}

#[lacks(BITS, MAX, MIN, abs, count_ones, count_zeros, from_be, from_le, is_negative, is_positive, is_power_of_two, pow)]
#[lacks(leading_zeros, reverse_bits, rotate_left, rotate_right, signum, swap_bytes, to_be, to_le, trailing_zeros)]
impl<T> Saturating<T> {}
