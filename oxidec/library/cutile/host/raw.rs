//! A tensor without its element type, so that most of the code is compiled once.

use super::error::{Error, tensor_error};
use cuda_async::prelude::{DeviceError, ExecutionContext};
use cuda_core::DTypeId;
use cuda_core::runtime::{Handle, Word, command, number, request};
use std::ops::Range;
use std::sync::Arc;

/// `storage` keeps the memory alive, and is shared by every tensor and view that uses it.
#[derive(Clone)]
pub struct Raw {
    pub(super) storage: Arc<Handle>,
    pub(super) address: u64,
    pub(super) shape: Vec<i32>,
    pub(super) strides: Vec<i32>,
    pub(super) dtype: DTypeId,
    pub(super) element_bytes: usize,
    pub(super) device: usize,
}

/// The extents and row-major strides of a shape, and its count of elements.
fn dense(shape: &[usize]) -> Result<(Vec<i32>, Vec<i32>, usize), Error> {
    let (mut extents, mut strides) = (vec![0; shape.len()], vec![0; shape.len()]);
    let (mut axis, mut count) = (shape.len(), 1usize);
    while axis > 0 {
        axis -= 1;
        if shape[axis] == 0 || shape[axis] > i32::MAX as usize || count > i32::MAX as usize {
            return Err(tensor_error("the extents and strides of a tensor must be from 1 to i32::MAX"));
        }
        (extents[axis], strides[axis]) = (shape[axis] as i32, count as i32);
        count *= shape[axis];
    }
    Ok((extents, strides, count))
}

impl Raw {
    #[precompiled]
    pub(super) fn allocate(context: &ExecutionContext, shape: &[usize], dtype: DTypeId, element_bytes: usize) -> Result<Self, DeviceError> {
        let (shape, strides, count) = dense(shape)?;
        let size = number(count.saturating_mul(element_bytes) as u64);
        let reply = request("allocate_tensor", &[context.get_cuda_stream().word(), size])?;
        let (storage, device) = (Arc::new(reply.handle(0)), context.get_device_id());
        Ok(Self { storage, address: reply.number(1), shape, strides, dtype, element_bytes, device })
    }

    pub(super) fn size(&self) -> usize {
        let mut count = 1;
        for extent in &self.shape {
            count *= *extent as usize;
        }
        count
    }

    pub(super) fn extents(&self) -> Vec<usize> { self.shape.iter().map(|extent| *extent as usize).collect() }
    pub(super) fn is_shared(&self) -> bool { Arc::strong_count(&self.storage) > 1 }

    pub(super) fn is_contiguous(&self) -> bool {
        let mut expected = 1;
        for axis in (0..self.shape.len()).rev() {
            if self.shape[axis] != 1 && self.strides[axis] as i64 != expected {
                return false;
            }
            expected *= self.shape[axis] as i64;
        }
        true
    }

    #[precompiled]
    pub(super) fn reshaped(mut self, shape: &[usize]) -> Result<Self, Error> {
        let (extents, strides, count) = dense(shape)?;
        if count != self.size() {
            return Err(tensor_error(&format!("cannot reshape {} elements into {}", self.size(), count)));
        }
        if !self.is_contiguous() {
            return Err(tensor_error("cannot reshape a view that has gaps"));
        }
        (self.shape, self.strides) = (extents, strides);
        Ok(self)
    }

    /// An axis without a range is kept whole.
    #[precompiled]
    pub(super) fn sliced(mut self, ranges: &[Range<usize>]) -> Result<Self, Error> {
        for (axis, range) in ranges.iter().enumerate() {
            if axis >= self.shape.len() || range.start >= range.end || range.end > self.shape[axis] as usize {
                return Err(tensor_error(&format!("{range:?} is no part of axis {axis} of {:?}", self.shape)));
            }
            self.address += (range.start * self.strides[axis] as usize * self.element_bytes) as u64;
            self.shape[axis] = (range.end - range.start) as i32;
        }
        Ok(self)
    }

    /// A request about all of a tensor's storage, which it fills from the start.
    pub(super) fn transfer(&self, name: &str, context: &ExecutionContext, other: Word) -> Result<(), DeviceError> {
        Ok(command(name, &[context.get_cuda_stream().word(), self.storage.word(), other])?)
    }
}
