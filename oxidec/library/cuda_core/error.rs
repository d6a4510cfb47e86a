//! The status of a failed call.
#![incomplete]

use crate::runtime::{self, Reply, number};
use crate::sys::{self, CUresult};
use core::ffi::CStr;
use core::fmt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DriverError(pub CUresult);

impl DriverError {
    pub fn error_name(&self) -> Result<&CStr, DriverError> { Ok(c_text(runtime::request("name_status", &[number(self.0 as u64)])?.text(0))) }
    pub fn error_string(&self) -> Result<&CStr, DriverError> { Ok(c_text(self.reason())) }
    pub fn is_unsupported_ptx_version(&self) -> bool { self.0 == sys::cudaError_enum_CUDA_ERROR_UNSUPPORTED_PTX_VERSION }

    /// What the runtime said when it last failed with this status.
    pub fn reason(&self) -> &'static str { self.describe().text(2) }
    pub fn message(&self) -> &'static str { self.describe().text(0) }

    fn describe(&self) -> Reply {
        let mut reply = runtime::empty_reply();
        runtime::send("describe_status", &[number(self.0 as u64)], &mut reply);
        reply
    }
}

/// The runtime ends each text with a zero.
fn c_text(text: &'static str) -> &'static CStr { unsafe { CStr::from_ptr(text.as_ptr().cast()) } }

impl fmt::Debug for DriverError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.write_str(self.message()) }
}

impl fmt::Display for DriverError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.write_str(self.message()) }
}

impl std::error::Error for DriverError {}

/// Turns the status of a raw call into a `Result`.
pub trait IntoResult<T> {
    fn result(self) -> Result<T, DriverError>;
}

impl IntoResult<()> for CUresult {
    fn result(self) -> Result<(), DriverError> { if self == 0 { Ok(()) } else { Err(DriverError(self)) } }
}

impl<T> IntoResult<T> for (CUresult, core::mem::MaybeUninit<T>) {
    fn result(self) -> Result<T, DriverError> {
        self.0.result()?;
        Ok(unsafe { self.1.assume_init() })
    }
}
