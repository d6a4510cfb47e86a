//! Launches as operations, which do nothing until they are run on a stream.

use core::marker::PhantomData;
use cuda_async::device_box::DeviceBox;
use cuda_async::device_operation::{DeviceOp, ExecutionContext};
use cuda_async::error::DeviceError;
use cuda_core::runtime::{OwnedWords, Word};
use cuda_core::{CudaFunction, DeviceBuffer, LaunchConfig, PreparedLaunch};
use std::sync::Arc;

/// Device memory that a kernel can take as a slice.
pub unsafe trait KernelSliceArg {
    type Elem;
    fn cu_deviceptr(&self) -> u64;
    fn len(&self) -> usize;
    fn is_empty(&self) -> bool { self.len() == 0 }
}

/// Such memory with no other owner, which a kernel can therefore write.
pub unsafe trait KernelSliceArgMut: KernelSliceArg {}

macro_rules! sole_owners {
    ($($owner:ty),*) => { $(
        unsafe impl<T> KernelSliceArg for $owner {
            type Elem = T;
            fn cu_deviceptr(&self) -> u64 { <$owner>::cu_deviceptr(self) }
            fn len(&self) -> usize { <$owner>::len(self) }
        }
        unsafe impl<T> KernelSliceArgMut for $owner {}
    )* };
}
sole_owners!(DeviceBuffer<T>, DeviceBox<[T]>);

unsafe impl<B: KernelSliceArg> KernelSliceArg for Arc<B> {
    type Elem = B::Elem;
    fn cu_deviceptr(&self) -> u64 { B::cu_deviceptr(self) }
    fn len(&self) -> usize { B::len(self) }
}

/// A `RowWidth` that owns its output.
pub struct RowWidthOwned<B> { pub(crate) buffer: B, pub(crate) width: u32 }

impl<B> RowWidthOwned<B> {
    pub fn new(buffer: B, width: u32) -> Self { Self { buffer, width } }
    pub fn width(&self) -> u32 { self.width }
    pub fn buffer(&self) -> &B { &self.buffer }
    pub fn into_buffer(self) -> B { self.buffer }
}

/// It borrows the kernel's buffers for `'a`.
pub struct AsyncKernelLaunch<'a> {
    function: CudaFunction,
    config: LaunchConfig,
    cluster: (u32, u32, u32),
    is_cooperative: bool,
    arguments: OwnedWords,
    borrows: PhantomData<&'a mut ()>,
}

#[lacks(set_cluster_dim, set_cooperative)]
impl<'a> AsyncKernelLaunch<'a> {
    /// The caller vouches for the launch, and for all that `arguments` name lasting for `'a`.
    pub unsafe fn __new(
        function: CudaFunction, config: LaunchConfig, cluster: (u32, u32, u32), is_cooperative: bool, arguments: &[Word],
    ) -> Self {
        Self { function, config, cluster, is_cooperative, arguments: OwnedWords::new(arguments), borrows: PhantomData }
    }

    /// The arguments must also have passed the proof's `__check`.
    pub unsafe fn __prepared<K>(proof: &PreparedLaunch<K>, arguments: &[Word]) -> Self {
        unsafe { Self::__new(proof.function().clone(), proof.__raw_config(), (0, 0, 0), false, arguments) }
    }

    pub fn __borrowing<T: 'a>(self, _: T) -> Self { self }
}

impl AsyncKernelLaunch<'static> {
    pub fn __owning<R>(self, resources: R) -> OwnedAsyncKernelLaunch<R> { OwnedAsyncKernelLaunch { launch: self, resources } }
}

impl DeviceOp for AsyncKernelLaunch<'_> {
    type Output = ();

    unsafe fn execute(self, context: &ExecutionContext) -> Result<(), DeviceError> {
        let (stream, arguments) = (context.get_cuda_stream(), self.arguments.words());
        Ok(unsafe { self.function.launch(stream, self.config, self.cluster, self.is_cooperative, arguments) }?)
    }
}

/// It owns the kernel's buffers, and yields them.
pub struct OwnedAsyncKernelLaunch<R> { launch: AsyncKernelLaunch<'static>, resources: R }

impl<R> DeviceOp for OwnedAsyncKernelLaunch<R> {
    type Output = R;

    unsafe fn execute(self, context: &ExecutionContext) -> Result<R, DeviceError> {
        unsafe { self.launch.execute(context) }?;
        Ok(self.resources)
    }
}
