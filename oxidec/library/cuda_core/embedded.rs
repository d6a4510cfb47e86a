//! The error of loading the program's own kernels.
#![incomplete]

use crate::error::DriverError;
use core::fmt;

#[non_exhaustive]
pub enum EmbeddedModuleError {
    Driver(DriverError),
}

#[lacks(Io, Artifact, NoModules, ModuleNotFound, UnsupportedPayload)]
impl EmbeddedModuleError {}

impl From<DriverError> for EmbeddedModuleError {
    fn from(error: DriverError) -> Self { Self::Driver(error) }
}

impl fmt::Debug for EmbeddedModuleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { fmt::Display::fmt(self, f) }
}

impl fmt::Display for EmbeddedModuleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Driver(error) = self;
        f.write_str(error.message())
    }
}

impl std::error::Error for EmbeddedModuleError {}
