//! The device side of the SIMT dialect.
#![no_std]
#![incomplete]

extern crate core;

mod attributes;
pub mod disjoint;
pub mod intrinsics;
pub mod shared;
pub mod thread;

pub use attributes::*;
pub use disjoint::{DisjointSlice, SpaceLayout};
pub use shared::{DynamicSharedArray, SharedArray};
pub use thread::*;
