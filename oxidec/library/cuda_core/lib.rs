//! Contexts, streams, buffers and modules for host programs.
//!
//! Every operation is a request to the runtime that the Python bindings use: see `runtime`.
#![incomplete]
#![host_only = "the host API (`cuda_core`)"]

extern crate core;
extern crate half;
extern crate std;

/// For a type whose contents are the runtime's.
macro_rules! debug_as_name {
    ($name:ident $(<$parameter:ident>)?) => {
        impl$(<$parameter>)? core::fmt::Debug for $name$(<$parameter>)? {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result { f.write_str(stringify!($name)) }
        }
    };
}

pub mod context;
mod contract;
mod device_copy;
pub mod device_buffer;
pub mod embedded;
pub mod error;
pub mod event;
mod graph;
pub mod launch;
pub mod memory;
pub mod module;
pub mod pinned_host_buffer;
pub mod runtime;
pub mod stream;
pub mod sys;
mod tile;
mod tile_memory;

#[unsupported = "access between GPUs (`cuda_core::peer`)"]
pub mod peer {}
#[unsupported = "virtual memory management (`cuda_core::vmm`)"]
pub mod vmm {}

pub use context::CudaContext;
pub use device_buffer::DeviceBuffer;
pub use device_copy::DeviceCopy;
pub use embedded::EmbeddedModuleError;
pub use error::{DriverError, IntoResult};
pub use event::CudaEvent;
pub use half::formats::{f4e2m1fn, f4e2m1fnx2, f8e4m3fn, f8e5m2, f8e8m0fnu, i4, tf32};
pub use launch::{
    BlockRequirement, DeviceLaunchLimits, KernelLaunchConfig, KernelLaunchContract, LaunchAxis, LaunchConfig, LaunchConfig1D,
    LaunchConfig2D, LaunchConfig3D, LaunchContractError, LaunchContractSpec, LaunchDimension, PreparedLaunch,
};
pub use memory::memcpy_dtod_async;
pub use module::{CudaFunction, CudaModule};
pub use pinned_host_buffer::PinnedHostBuffer;
pub use stream::CudaStream;
pub use tile::{DType, DTypeId, Device, EitherStream, Stream};
pub use tile_memory::{free_async, malloc_async, memcpy_dtoh_async, memcpy_htod_async};

/// Later versions keep the SIMT names here.
pub use crate as simt;

#[doc(hidden)]
pub use device_copy::assert_is_device_copy;

core::__lacking! {
    "this part of `cuda_core`":
    types ConstantHandle CoordinateRequirement DynamicSharedMemoryRequirement EmbeddedModule Event Function MemPool Module SyncPolicy;
    functions launch_kernel launch_kernel_ex get_device_clock_rate
}

/// The runtime starts the driver when it opens a device.
pub unsafe fn init(_flags: u32) -> Result<(), DriverError> { Ok(()) }
