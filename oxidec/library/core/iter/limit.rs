//! Adapters that decide where a sequence starts and ends.

use super::FusedIterator;
use crate::mem;

type Hint = (usize, Option<usize>);

#[derive(Clone, Debug)]
pub struct Skip<I> {
    pub(crate) inner: I,
    pub(super) n: usize,
}

impl<I: Iterator> Skip<I> {
    #[inline]
    fn catch_up(&mut self) -> Option<()> {
        if self.n > 0 {
            self.inner.nth(mem::replace(&mut self.n, 0) - 1)?;
        }
        Some(())
    }
}

impl<I: Iterator> Iterator for Skip<I> {
    type Item = I::Item;
    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        if self.n == 0 { self.inner.next() } else { self.inner.nth(mem::replace(&mut self.n, 0)) }
    }
    #[inline]
    fn nth(&mut self, n: usize) -> Option<I::Item> {
        self.catch_up()?;
        self.inner.nth(n)
    }
    #[inline]
    fn next_in_stride(&mut self, pending: &mut usize, step: usize) -> Option<I::Item> {
        self.catch_up()?;
        self.inner.next_in_stride(pending, step)
    }
    #[inline]
    fn size_hint(&self) -> Hint {
        let (low, high) = self.inner.size_hint();
        (low.saturating_sub(self.n), high.map(|high| high.saturating_sub(self.n)))
    }
}
impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Skip<I> {
    #[inline]
    fn next_back(&mut self) -> Option<I::Item> {
        if self.inner.len() > self.n { self.inner.next_back() } else { None }
    }
}
impl<I: ExactSizeIterator> ExactSizeIterator for Skip<I> {}
impl<I: FusedIterator> FusedIterator for Skip<I> {}

#[derive(Clone, Debug)]
pub struct Take<I> {
    pub(crate) inner: I,
    pub(super) n: usize,
}

impl<I: Iterator> Iterator for Take<I> {
    type Item = I::Item;
    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        if self.n == 0 {
            return None;
        }
        self.n -= 1;
        self.inner.next()
    }
    #[inline]
    fn nth(&mut self, n: usize) -> Option<I::Item> {
        if n < self.n {
            self.n -= n + 1;
            return self.inner.nth(n);
        }
        if self.n > 0 {
            self.inner.nth(mem::replace(&mut self.n, 0) - 1);
        }
        None
    }
    #[inline]
    fn size_hint(&self) -> Hint {
        let (low, high) = self.inner.size_hint();
        (low.min(self.n), Some(high.unwrap_or(self.n).min(self.n)))
    }
}
impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Take<I> {
    #[inline]
    fn next_back(&mut self) -> Option<I::Item> {
        if self.n == 0 {
            return None;
        }
        let beyond = self.inner.len().saturating_sub(self.n);
        self.n -= 1;
        self.inner.nth_back(beyond)
    }
}
impl<I: ExactSizeIterator> ExactSizeIterator for Take<I> {}
impl<I: FusedIterator> FusedIterator for Take<I> {}

#[derive(Clone, Debug)]
pub struct StepBy<I> {
    pub(crate) inner: I,
    pub(super) step: usize,
    /// How many items lie before the next: none at first, then one less than the step.
    pub(super) pending: usize,
}

impl<I> StepBy<I> {
    #[inline]
    fn yielded_of(&self, len: usize) -> usize { len.saturating_sub(self.pending).div_ceil(self.step) }
}

impl<I: Iterator> Iterator for StepBy<I> {
    type Item = I::Item;
    #[inline]
    fn next(&mut self) -> Option<I::Item> { self.inner.next_in_stride(&mut self.pending, self.step) }
    #[inline]
    fn size_hint(&self) -> Hint {
        let (low, high) = self.inner.size_hint();
        (self.yielded_of(low), high.map(|high| self.yielded_of(high)))
    }
}
impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for StepBy<I> {
    #[inline]
    fn next_back(&mut self) -> Option<I::Item> {
        let after_next = self.inner.len().checked_sub(self.pending)?.checked_sub(1)?;
        self.inner.nth_back(after_next % self.step)
    }
}
impl<I: ExactSizeIterator> ExactSizeIterator for StepBy<I> {}

#[derive(Clone)]
pub struct SkipWhile<I, P> {
    pub(crate) inner: I,
    pub(super) skip: P,
    pub(super) has_started: bool,
}

impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for SkipWhile<I, P> {
    type Item = I::Item;
    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        loop {
            let item = self.inner.next()?;
            if self.has_started || !(self.skip)(&item) {
                self.has_started = true;
                return Some(item);
            }
        }
    }
    #[inline] fn size_hint(&self) -> Hint { (0, self.inner.size_hint().1) }
}

