//! C's types, as 64-bit Linux has them.
#![incomplete]

use crate::fmt;

pub type c_char = i8;
pub type c_schar = i8;
pub type c_uchar = u8;
pub type c_short = i16;
pub type c_ushort = u16;
pub type c_int = i32;
pub type c_uint = u32;
pub type c_long = i64;
pub type c_ulong = u64;
pub type c_longlong = i64;
pub type c_ulonglong = u64;
pub type c_float = f32;
pub type c_double = f64;

#[derive(Debug)]
#[repr(transparent)]
pub struct c_void(u8);

unsafe extern "C" {
    fn strlen(text: *const c_char) -> usize;
}

/// Bytes whose last, and only that, is zero.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct CStr([u8]);

#[lacks(from_bytes_until_nul, from_bytes_with_nul, into_c_string)]
impl CStr {
    pub const unsafe fn from_bytes_with_nul_unchecked(bytes: &[u8]) -> &CStr { unsafe { &*(bytes as *const [u8] as *const CStr) } }
    pub unsafe fn from_ptr<'a>(text: *const c_char) -> &'a CStr {
        unsafe { Self::from_bytes_with_nul_unchecked(crate::slice::from_raw_parts(text.cast(), strlen(text) + 1)) }
    }
    pub const fn as_ptr(&self) -> *const c_char { self.0.as_ptr().cast() }
    pub const fn count_bytes(&self) -> usize { self.0.len() - 1 }
    pub const fn is_empty(&self) -> bool { self.count_bytes() == 0 }
    pub const fn to_bytes(&self) -> &[u8] { self.0.split_at(self.count_bytes()).0 }
    pub const fn to_bytes_with_nul(&self) -> &[u8] { &self.0 }
    pub const fn to_str(&self) -> Result<&str, crate::str::Utf8Error> { crate::str::from_utf8(self.to_bytes()) }
}

impl AsRef<CStr> for CStr {
    fn as_ref(&self) -> &CStr { self }
}

/// Control bytes, and bytes that are not UTF-8, show as numbers.
impl fmt::Debug for CStr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("\"")?;
        let mut rest = self.to_bytes();
        while let Some(&byte) = rest.first() {
            let text = (1..=rest.len().min(4)).find_map(|len| crate::str::from_utf8(&rest[..len]).ok());
            match (byte, text) {
                (b'\t', _) => f.write_str("\\t")?,
                (b'\n', _) => f.write_str("\\n")?,
                (b'\r', _) => f.write_str("\\r")?,
                (b'"' | b'\'' | b'\\', _) => write!(f, "\\{}", byte as char)?,
                (b' '..=b'~' | 0x80.., Some(text)) => f.write_str(text)?,
                _ => write!(f, "\\x{byte:02x}")?,
            }
            rest = &rest[text.map_or(1, str::len)..];
        }
        f.write_str("\"")
    }
}
