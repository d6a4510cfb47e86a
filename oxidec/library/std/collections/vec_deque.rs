//! A double-ended queue, kept in one piece with room before it.
#![incomplete]

use crate::cmp::Ordering;
use crate::mem::{self, MaybeUninit};
use crate::ops::{Index, IndexMut, RangeBounds};
use crate::{fmt, ptr, slice, vec};

pub use crate::slice::{Iter, IterMut};
pub use crate::vec::IntoIter;

/// The elements are `slots[head..]`.
pub struct VecDeque<T> {
    slots: Vec<MaybeUninit<T>>,
    head: usize,
}

unsafe impl<#[may_dangle] T> Drop for VecDeque<T> {
    fn drop(&mut self) { unsafe { ptr::drop_in_place(self.make_contiguous()) } }
}

#[lacks(binary_search_by, binary_search_by_key, partition_point, pop_back_if, pop_front_if, range_mut, reserve_exact)]
#[lacks(resize_with, retain_mut, shrink_to, shrink_to_fit, swap_remove_back, swap_remove_front, try_reserve, try_reserve_exact)]
#[lacks(push_back_mut, push_front_mut, insert_mut)]
impl<T> VecDeque<T> {
    pub const fn new() -> Self { Self { slots: Vec::new(), head: 0 } }
    pub fn with_capacity(capacity: usize) -> Self { Self { slots: Vec::with_capacity(capacity), head: 0 } }

    fn items(&self) -> &[T] { unsafe { slice::from_raw_parts(self.slots.as_ptr().add(self.head).cast(), self.len()) } }
    pub fn make_contiguous(&mut self) -> &mut [T] { unsafe { slice::from_raw_parts_mut(self.slots.as_mut_ptr().add(self.head).cast(), self.len()) } }

    /// Moves the elements so that there is this much room before them.
    fn set_head(&mut self, head: usize) {
        let len = self.len();
        self.slots.reserve(head.saturating_sub(self.head));
        unsafe {
            let data = self.slots.as_mut_ptr();
            ptr::copy(data.add(mem::replace(&mut self.head, head)), data.add(head), len);
            self.slots.set_len(head + len);
        }
    }

    fn as_vec<R>(&mut self, change: impl FnOnce(&mut Vec<T>) -> R) -> R {
        let mut items = Vec::from(mem::take(self));
        let result = change(&mut items);
        *self = Self::from(items);
        result
    }

    pub fn push_back(&mut self, value: T) {
        if self.slots.len() == self.slots.capacity() && self.head > 2 * self.len() {
            self.set_head(self.len() / 2);
        }
        self.slots.push(MaybeUninit::new(value));
    }
    pub fn push_front(&mut self, value: T) {
        if self.head == 0 {
            self.set_head(self.len() + 4);
        }
        self.head -= 1;
        self.slots[self.head].write(value);
    }
    pub fn pop_back(&mut self) -> Option<T> { if self.is_empty() { None } else { Some(unsafe { self.slots.pop()?.assume_init() }) } }
    pub fn pop_front(&mut self) -> Option<T> {
        let value = unsafe { ptr::read(self.front()?) };
        self.head += 1;
        Some(value)
    }

    pub fn len(&self) -> usize { self.slots.len() - self.head }
    pub fn is_empty(&self) -> bool { self.len() == 0 }
    pub fn capacity(&self) -> usize { self.slots.capacity() }
    pub fn reserve(&mut self, additional: usize) { self.slots.reserve(additional) }
    pub fn get(&self, index: usize) -> Option<&T> { self.items().get(index) }
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> { self.make_contiguous().get_mut(index) }
    pub fn front(&self) -> Option<&T> { self.items().first() }
    pub fn back(&self) -> Option<&T> { self.items().last() }
    pub fn front_mut(&mut self) -> Option<&mut T> { self.make_contiguous().first_mut() }
    pub fn back_mut(&mut self) -> Option<&mut T> { self.make_contiguous().last_mut() }
    pub fn iter(&self) -> Iter<'_, T> { self.items().iter() }
    pub fn iter_mut(&mut self) -> IterMut<'_, T> { self.make_contiguous().iter_mut() }
    pub fn range<R: RangeBounds<usize>>(&self, range: R) -> Iter<'_, T> { self.items()[slice::range(range, ..self.len())].iter() }
    /// The second is where a ring's wrapped part would be, at the start of the buffer.
    pub fn as_slices(&self) -> (&[T], &[T]) { (self.items(), unsafe { slice::from_raw_parts(self.slots.as_ptr().cast(), 0) }) }
    pub fn as_mut_slices(&mut self) -> (&mut [T], &mut [T]) { (self.make_contiguous(), &mut []) }
    pub fn contains(&self, value: &T) -> bool where T: PartialEq { self.items().contains(value) }
    pub fn binary_search(&self, value: &T) -> Result<usize, usize> where T: Ord { self.items().binary_search(value) }
    pub fn swap(&mut self, a: usize, b: usize) { self.make_contiguous().swap(a, b) }
    pub fn rotate_left(&mut self, count: usize) { self.make_contiguous().rotate_left(count) }
    pub fn rotate_right(&mut self, count: usize) { self.make_contiguous().rotate_right(count) }

