//! Equality and order.

use self::Ordering::{Equal, Greater, Less};

mod derive {
    #[builtin_derive(PartialEq)]
    macro_rules! PartialEq { () => {} }
    #[builtin_derive(Eq)]
    macro_rules! Eq { () => {} }
    #[builtin_derive(PartialOrd)]
    macro_rules! PartialOrd { () => {} }
    #[builtin_derive(Ord)]
    macro_rules! Ord { () => {} }
}
pub use derive::{Eq, Ord, PartialEq, PartialOrd};

#[lang = "eq"]
#[diagnostic::on_unimplemented(message = "can't compare `{Self}` with `{Rhs}`")]
pub trait PartialEq<Rhs: ?Sized = Self> {
    fn eq(&self, other: &Rhs) -> bool;

    #[inline]
    fn ne(&self, other: &Rhs) -> bool { !self.eq(other) }
}

pub trait Eq: PartialEq<Self> {
    /// Where `derive(Eq)` requires that each field is `Eq`. Nothing calls it.
    fn assert_fields(&self) {}
}

fn assert_is_eq<T: Eq + ?Sized>(_: &T) {}

#[lang = "partial_ord"]
#[diagnostic::on_unimplemented(message = "can't compare `{Self}` with `{Rhs}`")]
pub trait PartialOrd<Rhs: ?Sized = Self>: PartialEq<Rhs> {
    fn partial_cmp(&self, other: &Rhs) -> Option<Ordering>;

    #[inline]
    fn lt(&self, other: &Rhs) -> bool { matches!(self.partial_cmp(other), Some(Less)) }
    #[inline]
    fn le(&self, other: &Rhs) -> bool { matches!(self.partial_cmp(other), Some(Less | Equal)) }
    #[inline]
    fn gt(&self, other: &Rhs) -> bool { matches!(self.partial_cmp(other), Some(Greater)) }
    #[inline]
    fn ge(&self, other: &Rhs) -> bool { matches!(self.partial_cmp(other), Some(Greater | Equal)) }
}

pub trait Ord: Eq + PartialOrd<Self> {
    fn cmp(&self, other: &Self) -> Ordering;

    /// A tie gives `other`.
    #[inline]
    fn max(self, other: Self) -> Self where Self: Sized {
        if other < self { self } else { other }
    }

    /// A tie gives `self`.
    #[inline]
    fn min(self, other: Self) -> Self where Self: Sized {
        if other < self { other } else { self }
    }

    #[inline]
    #[track_caller]
    fn clamp(self, min: Self, max: Self) -> Self where Self: Sized {
        assert!(min <= max);
        if self < min { min } else if self > max { max } else { self }
    }
}

#[lang = "ordering"]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(i8)]
pub enum Ordering {
    Less = -1,
    Equal = 0,
    Greater = 1,
}

impl Ordering {
    #[inline] pub const fn is_eq(self) -> bool { self as i8 == 0 }
    #[inline] pub const fn is_ne(self) -> bool { self as i8 != 0 }
    #[inline] pub const fn is_lt(self) -> bool { (self as i8) < 0 }
    #[inline] pub const fn is_gt(self) -> bool { self as i8 > 0 }
    #[inline] pub const fn is_le(self) -> bool { self as i8 <= 0 }
    #[inline] pub const fn is_ge(self) -> bool { self as i8 >= 0 }

    #[inline]
    pub const fn reverse(self) -> Ordering {
        match self {
            Less => Greater,
            Equal => Equal,
            Greater => Less,
        }
    }

    #[inline]
    pub const fn then(self, next: Ordering) -> Ordering {
        if self.is_eq() { next } else { self }
    }

    #[inline]
    pub fn then_with<F: FnOnce() -> Ordering>(self, next: F) -> Ordering {
        if self.is_eq() { next() } else { self }
    }
}

/// Orders its contents backwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Reverse<T>(pub T);

impl<T: PartialOrd> PartialOrd for Reverse<T> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> { other.0.partial_cmp(&self.0) }
}

impl<T: Ord> Ord for Reverse<T> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering { other.0.cmp(&self.0) }
}

#[inline]
pub fn min<T: Ord>(a: T, b: T) -> T { a.min(b) }

#[inline]
pub fn max<T: Ord>(a: T, b: T) -> T { a.max(b) }

#[inline]
pub fn min_by<T, F: FnOnce(&T, &T) -> Ordering>(a: T, b: T, compare: F) -> T {
    if compare(&a, &b).is_le() { a } else { b }
}

