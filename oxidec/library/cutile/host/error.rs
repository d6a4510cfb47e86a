//! The error of a Tile program.
#![incomplete]

use cuda_async::error::DeviceError;
use cuda_core::DriverError;
use std::fmt;

#[derive(Debug)]
pub struct TensorError(pub String);

#[derive(Debug)]
pub struct KernelLaunchError(pub String);

pub enum Error {
    Tensor(TensorError),
    KernelLaunch(KernelLaunchError),
    Device(DeviceError),
    Driver(DriverError),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[lacks(JIT, Anyhow)]
impl Error {
    fn message(&self) -> &str {
        match self {
            Self::Tensor(TensorError(message)) | Self::KernelLaunch(KernelLaunchError(message)) => message,
            Self::Device(error) => error.message(),
            Self::Driver(error) => error.message(),
        }
    }
}

pub fn tensor_error(message: &str) -> Error { Error::Tensor(TensorError(String::from(message))) }
pub fn kernel_launch_error(message: &str) -> Error { Error::KernelLaunch(KernelLaunchError(String::from(message))) }

impl From<DeviceError> for Error {
    fn from(error: DeviceError) -> Self { Self::Device(error) }
}

impl From<DriverError> for Error {
    fn from(error: DriverError) -> Self { Self::Driver(error) }
}

impl From<Error> for DeviceError {
    fn from(error: Error) -> Self { Self::Anyhow(String::from(error.message())) }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.write_str(self.message()) }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.write_str(self.message()) }
}

impl std::error::Error for Error {}
