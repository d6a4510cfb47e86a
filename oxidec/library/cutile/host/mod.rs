//! The host side: tensors, lazy operations on them, and what launchers are made of.
#![host_only = "the host side of `cutile`"]

pub mod api;
pub mod error;
mod partition;
mod raw;
pub mod tensor;
pub mod tile_kernel;
pub mod tune;

use crate::core::ElementType;

pub use ::cuda_core::{DType, DTypeId};

#[unsupported = "`cutile::bench`"]
pub mod bench {}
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

/// The crate of that name, with the element types that upstream defines there.
pub mod cuda_core {
    #![incomplete]
    pub use crate::core::{f4e2m1fn, f4e2m1fnx2, f8e4m3fn, f8e5m2, f8e8m0fnu, tf32};
    pub use ::cuda_core::*;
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

fn narrowed<E: ElementType>(value: f64) -> E { E::of_f64(value) }
fn widened<E: ElementType>(value: E) -> f64 { E::into_f64(value) }

macro_rules! formats {
    ($($ty:ident $id:ident)*) => { $(
        impl DType for crate::core::$ty {
            const DTYPE: DTypeId = DTypeId::$id;
            fn zero() -> Self { <Self as ElementType>::ZERO }
            fn one() -> Self { <Self as ElementType>::ONE }
            fn from_f64(value: f64) -> Self { narrowed(value) }
            fn into_f64(self) -> f64 { widened(self) }
        }
        ::cuda_async::__plain_arguments!([] crate::core::$ty);
    )* };
}
formats!(tf32 TF32 f8e4m3fn F8E4M3FN f8e5m2 F8E5M2 f8e8m0fnu F8E8M0FNU f4e2m1fnx2 F4E2M1FNX2);