#[inline]
pub fn max_by<T, F: FnOnce(&T, &T) -> Ordering>(a: T, b: T, compare: F) -> T {
    if compare(&a, &b).is_gt() { a } else { b }
}

#[inline]
pub fn min_by_key<T, F: FnMut(&T) -> K, K: Ord>(a: T, b: T, mut key: F) -> T {
    if key(&a) <= key(&b) { a } else { b }
}

#[inline]
pub fn max_by_key<T, F: FnMut(&T) -> K, K: Ord>(a: T, b: T, mut key: F) -> T {
    if key(&a) > key(&b) { a } else { b }
}

macro_rules! compare_primitives {
    ($([$($generics:tt)*] $t:ty),*) => { $(
        impl<$($generics)*> PartialEq for $t {
            #[inline] fn eq(&self, other: &Self) -> bool { *self == *other }
            #[inline] fn ne(&self, other: &Self) -> bool { *self != *other }
        }

        impl<$($generics)*> PartialOrd for $t {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                if *self < *other {
                    Some(Less)
                } else if *self == *other {
                    Some(Equal)
                } else if *self > *other {
                    Some(Greater)
                } else {
                    None
                }
            }
            #[inline] fn lt(&self, other: &Self) -> bool { *self < *other }
            #[inline] fn le(&self, other: &Self) -> bool { *self <= *other }
            #[inline] fn gt(&self, other: &Self) -> bool { *self > *other }
            #[inline] fn ge(&self, other: &Self) -> bool { *self >= *other }
        }
    )* };
}

macro_rules! totally_ordered {
    ($([$($generics:tt)*] $t:ty),*) => {
        compare_primitives!($([$($generics)*] $t),*);
        $(
            impl<$($generics)*> Eq for $t {}
            impl<$($generics)*> Ord for $t {
                #[inline]
                fn cmp(&self, other: &Self) -> Ordering {
                    if *self < *other { Less } else if *self == *other { Equal } else { Greater }
                }
                #[inline]
                fn max(self, other: Self) -> Self { if other < self { self } else { other } }
                #[inline]
                fn min(self, other: Self) -> Self { if other < self { other } else { self } }
                #[inline]
                #[track_caller]
                fn clamp(self, min: Self, max: Self) -> Self {
                    assert!(min <= max, "min > max. min = {:?}, max = {:?}", min, max);
                    if self < min { min } else if self > max { max } else { self }
                }
            }
        )*
    };
}

compare_primitives!([] f16, [] f32, [] f64);
totally_ordered! {
    [] u8, [] u16, [] u32, [] u64, [] u128, [] usize, [] i8, [] i16, [] i32, [] i64, [] i128,
    [] isize, [] bool, [] char, [T: ?Sized] *const T, [T: ?Sized] *mut T
}

macro_rules! equal_through_references {
    ($($left:ty, $right:ty;)*) => { $(
        impl<A: PartialEq<B> + ?Sized, B: ?Sized> PartialEq<$right> for $left {
            #[inline] fn eq(&self, other: &$right) -> bool { PartialEq::eq(&**self, &**other) }
            #[inline] fn ne(&self, other: &$right) -> bool { PartialEq::ne(&**self, &**other) }
        }
    )* };
}
equal_through_references!(&A, &B; &mut A, &mut B; &A, &mut B; &mut A, &B;);

macro_rules! order_through_references {
    ($($left:ty, $right:ty;)*) => { $(
        impl<A: PartialOrd<B> + ?Sized, B: ?Sized> PartialOrd<$right> for $left {
            #[inline]
            fn partial_cmp(&self, other: &$right) -> Option<Ordering> {
                PartialOrd::partial_cmp(&**self, &**other)
            }
            #[inline] fn lt(&self, other: &$right) -> bool { PartialOrd::lt(&**self, &**other) }
            #[inline] fn le(&self, other: &$right) -> bool { PartialOrd::le(&**self, &**other) }
            #[inline] fn gt(&self, other: &$right) -> bool { PartialOrd::gt(&**self, &**other) }
            #[inline] fn ge(&self, other: &$right) -> bool { PartialOrd::ge(&**self, &**other) }
        }
        impl<A: Eq + ?Sized> Eq for $left {}
        impl<A: Ord + ?Sized> Ord for $left {
            #[inline] fn cmp(&self, other: &Self) -> Ordering { Ord::cmp(&**self, &**other) }
        }
    )* };
}
order_through_references!(&A, &B; &mut A, &mut B;);
