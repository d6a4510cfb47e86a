//! A value that may be absent.

use crate::convert::Infallible;
use crate::iter::{self, FusedIterator, Product, Sum};
use crate::ops::{ControlFlow, Deref, DerefMut, FromResidual, Try};
use crate::{hint, mem, slice};

#[lang = "option"]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Option<T> {
    #[lang = "none"]
    None,
    #[lang = "some"]
    Some(T),
}

#[lacks(as_pin_mut, as_pin_ref)]
impl<T> Option<T> {
    #[inline] pub const fn is_some(&self) -> bool { matches!(*self, Some(_)) }
    #[inline] pub const fn is_none(&self) -> bool { matches!(*self, None) }
    #[inline] pub fn is_some_and(self, f: impl FnOnce(T) -> bool) -> bool { self.map_or(false, f) }
    #[inline] pub fn is_none_or(self, f: impl FnOnce(T) -> bool) -> bool { self.map_or(true, f) }

    #[inline]
    pub const fn as_ref(&self) -> Option<&T> {
        if let Some(value) = self { Some(value) } else { None }
    }
    #[inline]
    pub const fn as_mut(&mut self) -> Option<&mut T> {
        if let Some(value) = self { Some(value) } else { None }
    }
    #[inline]
    pub const fn as_slice(&self) -> &[T] {
        if let Some(value) = self { slice::from_ref(value) } else { &[] }
    }
    #[inline]
    pub const fn as_mut_slice(&mut self) -> &mut [T] {
        if let Some(value) = self { slice::from_mut(value) } else { &mut [] }
    }
    #[inline]
    pub fn as_deref(&self) -> Option<&T::Target> where T: Deref {
        if let Some(value) = self { Some(T::deref(value)) } else { None }
    }
    #[inline]
    pub fn as_deref_mut(&mut self) -> Option<&mut T::Target> where T: DerefMut {
        if let Some(value) = self { Some(T::deref_mut(value)) } else { None }
    }

    #[inline]
    #[track_caller]
    pub const fn expect(self, message: &str) -> T {
        if let Some(value) = self { value } else { panic!("{}", message) }
    }
    #[inline]
    #[track_caller]
    pub const fn unwrap(self) -> T {
        if let Some(value) = self { value } else { panic!("called `Option::unwrap()` on a `None` value") }
    }
    #[inline]
    pub const unsafe fn unwrap_unchecked(self) -> T {
        if let Some(value) = self { value } else { unsafe { hint::unreachable_unchecked() } }
    }
    #[inline]
    pub fn unwrap_or(self, default: T) -> T {
        if let Some(value) = self { value } else { default }
    }
    #[inline]
    pub fn unwrap_or_else<F: FnOnce() -> T>(self, default: F) -> T {
        if let Some(value) = self { value } else { default() }
    }
    #[inline]
    pub fn unwrap_or_default(self) -> T where T: Default { self.unwrap_or_else(T::default) }

    #[inline]
    pub fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Option<U> {
        if let Some(value) = self { Some(f(value)) } else { None }
    }
    #[inline]
    pub fn map_or<U, F: FnOnce(T) -> U>(self, default: U, f: F) -> U {
        if let Some(value) = self { f(value) } else { default }
    }
    #[inline]
    pub fn map_or_else<U, D: FnOnce() -> U, F: FnOnce(T) -> U>(self, default: D, f: F) -> U {
        if let Some(value) = self { f(value) } else { default() }
    }
    #[inline]
    pub fn inspect<F: FnOnce(&T)>(self, f: F) -> Self {
        if let Some(value) = &self { f(value) }
        self
    }
    #[inline]
    pub fn ok_or<E>(self, error: E) -> Result<T, E> {
        if let Some(value) = self { Ok(value) } else { Err(error) }
    }
    #[inline]
    pub fn ok_or_else<E, F: FnOnce() -> E>(self, error: F) -> Result<T, E> {
        if let Some(value) = self { Ok(value) } else { Err(error()) }
    }

    #[inline] pub fn iter(&self) -> Iter<'_, T> { IntoIter(self.as_ref()) }
    #[inline] pub fn iter_mut(&mut self) -> IterMut<'_, T> { IntoIter(self.as_mut()) }

    #[inline]
    pub fn and<U>(self, other: Option<U>) -> Option<U> { if self.is_some() { other } else { None } }
    #[inline]
    pub fn and_then<U, F: FnOnce(T) -> Option<U>>(self, f: F) -> Option<U> {
        if let Some(value) = self { f(value) } else { None }
    }
    #[inline]
    pub fn filter<P: FnOnce(&T) -> bool>(self, keep: P) -> Self {
        if let Some(value) = self && keep(&value) { Some(value) } else { None }
    }
    #[inline]
    pub fn or(self, other: Self) -> Self { if self.is_some() { self } else { other } }
    #[inline]
    pub fn or_else<F: FnOnce() -> Self>(self, other: F) -> Self { if self.is_some() { self } else { other() } }
    #[inline]
    pub fn xor(self, other: Self) -> Self {
        match (self, other) {
            (only, None) | (None, only) => only,
            _ => None,
        }
    }
    #[inline]
    pub fn zip<U>(self, other: Option<U>) -> Option<(T, U)> {
        if let (Some(a), Some(b)) = (self, other) { Some((a, b)) } else { None }
    }

