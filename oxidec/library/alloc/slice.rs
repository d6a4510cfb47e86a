//! The methods of slices that allocate.
#![incomplete]
#![host_only = "the heap (`Vec`) on a device"]

pub use core::slice::*;

use crate::boxed::Box;
use crate::string::String;
use crate::vec::Vec;
use core::borrow::Borrow;
use core::cmp::Ordering;
use core::ptr;

#[lacks(connect)]
impl<T> [T] {
    pub fn to_vec(&self) -> Vec<T> where T: Clone {
        let mut items = Vec::with_capacity(self.len());
        items.extend_from_slice(self);
        items
    }

    pub fn into_vec(self: Box<Self>) -> Vec<T> {
        let len = self.len();
        unsafe { Vec::from_raw_parts(Box::into_raw(self).cast(), len, len) }
    }

    #[track_caller]
    pub fn repeat(&self, count: usize) -> Vec<T> where T: Copy {
        let len = self.len().checked_mul(count).expect("capacity overflow");
        let mut items = Vec::with_capacity(len);
        while items.len() < len {
            unsafe { items.append_raw(self.as_ptr(), self.len()) }
        }
        items
    }

    pub fn concat<Item: ?Sized>(&self) -> <Self as Concat<Item>>::Output where Self: Concat<Item> { Concat::concat(self) }
    pub fn join<Separator>(&self, separator: Separator) -> <Self as Join<Separator>>::Output where Self: Join<Separator> {
        Join::join(self, separator)
    }

    pub fn sort(&mut self) where T: Ord { sort(self, |a, b| *a < *b) }
    pub fn sort_by<F: FnMut(&T, &T) -> Ordering>(&mut self, mut compare: F) { sort(self, |a, b| compare(a, b).is_lt()) }
    pub fn sort_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, mut key: F) { sort(self, |a, b| key(a) < key(b)) }

    pub fn sort_by_cached_key<K: Ord, F: FnMut(&T) -> K>(&mut self, key: F) {
        let mut order: Vec<(K, usize)> = self.iter().map(key).zip(0..).collect();
        order.sort();
        let mut moved = Vec::<T>::with_capacity(self.len());
        for (to, (_, from)) in order.iter().enumerate() {
            unsafe { ptr::copy_nonoverlapping(&self[*from], moved.as_mut_ptr().add(to), 1) }
        }
        unsafe { ptr::copy_nonoverlapping(moved.as_ptr(), self.as_mut_ptr(), self.len()) }
    }
}

impl [u8] {
    pub fn to_ascii_lowercase(&self) -> Vec<u8> { self.iter().map(u8::to_ascii_lowercase).collect() }
    pub fn to_ascii_uppercase(&self) -> Vec<u8> { self.iter().map(u8::to_ascii_uppercase).collect() }
}

fn sort<T>(items: &mut [T], mut is_less: impl FnMut(&T, &T) -> bool) {
    let mut scratch = Vec::<T>::with_capacity(items.len() / 2);
    unsafe { merge_sort(items.as_mut_ptr(), items.len(), scratch.as_mut_ptr(), &mut is_less) }
}

/// The first half waits in `scratch` while it is merged back. A panic ends the process, so the
/// hole that this leaves is never seen.
unsafe fn merge_sort<T>(data: *mut T, len: usize, scratch: *mut T, is_less: &mut impl FnMut(&T, &T) -> bool) {
    if len < 2 {
        return;
    }
    let (half, mut left, mut right) = (len / 2, 0, len / 2);
    unsafe {
        merge_sort(data, half, scratch, is_less);
        merge_sort(data.add(half), len - half, scratch, is_less);
        ptr::copy_nonoverlapping(data, scratch, half);
        while left < half {
            let target = data.add(left + right - half);
            if right < len && is_less(&*data.add(right), &*scratch.add(left)) {
                ptr::copy_nonoverlapping(data.add(right), target, 1);
                right += 1;
            } else {
                ptr::copy_nonoverlapping(scratch.add(left), target, 1);
                left += 1;
            }
        }
    }
}

pub trait Concat<Item: ?Sized> {
    type Output;
    fn concat(parts: &Self) -> Self::Output;
}

pub trait Join<Separator> {
    type Output;
    fn join(parts: &Self, separator: Separator) -> Self::Output;
}

fn joined<'a, T: Clone + 'a, V>(parts: &'a [V], separator: &[T], view: impl Fn(&'a V) -> &'a [T]) -> Vec<T> {
    let mut all = Vec::new();
    let mut index = 0;
    while index < parts.len() {
        if index > 0 {
            all.extend_from_slice(separator);
        }
        all.extend_from_slice(view(&parts[index]));
        index += 1;
    }
    all
}

impl<T: Clone, V: Borrow<[T]>> Concat<T> for [V] {
    type Output = Vec<T>;
    fn concat(parts: &Self) -> Vec<T> { joined(parts, &[], V::borrow) }
}
impl<T: Clone, V: Borrow<[T]>> Join<&T> for [V] {
    type Output = Vec<T>;
    fn join(parts: &Self, separator: &T) -> Vec<T> { joined(parts, from_ref(separator), V::borrow) }
}
impl<T: Clone, V: Borrow<[T]>> Join<&[T]> for [V] {
    type Output = Vec<T>;
    fn join(parts: &Self, separator: &[T]) -> Vec<T> { joined(parts, separator, V::borrow) }
}
impl<S: Borrow<str>> Concat<str> for [S] {
    type Output = String;
    fn concat(parts: &Self) -> String { <Self as Join<&str>>::join(parts, "") }
}
impl<S: Borrow<str>> Join<&str> for [S] {
    type Output = String;
    fn join(parts: &Self, separator: &str) -> String {
        unsafe { String::from_utf8_unchecked(joined(parts, separator.as_bytes(), |part| S::borrow(part).as_bytes())) }
    }
}
