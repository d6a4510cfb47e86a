//! Characters, and the ASCII methods that bytes share with them.
#![incomplete]

pub use crate::unicode::{ToLowercase, ToUppercase};

pub const MAX: char = char::MAX;
pub const REPLACEMENT_CHARACTER: char = char::REPLACEMENT_CHARACTER;

#[inline] pub const fn from_u32(code: u32) -> Option<char> { char::from_u32(code) }
#[inline] #[track_caller] pub const fn from_digit(digit: u32, radix: u32) -> Option<char> { char::from_digit(digit, radix) }

#[lacks(encode_utf16, decode_utf16, escape_debug, escape_default, escape_unicode, UNICODE_VERSION)]
impl char {
    pub const MAX_LEN_UTF8: usize = 4;
    pub const MAX_LEN_UTF16: usize = 2;
    pub const MIN: char = '\0';
    pub const MAX: char = '\u{10FFFF}';
    pub const REPLACEMENT_CHARACTER: char = '\u{FFFD}';

    #[inline]
    pub const unsafe fn from_u32_unchecked(code: u32) -> char { unsafe { crate::mem::transmute(code) } }

    #[inline]
    pub const fn from_u32(code: u32) -> Option<char> {
        if matches!(code, 0..0xD800 | 0xE000..=0x10FFFF) { Some(unsafe { char::from_u32_unchecked(code) }) } else { None }
    }

    #[inline]
    #[track_caller]
    pub const fn from_digit(digit: u32, radix: u32) -> Option<char> {
        assert!(radix <= 36, "from_digit: radix is too high (maximum 36)");
        if digit >= radix { None } else { Some((if digit < 10 { b'0' } else { b'a' - 10 } + digit as u8) as char) }
    }

    #[inline]
    #[track_caller]
    pub const fn to_digit(self, radix: u32) -> Option<u32> {
        assert!(radix >= 2 && radix <= 36, "to_digit: invalid radix -- radix must be in the range 2 to 36 inclusive");
        let digit = match self.to_ascii_lowercase() {
            digit @ '0'..='9' => digit as u32 - '0' as u32,
            letter @ 'a'..='z' => letter as u32 - 'a' as u32 + 10,
            _ => radix,
        };
        if digit < radix { Some(digit) } else { None }
    }

    #[inline] #[track_caller] pub const fn is_digit(self, radix: u32) -> bool { self.to_digit(radix).is_some() }
    #[inline] pub const fn is_control(self) -> bool { matches!(self as u32, 0..0x20 | 0x7F..0xA0) }
    #[inline] pub const fn len_utf16(self) -> usize { 1 + (self as u32 > 0xFFFF) as usize }

    pub const fn is_whitespace(self) -> bool {
        matches!(self as u32, 9..=13 | 32 | 0x85 | 0xA0 | 0x1680 | 0x2000..=0x200A | 0x2028 | 0x2029 | 0x202F | 0x205F | 0x3000)
    }

    #[inline]
    pub const fn len_utf8(self) -> usize {
        let code = self as u32;
        1 + (code > 0x7F) as usize + (code > 0x7FF) as usize + (code > 0xFFFF) as usize
    }

    #[precompiled]
    #[track_caller]
    pub const fn encode_utf8(self, buffer: &mut [u8]) -> &mut str {
        let bytes = buffer.split_at_mut(self.len_utf8()).0;
        let (mut code, mut at) = (self as u32, bytes.len() - 1);
        while at > 0 {
            bytes[at] = 0x80 | (code & 0x3F) as u8;
            code >>= 6;
            at -= 1;
        }
        bytes[0] = code as u8 | if bytes.len() > 1 { !(0xFF >> bytes.len()) } else { 0 };
        unsafe { crate::str::from_utf8_unchecked_mut(bytes) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CharTryFromError(());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TryFromCharError(());

#[derive(Clone, Debug, PartialEq, Eq)]
enum CharErrorKind { EmptyString, TooManyChars }

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseCharError {
    kind: CharErrorKind,
}

crate::error::described! {
    CharTryFromError, |_| "converted integer out of range for `char`";
    TryFromCharError, |_| "unicode code point out of range";
    ParseCharError, |error| match error.kind {
        CharErrorKind::EmptyString => "cannot parse char from empty string",
        CharErrorKind::TooManyChars => "too many characters in string",
    };
}

impl crate::str::FromStr for char {
    type Err = ParseCharError;
    fn from_str(text: &str) -> Result<char, ParseCharError> {
        let mut chars = text.chars();
        let only = chars.next().ok_or(ParseCharError { kind: CharErrorKind::EmptyString })?;
        if chars.next().is_none() { Ok(only) } else { Err(ParseCharError { kind: CharErrorKind::TooManyChars }) }
    }
}

impl TryFrom<u32> for char {
    type Error = CharTryFromError;
    #[inline] fn try_from(code: u32) -> Result<char, CharTryFromError> { from_u32(code).ok_or(CharTryFromError(())) }
}

macro_rules! narrowed {
    ($($t:ident)*) => { $(
        impl TryFrom<char> for $t {
            type Error = TryFromCharError;
            #[inline] fn try_from(c: char) -> Result<$t, TryFromCharError> { $t::try_from(c as u32).or(Err(TryFromCharError(()))) }
        }
    )* };
}
narrowed!(u8 u16 usize);

macro_rules! ascii {
    ($($t:ident)*) => { $(
        impl $t {
            ascii! { @classes
                is_ascii(0..=0x7F)
                is_ascii_digit(0x30..=0x39)
                is_ascii_uppercase(0x41..=0x5A)
                is_ascii_lowercase(0x61..=0x7A)
                is_ascii_alphabetic(0x41..=0x5A | 0x61..=0x7A)
                is_ascii_alphanumeric(0x30..=0x39 | 0x41..=0x5A | 0x61..=0x7A)
                is_ascii_hexdigit(0x30..=0x39 | 0x41..=0x46 | 0x61..=0x66)
                is_ascii_punctuation(0x21..=0x2F | 0x3A..=0x40 | 0x5B..=0x60 | 0x7B..=0x7E)
                is_ascii_graphic(0x21..=0x7E)
                is_ascii_whitespace(9 | 10 | 12 | 13 | 32)
                is_ascii_control(0..=0x1F | 0x7F)
            }

            #[inline]
            pub const fn to_ascii_uppercase(&self) -> $t {
                if self.is_ascii_lowercase() { (*self as u8 - 0x20) as $t } else { *self }
            }
            #[inline]
            pub const fn to_ascii_lowercase(&self) -> $t {
                if self.is_ascii_uppercase() { (*self as u8 + 0x20) as $t } else { *self }
            }
            #[inline] pub const fn make_ascii_uppercase(&mut self) { *self = self.to_ascii_uppercase() }
            #[inline] pub const fn make_ascii_lowercase(&mut self) { *self = self.to_ascii_lowercase() }
            #[inline]
            pub const fn eq_ignore_ascii_case(&self, other: &$t) -> bool {
                self.to_ascii_lowercase() == other.to_ascii_lowercase()
            }
        }
    )* };
    (@classes $($name:ident($codes:pat))*) => {
        $(#[inline] pub const fn $name(&self) -> bool { matches!(*self as u32, $codes) })*
    };
}
ascii!(u8 char);
