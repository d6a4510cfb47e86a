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
mod real;
mod reduction;
mod shape;
mod tensor;
mod tile;

pub use self::{convert::*, debug::*, elementwise::*, formats::*, global::*, mapped::*, markers::*, matrix::*};
pub use self::{partition::*, pointer::*, reduction::*, shape::*, tensor::*, tile::*};
pub use crate::half::{self, bf16, f16};
pub use element::ElementType;

/// Upstream makes one item for each rank, and code that avoids the glob import lists them.
macro_rules! ranked_names {
    ($($name:ident)*) => { $(core::paste! {
        pub use self::{$name as [<$name _0>], $name as [<$name _1>], $name as [<$name _2>], $name as [<$name _3>]};
        pub use self::{$name as [<$name _4>], $name as [<$name _5>], $name as [<$name _6>]};
    })* };
}
ranked_names!(Tile Tensor Shape Array Partition PartitionMut PointerTile MappedPartitionMut PartitionIndex);
