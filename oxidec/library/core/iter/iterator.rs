//! The `Iterator` trait.

use super::*;
use crate::cmp::{self, Ordering};
use crate::ops::Try;

#[lang = "iterator"]
#[diagnostic::on_unimplemented(message = "`{Self}` is not an iterator", label = "`{Self}` is not an iterator")]
pub trait Iterator {
    type Item;

    #[lang = "next"]
    fn next(&mut self) -> Option<Self::Item>;

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) { (0, None) }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        for _ in 0..n {
            self.next()?;
        }
        self.next()
    }

    /// The step of `StepBy`. Ranges and slices leave `pending` at 0 and skip at once, which
    /// gives the counted loop that one would write by hand.
    #[doc(hidden)]
    #[inline]
    fn next_in_stride(&mut self, pending: &mut usize, step: usize) -> Option<Self::Item> {
        self.nth(crate::mem::replace(pending, step - 1))
    }

    /// Drops up to `n` items and says so, if nobody could tell that from dropping them later.
    #[doc(hidden)]
    #[inline]
    fn skip_at_once(&mut self, _n: usize) -> bool { false }

    // Adapters.

    #[inline]
    fn by_ref(&mut self) -> &mut Self where Self: Sized { self }

    #[inline]
    fn map<B, F>(self, f: F) -> Map<Self, F> where Self: Sized, F: FnMut(Self::Item) -> B {
        Map { inner: self, f }
    }
    #[inline]
    fn filter<P>(self, keep: P) -> Filter<Self, P> where Self: Sized, P: FnMut(&Self::Item) -> bool {
        Filter { inner: self, keep }
    }
    #[inline]
    fn filter_map<B, F>(self, f: F) -> FilterMap<Self, F> where Self: Sized, F: FnMut(Self::Item) -> Option<B> {
        FilterMap { inner: self, f }
    }
    #[inline]
    fn inspect<F>(self, f: F) -> Inspect<Self, F> where Self: Sized, F: FnMut(&Self::Item) {
        Inspect { inner: self, f }
    }
    #[inline]
    fn scan<St, B, F>(self, state: St, f: F) -> Scan<Self, St, F>
    where Self: Sized, F: FnMut(&mut St, Self::Item) -> Option<B> {
        Scan { inner: self, state, f }
    }
    #[inline]
    fn enumerate(self) -> Enumerate<Self> where Self: Sized { Enumerate { inner: self, count: 0 } }
    #[inline]
    fn rev(self) -> Rev<Self> where Self: Sized + DoubleEndedIterator { Rev { inner: self } }
    #[inline]
    fn copied<'a, T: Copy + 'a>(self) -> Copied<Self> where Self: Sized + Iterator<Item = &'a T> {
        Copied { inner: self }
    }
    #[inline]
    fn cloned<'a, T: Clone + 'a>(self) -> Cloned<Self> where Self: Sized + Iterator<Item = &'a T> {
        Cloned { inner: self }
    }

    #[inline]
    fn skip(mut self, n: usize) -> Skip<Self> where Self: Sized {
        Skip { n: if self.skip_at_once(n) { 0 } else { n }, inner: self }
    }
    #[inline]
    fn take(self, n: usize) -> Take<Self> where Self: Sized { Take { inner: self, n } }
    #[inline]
    #[track_caller]
    fn step_by(self, step: usize) -> StepBy<Self> where Self: Sized {
        assert!(step != 0);
        StepBy { inner: self, step, pending: 0 }
    }
    #[inline]
    fn skip_while<P>(self, skip: P) -> SkipWhile<Self, P> where Self: Sized, P: FnMut(&Self::Item) -> bool {
        SkipWhile { inner: self, skip, has_started: false }
    }
    #[inline]
    fn take_while<P>(self, keep: P) -> TakeWhile<Self, P> where Self: Sized, P: FnMut(&Self::Item) -> bool {
        TakeWhile { inner: self, keep, has_ended: false }
    }
    #[inline]
    fn map_while<B, P>(self, f: P) -> MapWhile<Self, P> where Self: Sized, P: FnMut(Self::Item) -> Option<B> {
        MapWhile { inner: self, f }
    }
    #[inline]
    fn peekable(self) -> Peekable<Self> where Self: Sized { Peekable { inner: self, ahead: None } }
    #[inline]
    fn fuse(self) -> Fuse<Self> where Self: Sized { Fuse { inner: Some(self) } }

    #[inline]
    fn chain<U>(self, other: U) -> Chain<Self, U::IntoIter> where Self: Sized, U: IntoIterator<Item = Self::Item> {
        Chain { first: self.fuse(), second: other.into_iter().fuse() }
    }
    #[inline]
    fn zip<U>(self, other: U) -> Zip<Self, U::IntoIter> where Self: Sized, U: IntoIterator {
        Zip { left: self, right: other.into_iter() }
    }
    #[inline]
    fn flatten(self) -> Flatten<Self> where Self: Sized, Self::Item: IntoIterator {
        Flatten { outer: self.fuse(), front: None, back: None }
    }
    #[inline]
    fn flat_map<U, F>(self, f: F) -> FlatMap<Self, U, F> where Self: Sized, U: IntoIterator, F: FnMut(Self::Item) -> U {
        FlatMap { outer: self.map(f).fuse(), front: None, back: None }
    }
    #[inline]
    fn cycle(self) -> Cycle<Self> where Self: Sized + Clone { Cycle { start: self.clone(), current: self } }

    // Consumers.

    #[inline]
    fn fold<B, F>(mut self, start: B, mut f: F) -> B where Self: Sized, F: FnMut(B, Self::Item) -> B {
        let mut total = start;
        while let Some(item) = self.next() {
            total = f(total, item);
        }
        total
    }
    #[inline]
    fn try_fold<B, F, R>(&mut self, start: B, mut f: F) -> R
    where Self: Sized, F: FnMut(B, Self::Item) -> R, R: Try<Output = B> {
        let mut total = start;
        while let Some(item) = self.next() {
            total = f(total, item)?;
        }
        R::from_output(total)
    }
    #[inline]
    fn reduce<F>(mut self, f: F) -> Option<Self::Item> where Self: Sized, F: FnMut(Self::Item, Self::Item) -> Self::Item {
        let first = self.next()?;
        Some(self.fold(first, f))
    }
    #[inline]
    fn for_each<F>(mut self, mut f: F) where Self: Sized, F: FnMut(Self::Item) {
        while let Some(item) = self.next() {
            f(item);
        }
    }
    #[inline]
    fn try_for_each<F, R>(&mut self, mut f: F) -> R where Self: Sized, F: FnMut(Self::Item) -> R, R: Try<Output = ()> {
        while let Some(item) = self.next() {
            f(item)?;
        }
        R::from_output(())
    }
    #[inline]
    fn count(self) -> usize where Self: Sized { self.fold(0usize, |count, _| count + 1) }
    #[inline]
    fn last(self) -> Option<Self::Item> where Self: Sized { self.fold(None, |_, item| Some(item)) }
    #[inline]
    fn sum<S>(self) -> S where Self: Sized, S: Sum<Self::Item> { S::sum(self) }
    #[inline]
    fn product<P>(self) -> P where Self: Sized, P: Product<Self::Item> { P::product(self) }
    #[inline]
    fn collect<B: FromIterator<Self::Item>>(self) -> B where Self: Sized { B::from_iter(self) }

    fn partition<B, F>(mut self, mut is_first: F) -> (B, B)
    where Self: Sized, B: Default + Extend<Self::Item>, F: FnMut(&Self::Item) -> bool {
        let (mut first, mut second) = (B::default(), B::default());
        while let Some(item) = self.next() {
            if is_first(&item) { first.extend(Some(item)) } else { second.extend(Some(item)) }
        }
        (first, second)
    }
    fn unzip<A, B, FromA, FromB>(self) -> (FromA, FromB)
    where FromA: Default + Extend<A>, FromB: Default + Extend<B>, Self: Sized + Iterator<Item = (A, B)> {
        self.collect()
    }

    // Searches.

    #[inline]
    fn all<F>(&mut self, mut holds: F) -> bool where Self: Sized, F: FnMut(Self::Item) -> bool {
        while let Some(item) = self.next() {
            if !holds(item) {
                return false;
            }
        }
        true
    }
    #[inline]
    fn any<F>(&mut self, mut holds: F) -> bool where Self: Sized, F: FnMut(Self::Item) -> bool {
        while let Some(item) = self.next() {
            if holds(item) {
                return true;
            }
        }
        false
    }
    #[inline]
    fn find<P>(&mut self, mut wanted: P) -> Option<Self::Item> where Self: Sized, P: FnMut(&Self::Item) -> bool {
        while let Some(item) = self.next() {
            if wanted(&item) {
                return Some(item);
            }
        }
        None
    }
    #[inline]
    fn find_map<B, F>(&mut self, mut f: F) -> Option<B> where Self: Sized, F: FnMut(Self::Item) -> Option<B> {
        while let Some(item) = self.next() {
            if let Some(found) = f(item) {
                return Some(found);
            }
        }
        None
    }
    #[inline]
    fn position<P>(&mut self, mut wanted: P) -> Option<usize> where Self: Sized, P: FnMut(Self::Item) -> bool {
        let mut index = 0;
        while !wanted(self.next()?) {
            index += 1;
        }
        Some(index)
    }
    #[inline]
    fn rposition<P>(&mut self, mut wanted: P) -> Option<usize>
    where P: FnMut(Self::Item) -> bool, Self: Sized + ExactSizeIterator + DoubleEndedIterator {
        while !wanted(self.next_back()?) {}
        Some(ExactSizeIterator::len(&*self))
    }

    // Of equal items, a minimum is the first and a maximum the last.

    #[inline]
    fn min(self) -> Option<Self::Item> where Self: Sized, Self::Item: Ord { self.min_by(|a, b| Ord::cmp(a, b)) }
    #[inline]
    fn max(self) -> Option<Self::Item> where Self: Sized, Self::Item: Ord { self.max_by(|a, b| Ord::cmp(a, b)) }
    #[inline]
    fn min_by<F>(self, mut compare: F) -> Option<Self::Item>
    where Self: Sized, F: FnMut(&Self::Item, &Self::Item) -> Ordering {
        self.reduce(|best, item| cmp::min_by(best, item, &mut compare))
    }
    #[inline]
    fn max_by<F>(self, mut compare: F) -> Option<Self::Item>
    where Self: Sized, F: FnMut(&Self::Item, &Self::Item) -> Ordering {
        self.reduce(|best, item| cmp::max_by(best, item, &mut compare))
    }
    #[inline]
    fn min_by_key<B: Ord, F>(self, mut key: F) -> Option<Self::Item> where Self: Sized, F: FnMut(&Self::Item) -> B {
        Some(self.map(|item| (key(&item), item)).min_by(|a, b| Ord::cmp(&a.0, &b.0))?.1)
    }
    #[inline]
    fn max_by_key<B: Ord, F>(self, mut key: F) -> Option<Self::Item> where Self: Sized, F: FnMut(&Self::Item) -> B {
        Some(self.map(|item| (key(&item), item)).max_by(|a, b| Ord::cmp(&a.0, &b.0))?.1)
    }

    // Comparisons of whole sequences, in dictionary order.

    fn cmp<I>(self, other: I) -> Ordering where I: IntoIterator<Item = Self::Item>, Self::Item: Ord, Self: Sized {
        first_difference(self, other.into_iter(), |a, b| Some(Ord::cmp(&a, &b))).unwrap_or(Ordering::Equal)
    }
    fn partial_cmp<I>(self, other: I) -> Option<Ordering> where I: IntoIterator, Self::Item: PartialOrd<I::Item>, Self: Sized {
        first_difference(self, other.into_iter(), |a, b| PartialOrd::partial_cmp(&a, &b))
    }
    fn eq<I>(self, other: I) -> bool where I: IntoIterator, Self::Item: PartialEq<I::Item>, Self: Sized {
        let order = first_difference(self, other.into_iter(), |a, b| (a == b).then_some(Ordering::Equal));
        matches!(order, Some(Ordering::Equal))
    }
    fn ne<I>(self, other: I) -> bool where I: IntoIterator, Self::Item: PartialEq<I::Item>, Self: Sized {
        !Iterator::eq(self, other)
    }
    fn lt<I>(self, other: I) -> bool where I: IntoIterator, Self::Item: PartialOrd<I::Item>, Self: Sized {
        Iterator::partial_cmp(self, other).is_some_and(Ordering::is_lt)
    }
    fn le<I>(self, other: I) -> bool where I: IntoIterator, Self::Item: PartialOrd<I::Item>, Self: Sized {
        Iterator::partial_cmp(self, other).is_some_and(Ordering::is_le)
    }
    fn gt<I>(self, other: I) -> bool where I: IntoIterator, Self::Item: PartialOrd<I::Item>, Self: Sized {
        Iterator::partial_cmp(self, other).is_some_and(Ordering::is_gt)
    }
    fn ge<I>(self, other: I) -> bool where I: IntoIterator, Self::Item: PartialOrd<I::Item>, Self: Sized {
        Iterator::partial_cmp(self, other).is_some_and(Ordering::is_ge)
    }

    fn is_sorted(self) -> bool where Self: Sized, Self::Item: PartialOrd { self.is_sorted_by(|a, b| a <= b) }
    fn is_sorted_by_key<F, K>(self, key: F) -> bool where Self: Sized, F: FnMut(Self::Item) -> K, K: PartialOrd {
        self.map(key).is_sorted()
    }
    fn is_sorted_by<F>(mut self, mut in_order: F) -> bool where Self: Sized, F: FnMut(&Self::Item, &Self::Item) -> bool {
        let Some(mut previous) = self.next() else { return true };
        while let Some(item) = self.next() {
            if !in_order(&previous, &item) {
                return false;
            }
            previous = item;
        }
        true
    }
}

fn first_difference<A: Iterator, B: Iterator>(
    mut left: A,
    mut right: B,
    mut compare: impl FnMut(A::Item, B::Item) -> Option<Ordering>,
) -> Option<Ordering> {
    loop {
        let order = match (left.next(), right.next()) {
            (Some(a), Some(b)) => compare(a, b)?,
            (a, b) => return Some(Ord::cmp(&a.is_some(), &b.is_some())),
        };
        if order.is_ne() {
            return Some(order);
        }
    }
}
