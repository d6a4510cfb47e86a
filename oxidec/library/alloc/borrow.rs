//! Owning what was borrowed.

pub use core::borrow::{Borrow, BorrowMut};

use crate::string::String;
use crate::vec::Vec;
use core::fmt;
use core::ops::{Add, AddAssign, Deref};

pub trait ToOwned {
    type Owned: Borrow<Self>;
    fn to_owned(&self) -> Self::Owned;
    fn clone_into(&self, target: &mut Self::Owned) { *target = self.to_owned() }
}

impl<T: Clone> ToOwned for T {
    type Owned = T;
    #[host_only = ""]
    fn to_owned(&self) -> T { self.clone() }
}
impl<T: Clone> ToOwned for [T] {
    type Owned = Vec<T>;
    fn to_owned(&self) -> Vec<T> { self.to_vec() }
}
impl ToOwned for str {
    type Owned = String;
    fn to_owned(&self) -> String { String::from(self) }
}

pub enum Cow<'a, B: ?Sized + ToOwned + 'a> {
    Borrowed(&'a B),
    Owned(B::Owned),
}

impl<B: ?Sized + ToOwned> Cow<'_, B> {
    pub fn into_owned(self) -> B::Owned {
        match self { Cow::Borrowed(value) => value.to_owned(), Cow::Owned(value) => value }
    }
    pub fn to_mut(&mut self) -> &mut B::Owned {
        if let Cow::Borrowed(value) = *self {
            *self = Cow::Owned(value.to_owned());
        }
        match self { Cow::Owned(value) => value, Cow::Borrowed(_) => unreachable!() }
    }
}

impl<B: ?Sized + ToOwned> Deref for Cow<'_, B> {
    type Target = B;
    fn deref(&self) -> &B {
        match self { Cow::Borrowed(value) => value, Cow::Owned(value) => value.borrow() }
    }
}

acts_as_target!(['a, B: ?Sized + ToOwned] Cow<'a, B> => B);

impl<'b, B: ?Sized + ToOwned + PartialEq<C>, C: ?Sized + ToOwned> PartialEq<Cow<'b, C>> for Cow<'_, B> {
    fn eq(&self, other: &Cow<'b, C>) -> bool { B::eq(self, other) }
}
impl<T: Clone + PartialEq<U>, U> PartialEq<Vec<U>> for Cow<'_, [T]> {
    fn eq(&self, other: &Vec<U>) -> bool { **self == **other }
}
impl<T: Clone + PartialEq<U>, U> PartialEq<&[U]> for Cow<'_, [T]> {
    fn eq(&self, other: &&[U]) -> bool { **self == **other }
}
impl<B: ?Sized + ToOwned + fmt::Display> fmt::Display for Cow<'_, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { B::fmt(self, f) }
}
impl<B: ?Sized + ToOwned> Clone for Cow<'_, B> {
    fn clone(&self) -> Self { if let Cow::Borrowed(value) = *self { Cow::Borrowed(value) } else { Cow::Owned(B::to_owned(self)) } }
}
impl<B: ?Sized + ToOwned<Owned: Default>> Default for Cow<'_, B> {
    fn default() -> Self { Cow::Owned(Default::default()) }
}

impl<'a> From<&'a str> for Cow<'a, str> {
    fn from(text: &'a str) -> Self { Cow::Borrowed(text) }
}
impl<'a> From<&'a String> for Cow<'a, str> {
    fn from(text: &'a String) -> Self { Cow::Borrowed(text.as_str()) }
}
impl From<String> for Cow<'_, str> {
    fn from(text: String) -> Self { Cow::Owned(text) }
}
impl<'a, T: Clone> From<&'a [T]> for Cow<'a, [T]> {
    fn from(items: &'a [T]) -> Self { Cow::Borrowed(items) }
}
impl<T: Clone> From<Vec<T>> for Cow<'_, [T]> {
    fn from(items: Vec<T>) -> Self { Cow::Owned(items) }
}
impl<T: Clone> From<Cow<'_, [T]>> for Vec<T> {
    fn from(items: Cow<'_, [T]>) -> Self { items.into_owned() }
}
impl<'a, T: Clone> From<&'a Vec<T>> for Cow<'a, [T]> {
    fn from(items: &'a Vec<T>) -> Self { Cow::Borrowed(items) }
}
impl<'a, T: Clone, const N: usize> From<&'a [T; N]> for Cow<'a, [T]> {
    fn from(items: &'a [T; N]) -> Self { Cow::Borrowed(items) }
}
impl<B: ?Sized + ToOwned<Owned: FromIterator<Item>>, Item> FromIterator<Item> for Cow<'_, B> {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self { Cow::Owned(items.into_iter().collect()) }
}

macro_rules! appended {
    ($($Text:ty),*) => { $(
        impl<'a> AddAssign<$Text> for Cow<'a, str> {
            fn add_assign(&mut self, text: $Text) { self.to_mut().push_str(&text) }
        }
        impl<'a> Add<$Text> for Cow<'a, str> {
            type Output = Self;
            fn add(mut self, text: $Text) -> Self {
                self += text;
                self
            }
        }
    )* };
}
appended!(&'a str, Cow<'a, str>);
