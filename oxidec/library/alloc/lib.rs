//! The part of Rust's library that needs a heap. `std` re-exports all of it.
#![no_std]
#![incomplete]
#![host_only = "the heap on a device"]

extern crate core;

#[macro_use]
mod macros;

pub mod alloc;
pub mod borrow;
pub mod boxed;
pub mod ffi;
pub mod fmt;
pub mod rc;
pub mod slice;
pub mod str;
pub mod string;
pub mod sync;
pub mod vec;

mod counted;

#[doc(hidden)]
pub use core::format_args as __format_args;
