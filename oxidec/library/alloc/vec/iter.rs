//! Iterators that take elements out of a vector.

use super::Vec;
use core::iter::FusedIterator;
use core::ops::{Range, RangeBounds};
use core::{fmt, mem, ptr, slice};

/// Owns the elements `index..end` of `source`, whose own length is 0.
pub struct IntoIter<T> {
    source: Vec<T>,
    index: usize,
    end: usize,
}

impl<T> IntoIterator for Vec<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;
    fn into_iter(mut self) -> IntoIter<T> { IntoIter { end: mem::replace(&mut self.len, 0), index: 0, source: self } }
}

unsafe impl<#[may_dangle] T> Drop for IntoIter<T> {
    fn drop(&mut self) {
        if mem::needs_drop::<T>() {
            unsafe { ptr::drop_in_place(self.as_mut_slice()) }
        }
    }
}

impl<T> IntoIter<T> {
    pub fn as_mut_slice(&mut self) -> &mut [T] { unsafe { slice::from_raw_parts_mut(self.source.at(self.index), self.end - self.index) } }
}
impl<T: Clone> Clone for IntoIter<T> {
    fn clone(&self) -> Self { self.as_slice().to_vec().into_iter() }
}
impl<T> Default for IntoIter<T> {
    fn default() -> Self { Vec::new().into_iter() }
}

/// Owns the elements `index..end` of `source`, and moves those of `tail` down when it is dropped.
pub struct Drain<'a, T> {
    source: &'a mut Vec<T>,
    index: usize,
    end: usize,
    tail: Range<usize>,
}

impl<T> Drop for Drain<'_, T> {
    fn drop(&mut self) {
        let (source, count) = (&mut *self.source, self.tail.len());
        unsafe {
            ptr::drop_in_place(ptr::slice_from_raw_parts_mut(source.at(self.index), self.end - self.index));
            ptr::copy(source.at(self.tail.start), source.at(source.len), count);
        }
        source.len += count;
    }
}

macro_rules! taking {
    ($($Iter:ident<$($a:lifetime)?> { $($from_the_back:tt)* })*) => { $(
        impl<$($a,)? T> $Iter<$($a,)? T> {
            pub fn as_slice(&self) -> &[T] { unsafe { slice::from_raw_parts(self.source.at(self.index), self.end - self.index) } }
        }
        impl<$($a,)? T> Iterator for $Iter<$($a,)? T> {
            type Item = T;
            fn next(&mut self) -> Option<T> {
                if self.index == self.end {
                    return None;
                }
                self.index += 1;
                Some(unsafe { ptr::read(self.source.at(self.index - 1)) })
            }
            fn size_hint(&self) -> (usize, Option<usize>) { (self.end - self.index, Some(self.end - self.index)) }
        }
        impl<$($a,)? T> DoubleEndedIterator for $Iter<$($a,)? T> {
            fn next_back(&mut self) -> Option<T> {
                if self.index == self.end {
                    return None;
                }
                self.end -= 1;
                Some(unsafe { ptr::read(self.source.at(self.end)) })
            }
            $($from_the_back)*
        }
        impl<$($a,)? T> ExactSizeIterator for $Iter<$($a,)? T> {}
        impl<$($a,)? T> FusedIterator for $Iter<$($a,)? T> {}
        impl<$($a,)? T: fmt::Debug> fmt::Debug for $Iter<$($a,)? T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.debug_tuple(stringify!($Iter)).field(&self.as_slice()).finish() }
        }
    )* };
}
taking! {
    IntoIter<> {
        /// The elements that it passes over are dropped first to last, as a slice's are.
        fn nth_back(&mut self, n: usize) -> Option<T> {
            let passed = n.min(self.end - self.index);
            self.end -= passed;
            unsafe { ptr::drop_in_place(ptr::slice_from_raw_parts_mut(self.source.at(self.end), passed)) };
            self.next_back()
        }
    }
    Drain<'a> {}
}

/// Yields what was removed, and puts the replacement in when it is dropped.
pub struct Splice<'a, I: Iterator> {
    target: &'a mut Vec<I::Item>,
    at: usize,
    removed: IntoIter<I::Item>,
    replacement: I,
}

impl<I: Iterator> Iterator for Splice<'_, I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> { self.removed.next() }
    fn size_hint(&self) -> (usize, Option<usize>) { self.removed.size_hint() }
}

impl<I: Iterator> Drop for Splice<'_, I> {
    fn drop(&mut self) {
        self.removed = IntoIter::default();
        let mut tail = self.target.split_off(self.at);
        self.target.extend(&mut self.replacement);
        self.target.append(&mut tail);
    }
}

/// `rest.tail` is what has not been looked at; the first `unseen` of those are candidates.
pub struct ExtractIf<'a, T, F> {
    rest: Drain<'a, T>,
    unseen: usize,
    wanted: F,
}

impl<T, F: FnMut(&mut T) -> bool> Iterator for ExtractIf<'_, T, F> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        loop {
            self.unseen = self.unseen.checked_sub(1)?;
            let mut element = unsafe { ptr::read(self.rest.source.at(self.rest.tail.next()?)) };
            if (self.wanted)(&mut element) {
                return Some(element);
            }
            unsafe { self.rest.source.push_within(element) }
        }
    }
}

impl<T> Vec<T> {
    #[track_caller]
    pub fn drain<R: RangeBounds<usize>>(&mut self, range: R) -> Drain<'_, T> {
        let Range { start, end } = slice::range(range, ..self.len);
        Drain { tail: end..mem::replace(&mut self.len, start), source: self, index: start, end }
    }

    #[track_caller]
    pub fn splice<R: RangeBounds<usize>, I: IntoIterator<Item = T>>(&mut self, range: R, replacement: I) -> Splice<'_, I::IntoIter> {
        let range = slice::range(range, ..self.len);
        let (at, removed) = (range.start, Vec::from_iter(self.drain(range)).into_iter());
        Splice { target: self, at, removed, replacement: replacement.into_iter() }
    }

    #[track_caller]
    pub fn extract_if<F: FnMut(&mut T) -> bool, R: RangeBounds<usize>>(&mut self, range: R, wanted: F) -> ExtractIf<'_, T, F> {
        let Range { start, end } = slice::range(range, ..self.len);
        ExtractIf { rest: self.drain(start..start), unseen: end - start, wanted }
    }
}
