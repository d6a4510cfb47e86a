//! Where a panic happened. Nothing unwinds, so there is nothing to catch one with.
#![incomplete]

use crate::ffi::CStr;
use crate::fmt;
use crate::marker::PhantomData;

/// The first byte of `file:line:column`, which a zero ends.
#[repr(transparent)]
pub struct Location<'a>(u8, PhantomData<&'a str>);

#[lacks(file_as_c_str)]
impl<'a> Location<'a> {
    #[inline]
    #[track_caller]
    pub fn caller() -> &'static Location<'static> { unsafe { &*crate::intrinsics::caller_location().cast() } }

    fn text(&self) -> &'a str { unsafe { crate::str::from_utf8_unchecked(CStr::from_ptr((&raw const self.0).cast()).to_bytes()) } }
    fn part(&self, from_end: usize) -> &'a str { self.text().rsplitn(3, ':').nth(from_end).unwrap_or("") }

    pub fn file(&self) -> &'a str { self.part(2) }
    pub fn line(&self) -> u32 { self.part(1).parse().unwrap_or(0) }
    pub fn column(&self) -> u32 { self.part(0).parse().unwrap_or(0) }
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.write_str(self.text()) }
}
