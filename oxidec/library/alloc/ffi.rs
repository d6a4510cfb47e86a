//! Owned text as C has it.
#![incomplete]

use crate::borrow::{Borrow, ToOwned};
use crate::vec::Vec;
use core::ffi::CStr;
use core::fmt;
use core::ops::Deref;

/// Its last byte, and only that, is zero.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CString(Vec<u8>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NulError(usize, Vec<u8>);

impl NulError {
    pub fn nul_position(&self) -> usize { self.0 }
    pub fn into_vec(self) -> Vec<u8> { self.1 }
}
impl fmt::Display for NulError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { write!(f, "nul byte found in provided data at position: {}", self.0) }
}
impl core::error::Error for NulError {}

#[lacks(from_raw, from_vec_unchecked, from_vec_with_nul, from_vec_with_nul_unchecked, into_boxed_c_str)]
#[lacks(into_bytes, into_bytes_with_nul, into_raw, into_string)]
impl CString {
    pub fn new<T: Into<Vec<u8>>>(text: T) -> Result<CString, NulError> {
        let mut bytes: Vec<u8> = text.into();
        if let Some(at) = bytes.iter().position(|byte| *byte == 0) {
            return Err(NulError(at, bytes));
        }
        bytes.push(0);
        Ok(CString(bytes))
    }
    pub fn as_c_str(&self) -> &CStr { self }
    pub fn as_bytes(&self) -> &[u8] { self.to_bytes() }
    pub fn as_bytes_with_nul(&self) -> &[u8] { &self.0 }
}

impl Deref for CString {
    type Target = CStr;
    fn deref(&self) -> &CStr { unsafe { CStr::from_bytes_with_nul_unchecked(&self.0) } }
}
impl Borrow<CStr> for CString {
    fn borrow(&self) -> &CStr { self }
}
impl AsRef<CStr> for CString {
    fn as_ref(&self) -> &CStr { self }
}
impl ToOwned for CStr {
    type Owned = CString;
    fn to_owned(&self) -> CString { CString(self.to_bytes_with_nul().to_vec()) }
}
impl From<&CStr> for CString {
    fn from(text: &CStr) -> CString { text.to_owned() }
}
impl Default for CString {
    fn default() -> CString { CString(Vec::from([0])) }
}
impl fmt::Debug for CString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { fmt::Debug::fmt(&**self, f) }
}
