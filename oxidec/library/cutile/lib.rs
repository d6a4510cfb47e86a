//! The Tile dialect. `core` is what kernels use, and the rest is for host code.
#![incomplete]
#![feature(generic_const_exprs)]

pub extern crate cuda_async;
pub extern crate half;
extern crate cuda_core as cuda_core_crate;
extern crate std;

pub mod core;
mod host;

pub use host::{DType, DTypeId, api, bench, cuda_core, error, generated, jit_cache, kernels, prelude};
pub use host::{tensor, tile_kernel, tune, utils};

#[builtin_attribute]
macro_rules! module { () => {} }
#[builtin_attribute]
macro_rules! entry { () => {} }
pub use {entry, module};

#[unsupported = "the gather, scatter and strided views of `cutile::tileir`"]
pub mod tileir {}
