//! Text.
#![incomplete]

mod index;
pub mod pattern;
mod search;
mod utf8;

pub use search::{Lines, MatchIndices, Matches, Split, SplitN, SplitWhitespace};
pub use utf8::{Utf8Error, from_utf8, from_utf8_mut};

use crate::cmp::Ordering;
use crate::iter::{Copied, FusedIterator};
use crate::slice;

#[inline]
pub const unsafe fn from_utf8_unchecked(bytes: &[u8]) -> &str { unsafe { &*(bytes as *const [u8] as *const str) } }

#[inline]
pub const unsafe fn from_utf8_unchecked_mut(bytes: &mut [u8]) -> &mut str {
    unsafe { &mut *(bytes as *mut [u8] as *mut str) }
}

pub type Bytes<'a> = Copied<slice::Iter<'a, u8>>;
pub type RMatchIndices<'a, P> = crate::iter::Rev<MatchIndices<'a, P>>;
pub type RMatches<'a, P> = crate::iter::Rev<Matches<'a, P>>;
pub type RSplit<'a, P> = crate::iter::Rev<Split<'a, P>>;
pub use {RSplit as RSplitN, SplitWhitespace as SplitAsciiWhitespace};

#[inline]
const fn is_continuation(byte: u8) -> bool { byte & 0xC0 == 0x80 }

pub trait FromStr: Sized {
    type Err;
    fn from_str(text: &str) -> Result<Self, Self::Err>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseBoolError;
crate::error::described!(ParseBoolError, |_| "provided string was not `true` or `false`";);

impl FromStr for bool {
    type Err = ParseBoolError;
    fn from_str(text: &str) -> Result<bool, ParseBoolError> {
        match text { "true" => Ok(true), "false" => Ok(false), _ => Err(ParseBoolError) }
    }
}

#[lacks(encode_utf16, escape_debug, escape_default, escape_unicode, lines_any, slice_unchecked, slice_mut_unchecked)]
#[lacks(split_at_mut, split_at_mut_checked, trim_left, trim_right, trim_left_matches, trim_right_matches)]
impl str {
    #[inline] pub const fn as_bytes(&self) -> &[u8] { unsafe { &*(self as *const str as *const [u8]) } }
    #[inline] pub const fn as_ptr(&self) -> *const u8 { self as *const str as *const u8 }
    #[inline] pub const fn len(&self) -> usize { self.as_bytes().len() }
    #[inline] pub const fn is_empty(&self) -> bool { self.len() == 0 }
    #[inline] pub fn bytes(&self) -> Bytes<'_> { self.as_bytes().iter().copied() }
    #[inline] pub fn chars(&self) -> Chars<'_> { Chars(self.as_bytes()) }

    #[inline] pub const fn as_mut_ptr(&mut self) -> *mut u8 { self as *mut str as *mut u8 }
    #[inline] pub const unsafe fn as_bytes_mut(&mut self) -> &mut [u8] { unsafe { &mut *(self as *mut str as *mut [u8]) } }
    pub fn char_indices(&self) -> CharIndices<'_> { CharIndices { offset: 0, chars: self.chars() } }
    pub fn parse<F: FromStr>(&self) -> Result<F, F::Err> { F::from_str(self) }

    pub const fn from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error> { from_utf8(bytes) }
    pub const fn from_utf8_mut(bytes: &mut [u8]) -> Result<&mut str, Utf8Error> { from_utf8_mut(bytes) }
    pub const unsafe fn from_utf8_unchecked(bytes: &[u8]) -> &str { unsafe { from_utf8_unchecked(bytes) } }
    pub const unsafe fn from_utf8_unchecked_mut(bytes: &mut [u8]) -> &mut str { unsafe { from_utf8_unchecked_mut(bytes) } }

    pub const fn is_ascii(&self) -> bool { self.as_bytes().is_ascii() }
    pub const fn eq_ignore_ascii_case(&self, other: &str) -> bool { self.as_bytes().eq_ignore_ascii_case(other.as_bytes()) }
    pub const fn make_ascii_lowercase(&mut self) { unsafe { self.as_bytes_mut() }.make_ascii_lowercase() }
    pub const fn make_ascii_uppercase(&mut self) { unsafe { self.as_bytes_mut() }.make_ascii_uppercase() }
    pub const fn trim_ascii(&self) -> &str { unsafe { from_utf8_unchecked(self.as_bytes().trim_ascii()) } }
    pub const fn trim_ascii_start(&self) -> &str { unsafe { from_utf8_unchecked(self.as_bytes().trim_ascii_start()) } }
    pub const fn trim_ascii_end(&self) -> &str { unsafe { from_utf8_unchecked(self.as_bytes().trim_ascii_end()) } }

