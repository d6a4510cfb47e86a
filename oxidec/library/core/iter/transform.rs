//! Adapters that change, drop or reorder single items.

use super::FusedIterator;

type Hint = (usize, Option<usize>);

#[derive(Clone)]
pub struct Map<I, F> {
    pub(crate) inner: I,
    pub(super) f: F,
}

impl<B, I: Iterator, F: FnMut(I::Item) -> B> Iterator for Map<I, F> {
    type Item = B;
    #[inline]
    fn next(&mut self) -> Option<B> {
        if let Some(item) = self.inner.next() { Some((self.f)(item)) } else { None }
    }
    #[inline] fn size_hint(&self) -> Hint { self.inner.size_hint() }

    #[inline]
    fn fold<C, G: FnMut(C, B) -> C>(self, start: C, mut g: G) -> C {
        let mut f = self.f;
        self.inner.fold(start, |total, item| g(total, f(item)))
    }
}
impl<B, I: DoubleEndedIterator, F: FnMut(I::Item) -> B> DoubleEndedIterator for Map<I, F> {
    #[inline]
    fn next_back(&mut self) -> Option<B> {
        if let Some(item) = self.inner.next_back() { Some((self.f)(item)) } else { None }
    }
}
impl<B, I: ExactSizeIterator, F: FnMut(I::Item) -> B> ExactSizeIterator for Map<I, F> {}
impl<B, I: FusedIterator, F: FnMut(I::Item) -> B> FusedIterator for Map<I, F> {}

#[derive(Clone)]
pub struct Inspect<I, F> {
    pub(crate) inner: I,
    pub(super) f: F,
}

impl<I: Iterator, F: FnMut(&I::Item)> Iterator for Inspect<I, F> {
    type Item = I::Item;
    #[inline] fn next(&mut self) -> Option<I::Item> { self.inner.next().inspect(&mut self.f) }
    #[inline] fn size_hint(&self) -> Hint { self.inner.size_hint() }
}
impl<I: DoubleEndedIterator, F: FnMut(&I::Item)> DoubleEndedIterator for Inspect<I, F> {
    #[inline] fn next_back(&mut self) -> Option<I::Item> { self.inner.next_back().inspect(&mut self.f) }
}
impl<I: ExactSizeIterator, F: FnMut(&I::Item)> ExactSizeIterator for Inspect<I, F> {}

#[derive(Clone)]
pub struct Filter<I, P> {
    pub(crate) inner: I,
    pub(super) keep: P,
}

impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for Filter<I, P> {
    type Item = I::Item;
    #[inline] fn next(&mut self) -> Option<I::Item> { self.inner.find(&mut self.keep) }
    #[inline] fn size_hint(&self) -> Hint { (0, self.inner.size_hint().1) }

    /// One loop with a branch in it, where `next` would nest a second loop.
    #[inline]
    fn fold<B, F: FnMut(B, I::Item) -> B>(self, start: B, mut f: F) -> B {
        let mut keep = self.keep;
        self.inner.fold(start, |total, item| if keep(&item) { f(total, item) } else { total })
    }
}
impl<I: DoubleEndedIterator, P: FnMut(&I::Item) -> bool> DoubleEndedIterator for Filter<I, P> {
    #[inline] fn next_back(&mut self) -> Option<I::Item> { self.inner.rfind(&mut self.keep) }
}
impl<I: FusedIterator, P: FnMut(&I::Item) -> bool> FusedIterator for Filter<I, P> {}

#[derive(Clone)]
pub struct FilterMap<I, F> {
    pub(crate) inner: I,
    pub(super) f: F,
}

impl<B, I: Iterator, F: FnMut(I::Item) -> Option<B>> Iterator for FilterMap<I, F> {
    type Item = B;
    #[inline] fn next(&mut self) -> Option<B> { self.inner.find_map(&mut self.f) }
    #[inline] fn size_hint(&self) -> Hint { (0, self.inner.size_hint().1) }
}
impl<B, I: DoubleEndedIterator, F: FnMut(I::Item) -> Option<B>> DoubleEndedIterator for FilterMap<I, F> {
    #[inline] fn next_back(&mut self) -> Option<B> { self.inner.by_ref().rev().find_map(&mut self.f) }
}

#[derive(Clone)]
pub struct Scan<I, St, F> {
    pub(crate) inner: I,
    pub(super) state: St,
    pub(super) f: F,
}

impl<B, I: Iterator, St, F: FnMut(&mut St, I::Item) -> Option<B>> Iterator for Scan<I, St, F> {
    type Item = B;
    #[inline]
    fn next(&mut self) -> Option<B> {
        let item = self.inner.next()?;
        (self.f)(&mut self.state, item)
    }
    #[inline] fn size_hint(&self) -> Hint { (0, self.inner.size_hint().1) }
}

