//! Host memory for transfers. It is ordinary memory here, and a copy from or to it waits.

use crate::{CudaContext, DeviceCopy, DriverError};
use core::ops::{Deref, DerefMut};
use std::sync::Arc;

pub struct PinnedHostBuffer<T> { values: Vec<T>, context: Arc<CudaContext> }

impl<T: DeviceCopy> PinnedHostBuffer<T> {
    pub fn zeroed(context: &Arc<CudaContext>, len: usize) -> Result<Self, DriverError> {
        Ok(Self { values: vec![unsafe { core::mem::zeroed() }; len], context: context.clone() })
    }

    pub fn from_slice(context: &Arc<CudaContext>, values: &[T]) -> Result<Self, DriverError> {
        Ok(Self { values: values.to_vec(), context: context.clone() })
    }
}

impl<T> PinnedHostBuffer<T> {
    pub fn num_bytes(&self) -> usize { self.values.len() * size_of::<T>() }
    pub fn context(&self) -> &Arc<CudaContext> { &self.context }
    pub fn as_slice(&self) -> &[T] { &self.values }
    pub fn as_mut_slice(&mut self) -> &mut [T] { &mut self.values }
}

impl<T> Deref for PinnedHostBuffer<T> {
    type Target = [T];
    fn deref(&self) -> &[T] { &self.values }
}

impl<T> DerefMut for PinnedHostBuffer<T> {
    fn deref_mut(&mut self) -> &mut [T] { &mut self.values }
}

debug_as_name!(PinnedHostBuffer<T>);