#[derive(Clone)]
pub struct TakeWhile<I, P> {
    pub(crate) inner: I,
    pub(super) keep: P,
    pub(super) has_ended: bool,
}

impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for TakeWhile<I, P> {
    type Item = I::Item;
    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        if self.has_ended {
            return None;
        }
        let item = self.inner.next()?;
        self.has_ended = !(self.keep)(&item);
        if self.has_ended { None } else { Some(item) }
    }
    #[inline]
    fn size_hint(&self) -> Hint { (0, if self.has_ended { Some(0) } else { self.inner.size_hint().1 }) }
}

#[derive(Clone)]
pub struct MapWhile<I, P> {
    pub(crate) inner: I,
    pub(super) f: P,
}

impl<B, I: Iterator, P: FnMut(I::Item) -> Option<B>> Iterator for MapWhile<I, P> {
    type Item = B;
    #[inline] fn next(&mut self) -> Option<B> { self.inner.next().and_then(&mut self.f) }
    #[inline] fn size_hint(&self) -> Hint { (0, self.inner.size_hint().1) }
}

#[derive(Clone, Debug)]
pub struct Fuse<I> {
    pub(super) inner: Option<I>,
}

impl<I> Fuse<I> {
    #[inline]
    fn end_if_none<T>(&mut self, item: Option<T>) -> Option<T> {
        if item.is_none() {
            self.inner = None;
        }
        item
    }
}

impl<I: Iterator> Iterator for Fuse<I> {
    type Item = I::Item;
    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        let Some(inner) = &mut self.inner else { return None };
        let item = inner.next();
        self.end_if_none(item)
    }
    #[inline]
    fn size_hint(&self) -> Hint { self.inner.as_ref().map_or((0, Some(0)), I::size_hint) }
}
impl<I: DoubleEndedIterator> DoubleEndedIterator for Fuse<I> {
    #[inline]
    fn next_back(&mut self) -> Option<I::Item> {
        let Some(inner) = &mut self.inner else { return None };
        let item = inner.next_back();
        self.end_if_none(item)
    }
}
impl<I: ExactSizeIterator> ExactSizeIterator for Fuse<I> {}
impl<I: Iterator> FusedIterator for Fuse<I> {}

pub struct Peekable<I: Iterator> {
    pub(crate) inner: I,
    /// What `inner.next()` answered when it was peeked at, the end included.
    pub(super) ahead: Option<Option<I::Item>>,
}

impl<I: Iterator + Clone> Clone for Peekable<I> where I::Item: Clone {
    fn clone(&self) -> Self { Self { inner: self.inner.clone(), ahead: self.ahead.clone() } }
}

#[lacks(next_if_map, next_if_map_mut)]
impl<I: Iterator> Peekable<I> {
    #[inline]
    fn look_ahead(&mut self) -> &mut Option<I::Item> {
        let inner = &mut self.inner;
        self.ahead.get_or_insert_with(|| inner.next())
    }
    #[inline] pub fn peek(&mut self) -> Option<&I::Item> { self.look_ahead().as_ref() }
    #[inline] pub fn peek_mut(&mut self) -> Option<&mut I::Item> { self.look_ahead().as_mut() }
    #[inline]
    pub fn next_if(&mut self, wanted: impl FnOnce(&I::Item) -> bool) -> Option<I::Item> {
        if wanted(self.peek()?) { self.next() } else { None }
    }
    #[inline]
    pub fn next_if_eq<T: ?Sized>(&mut self, expected: &T) -> Option<I::Item> where I::Item: PartialEq<T> {
        self.next_if(|item| *item == *expected)
    }
}

impl<I: Iterator> Iterator for Peekable<I> {
    type Item = I::Item;
    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        if let Some(item) = self.ahead.take() { item } else { self.inner.next() }
    }
    #[inline]
    fn size_hint(&self) -> Hint {
        match self.ahead {
            None => self.inner.size_hint(),
            Some(None) => (0, Some(0)),
            Some(Some(_)) => super::combine::add_hints((1, Some(1)), self.inner.size_hint()),
        }
    }
}
impl<I: DoubleEndedIterator> DoubleEndedIterator for Peekable<I> {
    #[inline]
    fn next_back(&mut self) -> Option<I::Item> {
        match &mut self.ahead {
            None => self.inner.next_back(),
            Some(None) => None,
            Some(first) => self.inner.next_back().or_else(|| first.take()),
        }
    }
}
impl<I: ExactSizeIterator> ExactSizeIterator for Peekable<I> {}
impl<I: FusedIterator> FusedIterator for Peekable<I> {}
