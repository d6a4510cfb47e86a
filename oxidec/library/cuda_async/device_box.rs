//! Device memory that an operation allocated, which is freed when it is dropped.
#![incomplete]

use core::marker::PhantomData;

pub use crate::device_buffer::DevicePointer;

pub struct DeviceBox<T: ?Sized> { address: u64, len: usize, device: usize, contents: PhantomData<T> }

impl<T> DeviceBox<[T]> {
    pub unsafe fn from_raw_parts(address: u64, len: usize, device: usize) -> Self { Self { address, len, device, contents: PhantomData } }
    pub fn len(&self) -> usize { self.len }
    pub fn is_empty(&self) -> bool { self.len == 0 }
    pub fn cu_deviceptr(&self) -> u64 { self.address }
    pub fn device_id(&self) -> usize { self.device }
    pub fn device_pointer(&self) -> DevicePointer<T> { unsafe { DevicePointer::from_cu_deviceptr(self.address) } }
}

impl<T: ?Sized> Drop for DeviceBox<T> {
    fn drop(&mut self) { let _ = unsafe { cuda_core::memory::free_sync(self.address) }; }
}

impl<T: ?Sized> core::fmt::Debug for DeviceBox<T> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result { f.write_str("DeviceBox") }
}
