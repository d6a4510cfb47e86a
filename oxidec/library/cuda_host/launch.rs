//! What the arguments and marker types of kernels have in common.
#![incomplete]

use cuda_core::DeviceBuffer;

pub use crate::lazy::{KernelSliceArg, KernelSliceArgMut, RowWidthOwned};

/// Implemented by the marker type of a kernel that is not generic.
pub trait CudaKernel {
    const PTX_NAME: &'static str;
}

/// Implemented by the marker type of a generic kernel. Naming an instance has it built.
pub trait GenericCudaKernel {
    fn ptx_name() -> &'static str;
}

/// What a kernel can take by value.
pub trait KernelScalar: Copy {}

impl<T: Copy> KernelScalar for T {}

/// An output and its row width, for a `DisjointSlice` that takes one at run time.
pub struct RowWidth<'a, T> { pub(crate) buffer: &'a mut DeviceBuffer<T>, pub(crate) width: u32 }

impl<'a, T> RowWidth<'a, T> {
    pub fn new(buffer: &'a mut DeviceBuffer<T>, width: u32) -> Self { Self { buffer, width } }
    pub fn width(&self) -> u32 { self.width }
}
