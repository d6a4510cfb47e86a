//! Untyped memory, on the context that was opened or bound last.
#![incomplete]

use crate::DriverError;
use crate::runtime::{command, number, query};
use crate::sys::{CUdeviceptr, CUstream};

type Status = Result<(), DriverError>;

fn copy(destination: u64, source: u64, size: usize, stream: CUstream) -> Status {
    command("raw_copy", &[number(stream as u64), number(destination), number(source), number(size as u64)])
}

pub unsafe fn malloc_sync(size: usize) -> Result<CUdeviceptr, DriverError> { query("raw_allocate", &[number(size as u64)]) }
pub unsafe fn malloc_async(_stream: CUstream, size: usize) -> Result<CUdeviceptr, DriverError> { unsafe { malloc_sync(size) } }
pub unsafe fn free_sync(address: CUdeviceptr) -> Status { command("free", &[number(address)]) }
pub unsafe fn free_async(address: CUdeviceptr, _stream: CUstream) -> Status { unsafe { free_sync(address) } }

pub unsafe fn memcpy_htod_async<T>(destination: CUdeviceptr, source: *const T, size: usize, stream: CUstream) -> Status {
    copy(destination, source as u64, size, stream)
}

pub unsafe fn memcpy_htod_sync<T>(destination: CUdeviceptr, source: *const T, size: usize) -> Status {
    copy(destination, source as u64, size, core::ptr::null_mut())?;
    command("raw_synchronize", &[number(0)])
}

pub unsafe fn memcpy_dtoh_async<T>(destination: *mut T, source: CUdeviceptr, size: usize, stream: CUstream) -> Status {
    copy(destination as u64, source, size, stream)
}

pub unsafe fn memcpy_dtod_async(destination: CUdeviceptr, source: CUdeviceptr, size: usize, stream: CUstream) -> Status {
    copy(destination, source, size, stream)
}

pub unsafe fn memset_d8_async(destination: CUdeviceptr, value: u8, size: usize, stream: CUstream) -> Status {
    unsafe { fill(destination, &[value], size, stream) }
}

pub(crate) unsafe fn fill(destination: CUdeviceptr, element: &[u8], count: usize, stream: CUstream) -> Status {
    command("raw_fill", &[number(stream as u64), number(destination), crate::runtime::bytes(element), number(count as u64)])
}
