//! The device side of the SIMT dialect.
#![no_std]
#![incomplete]

#[doc(hidden)]
pub extern crate core as __core;
extern crate core;

mod arithmetic;
mod attributes;
mod packed;
mod proved;
mod rounding;

pub mod access;
pub mod async_copy;
pub mod atomic;
pub mod barrier;
pub mod cluster;
pub mod config;
pub mod constant;
pub mod convert;
pub mod cooperative_groups;
pub mod cusimd;
pub mod debug;
pub mod disjoint;
pub mod dotprod;
pub mod fence;
pub mod float;
pub mod grid;
pub mod intrinsics;
pub mod mma_frag;
pub mod prmt;
pub mod ptx;
pub mod shared;
pub mod swizzle;
pub mod tcgen05;
pub mod thread;
pub mod tma;
pub mod uniform;
pub mod vector;
pub mod view;
pub mod warp;
pub mod wgmma;
pub mod wmma;

#[unsupported = "Blackwell's cluster launch control (`clc`)"]
pub mod clc {}

pub use attributes::*;
pub use barrier::{
    Barrier, BarrierToken, GeneralBarrier, Invalidated, ManagedBarrier, MmaBarrier, MmaBarrierHandle, Ready, TmaBarrier,
    TmaBarrier0, TmaBarrier1, TmaBarrierHandle, Uninit,
};
pub use constant::{ConstantMemory, ConstantMemoryValue};
pub use cusimd::{CuSimd, Float2, Float4, TmemRegs4, TmemRegs32};
pub use disjoint::{DisjointSlice, SpaceLayout};
pub use fence::*;
pub use packed::{bf16, bf16x2, f16, f16x2};
pub use shared::{DynamicSharedArray, SharedArray};
pub use tcgen05::{TensorMemoryHandle, TmemAddress, TmemDeallocated, TmemF32x4, TmemF32x32, TmemGuard, TmemReady, TmemUninit};
pub use thread::*;
pub use tma::TmaDescriptor;
pub use uniform::Uniform;
pub use view::*;
