//! Text.
#![incomplete]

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

#[inline]
const fn is_continuation(byte: u8) -> bool { byte & 0xC0 == 0x80 }

impl str {
    #[inline] pub const fn as_bytes(&self) -> &[u8] { unsafe { &*(self as *const str as *const [u8]) } }
    #[inline] pub const fn as_ptr(&self) -> *const u8 { self as *const str as *const u8 }
    #[inline] pub const fn len(&self) -> usize { self.as_bytes().len() }
    #[inline] pub const fn is_empty(&self) -> bool { self.len() == 0 }
    #[inline] pub fn bytes(&self) -> Bytes<'_> { self.as_bytes().iter().copied() }
    #[inline] pub fn chars(&self) -> Chars<'_> { Chars(self.as_bytes()) }

    pub const fn is_char_boundary(&self, at: usize) -> bool {
        if at < self.len() { !is_continuation(self.as_bytes()[at]) } else { at == self.len() }
    }

    #[track_caller]
    pub const fn split_at(&self, mid: usize) -> (&str, &str) {
        assert!(self.is_char_boundary(mid), "byte index {} is not a char boundary", mid);
        let (head, tail) = self.as_bytes().split_at(mid);
        unsafe { (from_utf8_unchecked(head), from_utf8_unchecked(tail)) }
    }
}

#[derive(Clone)]
pub struct Chars<'a>(&'a [u8]);

impl<'a> Chars<'a> {
    #[inline] pub fn as_str(&self) -> &'a str { unsafe { from_utf8_unchecked(self.0) } }
}

impl Iterator for Chars<'_> {
    type Item = char;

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
    fn next_back(&mut self) -> Option<char> {
        let start = self.0.iter().rposition(|byte| !is_continuation(*byte))?;
        let (rest, last) = self.0.split_at(start);
        self.0 = rest;
        Chars(last).next()
    }
}

impl FusedIterator for Chars<'_> {}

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
