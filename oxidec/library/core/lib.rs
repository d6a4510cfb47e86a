//! The part of Rust's library that needs no heap and no operating system.
#![no_std]
#![incomplete]

#[macro_use]
mod macros;

pub mod any;
pub mod array;
pub mod borrow;
pub mod cell;
pub mod char;
pub mod clone;
pub mod cmp;
pub mod convert;
pub mod default;
pub mod error;
pub mod ffi;
pub mod fmt;
pub mod hash;
pub mod hint;
pub mod intrinsics;
pub mod iter;
pub mod marker;
pub mod mem;
pub mod num;
pub mod ops;
pub mod option;
pub mod panicking;
pub mod prelude;
pub mod ptr;
pub mod result;
pub mod slice;
pub mod str;
pub mod sync;

mod bool;
mod tuple;

pub use num::modules::*;

#[unsupported = "futures"]
pub mod future {}
#[unsupported = "inline assembly other than `ptx_asm!`"]
pub mod arch {}