    #[inline]
    pub fn insert(&mut self, value: T) -> &mut T {
        *self = Some(value);
        unsafe { self.as_mut().unwrap_unchecked() }
    }
    #[inline]
    pub fn get_or_insert(&mut self, value: T) -> &mut T { self.get_or_insert_with(|| value) }
    #[inline]
    pub fn get_or_insert_default(&mut self) -> &mut T where T: Default { self.get_or_insert_with(T::default) }
    #[inline]
    pub fn get_or_insert_with<F: FnOnce() -> T>(&mut self, value: F) -> &mut T {
        if self.is_none() {
            *self = Some(value());
        }
        unsafe { self.as_mut().unwrap_unchecked() }
    }
    #[inline]
    pub const fn take(&mut self) -> Self { mem::replace(self, None) }
    #[inline]
    pub fn take_if<P: FnOnce(&mut T) -> bool>(&mut self, wanted: P) -> Self {
        if self.as_mut().is_some_and(wanted) { self.take() } else { None }
    }
    #[inline]
    pub const fn replace(&mut self, value: T) -> Self { mem::replace(self, Some(value)) }
}

impl<T, U> Option<(T, U)> {
    #[inline]
    pub fn unzip(self) -> (Option<T>, Option<U>) {
        if let Some((a, b)) = self { (Some(a), Some(b)) } else { (None, None) }
    }
}

macro_rules! reference_options {
    ($($reference:ty),*) => { $(
        impl<T> Option<$reference> {
            #[inline]
            pub const fn copied(self) -> Option<T> where T: Copy {
                if let Some(value) = self { Some(*value) } else { None }
            }
            #[inline]
            pub fn cloned(self) -> Option<T> where T: Clone {
                if let Some(value) = self { Some(T::clone(value)) } else { None }
            }
        }
    )* };
}
reference_options!(&T, &mut T);

impl<T> Option<Option<T>> {
    #[inline]
    pub const fn flatten(self) -> Option<T> { if let Some(inner) = self { inner } else { None } }
}

impl<T, E> Option<Result<T, E>> {
    #[inline]
    pub const fn transpose(self) -> Result<Option<T>, E> {
        match self {
            None => Ok(None),
            Some(Ok(value)) => Ok(Some(value)),
            Some(Err(error)) => Err(error),
        }
    }
}

impl<T> Default for Option<T> {
    #[inline] fn default() -> Self { None }
}
impl<T> From<T> for Option<T> {
    #[inline] fn from(value: T) -> Self { Some(value) }
}
impl<'a, T> From<&'a Option<T>> for Option<&'a T> {
    #[inline] fn from(option: &'a Option<T>) -> Self { option.as_ref() }
}
impl<'a, T> From<&'a mut Option<T>> for Option<&'a mut T> {
    #[inline] fn from(option: &'a mut Option<T>) -> Self { option.as_mut() }
}

impl<T> Try for Option<T> {
    type Output = T;
    type Residual = Option<Infallible>;

    #[inline]
    fn from_output(value: T) -> Self { Some(value) }

    #[inline]
    fn branch(self) -> ControlFlow<Option<Infallible>, T> {
        if let Some(value) = self { ControlFlow::Continue(value) } else { ControlFlow::Break(None) }
    }
}

impl<T> FromResidual<Option<Infallible>> for Option<T> {
    #[inline]
    fn from_residual(_: Option<Infallible>) -> Self { None }
}

/// Yields a value once, or not at all.
#[derive(Clone, Debug)]
pub struct IntoIter<T>(Option<T>);
pub type Iter<'a, T> = IntoIter<&'a T>;
pub type IterMut<'a, T> = IntoIter<&'a mut T>;

impl<T> Iterator for IntoIter<T> {
    type Item = T;
    #[inline]
    fn next(&mut self) -> Option<T> { self.0.take() }
    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) { iter::exactly(self.0.is_some() as usize) }
}
impl<T> DoubleEndedIterator for IntoIter<T> {
    #[inline]
    fn next_back(&mut self) -> Option<T> { self.0.take() }
}
impl<T> ExactSizeIterator for IntoIter<T> {}
impl<T> FusedIterator for IntoIter<T> {}

impl<T> IntoIterator for Option<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;
    #[inline] fn into_iter(self) -> IntoIter<T> { IntoIter(self) }
}
impl<'a, T> IntoIterator for &'a Option<T> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;
    #[inline] fn into_iter(self) -> Iter<'a, T> { self.iter() }
}
impl<'a, T> IntoIterator for &'a mut Option<T> {
    type Item = &'a mut T;
    type IntoIter = IterMut<'a, T>;
    #[inline] fn into_iter(self) -> IterMut<'a, T> { self.iter_mut() }
}

impl<T, C: FromIterator<T>> FromIterator<Option<T>> for Option<C> {
    fn from_iter<I: IntoIterator<Item = Option<T>>>(items: I) -> Self {
        items.into_iter().map(|item| item.ok_or(())).collect::<Result<C, ()>>().ok()
    }
}
impl<T, S: Sum<T>> Sum<Option<T>> for Option<S> {
    fn sum<I: Iterator<Item = Option<T>>>(items: I) -> Self {
        items.map(|item| item.ok_or(())).sum::<Result<S, ()>>().ok()
    }
}
impl<T, P: Product<T>> Product<Option<T>> for Option<P> {
    fn product<I: Iterator<Item = Option<T>>>(items: I) -> Self {
        items.map(|item| item.ok_or(())).product::<Result<P, ()>>().ok()
    }
}
