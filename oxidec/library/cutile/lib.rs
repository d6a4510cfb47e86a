//! The Tile dialect. `core` is what kernels use.
#![no_std]
#![incomplete]
#![feature(generic_const_exprs)]

pub extern crate half;

pub mod core;

#[builtin_attribute]
macro_rules! module { () => {} }
#[builtin_attribute]
macro_rules! entry { () => {} }
pub use {entry, module};

#[unsupported = "the gather, scatter and strided views of `cutile::tileir`"]
pub mod tileir {}

pub mod prelude {
    #![incomplete]
    #[unsupported = "launching tile kernels from Rust host code"] pub mod api {}
    #[unsupported = "launching tile kernels from Rust host code"] pub struct Device;
    #[unsupported = "launching tile kernels from Rust host code"] pub struct Error;
}
