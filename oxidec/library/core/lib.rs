//! The part of Rust's library that needs no heap and no operating system.
#![no_std]
#![incomplete]

#[macro_use]
mod macros;

pub mod alloc;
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
pub mod panic;
pub mod panicking;
pub mod prelude;
pub mod ptr;
pub mod result;
pub mod slice;
pub mod str;
pub mod sync;
pub mod time;

mod bool;
mod function_pointers;
mod tuple;
mod unicode;

pub use num::modules::*;

pub mod primitive {
    pub use {bool, char, f32, f64, i8, i16, i32, i64, i128, isize, str, u8, u16, u32, u64, u128, usize};
}

#[unsupported = "`Pin`"]
pub mod pin {}
#[unsupported = "futures"]
pub mod future {}
#[unsupported = "`core::arch`: a processor's intrinsics, and inline assembly other than `ptx_asm!`"]
pub mod arch {}
