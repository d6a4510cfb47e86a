//! Growable text.
#![incomplete]
#![host_only = "the heap (`String`) on a device"]

use crate::borrow::Cow;
use crate::boxed::Box;
use crate::vec::{self, Vec};
use core::convert::Infallible;
use core::fmt;
use core::ops::{Add, AddAssign, Deref, DerefMut, Index, IndexMut, Range, RangeBounds};
use core::slice::{self, SliceIndex};
use core::str::pattern::Pattern;
use core::str::{self, FromStr, Utf8Error};

#[derive(Default)]
pub struct String {
    bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FromUtf8Error {
    bytes: Vec<u8>,
    error: Utf8Error,
}

impl FromUtf8Error {
    pub fn as_bytes(&self) -> &[u8] { &self.bytes }
    pub fn into_bytes(self) -> Vec<u8> { self.bytes }
    pub fn utf8_error(&self) -> Utf8Error { self.error }
}
impl fmt::Display for FromUtf8Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { fmt::Display::fmt(&self.error, f) }
}
impl core::error::Error for FromUtf8Error {}

pub type ParseError = core::convert::Infallible;
pub type Drain<'a> = vec::IntoIter<char>;

#[lacks(from_utf16, from_utf16_lossy, from_raw_parts, into_raw_parts, try_reserve, try_reserve_exact, extend_from_within)]
impl String {
    pub const fn new() -> String { String { bytes: Vec::new() } }
    pub fn with_capacity(capacity: usize) -> String { String { bytes: Vec::with_capacity(capacity) } }
    pub unsafe fn from_utf8_unchecked(bytes: Vec<u8>) -> String { String { bytes } }

    pub fn from_utf8(bytes: Vec<u8>) -> Result<String, FromUtf8Error> {
        match str::from_utf8(&bytes) {
            Ok(_) => Ok(String { bytes }),
            Err(error) => Err(FromUtf8Error { bytes, error }),
        }
    }

    #[precompiled]
    pub fn from_utf8_lossy(mut bytes: &[u8]) -> Cow<'_, str> {
        let mut mended = String::new();
        loop {
            match str::from_utf8(bytes) {
                Ok(text) => return if mended.is_empty() { Cow::Borrowed(text) } else { Cow::Owned(mended + text) },
                Err(error) => {
                    let (valid, rest) = bytes.split_at(error.valid_up_to());
                    mended.push_str(unsafe { str::from_utf8_unchecked(valid) });
                    mended.push(char::REPLACEMENT_CHARACTER);
                    bytes = rest.split_at(error.error_len().unwrap_or(rest.len())).1;
                }
            }
        }
    }

    #[doc(hidden)]
    #[precompiled]
    pub fn with_formatted(mut self, arguments: fmt::Arguments<'_>) -> String {
        let outcome = fmt::write(&mut self, arguments);
        assert!(outcome.is_ok(), "a formatting trait implementation returned an error when the underlying stream did not: Error");
        self
    }

    pub const fn as_str(&self) -> &str { unsafe { str::from_utf8_unchecked(self.bytes.as_slice()) } }
    pub const fn as_mut_str(&mut self) -> &mut str { unsafe { str::from_utf8_unchecked_mut(self.bytes.as_mut_slice()) } }
    pub const fn as_bytes(&self) -> &[u8] { self.bytes.as_slice() }
    pub const unsafe fn as_mut_vec(&mut self) -> &mut Vec<u8> { &mut self.bytes }
    pub const fn len(&self) -> usize { self.bytes.len() }
    pub const fn is_empty(&self) -> bool { self.bytes.is_empty() }
    pub const fn capacity(&self) -> usize { self.bytes.capacity() }
    pub fn into_bytes(self) -> Vec<u8> { self.bytes }
    pub fn into_boxed_str(self) -> Box<str> { Box::from(self) }
    pub fn leak<'a>(self) -> &'a mut str { unsafe { str::from_utf8_unchecked_mut(self.bytes.leak()) } }
    pub fn reserve(&mut self, additional: usize) { self.bytes.reserve(additional) }
    pub fn reserve_exact(&mut self, additional: usize) { self.bytes.reserve_exact(additional) }
    pub fn shrink_to_fit(&mut self) { self.bytes.shrink_to_fit() }
    pub fn shrink_to(&mut self, capacity: usize) { self.bytes.shrink_to(capacity) }
    pub fn clear(&mut self) { self.bytes.clear() }

    #[precompiled] pub fn push_str(&mut self, text: &str) { unsafe { self.bytes.append_raw(text.as_ptr(), text.len()) } }
    #[precompiled] pub fn push(&mut self, c: char) { self.push_str(c.encode_utf8(&mut [0; 4])) }

    pub fn pop(&mut self) -> Option<char> {
        let last = self.chars().next_back()?;
        self.truncate(self.len() - last.len_utf8());
        Some(last)
    }

    #[track_caller]
    pub fn truncate(&mut self, new_len: usize) {
        if new_len <= self.len() {
            assert!(self.is_char_boundary(new_len));
            self.bytes.truncate(new_len);
        }
    }

    #[track_caller]
    pub fn split_off(&mut self, at: usize) -> String {
        assert!(self.is_char_boundary(at));
        String { bytes: self.bytes.split_off(at) }
    }

    #[track_caller]
    pub fn remove(&mut self, at: usize) -> char {
        let removed = self[at..].chars().next().expect("cannot remove a char from the end of a string");
        self.replace_between(at..at + removed.len_utf8(), "");
        removed
    }

    #[track_caller] pub fn insert(&mut self, at: usize, c: char) { self.insert_str(at, c.encode_utf8(&mut [0; 4])) }
    #[track_caller] pub fn insert_str(&mut self, at: usize, text: &str) { self.replace_between(at..at, text) }
    #[track_caller]
    pub fn replace_range<R: RangeBounds<usize>>(&mut self, range: R, text: &str) { self.replace_between(slice::range(range, ..self.len()), text) }

    #[precompiled]
    #[track_caller]
    fn replace_between(&mut self, range: Range<usize>, text: &str) {
        let tail = self.split_off(range.end);
        self.truncate(range.start);
        self.push_str(text);
        self.push_str(&tail);
    }

    #[track_caller]
    pub fn drain<R: RangeBounds<usize>>(&mut self, range: R) -> Drain<'_> {
        let range = slice::range(range, ..self.len());
        let removed = Vec::from_iter(self[range.clone()].chars());
        self.replace_between(range, "");
        removed.into_iter()
    }

    pub fn retain<F: FnMut(char) -> bool>(&mut self, mut keep: F) { *self = self.chars().filter(|c| keep(*c)).collect() }
}

