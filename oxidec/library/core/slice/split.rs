//! Iteration over runs whose ends a predicate finds.

use crate::fmt::{self, Debug, Formatter};
use crate::iter::{FusedIterator, Rev};
use crate::mem;

macro_rules! runs {
    (@debug $($Runs:ident)*) => { $(
        impl<T: Debug, P> Debug for $Runs<'_, T, P> {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result { f.debug_struct(stringify!($Runs)).field("rest", &self.rest).finish() }
        }
    )* };
    ($([$($m:tt)?] $Split:ident $ChunkBy:ident $split_at:ident $split:ident $splitn:ident $rsplit:ident $rsplitn:ident
        $split_inclusive:ident $chunk_by:ident $split_off:ident $split_first:ident $split_last:ident $off_first:ident $off_last:ident;)*) => { $(
        /// At most `remaining` runs between separators.
        pub struct $Split<'a, T, P> {
            rest: &'a $($m)? [T],
            remaining: usize,
            keeps_separator: bool,
            is_separator: P,
        }

        /// The longest runs in which each element belongs with the next.
        pub struct $ChunkBy<'a, T, P> {
            rest: &'a $($m)? [T],
            belong_together: P,
        }

        runs!(@debug $Split $ChunkBy);

        impl<T> [T] {
            #[inline]
            pub fn $splitn<P: FnMut(&T) -> bool>(&$($m)? self, count: usize, is_separator: P) -> $Split<'_, T, P> {
                $Split { rest: self, remaining: count, keeps_separator: false, is_separator }
            }
            #[inline]
            pub fn $split_inclusive<P: FnMut(&T) -> bool>(&$($m)? self, is_separator: P) -> $Split<'_, T, P> {
                $Split { remaining: self.len(), rest: self, keeps_separator: true, is_separator }
            }
            #[inline] pub fn $split<P: FnMut(&T) -> bool>(&$($m)? self, is_separator: P) -> $Split<'_, T, P> { self.$splitn(usize::MAX, is_separator) }
            #[inline] pub fn $rsplit<P: FnMut(&T) -> bool>(&$($m)? self, is_separator: P) -> Rev<$Split<'_, T, P>> { self.$split(is_separator).rev() }
            #[inline]
            pub fn $rsplitn<P: FnMut(&T) -> bool>(&$($m)? self, count: usize, is_separator: P) -> Rev<$Split<'_, T, P>> { self.$splitn(count, is_separator).rev() }
            #[inline]
            pub fn $chunk_by<P: FnMut(&T, &T) -> bool>(&$($m)? self, belong_together: P) -> $ChunkBy<'_, T, P> { $ChunkBy { rest: self, belong_together } }

            pub fn $split_off<'a, R: OneSidedRange>(self: &mut &'a $($m)? Self, range: R) -> Option<&'a $($m)? Self> {
                let (at, takes_head) = range.cut()?;
                if at > self.len() {
                    return None;
                }
                let (head, tail) = mem::take(self).$split_at(at);
                let (taken, kept) = if takes_head { (head, tail) } else { (tail, head) };
                *self = kept;
                Some(taken)
            }
            pub fn $off_first<'a>(self: &mut &'a $($m)? Self) -> Option<&'a $($m)? T> {
                let (first, rest) = mem::take(self).$split_first()?;
                *self = rest;
                Some(first)
            }
            pub fn $off_last<'a>(self: &mut &'a $($m)? Self) -> Option<&'a $($m)? T> {
                let (last, rest) = mem::take(self).$split_last()?;
                *self = rest;
                Some(last)
            }
        }

        impl<'a, T, P: FnMut(&T) -> bool> $Split<'a, T, P> {
            fn step(&mut self, backwards: bool) -> Option<&'a $($m)? [T]> {
                self.remaining = self.remaining.checked_sub(1)?;
                let (rest, kept) = (mem::take(&mut self.rest), self.keeps_separator as usize);
                // A separator that is kept, and is last, ends the last run and starts none.
                let mut searched = rest[..rest.len().saturating_sub(kept)].iter();
                let test = |element: &T| (self.is_separator)(element);
                let found = if self.remaining == 0 { None } else if backwards { searched.rposition(test) } else { searched.position(test) };
                let Some(at) = found else {
                    self.remaining = 0;
                    return Some(rest);
                };
                let (head, tail) = rest.$split_at(at + 1);
                let head = head.$split_at(at + kept).0;
                let (run, rest) = if backwards { (tail, head) } else { (head, tail) };
                self.rest = rest;
                Some(run)
            }
        }
        impl<'a, T, P: FnMut(&T) -> bool> Iterator for $Split<'a, T, P> {
            type Item = &'a $($m)? [T];
            fn next(&mut self) -> Option<Self::Item> { self.step(false) }
        }
        impl<T, P: FnMut(&T) -> bool> DoubleEndedIterator for $Split<'_, T, P> {
            fn next_back(&mut self) -> Option<Self::Item> { self.step(true) }
        }
        impl<T, P: FnMut(&T) -> bool> FusedIterator for $Split<'_, T, P> {}

        impl<'a, T, P: FnMut(&T, &T) -> bool> Iterator for $ChunkBy<'a, T, P> {
            type Item = &'a $($m)? [T];
            fn next(&mut self) -> Option<Self::Item> {
                let mut len = 1;
                while len < self.rest.len() && (self.belong_together)(&self.rest[len - 1], &self.rest[len]) {
                    len += 1;
                }
                self.rest.$split_off(..len)
            }
        }
        impl<T, P: FnMut(&T, &T) -> bool> FusedIterator for $ChunkBy<'_, T, P> {}
        impl<T, P: FnMut(&T, &T) -> bool> DoubleEndedIterator for $ChunkBy<'_, T, P> {
            fn next_back(&mut self) -> Option<Self::Item> {
                let mut start = self.rest.len().checked_sub(1)?;
                while start > 0 && (self.belong_together)(&self.rest[start - 1], &self.rest[start]) {
                    start -= 1;
                }
                self.rest.$split_off(start..)
            }
        }
    )* };
}
runs! {
    [] Split ChunkBy split_at split splitn rsplit rsplitn split_inclusive chunk_by
        split_off split_first split_last split_off_first split_off_last;
    [mut] SplitMut ChunkByMut split_at_mut split_mut splitn_mut rsplit_mut rsplitn_mut split_inclusive_mut chunk_by_mut
        split_off_mut split_first_mut split_last_mut split_off_first_mut split_off_last_mut;
}

