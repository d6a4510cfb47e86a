//! The error of running an operation.
#![incomplete]

use core::fmt;
use cuda_core::DriverError;

#[derive(Clone, PartialEq, Eq)]
pub enum DeviceError {
    Driver(DriverError),
    Context { device_id: usize, message: String },
    KernelCache(String),
    Scheduling(String),
    Launch(String),
    Internal(String),
    Anyhow(String),
}

impl DeviceError {
    pub fn message(&self) -> &str {
        match self {
            Self::Driver(error) => error.message(),
            Self::Context { message, .. } => message,
            Self::KernelCache(message) | Self::Scheduling(message) | Self::Launch(message) => message,
            Self::Internal(message) | Self::Anyhow(message) => message,
        }
    }
}

impl From<DriverError> for DeviceError {
    fn from(error: DriverError) -> Self { Self::Driver(error) }
}

impl fmt::Debug for DeviceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.write_str(self.message()) }
}

impl fmt::Display for DeviceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.write_str(self.message()) }
}

impl std::error::Error for DeviceError {}
