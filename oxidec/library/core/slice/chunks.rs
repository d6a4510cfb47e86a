//! Iteration over runs of a fixed length.

use crate::iter::{FusedIterator, exactly};
use crate::mem;

/// The length of the one run that may be short.
#[inline]
fn odd_one(len: usize, size: usize) -> usize { (len - 1) % size + 1 }

/// `$forward` and `$backward` name the end that each direction cuts from. The short run, if it
/// is yielded at all, comes last going forward.
macro_rules! chunks {
    ($($Chunks:ident $method:ident [$($m:tt)?] $split:ident $forward:ident $backward:ident $exact:literal;)*) => { $(
        #[derive(Debug)]
        pub struct $Chunks<'a, T> {
            rest: &'a $($m)? [T],
            left_over: &'a $($m)? [T],
            size: usize,
        }

        impl<T> [T] {
            #[inline]
            #[track_caller]
            pub fn $method(&$($m)? self, size: usize) -> $Chunks<'_, T> {
                assert!(size != 0, "chunk size must be non-zero");
                let spare = if $exact { self.len() % size } else { 0 };
                let mut chunks = $Chunks { rest: self, left_over: &$($m)? [], size };
                chunks.left_over = chunks.$backward(spare);
                chunks
            }
        }

        impl<'a, T> $Chunks<'a, T> {
            #[inline]
            fn cut_front(&mut self, len: usize) -> &'a $($m)? [T] {
                let (run, rest) = unsafe { mem::take(&mut self.rest).$split(len) };
                self.rest = rest;
                run
            }
            #[inline]
            fn cut_back(&mut self, len: usize) -> &'a $($m)? [T] {
                let mid = self.rest.len() - len;
                let (rest, run) = unsafe { mem::take(&mut self.rest).$split(mid) };
                self.rest = rest;
                run
            }
        }

        impl<'a, T> Iterator for $Chunks<'a, T> {
            type Item = &'a $($m)? [T];
            #[inline]
            fn next(&mut self) -> Option<Self::Item> {
                let len = self.rest.len();
                if $exact {
                    if len >= self.size { Some(self.$forward(self.size)) } else { None }
                } else {
                    if len > 0 { Some(self.$forward(len.min(self.size))) } else { None }
                }
            }
            #[inline]
            fn nth(&mut self, n: usize) -> Option<Self::Item> {
                self.$forward(n.saturating_mul(self.size).min(self.rest.len()));
                self.next()
            }
            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) { exactly(self.rest.len().div_ceil(self.size)) }
        }

        impl<'a, T> DoubleEndedIterator for $Chunks<'a, T> {
            #[inline]
            fn next_back(&mut self) -> Option<Self::Item> {
                if self.rest.is_empty() {
                    return None;
                }
                Some(self.$backward(if $exact { self.size } else { odd_one(self.rest.len(), self.size) }))
            }
        }

        impl<T> ExactSizeIterator for $Chunks<'_, T> {}
        impl<T> FusedIterator for $Chunks<'_, T> {}
    )* };
}
chunks! {
    Chunks chunks [] split_at_unchecked cut_front cut_back false;
    ChunksMut chunks_mut [mut] split_at_mut_unchecked cut_front cut_back false;
    ChunksExact chunks_exact [] split_at_unchecked cut_front cut_back true;
    ChunksExactMut chunks_exact_mut [mut] split_at_mut_unchecked cut_front cut_back true;
    RChunks rchunks [] split_at_unchecked cut_back cut_front false;
    RChunksMut rchunks_mut [mut] split_at_mut_unchecked cut_back cut_front false;
    RChunksExact rchunks_exact [] split_at_unchecked cut_back cut_front true;
    RChunksExactMut rchunks_exact_mut [mut] split_at_mut_unchecked cut_back cut_front true;
}

impl<'a, T> ChunksExact<'a, T> {
    #[inline] pub fn remainder(&self) -> &'a [T] { self.left_over }
}
impl<'a, T> RChunksExact<'a, T> {
    #[inline] pub fn remainder(&self) -> &'a [T] { self.left_over }
}
impl<'a, T> ChunksExactMut<'a, T> {
    #[inline] pub fn into_remainder(self) -> &'a mut [T] { self.left_over }
}
impl<'a, T> RChunksExactMut<'a, T> {
    #[inline] pub fn into_remainder(self) -> &'a mut [T] { self.left_over }
}

/// Every run of `size` neighbours, overlapping.
#[derive(Debug)]
pub struct Windows<'a, T> {
    rest: &'a [T],
    size: usize,
}

impl<T> [T] {
    #[inline]
    #[track_caller]
    pub fn windows(&self, size: usize) -> Windows<'_, T> {
        assert!(size != 0, "window size must be non-zero");
        Windows { rest: self, size }
    }
}

impl<'a, T> Iterator for Windows<'a, T> {
    type Item = &'a [T];
    #[inline]
    fn next(&mut self) -> Option<&'a [T]> {
        let window = self.rest.get(..self.size)?;
        self.rest = unsafe { self.rest.get_unchecked(1..) };
        Some(window)
    }
    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) { exactly(self.rest.len().saturating_sub(self.size - 1)) }
}
impl<'a, T> DoubleEndedIterator for Windows<'a, T> {
    #[inline]
    fn next_back(&mut self) -> Option<&'a [T]> {
        let window = self.rest.get(self.rest.len().checked_sub(self.size)?..)?;
        self.rest = self.rest.split_last()?.1;
        Some(window)
    }
}
impl<T> ExactSizeIterator for Windows<'_, T> {}
impl<T> FusedIterator for Windows<'_, T> {}

macro_rules! cloneable {
    ($($Runs:ident)*) => { $(
        impl<T> Clone for $Runs<'_, T> {
            #[inline] fn clone(&self) -> Self { Self { ..*self } }
        }
    )* };
}
cloneable!(Chunks ChunksExact RChunks RChunksExact Windows);
