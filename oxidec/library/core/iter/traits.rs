//! The traits around `Iterator`.

use crate::ops::Try;

#[diagnostic::on_unimplemented(message = "`{Self}` is not an iterator", label = "`{Self}` is not an iterator")]
pub trait IntoIterator {
    type Item;
    type IntoIter: Iterator<Item = Self::Item>;
    #[lang = "into_iter"]
    fn into_iter(self) -> Self::IntoIter;
}

impl<I: Iterator> IntoIterator for I {
    type Item = I::Item;
    type IntoIter = I;
    #[inline]
    fn into_iter(self) -> I { self }
}

#[diagnostic::on_unimplemented(
    message = "a value of type `{Self}` cannot be built from an iterator over elements of type `{A}`"
)]
pub trait FromIterator<A>: Sized {
    fn from_iter<I: IntoIterator<Item = A>>(items: I) -> Self;
}

pub trait Extend<A> {
    fn extend<I: IntoIterator<Item = A>>(&mut self, items: I);
}

impl FromIterator<()> for () {
    fn from_iter<I: IntoIterator<Item = ()>>(items: I) { for () in items {} }
}

impl Extend<()> for () {
    fn extend<I: IntoIterator<Item = ()>>(&mut self, items: I) { for () in items {} }
}

impl<A, B, CA: Extend<A>, CB: Extend<B>> Extend<(A, B)> for (CA, CB) {
    fn extend<I: IntoIterator<Item = (A, B)>>(&mut self, items: I) {
        for (a, b) in items {
            self.0.extend(Some(a));
            self.1.extend(Some(b));
        }
    }
}

impl<A, B, CA: Default + Extend<A>, CB: Default + Extend<B>> FromIterator<(A, B)> for (CA, CB) {
    fn from_iter<I: IntoIterator<Item = (A, B)>>(items: I) -> Self {
        let mut both = (CA::default(), CB::default());
        both.extend(items);
        both
    }
}

pub trait DoubleEndedIterator: Iterator {
    fn next_back(&mut self) -> Option<Self::Item>;

    #[inline]
    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
        for _ in 0..n {
            self.next_back()?;
        }
        self.next_back()
    }

    #[inline]
    fn rfold<B, F: FnMut(B, Self::Item) -> B>(self, start: B, f: F) -> B where Self: Sized {
        self.rev().fold(start, f)
    }

    #[inline]
    fn try_rfold<B, F, R>(&mut self, start: B, f: F) -> R
    where Self: Sized, F: FnMut(B, Self::Item) -> R, R: Try<Output = B> {
        Iterator::rev(self).try_fold(start, f)
    }

    #[inline]
    fn rfind<P: FnMut(&Self::Item) -> bool>(&mut self, wanted: P) -> Option<Self::Item> where Self: Sized {
        Iterator::rev(self).find(wanted)
    }
}

pub trait ExactSizeIterator: Iterator {
    #[inline]
    fn len(&self) -> usize { self.size_hint().0 }
}

/// Keeps yielding `None` after its first.
pub trait FusedIterator: Iterator {}

impl<I: Iterator + ?Sized> Iterator for &mut I {
    type Item = I::Item;
    #[inline] fn next(&mut self) -> Option<I::Item> { I::next(&mut **self) }
    #[inline] fn size_hint(&self) -> (usize, Option<usize>) { I::size_hint(&**self) }
    #[inline] fn nth(&mut self, n: usize) -> Option<I::Item> { I::nth(&mut **self, n) }
}
impl<I: DoubleEndedIterator + ?Sized> DoubleEndedIterator for &mut I {
    #[inline] fn next_back(&mut self) -> Option<I::Item> { I::next_back(&mut **self) }
    #[inline] fn nth_back(&mut self, n: usize) -> Option<I::Item> { I::nth_back(&mut **self, n) }
}
impl<I: ExactSizeIterator + ?Sized> ExactSizeIterator for &mut I {
    #[inline] fn len(&self) -> usize { I::len(&**self) }
}
impl<I: FusedIterator + ?Sized> FusedIterator for &mut I {}

#[diagnostic::on_unimplemented(
    message = "a value of type `{Self}` cannot be made by summing an iterator over elements of type `{A}`"
)]
pub trait Sum<A = Self>: Sized {
    fn sum<I: Iterator<Item = A>>(items: I) -> Self;
}

#[diagnostic::on_unimplemented(
    message = "a value of type `{Self}` cannot be made by multiplying an iterator over elements of type `{A}`"
)]
pub trait Product<A = Self>: Sized {
    fn product<I: Iterator<Item = A>>(items: I) -> Self;
}

macro_rules! accumulate {
    ($Trait:ident $method:ident $Op:ident $apply:ident from $start:literal: $($t:ident)*) => { $(
        impl $Trait for $t {
            #[inline]
            fn $method<I: Iterator<Item = $t>>(items: I) -> $t { items.fold($start, |total: $t, item| crate::ops::$Op::$apply(total, item)) }
        }
        impl<'a> $Trait<&'a $t> for $t {
            #[inline]
            fn $method<I: Iterator<Item = &'a $t>>(items: I) -> $t { <$t as $Trait>::$method(items.copied()) }
        }
    )* };
}
accumulate!(Sum sum Add add from 0: u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
accumulate!(Product product Mul mul from 1: u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
// Negative zero is the sum's identity: adding it changes no value, not even a zero's sign.
accumulate!(Sum sum Add add from -0.0: f16 f32 f64);
accumulate!(Product product Mul mul from 1.0: f16 f32 f64);
