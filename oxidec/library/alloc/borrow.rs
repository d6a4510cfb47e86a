//! Owning what was borrowed.

pub use core::borrow::{Borrow, BorrowMut};

use crate::string::String;
use crate::vec::Vec;
use core::fmt;
use core::ops::Deref;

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

impl<B: ?Sized + ToOwned + PartialEq> PartialEq for Cow<'_, B> {
    fn eq(&self, other: &Self) -> bool { B::eq(self, other) }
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
