//! Conversions between types.

pub trait From<T>: Sized {
    fn from(value: T) -> Self;
}

pub trait Into<T>: Sized {
    fn into(self) -> T;
}

pub trait TryFrom<T>: Sized {
    type Error;
    fn try_from(value: T) -> Result<Self, Self::Error>;
}

pub trait TryInto<T>: Sized {
    type Error;
    fn try_into(self) -> Result<T, Self::Error>;
}

pub trait AsRef<T: ?Sized> {
    fn as_ref(&self) -> &T;
}

pub trait AsMut<T: ?Sized> {
    fn as_mut(&mut self) -> &mut T;
}

/// The error of a conversion that cannot fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Infallible {}

#[inline]
pub const fn identity<T>(value: T) -> T { value }

impl<T> From<T> for T {
    #[inline]
    fn from(value: T) -> T { value }
}

impl<T, U: From<T>> Into<U> for T {
    #[inline]
    #[track_caller]
    fn into(self) -> U { U::from(self) }
}

impl<T, U: Into<T>> TryFrom<U> for T {
    type Error = Infallible;
    #[inline]
    fn try_from(value: U) -> Result<T, Infallible> { Ok(value.into()) }
}

impl<T, U: TryFrom<T>> TryInto<U> for T {
    type Error = U::Error;
    #[inline]
    fn try_into(self) -> Result<U, U::Error> { U::try_from(self) }
}

impl<T: AsRef<U> + ?Sized, U: ?Sized> AsRef<U> for &T {
    #[inline]
    fn as_ref(&self) -> &U { T::as_ref(*self) }
}

impl<T: AsRef<U> + ?Sized, U: ?Sized> AsRef<U> for &mut T {
    #[inline]
    fn as_ref(&self) -> &U { T::as_ref(&**self) }
}

impl<T: AsMut<U> + ?Sized, U: ?Sized> AsMut<U> for &mut T {
    #[inline]
    fn as_mut(&mut self) -> &mut U { T::as_mut(&mut **self) }
}
