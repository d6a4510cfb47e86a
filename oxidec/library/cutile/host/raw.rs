//! A tensor without its element type, so that most of the code is compiled once.

use super::error::{Error, tensor_error};
use cuda_async::device_buffer::DeviceAllocation;
use cuda_async::prelude::{DeviceError, ExecutionContext};
use cuda_core::DTypeId;
use cuda_core::runtime::{Handle, Word, command, number, request};
use std::ops::Range;
use std::sync::Arc;

/// The runtime's buffer is let go before the memory's owner, if it has another.
pub(super) struct Storage { buffer: Handle, owner: Option<Arc<dyn DeviceAllocation>>, has_memory: bool }

impl Storage {
    pub(super) fn word(&self) -> Word { self.buffer.word() }
}

/// `storage` keeps the memory alive, and is shared by every tensor and view that uses it.
#[derive(Clone)]
pub struct Raw {
    pub(super) storage: Arc<Storage>,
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
    pub(super) fn allocate(context: &ExecutionContext, shape: &[usize], dtype: DTypeId, element_bytes: usize, has_memory: bool) -> Result<Self, DeviceError> {
        let (shape, strides, count) = dense(shape)?;
        let size = number(if has_memory { count.saturating_mul(element_bytes) as u64 } else { 0 });
        let reply = request("allocate_tensor", &[context.get_cuda_stream().word(), size])?;
        let (storage, device) = (Arc::new(Storage { buffer: reply.handle(0), owner: None, has_memory }), context.get_device_id());
        Ok(Self { storage, address: reply.number(1), shape, strides, dtype, element_bytes, device })
    }

    /// Over the memory at `address`, which is `owner`'s if there is one.
    #[track_caller]
    pub(super) fn borrow(
        (address, device): (u64, usize), owner: Option<Arc<dyn DeviceAllocation>>, shape: Vec<i32>, strides: Vec<i32>, dtype: DTypeId, element_bytes: usize,
    ) -> Self {
        let is_sound = shape.len() == strides.len() && shape.iter().all(|extent| *extent > 0) && strides.iter().all(|stride| *stride >= 0);
        assert!(is_sound, "the shape {shape:?} and the strides {strides:?} describe no tensor");
        let last: u128 = shape.iter().zip(&strides).map(|(extent, stride)| (*extent - 1) as u128 * *stride as u128).sum();
        let (size, room) = ((last + 1) * element_bytes as u128, owner.as_ref().map_or(isize::MAX as usize, |owner| owner.len_bytes()));
        assert!(size <= room as u128, "the tensor reaches over {size} bytes, but its memory has {room}");
        let reply = request("borrow_tensor", &[number(device as u64), number(address), number(size as u64)]);
        let storage = Arc::new(Storage { buffer: reply.expect("cannot borrow this memory").handle(0), owner, has_memory: true });
        Self { storage, address, shape, strides, dtype, element_bytes, device }
    }

    /// The same bytes, as other elements.
    pub(super) fn retyped(mut self, shape: &[usize], dtype: DTypeId, element_bytes: usize) -> Result<Self, Error> {
        let ((extents, strides, count), size) = (dense(shape)?, self.size() * self.element_bytes);
        if count.saturating_mul(element_bytes) != size || !self.is_contiguous() || self.address % element_bytes as u64 != 0 {
            return Err(tensor_error(&format!("these {size} bytes are not {count} adjacent, aligned elements of {}", dtype.as_str())));
        }
        (self.shape, self.strides, self.dtype, self.element_bytes) = (extents, strides, dtype, element_bytes);
        Ok(self)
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
        Ok(command(name, &[context.get_cuda_stream().word(), self.whole()?, other])?)
    }

    pub(super) fn whole(&self) -> Result<Word, Error> {
        self.expect_memory()?;
        if self.is_contiguous() { Ok(self.storage.word()) } else { Err(tensor_error("only a contiguous tensor can be copied or filled")) }
    }

    pub(super) fn expect_memory(&self) -> Result<(), Error> {
        if self.storage.has_memory { Ok(()) } else { Err(tensor_error("a tensor from `api::meta` has no memory, and serves only for `compile`")) }
    }
}
