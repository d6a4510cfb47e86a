//! Text as C and the operating system have it.
#![incomplete]

pub use ::alloc::ffi::{CString, NulError};
pub use core::ffi::*;

use crate::borrow::{Borrow, Cow};
use crate::fmt;
use crate::ops::Deref;

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct OsStr([u8]);

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OsString(pub(crate) Vec<u8>);

#[lacks(display, eq_ignore_ascii_case, into_os_string, is_ascii, make_ascii_lowercase, make_ascii_uppercase)]
#[lacks(to_ascii_lowercase, to_ascii_uppercase, from_encoded_bytes_unchecked)]
impl OsStr {
    pub(crate) fn of(bytes: &[u8]) -> &OsStr { unsafe { &*(bytes as *const [u8] as *const OsStr) } }
    pub fn new<S: AsRef<OsStr> + ?Sized>(text: &S) -> &OsStr { text.as_ref() }
    pub fn as_encoded_bytes(&self) -> &[u8] { &self.0 }
    pub fn len(&self) -> usize { self.0.len() }
    pub fn is_empty(&self) -> bool { self.0.is_empty() }
    pub fn to_str(&self) -> Option<&str> { str::from_utf8(&self.0).ok() }
    pub fn to_string_lossy(&self) -> Cow<'_, str> { String::from_utf8_lossy(&self.0) }
    pub fn to_os_string(&self) -> OsString { OsString(self.0.to_vec()) }
}

#[lacks(capacity, into_boxed_os_str, leak, reserve, reserve_exact, shrink_to, shrink_to_fit, with_capacity)]
#[lacks(from_encoded_bytes_unchecked, try_reserve, try_reserve_exact)]
impl OsString {
    pub const fn new() -> OsString { OsString(Vec::new()) }
    pub fn as_os_str(&self) -> &OsStr { self }
    pub fn clear(&mut self) { self.0.clear() }
    pub fn push<S: AsRef<OsStr>>(&mut self, text: S) { self.0.extend_from_slice(&text.as_ref().0) }
    pub fn into_encoded_bytes(self) -> Vec<u8> { self.0 }
    pub fn into_string(self) -> Result<String, OsString> { String::from_utf8(self.0).map_err(|error| OsString(error.into_bytes())) }
}

/// Ties an owned type to the borrowed one that it holds.
macro_rules! owns {
    ($Owned:ident $Borrowed:ident, |$owned:ident| $view:expr, |$borrowed:ident| $copy:expr) => {
        impl Deref for $Owned {
            type Target = $Borrowed;
            fn deref(&self) -> &$Borrowed { let $owned = self; $view }
        }
        impl Borrow<$Borrowed> for $Owned {
            fn borrow(&self) -> &$Borrowed { self }
        }
        impl ToOwned for $Borrowed {
            type Owned = $Owned;
            fn to_owned(&self) -> $Owned { let $borrowed = self; $copy }
        }
        impl<'a> From<&'a $Borrowed> for Cow<'a, $Borrowed> {
            fn from(value: &'a $Borrowed) -> Self { Cow::Borrowed(value) }
        }
        impl From<$Owned> for Cow<'_, $Borrowed> {
            fn from(value: $Owned) -> Self { Cow::Owned(value) }
        }
        impl From<Cow<'_, $Borrowed>> for $Owned {
            fn from(value: Cow<'_, $Borrowed>) -> Self { value.into_owned() }
        }
        impl fmt::Debug for $Owned {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { fmt::Debug::fmt(&**self, f) }
        }
        impl fmt::Debug for $Borrowed {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { fmt::Debug::fmt(&*self.to_string_lossy(), f) }
        }
    };
}
pub(crate) use owns;
owns!(OsString OsStr, |text| OsStr::of(&text.0), |text| text.to_os_string());

macro_rules! as_os_str {
    ($($t:ty, |$text:ident| $bytes:expr;)*) => { $(
        impl AsRef<OsStr> for $t {
            fn as_ref(&self) -> &OsStr { let $text = self; OsStr::of($bytes) }
        }
    )* };
}
as_os_str!(OsStr, |text| &text.0; OsString, |text| &text.0; str, |text| text.as_bytes(); String, |text| text.as_bytes(););

macro_rules! equal_as_os_str {
    ($($left:ty, $right:ty;)*) => { $(
        impl PartialEq<$right> for $left {
            fn eq(&self, other: &$right) -> bool { OsStr::new(self).0 == OsStr::new(other).0 }
        }
    )* };
}
equal_as_os_str!(OsStr, str; str, OsStr; OsString, str; OsString, &str; &str, OsString; OsString, &OsStr; &OsStr, OsString;);
equal_as_os_str!(str, OsString; OsString, OsStr; OsStr, OsString;);

impl From<String> for OsString {
    fn from(text: String) -> OsString { OsString(text.into_bytes()) }
}
impl<S: AsRef<OsStr> + ?Sized> From<&S> for OsString {
    fn from(text: &S) -> OsString { text.as_ref().to_os_string() }
}
impl<'a> TryFrom<&'a OsStr> for &'a str {
    type Error = crate::str::Utf8Error;
    fn try_from(text: &'a OsStr) -> Result<&'a str, Self::Error> { str::from_utf8(&text.0) }
}
impl Default for &OsStr {
    fn default() -> Self { OsStr::new("") }
}

#[doc(hidden)]
pub trait OsStrExt {
    fn from_bytes(bytes: &[u8]) -> &Self;
    fn as_bytes(&self) -> &[u8];
}
impl OsStrExt for OsStr {
    fn from_bytes(bytes: &[u8]) -> &OsStr { OsStr::of(bytes) }
    fn as_bytes(&self) -> &[u8] { &self.0 }
}

#[doc(hidden)]
pub trait OsStringExt {
    fn from_vec(bytes: Vec<u8>) -> Self;
    fn into_vec(self) -> Vec<u8>;
}
impl OsStringExt for OsString {
    fn from_vec(bytes: Vec<u8>) -> OsString { OsString(bytes) }
    fn into_vec(self) -> Vec<u8> { self.0 }
}
