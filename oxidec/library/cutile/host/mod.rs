//! The host side: tensors, lazy operations on them, and what launchers are made of.
#![host_only = "the host side of `cutile`"]

pub mod api;
pub mod bench;
pub mod error;
mod partition;
mod raw;
pub mod tensor;
pub mod tile_kernel;
pub mod tune;

pub use ::cuda_core::{DType, DTypeId};

#[unsupported = "`cutile::jit_cache`; oxidec always caches what it compiles"]
pub mod jit_cache {}
#[unsupported = "`cutile::kernels`"]
pub mod kernels {}

pub mod prelude {
    pub use super::api::{self, DeviceOpReshape, DeviceOpReshapeShared};
    pub use super::error::Error;
    pub use super::tensor::*;
    pub use super::tile_kernel::{PartitionOp, TileKernel, ToHostVecOp};
    pub use ::cuda_async::prelude::*;
    pub use ::cuda_core::{DType, Device};
    pub use ::std::sync::Arc;
}

/// What a generated launcher names.
pub mod generated {
    pub use super::tensor::{KernelInput, KernelOutput, MappedLaunchPartition};
    pub use super::tile_kernel::{Call, Launch};
    pub use ::cuda_async::prelude::{DeviceError, DevicePointer, IntoDeviceOp};
    pub use ::cuda_core::DType;
    pub use ::std::ops::FnOnce;
    pub use ::std::result::Result::{self, Ok};
}

pub mod utils {
    #![incomplete]
    use crate::half::f16;

    pub trait Float {
        fn close(&self, other: Self, tolerance: Self) -> bool;
        fn epsilon_close(&self, other: Self) -> bool;
    }

    macro_rules! floats {
        ($($ty:ty),*) => { $(
            impl Float for $ty {
                fn close(&self, other: Self, tolerance: Self) -> bool { *self - other < tolerance && other - *self < tolerance }
                fn epsilon_close(&self, other: Self) -> bool { self.close(other, Self::EPSILON) }
            }
        )* };
    }
    floats!(f16, f32, f64);
}
