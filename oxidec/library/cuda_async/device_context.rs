//! Devices by number. The runtime opens each on first use, so there is nothing to set up.
#![incomplete]

use crate::error::DeviceError;
use cuda_core::CudaContext;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static DEFAULT_DEVICE: AtomicUsize = AtomicUsize::new(0);

pub fn get_default_device() -> usize { DEFAULT_DEVICE.load(Relaxed) }
pub fn set_default_device(device: usize) { DEFAULT_DEVICE.store(device, Relaxed) }

pub fn init_device_contexts(default_device: usize, _count: usize) -> Result<(), DeviceError> {
    with_cuda_context(default_device, |_| set_default_device(default_device))
}

pub fn with_cuda_context<F: FnOnce(&Arc<CudaContext>) -> R, R>(device: usize, f: F) -> Result<R, DeviceError> {
    Ok(f(&CudaContext::new(device)?))
}
