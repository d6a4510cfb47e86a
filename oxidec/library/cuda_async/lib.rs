//! Lazy operations on a device, as host code of either dialect builds and runs them.
#![incomplete]
#![host_only = "the host API (`cuda_async`)"]

extern crate core;
extern crate cuda_core;
extern crate half;
extern crate std;

pub mod cuda_graph;
pub mod device_box;
pub mod device_buffer;
pub mod device_context;
pub mod device_operation;
pub mod error;
mod tuples;

#[unsupported = "futures (`cuda_async::device_future`)"]
pub mod device_future {}
#[unsupported = "untyped asynchronous launches (`cuda_async::launch`)"]
pub mod launch {}
#[unsupported = "scheduling policies"]
pub mod scheduling_policies {}

pub mod prelude {
    pub use crate::cuda_graph::{CudaGraph, Module, Scope};
    pub use crate::device_buffer::DevicePointer;
    pub use crate::device_operation::*;
    pub use crate::error::DeviceError;
}