#[derive(Clone, Debug)]
pub struct Enumerate<I> {
    pub(crate) inner: I,
    pub(super) count: usize,
}

impl<I: Iterator> Iterator for Enumerate<I> {
    type Item = (usize, I::Item);
    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let Some(item) = self.inner.next() else { return None };
        let index = self.count;
        self.count = index + 1;
        Some((index, item))
    }
    #[inline]
    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        let item = self.inner.nth(n)?;
        let index = self.count + n;
        self.count = index + 1;
        Some((index, item))
    }
    #[inline]
    fn next_in_stride(&mut self, pending: &mut usize, step: usize) -> Option<Self::Item> {
        let index = self.count.wrapping_add(*pending);
        let Some(item) = self.inner.next_in_stride(pending, step) else { return None };
        self.count = index.wrapping_add(step - *pending);
        Some((index, item))
    }
    #[inline]
    fn skip_at_once(&mut self, n: usize) -> bool {
        let has_skipped = self.inner.skip_at_once(n);
        if has_skipped {
            self.count = self.count.wrapping_add(n);
        }
        has_skipped
    }
    #[inline] fn size_hint(&self) -> Hint { self.inner.size_hint() }
}
impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Enumerate<I> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        let item = self.inner.next_back()?;
        Some((self.count + self.inner.len(), item))
    }
    #[inline]
    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
        let item = self.inner.nth_back(n)?;
        Some((self.count + self.inner.len(), item))
    }
}
impl<I: ExactSizeIterator> ExactSizeIterator for Enumerate<I> {}
impl<I: FusedIterator> FusedIterator for Enumerate<I> {}

#[derive(Clone, Debug)]
pub struct Rev<I> {
    pub(crate) inner: I,
}

impl<I: DoubleEndedIterator> Iterator for Rev<I> {
    type Item = I::Item;
    #[inline] fn next(&mut self) -> Option<I::Item> { self.inner.next_back() }
    #[inline] fn nth(&mut self, n: usize) -> Option<I::Item> { self.inner.nth_back(n) }
    #[inline] fn size_hint(&self) -> Hint { self.inner.size_hint() }
}
impl<I: DoubleEndedIterator> DoubleEndedIterator for Rev<I> {
    #[inline] fn next_back(&mut self) -> Option<I::Item> { self.inner.next() }
    #[inline] fn nth_back(&mut self, n: usize) -> Option<I::Item> { self.inner.nth(n) }
}
impl<I: DoubleEndedIterator + ExactSizeIterator> ExactSizeIterator for Rev<I> {}
impl<I: DoubleEndedIterator + FusedIterator> FusedIterator for Rev<I> {}

macro_rules! by_value {
    ($($Adapter:ident $Bound:ident $method:ident;)*) => { $(
        #[derive(Clone, Debug)]
        pub struct $Adapter<I> {
            pub(crate) inner: I,
        }

        impl<'a, T: $Bound + 'a, I: Iterator<Item = &'a T>> Iterator for $Adapter<I> {
            type Item = T;
            #[inline] fn next(&mut self) -> Option<T> { self.inner.next().$method() }
            #[inline] fn size_hint(&self) -> Hint { self.inner.size_hint() }
            #[inline]
            fn fold<B, F: FnMut(B, T) -> B>(self, start: B, mut f: F) -> B { self.inner.fold(start, |total, item| f(total, by_value!(@read $Bound item))) }
            by_value!(@skipping $Bound nth);
        }
        impl<'a, T: $Bound + 'a, I: DoubleEndedIterator<Item = &'a T>> DoubleEndedIterator for $Adapter<I> {
            #[inline] fn next_back(&mut self) -> Option<T> { self.inner.next_back().$method() }
            by_value!(@skipping $Bound nth_back);
        }
        impl<'a, T: $Bound + 'a, I: ExactSizeIterator<Item = &'a T>> ExactSizeIterator for $Adapter<I> {}
        impl<'a, T: $Bound + 'a, I: FusedIterator<Item = &'a T>> FusedIterator for $Adapter<I> {}
    )* };
    (@read Copy $item:ident) => { *$item };
    (@read Clone $item:ident) => { T::clone($item) };
    (@skipping Copy $nth:ident) => {
        #[inline] fn $nth(&mut self, n: usize) -> Option<Self::Item> { self.inner.$nth(n).copied() }
    };
    // A clone may have effects, so skipped items are cloned too.
    (@skipping Clone $nth:ident) => {};
}
by_value!(Copied Copy copied; Cloned Clone cloned;);
