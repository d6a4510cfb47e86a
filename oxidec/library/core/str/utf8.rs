//! Checking that bytes are UTF-8.

use crate::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Utf8Error {
    valid_up_to: usize,
    error_len: Option<u8>,
}

impl Utf8Error {
    pub const fn valid_up_to(&self) -> usize { self.valid_up_to }
    pub const fn error_len(&self) -> Option<usize> { if let Some(len) = self.error_len { Some(len as usize) } else { None } }
}

impl fmt::Display for Utf8Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.error_len {
            Some(len) => write!(f, "invalid utf-8 sequence of {} bytes from index {}", len, self.valid_up_to),
            None => write!(f, "incomplete utf-8 byte sequence from index {}", self.valid_up_to),
        }
    }
}
impl crate::error::Error for Utf8Error {}

#[precompiled]
pub const fn from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error> {
    let mut valid_up_to = 0;
    while valid_up_to < bytes.len() {
        // The range of the second byte rules out overlong forms, surrogates and codes past the last.
        let (len, mut low, mut high) = match bytes[valid_up_to] {
            0..=0x7F => (1, 0, 0),
            0xC2..=0xDF => (2, 0x80, 0xBF),
            0xE0 => (3, 0xA0, 0xBF),
            0xED => (3, 0x80, 0x9F),
            0xE1..=0xEF => (3, 0x80, 0xBF),
            0xF0 => (4, 0x90, 0xBF),
            0xF1..=0xF3 => (4, 0x80, 0xBF),
            0xF4 => (4, 0x80, 0x8F),
            _ => return Err(Utf8Error { valid_up_to, error_len: Some(1) }),
        };
        let mut seen = 1;
        while seen < len {
            if valid_up_to + seen == bytes.len() {
                return Err(Utf8Error { valid_up_to, error_len: None });
            }
            if bytes[valid_up_to + seen] < low || bytes[valid_up_to + seen] > high {
                return Err(Utf8Error { valid_up_to, error_len: Some(seen as u8) });
            }
            (low, high, seen) = (0x80, 0xBF, seen + 1);
        }
        valid_up_to += len;
    }
    Ok(unsafe { super::from_utf8_unchecked(bytes) })
}

pub const fn from_utf8_mut(bytes: &mut [u8]) -> Result<&mut str, Utf8Error> {
    if let Err(error) = from_utf8(bytes) { Err(error) } else { Ok(unsafe { super::from_utf8_unchecked_mut(bytes) }) }
}
