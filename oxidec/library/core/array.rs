//! Arrays.
#![incomplete]

use crate::cmp::Ordering;
use crate::iter::{FusedIterator, exactly};
use crate::mem::{ManuallyDrop, MaybeUninit};
use crate::ops::{Index, IndexMut};
use crate::{fmt, ptr, slice};

#[inline]
pub fn from_fn<T, const N: usize, F: FnMut(usize) -> T>(mut element: F) -> [T; N] {
    let mut array = MaybeUninit::<[T; N]>::uninit();
    let mut i = 0;
    while i < N {
        unsafe { (array.as_mut_ptr() as *mut T).add(i).write(element(i)) };
        i += 1;
    }
    unsafe { array.assume_init() }
}

#[inline]
pub fn repeat<T: Clone, const N: usize>(value: T) -> [T; N] {
    let mut values = crate::iter::repeat_n(value, N);
    from_fn(|_| unsafe { values.next().unwrap_unchecked() })
}

#[inline]
pub const fn from_ref<T>(value: &T) -> &[T; 1] { unsafe { &*(value as *const T as *const [T; 1]) } }

#[inline]
pub const fn from_mut<T>(value: &mut T) -> &mut [T; 1] { unsafe { &mut *(value as *mut T as *mut [T; 1]) } }

impl<T, const N: usize> [T; N] {
    #[inline] pub const fn as_slice(&self) -> &[T] { self }
    #[inline] pub const fn as_mut_slice(&mut self) -> &mut [T] { self }
    #[inline] pub fn each_ref(&self) -> [&T; N] { from_fn(|i| &self[i]) }

    #[inline]
    pub fn each_mut(&mut self) -> [&mut T; N] {
        let data = self.as_mut_ptr();
        from_fn(|i| unsafe { &mut *data.add(i) })
    }

    #[inline]
    pub fn map<F: FnMut(T) -> U, U>(self, mut f: F) -> [U; N] {
        let source = ManuallyDrop::new(self);
        from_fn(|i| f(unsafe { source.as_ptr().add(i).read() }))
    }
}

impl<T: Copy, const N: usize> Copy for [T; N] {}

impl<T: Clone, const N: usize> Clone for [T; N] {
    #[inline] fn clone(&self) -> Self { from_fn(|i| self[i].clone()) }
}

impl<T, I, const N: usize> Index<I> for [T; N] where [T]: Index<I> {
    type Output = <[T] as Index<I>>::Output;
    #[inline] fn index(&self, index: I) -> &Self::Output { Index::index(self.as_slice(), index) }
}

impl<T, I, const N: usize> IndexMut<I> for [T; N] where [T]: IndexMut<I> {
    #[inline] fn index_mut(&mut self, index: I) -> &mut Self::Output { IndexMut::index_mut(self.as_mut_slice(), index) }
}

impl<T, const N: usize> AsRef<[T]> for [T; N] {
    #[inline] fn as_ref(&self) -> &[T] { self }
}
impl<T, const N: usize> AsMut<[T]> for [T; N] {
    #[inline] fn as_mut(&mut self) -> &mut [T] { self }
}

macro_rules! equal_as_slices {
    ($($left:ty, $right:ty;)*) => { $(
        impl<T: PartialEq<U>, U, const N: usize> PartialEq<$right> for $left {
            #[inline]
            fn eq(&self, other: &$right) -> bool { <[T] as PartialEq<[U]>>::eq(self, other) }
        }
    )* };
}
equal_as_slices! {
    [T; N], [U; N]; [T; N], [U]; [T; N], &[U]; [T; N], &mut [U];
    [T], [U; N]; &[T], [U; N]; &mut [T], [U; N];
}

impl<T: Eq, const N: usize> Eq for [T; N] {}

impl<T: PartialOrd, const N: usize> PartialOrd for [T; N] {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> { <[T] as PartialOrd>::partial_cmp(self, other) }
}
impl<T: Ord, const N: usize> Ord for [T; N] {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering { <[T] as Ord>::cmp(self, other) }
}

impl<T> Default for [T; 0] {
    fn default() -> Self { [] }
}

/// Rust stops at 32, since the empty array needs no bound.
macro_rules! defaults {
    ($($len:literal)*) => { $(
        impl<T: Default> Default for [T; $len] {
            #[inline] fn default() -> Self { from_fn(|_| T::default()) }
        }
    )* };
}
defaults!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32);

#[derive(Clone, Copy, Debug)]
pub struct TryFromSliceError(());

impl fmt::Display for TryFromSliceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.pad("could not convert slice to array") }
}
impl crate::error::Error for TryFromSliceError {}