pub trait ToString {
    fn to_string(&self) -> String;
}

impl<T: fmt::Display + ?Sized> ToString for T {
    fn to_string(&self) -> String { format!("{}", self) }
}

impl Deref for String {
    type Target = str;
    fn deref(&self) -> &str { self.as_str() }
}
impl DerefMut for String {
    fn deref_mut(&mut self) -> &mut str { self.as_mut_str() }
}
impl AsRef<[u8]> for String {
    fn as_ref(&self) -> &[u8] { self.as_bytes() }
}
impl<I: SliceIndex<str>> Index<I> for String {
    type Output = I::Output;
    fn index(&self, index: I) -> &I::Output { Index::index(self.as_str(), index) }
}
impl<I: SliceIndex<str>> IndexMut<I> for String {
    fn index_mut(&mut self, index: I) -> &mut I::Output { IndexMut::index_mut(self.as_mut_str(), index) }
}

acts_as_target!([] String => str);

macro_rules! equal_as_text {
    ($($left:ty, $right:ty;)*) => { $(
        impl PartialEq<$right> for $left {
            fn eq(&self, other: &$right) -> bool { self.as_bytes() == other.as_bytes() }
        }
    )* };
}
equal_as_text! {
    String, String; String, str; String, &str; str, String; &str, String;
    Cow<'_, str>, str; Cow<'_, str>, &str; Cow<'_, str>, String; str, Cow<'_, str>; &str, Cow<'_, str>; String, Cow<'_, str>;
}

impl Clone for String {
    fn clone(&self) -> String { String::from(self.as_str()) }
    fn clone_from(&mut self, source: &String) { self.bytes.clone_from(&source.bytes) }
}
impl fmt::Display for String {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.pad(self) }
}
impl fmt::Write for String {
    fn write_str(&mut self, text: &str) -> fmt::Result { Ok(self.push_str(text)) }
}
impl Add<&str> for String {
    type Output = String;
    fn add(mut self, text: &str) -> String {
        self.push_str(text);
        self
    }
}
impl AddAssign<&str> for String {
    fn add_assign(&mut self, text: &str) { self.push_str(text) }
}
impl FromStr for String {
    type Err = Infallible;
    fn from_str(text: &str) -> Result<String, Infallible> { Ok(String::from(text)) }
}
impl Pattern for &String {
    fn prefix_len(&mut self, text: &str) -> Option<usize> { self.as_str().prefix_len(text) }
    fn suffix_len(&mut self, text: &str) -> Option<usize> { self.as_str().suffix_len(text) }
}

impl From<&str> for String {
    #[precompiled]
    fn from(text: &str) -> String { String::with_capacity(text.len()) + text }
}
impl From<String> for Vec<u8> {
    fn from(text: String) -> Vec<u8> { text.bytes }
}

macro_rules! from_text {
    ($($Source:ty),*) => { $(
        impl From<$Source> for String {
            fn from(text: $Source) -> String { String::from(&*text as &str) }
        }
    )* };
}
from_text!(&mut str, &String, Box<str>, Cow<'_, str>);

impl TryFrom<Vec<u8>> for String {
    type Error = FromUtf8Error;
    fn try_from(bytes: Vec<u8>) -> Result<String, FromUtf8Error> { String::from_utf8(bytes) }
}

impl AsMut<str> for String {
    fn as_mut(&mut self) -> &mut str { self }
}

impl From<char> for String {
    fn from(c: char) -> String { String::from(c.encode_utf8(&mut [0; 4])) }
}

macro_rules! gathered_from {
    ($($Piece:ty, |$text:ident, $piece:pat_param| $add:expr;)*) => { $(
        impl<'a> Extend<$Piece> for String {
            fn extend<I: IntoIterator<Item = $Piece>>(&mut self, pieces: I) {
                let $text = self;
                for $piece in pieces {
                    $add;
                }
            }
        }
        impl<'a> FromIterator<$Piece> for String {
            fn from_iter<I: IntoIterator<Item = $Piece>>(pieces: I) -> String {
                let mut text = String::new();
                text.extend(pieces);
                text
            }
        }
        impl<'a> FromIterator<$Piece> for Box<str> {
            fn from_iter<I: IntoIterator<Item = $Piece>>(pieces: I) -> Box<str> { String::from_iter(pieces).into_boxed_str() }
        }
    )* };
}
gathered_from! {
    char, |text, c| text.push(c);
    &'a char, |text, c| text.push(*c);
    &'a str, |text, piece| text.push_str(piece);
    String, |text, piece| text.push_str(&piece);
    Box<str>, |text, piece| text.push_str(&piece);
    Cow<'a, str>, |text, piece| text.push_str(&piece);
}
