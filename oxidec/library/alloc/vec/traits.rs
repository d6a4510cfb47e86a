//! The standard traits for vectors.

use super::{Vec, from_array};
use crate::boxed::Box;
use core::ops::{Deref, DerefMut, Index, IndexMut};
use core::slice::{self, SliceIndex};

impl<T> Deref for Vec<T> {
    type Target = [T];
    fn deref(&self) -> &[T] { self.as_slice() }
}
impl<T> DerefMut for Vec<T> {
    fn deref_mut(&mut self) -> &mut [T] { self.as_mut_slice() }
}
impl<T> AsMut<[T]> for Vec<T> {
    fn as_mut(&mut self) -> &mut [T] { self }
}
impl<T> AsRef<Vec<T>> for Vec<T> {
    fn as_ref(&self) -> &Vec<T> { self }
}
impl<T> core::borrow::BorrowMut<[T]> for Vec<T> {
    fn borrow_mut(&mut self) -> &mut [T] { self }
}

impl<T, I: SliceIndex<[T]>> Index<I> for Vec<T> {
    type Output = I::Output;
    fn index(&self, index: I) -> &I::Output { Index::index(self.as_slice(), index) }
}
impl<T, I: SliceIndex<[T]>> IndexMut<I> for Vec<T> {
    fn index_mut(&mut self, index: I) -> &mut I::Output { IndexMut::index_mut(self.as_mut_slice(), index) }
}

acts_as_target!([T] Vec<T> => [T], T);

macro_rules! equal_elementwise {
    ($($(const $N:ident)? [$left:ty, $right:ty])*) => { $(
        impl<T: PartialEq<U>, U $(, const $N: usize)?> PartialEq<$right> for $left {
            fn eq(&self, other: &$right) -> bool { <[T] as PartialEq<[U]>>::eq(&self[..], &other[..]) }
        }
    )* };
}
equal_elementwise! {
    [Vec<T>, Vec<U>] [Vec<T>, [U]] [Vec<T>, &[U]] [Vec<T>, &mut [U]] [[T], Vec<U>] [&[T], Vec<U>] [&mut [T], Vec<U>]
    const N [Vec<T>, [U; N]] const N [Vec<T>, &[U; N]]
}

impl<T> Default for Vec<T> {
    fn default() -> Self { Self::new() }
}
impl<T: Clone> Clone for Vec<T> {
    fn clone(&self) -> Self { self.to_vec() }
    fn clone_from(&mut self, source: &Self) {
        self.clear();
        self.extend_from_slice(source);
    }
}

impl<T> Extend<T> for Vec<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        let mut items = items.into_iter();
        self.reserve(items.size_hint().0);
        while let Some(item) = items.next() {
            self.push(item);
        }
    }
}
impl<'a, T: Copy + 'a> Extend<&'a T> for Vec<T> {
    fn extend<I: IntoIterator<Item = &'a T>>(&mut self, items: I) { self.extend(items.into_iter().copied()) }
}
impl<T> FromIterator<T> for Vec<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut items = items.into_iter();
        let mut all = Vec::with_capacity(items.size_hint().0);
        while let Some(item) = items.next() {
            all.push(item);
        }
        all
    }
}

impl<'a, T> IntoIterator for &'a Vec<T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;
    fn into_iter(self) -> slice::Iter<'a, T> { self.iter() }
}
impl<'a, T> IntoIterator for &'a mut Vec<T> {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;
    fn into_iter(self) -> slice::IterMut<'a, T> { self.iter_mut() }
}

macro_rules! from_borrowed {
    ($($(const $N:ident)? [$Source:ty])*) => { $(
        impl<T: Clone $(, const $N: usize)?> From<$Source> for Vec<T> {
            fn from(items: $Source) -> Self { items.to_vec() }
        }
    )* };
}
from_borrowed!([&[T]] [&mut [T]] const N [&[T; N]] const N [&mut [T; N]]);

impl<T, const N: usize> From<[T; N]> for Vec<T> {
    fn from(array: [T; N]) -> Self { from_array(array) }
}
impl<T> From<Box<[T]>> for Vec<T> {
    fn from(items: Box<[T]>) -> Self { items.into_vec() }
}
impl From<&str> for Vec<u8> {
    fn from(text: &str) -> Self { text.as_bytes().to_vec() }
}

impl<T, const N: usize> TryFrom<Vec<T>> for [T; N] {
    type Error = Vec<T>;
    fn try_from(mut items: Vec<T>) -> Result<[T; N], Vec<T>> {
        if items.len != N {
            return Err(items);
        }
        items.len = 0;
        Ok(unsafe { items.as_ptr().cast::<[T; N]>().read() })
    }
}
impl<T, const N: usize> TryFrom<Vec<T>> for Box<[T; N]> {
    type Error = Vec<T>;
    fn try_from(items: Vec<T>) -> Result<Self, Vec<T>> {
        if items.len == N { Ok(unsafe { Box::from_raw(Box::into_raw(items.into_boxed_slice()).cast()) }) } else { Err(items) }
    }
}