impl<'a, T, const N: usize> TryFrom<&'a [T]> for &'a [T; N] {
    type Error = TryFromSliceError;
    #[inline]
    fn try_from(slice: &'a [T]) -> Result<Self, TryFromSliceError> { slice.as_array().ok_or(TryFromSliceError(())) }
}
impl<'a, T, const N: usize> TryFrom<&'a mut [T]> for &'a mut [T; N] {
    type Error = TryFromSliceError;
    #[inline]
    fn try_from(slice: &'a mut [T]) -> Result<Self, TryFromSliceError> { slice.as_mut_array().ok_or(TryFromSliceError(())) }
}
impl<T: Copy, const N: usize> TryFrom<&[T]> for [T; N] {
    type Error = TryFromSliceError;
    #[inline]
    fn try_from(slice: &[T]) -> Result<Self, TryFromSliceError> { slice.as_array::<N>().copied().ok_or(TryFromSliceError(())) }
}
impl<T: Copy, const N: usize> TryFrom<&mut [T]> for [T; N] {
    type Error = TryFromSliceError;
    #[inline]
    fn try_from(slice: &mut [T]) -> Result<Self, TryFromSliceError> { Self::try_from(&*slice) }
}

impl<'a, T, const N: usize> IntoIterator for &'a [T; N] {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;
    #[inline] fn into_iter(self) -> slice::Iter<'a, T> { self.iter() }
}
impl<'a, T, const N: usize> IntoIterator for &'a mut [T; N] {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;
    #[inline] fn into_iter(self) -> slice::IterMut<'a, T> { self.iter_mut() }
}
impl<T, const N: usize> IntoIterator for [T; N] {
    type Item = T;
    type IntoIter = IntoIter<T, N>;
    #[inline] fn into_iter(self) -> IntoIter<T, N> { IntoIter { array: MaybeUninit::new(self), index: 0, end: N } }
}

/// Owns the elements `index..end` of `array`.
pub struct IntoIter<T, const N: usize> {
    array: MaybeUninit<[T; N]>,
    index: usize,
    end: usize,
}

impl<T, const N: usize> IntoIter<T, N> {
    #[inline] pub fn new(array: [T; N]) -> Self { array.into_iter() }

    #[inline]
    fn element(&self, index: usize) -> *const T { unsafe { (self.array.as_ptr() as *const T).add(index) } }

    /// Indexing `self` would keep its counters in memory too, and its loop could not be unrolled.
    #[inline]
    unsafe fn take_at(&self, index: usize) -> T {
        if const { size_of::<[T; N]>() <= 128 } {
            let copy = unsafe { (&raw const self.array).read() };
            return unsafe { (copy.as_ptr() as *const T).add(index).read() };
        }
        unsafe { self.element(index).read() }
    }

    #[inline]
    pub fn as_slice(&self) -> &[T] { unsafe { slice::from_raw_parts(self.element(self.index), self.end - self.index) } }

    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        unsafe { slice::from_raw_parts_mut((self.array.as_mut_ptr() as *mut T).add(self.index), self.end - self.index) }
    }
}

impl<T, const N: usize> Iterator for IntoIter<T, N> {
    type Item = T;
    #[inline]
    fn next(&mut self) -> Option<T> {
        let index = self.index;
        if index < self.end {
            self.index = index + 1;
            Some(unsafe { self.take_at(index) })
        } else {
            None
        }
    }
    #[inline] fn size_hint(&self) -> (usize, Option<usize>) { exactly(self.end - self.index) }
}

impl<T, const N: usize> DoubleEndedIterator for IntoIter<T, N> {
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        if self.index < self.end {
            self.end -= 1;
            Some(unsafe { self.take_at(self.end) })
        } else {
            None
        }
    }
    /// The elements that it passes over are dropped first to last, as a slice's are.
    #[inline]
    fn nth_back(&mut self, n: usize) -> Option<T> {
        let passed = n.min(self.end - self.index);
        self.end -= passed;
        if crate::mem::needs_drop::<T>() {
            unsafe { ptr::drop_in_place(ptr::slice_from_raw_parts_mut(self.array.as_mut_ptr().cast::<T>().add(self.end), passed)) }
        }
        self.next_back()
    }
}

impl<T, const N: usize> ExactSizeIterator for IntoIter<T, N> {}
impl<T, const N: usize> FusedIterator for IntoIter<T, N> {}

impl<T: Clone, const N: usize> Clone for IntoIter<T, N> {
    fn clone(&self) -> Self {
        let mut copy = Self { array: MaybeUninit::uninit(), index: 0, end: 0 };
        for element in self.as_slice() {
            unsafe { (copy.array.as_mut_ptr() as *mut T).add(copy.end).write(element.clone()) };
            copy.end += 1;
        }
        copy
    }
}

impl<T, const N: usize> Drop for IntoIter<T, N> {
    #[inline]
    fn drop(&mut self) {
        if crate::mem::needs_drop::<T>() {
            unsafe { ptr::drop_in_place(self.as_mut_slice()) }
        }
    }
}
