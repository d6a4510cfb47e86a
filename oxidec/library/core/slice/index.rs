//! What a slice can be indexed by.

use crate::ops::*;
use crate::ptr;

#[diagnostic::on_unimplemented(
    message = "the type `{T}` cannot be indexed by `{Self}`",
    label = "slice indices are of type `usize` or ranges of `usize`"
)]
pub trait SliceIndex<T: ?Sized> {
    type Output: ?Sized;
    fn is_inside(&self, slice: &T) -> bool;
    /// The index must be inside.
    unsafe fn locate(self, slice: *mut T) -> *mut Self::Output;
    /// Panics, saying why the index is not inside.
    #[track_caller]
    fn fail(self, slice: &T) -> !;
}

impl<T, I: SliceIndex<[T]>> Index<I> for [T] {
    type Output = I::Output;
    #[inline]
    fn index(&self, index: I) -> &I::Output {
        if index.is_inside(self) { unsafe { self.get_unchecked(index) } } else { index.fail(self) }
    }
}

impl<T, I: SliceIndex<[T]>> IndexMut<I> for [T] {
    #[inline]
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        if index.is_inside(self) { unsafe { self.get_unchecked_mut(index) } } else { index.fail(self) }
    }
}

impl<T> SliceIndex<[T]> for usize {
    type Output = T;
    #[inline] fn is_inside(&self, slice: &[T]) -> bool { *self < slice.len() }
    #[inline] unsafe fn locate(self, slice: *mut [T]) -> *mut T { unsafe { (slice as *mut T).add(self) } }
    #[inline]
    fn fail(self, slice: &[T]) -> ! {
        panic!("index out of bounds: the len is {} but the index is {}", slice.len(), self)
    }
}

/// `end` is as written, so inclusive for `..=`.
#[inline]
#[track_caller]
fn range_failed(start: usize, end: usize, len: usize) -> ! {
    if start > len {
        panic!("range start index {} out of range for slice of length {}", start, len)
    } else if start > end && end <= len {
        panic!("slice index starts at {} but ends at {}", start, end)
    } else {
        panic!("range end index {} out of range for slice of length {}", end, len)
    }
}

/// Each range is stated as its start, its end as written, and how much to add for an exclusive end.
macro_rules! range_indexes {
    ($($Range:ty, |$range:ident, $len:ident| $start:expr, $end:expr, $extra:expr;)*) => { $(
        impl<T> SliceIndex<[T]> for $Range {
            type Output = [T];
            #[inline]
            fn is_inside(&self, slice: &[T]) -> bool {
                let ($range, $len) = (self, slice.len());
                (if $extra == 0 { $end <= $len } else { $end < $len }) && $start <= $end + $extra
            }
            #[inline]
            unsafe fn locate(self, slice: *mut [T]) -> *mut [T] {
                let ($range, $len) = (&self, slice.len());
                ptr::slice_from_raw_parts_mut(unsafe { (slice as *mut T).add($start) }, $end + $extra - $start)
            }
            #[inline]
            fn fail(self, slice: &[T]) -> ! {
                let ($range, $len) = (&self, slice.len());
                range_failed($start, $end, $len)
            }
        }
    )* };
}
range_indexes! {
    Range<usize>, |r, len| r.start, r.end, 0usize;
    RangeFrom<usize>, |r, len| r.start, len, 0usize;
    RangeTo<usize>, |r, len| 0usize, r.end, 0usize;
    RangeFull, |r, len| 0usize, len, 0usize;
    RangeToInclusive<usize>, |r, len| 0usize, r.end, 1usize;
    RangeInclusive<usize>, |r, len| r.start().saturating_add(r.is_spent as usize), *r.end(), 1usize;
    (Bound<usize>, Bound<usize>), |r, len| ends(r, len).0, ends(r, len).1, 0usize;
}

/// The start and the exclusive end. One that would overflow is past every slice of bytes.
#[inline]
pub(crate) fn ends(bounds: &(Bound<usize>, Bound<usize>), len: usize) -> (usize, usize) {
    let start = match bounds.0 {
        Bound::Included(start) => start,
        Bound::Excluded(start) => start.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match bounds.1 {
        Bound::Included(end) => end.saturating_add(1),
        Bound::Excluded(end) => end,
        Bound::Unbounded => len,
    };
    (start, end)
}

/// The indexes that `wanted` covers in a slice of `bounds.end` elements.
#[inline]
#[track_caller]
pub fn range<R: RangeBounds<usize>>(wanted: R, bounds: RangeTo<usize>) -> Range<usize> {
    let len = bounds.end;
    let last = wanted.end_bound().cloned();
    let (start, end) = ends(&(wanted.start_bound().cloned(), last), len);
    match last {
        Bound::Included(last) if last >= len => range_failed(start, last, len),
        _ if start <= end && end <= len => start..end,
        _ => range_failed(start, end, len),
    }
}
