//! A typed block of one device's memory, which is freed when it is dropped.
#![incomplete]

use crate::runtime::{self, Word, command, number, query};
use crate::{CudaContext, CudaStream, DriverError, PinnedHostBuffer, sys};
use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use std::sync::Arc;

pub use crate::device_copy::DeviceCopy;

/// The part that needs no element type, and so is compiled once.
struct Memory { address: u64, context: Arc<CudaContext> }

impl Memory {
    fn new(stream: &CudaStream, count: usize, size: usize) -> Result<Self, DriverError> {
        let address = query("allocate", &[stream.context().word(), number(count.saturating_mul(size) as u64)])?;
        Ok(Self { address, context: stream.context().clone() })
    }
}

impl Drop for Memory {
    fn drop(&mut self) { let _ = command("free", &[number(self.address)]); }
}

fn copy(stream: &CudaStream, destination: u64, source: u64, size: usize, waits: bool) -> Result<(), DriverError> {
    command(if waits { "copy_and_wait" } else { "copy" }, &[stream.word(), number(destination), number(source), number(size as u64)])
}

#[track_caller]
fn expect_length(is_right: bool, buffer: usize, other: usize) {
    assert!(is_right, "cannot copy between a buffer of {} elements and one of {}", buffer, other);
}

pub struct DeviceBuffer<T> { memory: Memory, len: usize, elements: PhantomData<T> }

unsafe impl<T: Send> Send for DeviceBuffer<T> {}
unsafe impl<T: Sync> Sync for DeviceBuffer<T> {}

impl<T> DeviceBuffer<T> {
    pub fn cu_deviceptr(&self) -> sys::CUdeviceptr { self.memory.address }
    pub fn len(&self) -> usize { self.len }
    pub fn is_empty(&self) -> bool { self.len == 0 }
    pub fn num_bytes(&self) -> usize { self.len * size_of::<T>() }
    pub fn context(&self) -> &Arc<CudaContext> { &self.memory.context }
    pub fn word(&self) -> Word { runtime::slice(self.memory.address, self.len) }

    /// The buffer takes over memory that this crate allocated.
    pub unsafe fn from_raw_parts(address: sys::CUdeviceptr, len: usize, context: Arc<CudaContext>) -> Self {
        Self { memory: Memory { address, context }, len, elements: PhantomData }
    }

    pub fn into_raw_parts(self) -> (sys::CUdeviceptr, usize, Arc<CudaContext>) {
        let memory = ManuallyDrop::new(self.memory);
        (memory.address, self.len, unsafe { core::ptr::read(&memory.context) })
    }

    pub unsafe fn drop_async(self, stream: &CudaStream) -> Result<(), DriverError> { stream.synchronize() }

    #[track_caller]
    pub fn cast_elem<A>(self) -> DeviceBuffer<A> {
        let is_alike = size_of::<A>() == size_of::<T>() && align_of::<A>() == align_of::<T>();
        assert!(is_alike, "`cast_elem` needs a type of the same size and alignment");
        DeviceBuffer { memory: self.memory, len: self.len, elements: PhantomData }
    }

    pub fn can_cast_chunks<A>(&self) -> bool {
        size_of::<A>() != 0 && self.num_bytes() % size_of::<A>() == 0 && self.memory.address % align_of::<A>() as u64 == 0
    }

    pub fn cast_chunks<A>(self) -> Result<DeviceBuffer<A>, Self> {
        if !self.can_cast_chunks::<A>() {
            return Err(self);
        }
        let len = self.num_bytes() / size_of::<A>().max(1);
        Ok(DeviceBuffer { memory: self.memory, len, elements: PhantomData })
    }
}

impl<T: DeviceCopy> DeviceBuffer<T> {
    pub unsafe fn uninitialized_async(stream: &CudaStream, len: usize) -> Result<Self, DriverError> {
        Ok(Self { memory: Memory::new(stream, len, size_of::<T>())?, len, elements: PhantomData })
    }

    pub fn zeroed(stream: &CudaStream, len: usize) -> Result<Self, DriverError> {
        let mut buffer = unsafe { Self::uninitialized_async(stream, len)? };
        buffer.zero_async(stream)?;
        Ok(buffer)
    }

    pub fn from_host(stream: &CudaStream, values: &[T]) -> Result<Self, DriverError> {
        let buffer = unsafe { Self::uninitialized_async(stream, values.len())? };
        copy(stream, buffer.memory.address, values.as_ptr() as u64, buffer.num_bytes(), true)?;
        Ok(buffer)
    }

    pub fn to_host_vec(&self, stream: &CudaStream) -> Result<Vec<T>, DriverError> {
        let mut values = Vec::<T>::with_capacity(self.len);
        copy(stream, values.as_mut_ptr() as u64, self.memory.address, self.num_bytes(), true)?;
        unsafe { values.set_len(self.len) };
        Ok(values)
    }

    #[track_caller]
    pub fn copy_to_host(&self, stream: &CudaStream, values: &mut [T]) -> Result<(), DriverError> {
        expect_length(values.len() >= self.len, self.len, values.len());
        copy(stream, values.as_mut_ptr() as u64, self.memory.address, self.num_bytes(), true)
    }

    #[track_caller]
    pub fn copy_from_host(&mut self, stream: &CudaStream, values: &[T]) -> Result<(), DriverError> {
        expect_length(values.len() == self.len, self.len, values.len());
        copy(stream, self.memory.address, values.as_ptr() as u64, self.num_bytes(), true)
    }

    #[track_caller]
    pub fn copy_from_device_async(&mut self, source: &Self, stream: &CudaStream) -> Result<(), DriverError> {
        expect_length(source.len == self.len, self.len, source.len);
        copy(stream, self.memory.address, source.memory.address, self.num_bytes(), false)
    }

    pub fn zero_async(&mut self, stream: &CudaStream) -> Result<(), DriverError> {
        command("zero", &[stream.word(), number(self.memory.address), number(self.num_bytes() as u64)])
    }
}

/// Host memory is never pinned here, so the copies that upstream only queues also wait.
impl<T: DeviceCopy> DeviceBuffer<T> {
    pub unsafe fn from_host_async_unchecked(stream: &CudaStream, values: &[T]) -> Result<Self, DriverError> {
        Self::from_host(stream, values)
    }

    pub unsafe fn copy_from_host_async_unchecked(&mut self, stream: &CudaStream, values: &[T]) -> Result<(), DriverError> {
        self.copy_from_host(stream, values)
    }

    pub unsafe fn from_pinned_host(stream: &CudaStream, values: &PinnedHostBuffer<T>) -> Result<Self, DriverError> {
        Self::from_host(stream, values)
    }

    pub fn copy_to_pinned_host(&self, stream: &CudaStream, values: &mut PinnedHostBuffer<T>) -> Result<(), DriverError> {
        self.copy_to_host(stream, values)
    }

    pub unsafe fn copy_to_pinned_host_async(&self, stream: &CudaStream, values: &mut PinnedHostBuffer<T>) -> Result<(), DriverError> {
        self.copy_to_host(stream, values)
    }

    pub unsafe fn copy_from_pinned_host_async(&mut self, stream: &CudaStream, values: &PinnedHostBuffer<T>) -> Result<(), DriverError> {
        expect_length(values.len() <= self.len, self.len, values.len());
        copy(stream, self.memory.address, values.as_ptr() as u64, values.num_bytes(), true)
    }
}

debug_as_name!(DeviceBuffer<T>);
