//! Iteration over a slice's elements.
//!
//! An iterator keeps the slice's address and counts indexes, so its loop is the one that an
//! indexed `while` gives, and two zipped iterators share a counter.

use super::{from_raw_parts, from_raw_parts_mut};
use crate::intrinsics;
use crate::iter::{FusedIterator, exactly};
use crate::marker::PhantomData;

macro_rules! iterators {
    ($($Iter:ident $method:ident $kind:tt [$($m:tt)?] $Shares:ident;)*) => { $(
        pub struct $Iter<'a, T> {
            data: *$kind T,
            index: usize,
            end: usize,
            borrow: PhantomData<&'a $($m)? T>,
        }

        unsafe impl<T: Sync> Sync for $Iter<'_, T> {}
        unsafe impl<T: $Shares> Send for $Iter<'_, T> {}

        impl<T> [T] {
            #[inline]
            pub const fn $method(&$($m)? self) -> $Iter<'_, T> {
                let end = intrinsics::slice_len(self);
                $Iter { data: self as *$kind [T] as *$kind T, index: 0, end, borrow: PhantomData }
            }
        }

        impl<T> Default for $Iter<'_, T> {
            #[inline] fn default() -> Self { <&$($m)? [T]>::default().$method() }
        }

        impl<T> AsRef<[T]> for $Iter<'_, T> {
            #[inline] fn as_ref(&self) -> &[T] { self.as_slice() }
        }

        impl<'a, T> IntoIterator for &'a $($m)? [T] {
            type Item = &'a $($m)? T;
            type IntoIter = $Iter<'a, T>;
            #[inline] fn into_iter(self) -> $Iter<'a, T> { self.$method() }
        }

        impl<'a, T> Iterator for $Iter<'a, T> {
            type Item = &'a $($m)? T;

            #[inline]
            fn next(&mut self) -> Option<Self::Item> {
                let index = self.index;
                if index < self.end {
                    self.index = unsafe { intrinsics::unchecked_add(index, 1) };
                    Some(unsafe { &$($m)? *self.data.add(index) })
                } else {
                    None
                }
            }
            #[inline]
            fn nth(&mut self, n: usize) -> Option<Self::Item> {
                self.skip_at_once(n);
                self.next()
            }
            #[inline]
            fn next_in_stride(&mut self, pending: &mut usize, step: usize) -> Option<Self::Item> {
                let mut indexes = self.index..self.end;
                let Some(index) = indexes.next_in_stride(pending, step) else { return None };
                self.index = indexes.start;
                Some(unsafe { &$($m)? *self.data.add(index) })
            }
            #[inline]
            fn skip_at_once(&mut self, n: usize) -> bool {
                self.index += n.min(self.end - self.index);
                true
            }
            #[inline] fn size_hint(&self) -> (usize, Option<usize>) { exactly(self.end - self.index) }
            #[inline] fn count(self) -> usize { self.end - self.index }
            #[inline] fn last(mut self) -> Option<Self::Item> { self.next_back() }
        }

        impl<'a, T> DoubleEndedIterator for $Iter<'a, T> {
            #[inline]
            fn next_back(&mut self) -> Option<Self::Item> {
                if self.index < self.end {
                    self.end -= 1;
                    Some(unsafe { &$($m)? *self.data.add(self.end) })
                } else {
                    None
                }
            }
            #[inline]
            fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
                self.end -= n.min(self.end - self.index);
                self.next_back()
            }
        }

        impl<T> ExactSizeIterator for $Iter<'_, T> {}
        impl<T> FusedIterator for $Iter<'_, T> {}
    )* };
}
iterators! {
    Iter iter const [] Sync;
    IterMut iter_mut mut [mut] Send;
}

impl<'a, T> Iter<'a, T> {
    #[inline]
    pub fn as_slice(&self) -> &'a [T] { unsafe { from_raw_parts(self.data.add(self.index), self.len()) } }
}

impl<'a, T> IterMut<'a, T> {
    #[inline]
    pub fn as_slice(&self) -> &[T] { unsafe { from_raw_parts(self.data.add(self.index), self.len()) } }
    #[inline]
    pub fn into_slice(self) -> &'a mut [T] { unsafe { from_raw_parts_mut(self.data.add(self.index), self.len()) } }
}

impl<T> Clone for Iter<'_, T> {
    #[inline] fn clone(&self) -> Self { Self { ..*self } }
}
