//! Tensors as the host owns them. They are unrelated to the kernel's type of the same name.
#![incomplete]

use super::api;
use super::error::Error;
use super::raw::Raw;
use cuda_async::device_buffer::DeviceAllocation;
use cuda_async::prelude::{BoxedDeviceOp, DevicePointer};
use cuda_core::{DType, DTypeId};
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

pub use super::partition::*;

::core::__lacking! { "this part of `cutile::tensor`": types DeviceVec GridBound SpecializationBits; functions compute_spec }

/// It covers all of its storage, and is contiguous unless its memory is borrowed.
pub struct Tensor<T: DType> { pub(super) raw: Raw, elements: PhantomData<T> }

pub struct TensorView<'a, T: DType> { raw: Raw, borrow: PhantomData<&'a Tensor<T>> }

macro_rules! descriptions {
    ($lifetime:lifetime) => {
        pub fn shape(&self) -> &[i32] { &self.raw.shape }
        pub fn strides(&self) -> &[i32] { &self.raw.strides }
        pub fn size(&self) -> usize { self.raw.size() }
        pub fn num_bytes(&self) -> usize { self.raw.size() * size_of::<T>() }
        pub fn is_contiguous(&self) -> bool { self.raw.is_contiguous() }
        pub fn dtype(&self) -> DTypeId { T::DTYPE }
        pub fn device_id(&self) -> usize { self.raw.device }
        pub fn device_pointer(&self) -> DevicePointer<T> { unsafe { DevicePointer::from_cu_deviceptr(self.raw.address) } }

        pub fn view(&self, shape: &[usize]) -> Result<TensorView<$lifetime, T>, Error> {
            Ok(TensorView { raw: self.raw.clone().reshaped(shape)?, borrow: PhantomData })
        }

        pub fn slice(&self, ranges: &[Range<usize>]) -> Result<TensorView<$lifetime, T>, Error> {
            Ok(TensorView { raw: self.raw.clone().sliced(ranges)?, borrow: PhantomData })
        }
    };
}

#[lacks(from_raw_parts, uninitialized, spec)]
impl<T: DType> Tensor<T> {
    descriptions!('_);

    pub(super) fn of(raw: Raw) -> Self { Self { raw, elements: PhantomData } }
    pub fn dup(&self) -> BoxedDeviceOp<Self> { api::dup(self) }
    pub unsafe fn into_shared_alias(&self) -> Arc<Self> { Arc::new(Self::of(self.raw.clone())) }

    /// The memory must outlive the tensor and the work that is queued on it.
    #[track_caller]
    pub unsafe fn borrow_raw_parts(address: u64, device: usize, shape: Vec<i32>, strides: Vec<i32>) -> Self {
        Self::of(Raw::borrow((address, device), None, shape, strides, T::DTYPE, size_of::<T>()))
    }

    /// Keeps `owner` alive. Nothing else may use the memory while a kernel does.
    #[track_caller]
    pub unsafe fn from_foreign(owner: Arc<dyn DeviceAllocation>, shape: Vec<i32>, strides: Vec<i32>) -> Self {
        Self::of(Raw::borrow((owner.device_ptr(), owner.device_id()), Some(owner), shape, strides, T::DTYPE, size_of::<T>()))
    }

    pub fn reinterpret<U: DType>(self: &Arc<Self>, shape: &[usize]) -> Result<Arc<Tensor<U>>, Error> {
        Ok(Arc::new(Tensor::of(self.raw.clone().retyped(shape, U::DTYPE, size_of::<U>())?)))
    }
}

#[lacks(spec)]
impl<'a, T: DType> TensorView<'a, T> {
    descriptions!('a);
}

impl<T: DType> fmt::Debug for Tensor<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { write!(f, "Tensor<{}, {:?}>", T::DTYPE.as_str(), self.shape()) }
}

pub trait ToHostVec<T> {
    fn to_host_vec(self) -> BoxedDeviceOp<Vec<T>>;
}

impl<T: DType> ToHostVec<T> for Tensor<T> {
    fn to_host_vec(self) -> BoxedDeviceOp<Vec<T>> { api::copy_device_to_host_vec(&self) }
}

impl<T: DType> ToHostVec<T> for Arc<Tensor<T>> {
    fn to_host_vec(self) -> BoxedDeviceOp<Vec<T>> { api::copy_device_to_host_vec(&self) }
}

impl<T: DType> ToHostVec<T> for &Arc<Tensor<T>> {
    fn to_host_vec(self) -> BoxedDeviceOp<Vec<T>> { api::copy_device_to_host_vec(self) }
}

pub trait Reshape {
    type Output;
    fn reshape(self, shape: &[usize]) -> Result<Self::Output, Error>;
}

impl<T: DType> Reshape for Tensor<T> {
    type Output = Self;
    fn reshape(self, shape: &[usize]) -> Result<Self, Error> { Ok(Self::of(self.raw.reshaped(shape)?)) }
}

impl<T: DType> Reshape for &Arc<Tensor<T>> {
    type Output = Arc<Tensor<T>>;
    fn reshape(self, shape: &[usize]) -> Result<Self::Output, Error> { Ok(Arc::new(Tensor::of(self.raw.clone().reshaped(shape)?))) }
}

/// What a kernel's `&Tensor` can be given.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a tensor of `{T}` that a kernel can read")]
pub trait KernelInput<T: DType> {
    fn __raw(&self) -> &Raw;
}

macro_rules! inputs {
    ($($ty:ty),*) => { $(impl<T: DType> KernelInput<T> for $ty { fn __raw(&self) -> &Raw { &self.raw } })* };
}
inputs!(Tensor<T>, Arc<Tensor<T>>, &Tensor<T>, &TensorView<'_, T>);

cuda_async::__plain_arguments!([T: DType] Tensor<T>, ['a, T: DType] &'a Tensor<T>, ['a, 'b, T: DType] &'a TensorView<'b, T>);