    pub fn clear(&mut self) { self.truncate(0) }
    pub fn truncate(&mut self, len: usize) { self.as_vec(|items| items.truncate(len)) }
    pub fn resize(&mut self, len: usize, value: T) where T: Clone { self.as_vec(|items| items.resize(len, value)) }
    pub fn insert(&mut self, index: usize, value: T) { self.as_vec(|items| items.insert(index, value)) }
    pub fn remove(&mut self, index: usize) -> Option<T> { self.as_vec(|items| (index < items.len()).then(|| items.remove(index))) }
    pub fn retain<F: FnMut(&T) -> bool>(&mut self, keep: F) { self.as_vec(|items| items.retain(keep)) }
    pub fn split_off(&mut self, at: usize) -> Self { Self::from(self.as_vec(|items| items.split_off(at))) }
    pub fn drain<R: RangeBounds<usize>>(&mut self, range: R) -> IntoIter<T> { self.as_vec(|items| Vec::from_iter(items.drain(range))).into_iter() }
    pub fn append(&mut self, other: &mut Self) { self.extend(mem::take(other)) }
}

impl<T> From<Vec<T>> for VecDeque<T> {
    fn from(items: Vec<T>) -> Self {
        let (data, len, capacity) = items.into_raw_parts();
        Self { slots: unsafe { Vec::from_raw_parts(data.cast(), len, capacity) }, head: 0 }
    }
}
impl<T> From<VecDeque<T>> for Vec<T> {
    fn from(mut queue: VecDeque<T>) -> Self {
        queue.set_head(0);
        let (data, len, capacity) = mem::take(&mut queue.slots).into_raw_parts();
        unsafe { Vec::from_raw_parts(data.cast(), len, capacity) }
    }
}
impl<T, const N: usize> From<[T; N]> for VecDeque<T> {
    fn from(items: [T; N]) -> Self { Self::from(Vec::from(items)) }
}
impl<T> FromIterator<T> for VecDeque<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self { Self::from(Vec::from_iter(items)) }
}
impl<T> Extend<T> for VecDeque<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) { items.into_iter().for_each(|item| self.push_back(item)) }
}
impl<'a, T: Copy + 'a> Extend<&'a T> for VecDeque<T> {
    fn extend<I: IntoIterator<Item = &'a T>>(&mut self, items: I) { self.extend(items.into_iter().copied()) }
}
impl<T> Default for VecDeque<T> {
    fn default() -> Self { Self::new() }
}
impl<T: Clone> Clone for VecDeque<T> {
    fn clone(&self) -> Self { Self::from(self.items().to_vec()) }
}
impl<T: fmt::Debug> fmt::Debug for VecDeque<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { fmt::Debug::fmt(self.items(), f) }
}
impl<T: PartialEq> PartialEq for VecDeque<T> {
    fn eq(&self, other: &Self) -> bool { self.items() == other.items() }
}
impl<T: Eq> Eq for VecDeque<T> {}
impl<T: PartialOrd> PartialOrd for VecDeque<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> { self.items().partial_cmp(other.items()) }
}
impl<T: Ord> Ord for VecDeque<T> {
    fn cmp(&self, other: &Self) -> Ordering { self.items().cmp(other.items()) }
}

macro_rules! equal_to {
    ($([$($length:ident)?] $Other:ty),*) => { $(
        impl<T: PartialEq<U>, U $(, const $length: usize)?> PartialEq<$Other> for VecDeque<T> {
            fn eq(&self, other: &$Other) -> bool { *self.items() == other[..] }
        }
    )* };
}
equal_to!([] Vec<U>, [] &[U], [] &mut [U], [N] [U; N], [N] &[U; N], [N] &mut [U; N]);

impl<T: crate::hash::Hash> crate::hash::Hash for VecDeque<T> {
    fn hash<H: crate::hash::Hasher>(&self, state: &mut H) { self.items().hash(state) }
}
impl<T> Index<usize> for VecDeque<T> {
    type Output = T;
    fn index(&self, index: usize) -> &T { self.get(index).expect("Out of bounds access") }
}
impl<T> IndexMut<usize> for VecDeque<T> {
    fn index_mut(&mut self, index: usize) -> &mut T { self.get_mut(index).expect("Out of bounds access") }
}
impl<T> IntoIterator for VecDeque<T> {
    type Item = T;
    type IntoIter = vec::IntoIter<T>;
    fn into_iter(self) -> IntoIter<T> { Vec::from(self).into_iter() }
}
impl<'a, T> IntoIterator for &'a VecDeque<T> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;
    fn into_iter(self) -> Iter<'a, T> { self.iter() }
}
impl<'a, T> IntoIterator for &'a mut VecDeque<T> {
    type Item = &'a mut T;
    type IntoIter = IterMut<'a, T>;
    fn into_iter(self) -> IterMut<'a, T> { self.iter_mut() }
}