pub type SplitN<'a, T, P> = Split<'a, T, P>;
pub type SplitNMut<'a, T, P> = SplitMut<'a, T, P>;
pub type RSplit<'a, T, P> = Rev<Split<'a, T, P>>;
pub type RSplitMut<'a, T, P> = Rev<SplitMut<'a, T, P>>;
pub use {RSplit as RSplitN, RSplitMut as RSplitNMut};

impl<T, P: Clone> Clone for Split<'_, T, P> {
    fn clone(&self) -> Self { Self { is_separator: self.is_separator.clone(), ..*self } }
}
impl<T, P: Clone> Clone for ChunkBy<'_, T, P> {
    fn clone(&self) -> Self { Self { belong_together: self.belong_together.clone(), ..*self } }
}

pub trait OneSidedRange {
    /// Where it cuts, and whether it covers what comes before.
    fn cut(self) -> Option<(usize, bool)>;
}
impl OneSidedRange for crate::ops::RangeTo<usize> {
    fn cut(self) -> Option<(usize, bool)> { Some((self.end, true)) }
}
impl OneSidedRange for crate::ops::RangeToInclusive<usize> {
    fn cut(self) -> Option<(usize, bool)> { Some((self.end.checked_add(1)?, true)) }
}
impl OneSidedRange for crate::ops::RangeFrom<usize> {
    fn cut(self) -> Option<(usize, bool)> { Some((self.start, false)) }
}
