//! The methods of text that allocate.
#![incomplete]
#![host_only = "the heap (`String`) on a device"]

pub use core::str::*;

use crate::borrow::Cow;
use crate::boxed::Box;
use crate::string::String;
use core::ffi::CStr;
use core::str::pattern::Pattern;

impl str {
    pub fn into_string(self: Box<str>) -> String { String::from(&*self) }
    pub fn into_boxed_bytes(self: Box<str>) -> Box<[u8]> { unsafe { Box::from_raw(Box::into_raw(self) as *mut [u8]) } }
    #[precompiled] pub fn repeat(&self, count: usize) -> String { unsafe { String::from_utf8_unchecked(self.as_bytes().repeat(count)) } }
    pub fn replace<P: Pattern>(&self, from: P, to: &str) -> String { self.replacen(from, to, usize::MAX) }

    pub fn replacen<P: Pattern>(&self, from: P, to: &str, count: usize) -> String {
        let (mut result, mut done) = (String::new(), 0);
        for (at, found) in self.match_indices(from).take(count) {
            result.push_str(&self[done..at]);
            result.push_str(to);
            done = at + found.len();
        }
        result + &self[done..]
    }

    #[precompiled] pub fn to_ascii_lowercase(&self) -> String { unsafe { String::from_utf8_unchecked(self.as_bytes().to_ascii_lowercase()) } }
    #[precompiled] pub fn to_ascii_uppercase(&self) -> String { unsafe { String::from_utf8_unchecked(self.as_bytes().to_ascii_uppercase()) } }
    #[precompiled] pub fn to_uppercase(&self) -> String { self.chars().flat_map(char::to_uppercase).collect() }

    /// A sigma that ends a word has a form of its own.
    #[precompiled]
    pub fn to_lowercase(&self) -> String {
        let is_cased = |c: char| c.is_lowercase() || c.is_uppercase();
        let mut lower = String::new();
        for (at, c) in self.char_indices() {
            let ends_word = c == 'Σ' && self[..at].ends_with(is_cased) && !self[at + c.len_utf8()..].starts_with(is_cased);
            if ends_word { lower.push('ς') } else { lower.extend(c.to_lowercase()) }
        }
        lower
    }
}

impl CStr {
    pub fn to_string_lossy(&self) -> Cow<'_, str> { String::from_utf8_lossy(self.to_bytes()) }
}
