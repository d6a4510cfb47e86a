//! A queue that gives its greatest element first.
#![incomplete]

use crate::{slice, vec};

pub struct BinaryHeap<T>(Vec<T>);

#[lacks(append, capacity, drain, peek_mut, reserve, reserve_exact, retain, shrink_to, shrink_to_fit, try_reserve, try_reserve_exact)]
impl<T> BinaryHeap<T> {
    pub const fn new() -> Self { Self(Vec::new()) }
    pub fn with_capacity(capacity: usize) -> Self { Self(Vec::with_capacity(capacity)) }
    pub fn len(&self) -> usize { self.0.len() }
    pub fn is_empty(&self) -> bool { self.0.is_empty() }
    pub fn clear(&mut self) { self.0.clear() }
    pub fn peek(&self) -> Option<&T> { self.0.first() }
    pub fn iter(&self) -> slice::Iter<'_, T> { self.0.iter() }
    pub fn as_slice(&self) -> &[T] { &self.0 }
    pub fn into_vec(self) -> Vec<T> { self.0 }
}

impl<T: Ord> BinaryHeap<T> {
    fn raise(&mut self, mut at: usize) {
        while at > 0 && self.0[at] > self.0[(at - 1) / 2] {
            self.0.swap(at, (at - 1) / 2);
            at = (at - 1) / 2;
        }
    }

    pub fn push(&mut self, value: T) {
        self.0.push(value);
        self.raise(self.len() - 1);
    }

    /// The last element goes from the top to a leaf and then up, since it mostly belongs low.
    pub fn pop(&mut self) -> Option<T> {
        self.peek()?;
        let (greatest, mut at) = (self.0.swap_remove(0), 0);
        while 2 * at + 1 < self.len() {
            let left = 2 * at + 1;
            let child = left + (left + 1 < self.len() && self.0[left] <= self.0[left + 1]) as usize;
            self.0.swap(at, child);
            at = child;
        }
        self.raise(at);
        Some(greatest)
    }

    pub fn into_sorted_vec(mut self) -> Vec<T> {
        self.0.sort();
        self.0
    }
}

impl<T: Clone> Clone for BinaryHeap<T> {
    fn clone(&self) -> Self { Self(self.0.clone()) }
}
impl<T> Default for BinaryHeap<T> {
    fn default() -> Self { Self::new() }
}
impl<T: crate::fmt::Debug> crate::fmt::Debug for BinaryHeap<T> {
    fn fmt(&self, f: &mut crate::fmt::Formatter<'_>) -> crate::fmt::Result { self.0.fmt(f) }
}
impl<T: Ord> Extend<T> for BinaryHeap<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) { items.into_iter().for_each(|item| self.push(item)) }
}
impl<T: Ord> FromIterator<T> for BinaryHeap<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut heap = Self::new();
        heap.extend(items);
        heap
    }
}
impl<T: Ord> From<Vec<T>> for BinaryHeap<T> {
    fn from(items: Vec<T>) -> Self { Self::from_iter(items) }
}
impl<T: Ord, const N: usize> From<[T; N]> for BinaryHeap<T> {
    fn from(items: [T; N]) -> Self { Self::from_iter(items) }
}
impl<T> From<BinaryHeap<T>> for Vec<T> {
    fn from(heap: BinaryHeap<T>) -> Self { heap.0 }
}
impl<T> IntoIterator for BinaryHeap<T> {
    type Item = T;
    type IntoIter = vec::IntoIter<T>;
    fn into_iter(self) -> vec::IntoIter<T> { self.0.into_iter() }
}
impl<'a, T> IntoIterator for &'a BinaryHeap<T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;
    fn into_iter(self) -> slice::Iter<'a, T> { self.iter() }
}
