//! The macros and helpers of SIMT host programs.
#![incomplete]

extern crate core;
extern crate cuda_async;
extern crate cuda_core;
extern crate cuda_device;
extern crate std;

pub mod generated;
pub mod launch;
mod lazy;
pub mod ltoir;

#[unsupported = "reading the embedded artifacts (`cuda_host::embedded`)"]
pub mod embedded {}
#[unsupported = "kernel families"]
pub mod kernel_family {}
#[unsupported = "`cuda_host::tiling`"]
pub mod tiling {}

pub use cuda_core::EmbeddedModuleError;
pub use cuda_device::cuda_module;
pub use launch::{CudaKernel, GenericCudaKernel, KernelScalar, KernelSliceArg, KernelSliceArgMut, RowWidth, RowWidthOwned};
pub use lazy::{AsyncKernelLaunch, OwnedAsyncKernelLaunch};
pub use ltoir::{LtoirError, load_kernel_module};

#[builtin_macro]
#[macro_export]
macro_rules! cuda_launch { () => {} }

#[builtin_macro]
#[macro_export]
macro_rules! cuda_launch_async { () => {} }

::core::__lacking! {
    "this type of lazy launch": types AsyncKernelLaunchBuilder PreparedAsyncKernelLaunch PreparedOwnedAsyncKernelLaunch; functions
}
::core::__lacking! {
    "kernel families":
    types KernelFamily KernelFamilyBuildError KernelFamilyId KernelProblem KernelSelectionError KernelSelector KernelVariant
        NoKernelSelectionCache SelectedVariant SelectionMode SelectionSource;
    functions
}
