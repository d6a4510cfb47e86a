//! The Tile dialect. `core` is what kernels use, and the rest is for host code.
#![incomplete]
#![feature(generic_const_exprs)]

pub extern crate cuda_async;
pub extern crate cuda_core;
pub extern crate half;
extern crate std;

pub mod core;
mod host;

pub use host::{DType, DTypeId, api, bench, error, generated, jit_cache, kernels, prelude};
pub use host::{tensor, tile_kernel, tune, utils};

#[builtin_attribute]
macro_rules! module { () => {} }
#[builtin_attribute]
macro_rules! entry { () => {} }
pub use {entry, module};

pub mod tileir {
    #![incomplete]
    ::core::__lacking! {
        "the gather, scatter and strided views of `cutile::tileir`":
        types GatherScatterView StridedView;
        functions atomic_red_view_tko make_gather_scatter_view load_gather_scatter_view_tko make_strided_view load_strided_view_tko
    }
}
