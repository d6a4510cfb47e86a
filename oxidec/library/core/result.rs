//! A value, or the error that prevented it.

use crate::convert::Infallible;
use crate::fmt::Debug;
use crate::hint;
use crate::iter::{Product, Sum};
use crate::ops::{ControlFlow, Deref, DerefMut, FromResidual, Try};

pub use crate::option::{IntoIter, Iter, IterMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Result<T, E> {
    Ok(T),
    Err(E),
}

impl<T, E> Result<T, E> {
    #[inline] pub const fn is_ok(&self) -> bool { matches!(*self, Ok(_)) }
    #[inline] pub const fn is_err(&self) -> bool { matches!(*self, Err(_)) }
    #[inline] pub fn is_ok_and(self, f: impl FnOnce(T) -> bool) -> bool { self.ok().is_some_and(f) }
    #[inline] pub fn is_err_and(self, f: impl FnOnce(E) -> bool) -> bool { self.err().is_some_and(f) }
    #[inline] pub fn ok(self) -> Option<T> { if let Ok(value) = self { Some(value) } else { None } }
    #[inline] pub fn err(self) -> Option<E> { if let Err(error) = self { Some(error) } else { None } }
    #[inline] pub fn iter(&self) -> Iter<'_, T> { self.as_ref().into_iter() }
    #[inline] pub fn iter_mut(&mut self) -> IterMut<'_, T> { self.as_mut().into_iter() }

    #[inline]
    pub const fn as_ref(&self) -> Result<&T, &E> {
        match self { Ok(value) => Ok(value), Err(error) => Err(error) }
    }
    #[inline]
    pub const fn as_mut(&mut self) -> Result<&mut T, &mut E> {
        match self { Ok(value) => Ok(value), Err(error) => Err(error) }
    }
    #[inline]
    pub fn as_deref(&self) -> Result<&T::Target, &E> where T: Deref { self.as_ref().map(T::deref) }
    #[inline]
    pub fn as_deref_mut(&mut self) -> Result<&mut T::Target, &mut E> where T: DerefMut {
        self.as_mut().map(T::deref_mut)
    }

    #[inline]
    pub fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Result<U, E> {
        match self { Ok(value) => Ok(f(value)), Err(error) => Err(error) }
    }
    #[inline]
    pub fn map_err<F, O: FnOnce(E) -> F>(self, f: O) -> Result<T, F> {
        match self { Ok(value) => Ok(value), Err(error) => Err(f(error)) }
    }
    #[inline]
    pub fn map_or<U, F: FnOnce(T) -> U>(self, default: U, f: F) -> U {
        if let Ok(value) = self { f(value) } else { default }
    }
    #[inline]
    pub fn map_or_else<U, D: FnOnce(E) -> U, F: FnOnce(T) -> U>(self, default: D, f: F) -> U {
        match self { Ok(value) => f(value), Err(error) => default(error) }
    }
    #[inline]
    pub fn inspect<F: FnOnce(&T)>(self, f: F) -> Self {
        if let Ok(value) = &self { f(value) }
        self
    }
    #[inline]
    pub fn inspect_err<F: FnOnce(&E)>(self, f: F) -> Self {
        if let Err(error) = &self { f(error) }
        self
    }

    #[inline]
    #[track_caller]
    pub fn expect(self, message: &str) -> T where E: Debug {
        match self { Ok(value) => value, Err(error) => panic!("{}: {:?}", message, error) }
    }
    #[inline]
    #[track_caller]
    pub fn expect_err(self, message: &str) -> E where T: Debug {
        match self { Ok(value) => panic!("{}: {:?}", message, value), Err(error) => error }
    }
    #[inline]
    #[track_caller]
    pub fn unwrap(self) -> T where E: Debug {
        match self {
            Ok(value) => value,
            Err(error) => panic!("called `Result::unwrap()` on an `Err` value: {:?}", error),
        }
    }
    #[inline]
    #[track_caller]
    pub fn unwrap_err(self) -> E where T: Debug {
        self.expect_err("called `Result::unwrap_err()` on an `Ok` value")
    }
    #[inline]
    pub unsafe fn unwrap_unchecked(self) -> T {
        if let Ok(value) = self { value } else { unsafe { hint::unreachable_unchecked() } }
    }
    #[inline]
    pub unsafe fn unwrap_err_unchecked(self) -> E {
        if let Err(error) = self { error } else { unsafe { hint::unreachable_unchecked() } }
    }
    #[inline]
    pub fn unwrap_or(self, default: T) -> T { if let Ok(value) = self { value } else { default } }
    #[inline]
    pub fn unwrap_or_else<F: FnOnce(E) -> T>(self, default: F) -> T {
        match self { Ok(value) => value, Err(error) => default(error) }
    }
    #[inline]
    pub fn unwrap_or_default(self) -> T where T: Default {
        if let Ok(value) = self { value } else { T::default() }
    }

    #[inline]
    pub fn and<U>(self, other: Result<U, E>) -> Result<U, E> {
        if let Err(error) = self { Err(error) } else { other }
    }
    #[inline]
    pub fn and_then<U, F: FnOnce(T) -> Result<U, E>>(self, f: F) -> Result<U, E> {
        match self { Ok(value) => f(value), Err(error) => Err(error) }
    }
    #[inline]
    pub fn or<F>(self, other: Result<T, F>) -> Result<T, F> {
        if let Ok(value) = self { Ok(value) } else { other }
    }
    #[inline]
    pub fn or_else<F, O: FnOnce(E) -> Result<T, F>>(self, f: O) -> Result<T, F> {
        match self { Ok(value) => Ok(value), Err(error) => f(error) }
    }
}

macro_rules! reference_results {
    ($($reference:ty),*) => { $(
        impl<T, E> Result<$reference, E> {
            #[inline]
            pub const fn copied(self) -> Result<T, E> where T: Copy {
                match self { Ok(value) => Ok(*value), Err(error) => Err(error) }
            }
            #[inline]
            pub fn cloned(self) -> Result<T, E> where T: Clone { self.map(|value| T::clone(value)) }
        }
    )* };
}
reference_results!(&T, &mut T);

impl<T, E> Result<Option<T>, E> {
    #[inline]
    pub const fn transpose(self) -> Option<Result<T, E>> {
        match self {
            Ok(None) => None,
            Ok(Some(value)) => Some(Ok(value)),
            Err(error) => Some(Err(error)),
        }
    }
}

impl<T, E> Result<Result<T, E>, E> {
    #[inline]
    pub const fn flatten(self) -> Result<T, E> {
        match self { Ok(inner) => inner, Err(error) => Err(error) }
    }
}

impl<T, E> Try for Result<T, E> {
    type Output = T;
    type Residual = Result<Infallible, E>;

    #[inline]
    fn from_output(value: T) -> Self { Ok(value) }

    #[inline]
    fn branch(self) -> ControlFlow<Result<Infallible, E>, T> {
        match self {
            Ok(value) => ControlFlow::Continue(value),
            Err(error) => ControlFlow::Break(Err(error)),
        }
    }
}

impl<T, E, F: From<E>> FromResidual<Result<Infallible, E>> for Result<T, F> {
    #[inline]
    #[track_caller]
    fn from_residual(residual: Result<Infallible, E>) -> Self {
        match residual { Ok(never) => match never {}, Err(error) => Err(F::from(error)) }
    }
}

impl<T, E> IntoIterator for Result<T, E> {
    type Item = T;
    type IntoIter = IntoIter<T>;
    #[inline] fn into_iter(self) -> IntoIter<T> { self.ok().into_iter() }
}
impl<'a, T, E> IntoIterator for &'a Result<T, E> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;
    #[inline] fn into_iter(self) -> Iter<'a, T> { self.iter() }
}
impl<'a, T, E> IntoIterator for &'a mut Result<T, E> {
    type Item = &'a mut T;
    type IntoIter = IterMut<'a, T>;
    #[inline] fn into_iter(self) -> IterMut<'a, T> { self.iter_mut() }
}

/// Yields the values before the first error, and keeps that error.
struct UntilError<I, E> {
    items: I,
    error: Option<E>,
}

impl<T, E, I: Iterator<Item = Result<T, E>>> Iterator for UntilError<I, E> {
    type Item = T;
    #[inline]
    fn next(&mut self) -> Option<T> {
        match self.items.next()? {
            Ok(value) => return Some(value),
            Err(error) => self.error = Some(error),
        }
        None
    }
}

macro_rules! gather_until_error {
    ($($Trait:ident $method:ident $Source:ident;)*) => { $(
        impl<T, E, C: $Trait<T>> $Trait<Result<T, E>> for Result<C, E> {
            #[inline]
            fn $method<I: $Source<Item = Result<T, E>>>(items: I) -> Self {
                let mut values = UntilError { items: items.into_iter(), error: None::<E> };
                let gathered = C::$method(&mut values);
                if let Some(error) = values.error { Err(error) } else { Ok(gathered) }
            }
        }
    )* };
}
gather_until_error!(FromIterator from_iter IntoIterator; Sum sum Iterator; Product product Iterator;);
