//! What a tile kernel computes with.
//!
//! `const S: [i32]` is a shape of any rank, and `S.len()` is that rank. Relations between shapes
//! that a signature cannot state, and which element types an operation takes, are checked by the
//! intrinsics for each instance.
#![incomplete]

mod convert;
mod debug;
mod element;
mod elementwise;
mod formats;
mod global;
mod intrinsics;
mod mapped;
mod markers;
mod matrix;
mod partition;
mod pointer;
mod ranked;
mod real;
mod reduction;
mod shape;
mod tensor;
mod tile;

pub use self::{convert::*, debug::*, elementwise::*, formats::*, global::*, mapped::*, markers::*, matrix::*};
pub use self::{partition::*, pointer::*, ranked::*, reduction::*, shape::*, tensor::*, tile::*};
pub use crate::half::{self, bf16, f16};
pub use element::ElementType;

::core::__lacking! {
    "this part of `cutile::core`":
    types f8e5m3fnu;
    functions alloca insert load_view_raw store_view_raw gdc_wait_tko gdc_launch_dependents_tko
        store_view_tko_mapped_mut swizzle_partition_index_2d
}
