//! Addresses on a device: for a kernel that takes raw pointers, and for memory that others own.
#![incomplete]

use core::marker::PhantomData;

/// The owner of device memory, which must stay where it is for as long as the owner lives.
pub unsafe trait DeviceAllocation: Send + Sync + 'static {
    fn device_ptr(&self) -> u64;
    fn len_bytes(&self) -> usize;
    fn device_id(&self) -> usize;
}

pub struct DevicePointer<T> { address: u64, pointee: PhantomData<T> }

impl<T> DevicePointer<T> {
    pub unsafe fn from_cu_deviceptr(address: u64) -> Self { Self { address, pointee: PhantomData } }
    pub fn cu_deviceptr(&self) -> u64 { self.address }
}

impl<T> Clone for DevicePointer<T> {
    fn clone(&self) -> Self { *self }
}

impl<T> Copy for DevicePointer<T> {}

impl<T> core::fmt::Debug for DevicePointer<T> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result { write!(f, "DevicePointer({:#x})", self.address) }
}