    /// The caller knows that `at` is a boundary.
    #[inline] const fn head(&self, at: usize) -> &str { unsafe { from_utf8_unchecked(slice::from_raw_parts(self.as_ptr(), at)) } }
    #[inline] const fn tail(&self, at: usize) -> &str { unsafe { from_utf8_unchecked(slice::from_raw_parts(self.as_ptr().add(at), self.len() - at)) } }

    pub const fn floor_char_boundary(&self, at: usize) -> usize {
        if at >= self.len() { self.len() } else if self.is_char_boundary(at) { at } else { self.floor_char_boundary(at - 1) }
    }
    pub const fn ceil_char_boundary(&self, at: usize) -> usize {
        if at >= self.len() { self.len() } else if self.is_char_boundary(at) { at } else { self.ceil_char_boundary(at + 1) }
    }
    pub const fn split_at_checked(&self, mid: usize) -> Option<(&str, &str)> {
        if self.is_char_boundary(mid) { Some((self.head(mid), self.tail(mid))) } else { None }
    }

    pub const fn is_char_boundary(&self, at: usize) -> bool {
        if at < self.len() { !is_continuation(self.as_bytes()[at]) } else { at == self.len() }
    }

    #[track_caller]
    pub const fn split_at(&self, mid: usize) -> (&str, &str) {
        assert!(self.is_char_boundary(mid), "byte index {} is not a char boundary", mid);
        (self.head(mid), self.tail(mid))
    }
}

#[derive(Clone)]
pub struct Chars<'a>(&'a [u8]);

impl<'a> Chars<'a> {
    #[inline] pub fn as_str(&self) -> &'a str { unsafe { from_utf8_unchecked(self.0) } }
}

impl Iterator for Chars<'_> {
    type Item = char;

    #[precompiled]
    fn next(&mut self) -> Option<char> {
        let first = *self.0.first()?;
        let marks = first.leading_ones() as usize;
        let (encoded, rest) = self.0.split_at(marks.max(1));
        self.0 = rest;
        let mut code = (first & 0x7F >> marks) as u32;
        for byte in &encoded[1..] {
            code = code << 6 | (*byte & 0x3F) as u32;
        }
        Some(unsafe { char::from_u32_unchecked(code) })
    }

    fn size_hint(&self) -> (usize, Option<usize>) { (self.0.len().div_ceil(4), Some(self.0.len())) }
}

impl DoubleEndedIterator for Chars<'_> {
    #[precompiled]
    fn next_back(&mut self) -> Option<char> {
        let start = self.0.iter().rposition(|byte| !is_continuation(*byte))?;
        let (rest, last) = self.0.split_at(start);
        self.0 = rest;
        Chars(last).next()
    }
}

impl FusedIterator for Chars<'_> {}

#[derive(Clone)]
pub struct CharIndices<'a> {
    offset: usize,
    chars: Chars<'a>,
}

impl<'a> CharIndices<'a> {
    pub fn offset(&self) -> usize { self.offset }
    pub fn as_str(&self) -> &'a str { self.chars.as_str() }
}

impl Iterator for CharIndices<'_> {
    type Item = (usize, char);
    fn next(&mut self) -> Option<(usize, char)> {
        let (at, c) = (self.offset, self.chars.next()?);
        self.offset += c.len_utf8();
        Some((at, c))
    }
    fn size_hint(&self) -> (usize, Option<usize>) { self.chars.size_hint() }
}

impl DoubleEndedIterator for CharIndices<'_> {
    fn next_back(&mut self) -> Option<(usize, char)> {
        let c = self.chars.next_back()?;
        Some((self.offset + self.chars.0.len(), c))
    }
}

impl PartialEq for str {
    #[inline] fn eq(&self, other: &str) -> bool { *self.as_bytes() == *other.as_bytes() }
}
impl Eq for str {}
impl PartialOrd for str {
    #[inline] fn partial_cmp(&self, other: &str) -> Option<Ordering> { Some(Ord::cmp(self, other)) }
}
impl Ord for str {
    #[inline] fn cmp(&self, other: &str) -> Ordering { <[u8] as Ord>::cmp(self.as_bytes(), other.as_bytes()) }
}
impl AsRef<str> for str {
    #[inline] fn as_ref(&self) -> &str { self }
}
impl AsRef<[u8]> for str {
    #[inline] fn as_ref(&self) -> &[u8] { self.as_bytes() }
}
