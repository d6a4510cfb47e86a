//! Iterators made from values and closures.

use super::{FusedIterator, Take, exactly};

pub type Empty<T> = crate::option::IntoIter<T>;
pub type Once<T> = crate::option::IntoIter<T>;

#[inline] pub fn empty<T>() -> Empty<T> { None.into_iter() }
#[inline] pub fn once<T>(value: T) -> Once<T> { Some(value).into_iter() }
#[inline] pub fn once_with<T, F: FnOnce() -> T>(make: F) -> OnceWith<F> { OnceWith(Some(make)) }
#[inline] pub fn repeat<T: Clone>(value: T) -> Repeat<T> { Repeat(value) }
#[inline] pub fn repeat_with<T, F: FnMut() -> T>(make: F) -> RepeatWith<F> { RepeatWith(make) }
#[inline] pub fn from_fn<T, F: FnMut() -> Option<T>>(next: F) -> FromFn<F> { FromFn(next) }

#[inline]
pub fn repeat_n<T: Clone>(value: T, count: usize) -> RepeatN<T> {
    RepeatN { value: if count > 0 { Some(value) } else { None }, count }
}

#[inline]
pub fn successors<T, F: FnMut(&T) -> Option<T>>(first: Option<T>, after: F) -> Successors<T, F> {
    Successors { next: first, after }
}

#[inline]
pub fn chain<A: IntoIterator, B: IntoIterator<Item = A::Item>>(first: A, second: B) -> super::Chain<A::IntoIter, B::IntoIter> {
    first.into_iter().chain(second)
}

#[derive(Clone)]
pub struct OnceWith<F>(Option<F>);

impl<T, F: FnOnce() -> T> Iterator for OnceWith<F> {
    type Item = T;
    #[inline] fn next(&mut self) -> Option<T> { Some(self.0.take()?()) }
    #[inline] fn size_hint(&self) -> (usize, Option<usize>) { exactly(self.0.is_some() as usize) }
}

#[derive(Clone, Debug)]
pub struct Repeat<T>(T);

impl<T: Clone> Iterator for Repeat<T> {
    type Item = T;
    #[inline] fn next(&mut self) -> Option<T> { Some(self.0.clone()) }
    #[inline] fn nth(&mut self, _: usize) -> Option<T> { self.next() }
    #[inline] fn size_hint(&self) -> (usize, Option<usize>) { (usize::MAX, None) }
}
impl<T: Clone> DoubleEndedIterator for Repeat<T> {
    #[inline] fn next_back(&mut self) -> Option<T> { self.next() }
}
impl<T: Clone> FusedIterator for Repeat<T> {}

// These have a length though their sources have none, and no order to reverse.
impl<T: Clone> ExactSizeIterator for Take<Repeat<T>> {}
impl<T, F: FnMut() -> T> ExactSizeIterator for Take<RepeatWith<F>> {}
impl<T: Clone> DoubleEndedIterator for Take<Repeat<T>> {
    #[inline] fn next_back(&mut self) -> Option<T> { self.next() }
}

#[derive(Clone, Debug)]
pub struct RepeatN<T> {
    value: Option<T>,
    count: usize,
}

impl<T: Clone> Iterator for RepeatN<T> {
    type Item = T;
    /// The last item is the original.
    #[inline]
    fn next(&mut self) -> Option<T> {
        self.count = self.count.checked_sub(1)?;
        if self.count == 0 { self.value.take() } else { self.value.clone() }
    }
    #[inline] fn size_hint(&self) -> (usize, Option<usize>) { exactly(self.count) }
}
impl<T: Clone> DoubleEndedIterator for RepeatN<T> {
    #[inline] fn next_back(&mut self) -> Option<T> { self.next() }
}
impl<T: Clone> ExactSizeIterator for RepeatN<T> {}
impl<T: Clone> FusedIterator for RepeatN<T> {}

#[derive(Clone, Copy)]
pub struct RepeatWith<F>(F);

impl<T, F: FnMut() -> T> Iterator for RepeatWith<F> {
    type Item = T;
    #[inline] fn next(&mut self) -> Option<T> { Some((self.0)()) }
    #[inline] fn size_hint(&self) -> (usize, Option<usize>) { (usize::MAX, None) }
}

#[derive(Clone)]
pub struct FromFn<F>(F);

impl<T, F: FnMut() -> Option<T>> Iterator for FromFn<F> {
    type Item = T;
    #[inline] fn next(&mut self) -> Option<T> { (self.0)() }
}

#[derive(Clone)]
pub struct Successors<T, F> {
    next: Option<T>,
    after: F,
}

impl<T, F: FnMut(&T) -> Option<T>> Iterator for Successors<T, F> {
    type Item = T;
    #[inline]
    fn next(&mut self) -> Option<T> {
        let item = self.next.take()?;
        self.next = (self.after)(&item);
        Some(item)
    }
    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) { if self.next.is_some() { (1, None) } else { exactly(0) } }
}
