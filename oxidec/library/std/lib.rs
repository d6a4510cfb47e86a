//! Rust's standard library: `core`, `alloc`, and what needs an operating system.
#![no_std]
#![incomplete]
#![host_only = "the operating system on a device"]

extern crate alloc as heap;
extern crate core;

pub use core::{
    any, array, cell, char, clone, cmp, convert, default, error, future, hint, intrinsics, iter,
    marker, mem, num, ops, option, pin, primitive, ptr, result,
};
pub use core::{f16, f32, f64, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize};
pub use core::{
    assert, assert_eq, assert_ne, cfg, cfg_select, column, compile_error, concat, debug_assert, debug_assert_eq,
    debug_assert_ne, env, file, format_args, include, include_bytes, include_str, line, matches,
    module_path, option_env, panic, stringify, todo, unimplemented, unreachable, write, writeln,
};
pub use heap::{alloc, borrow, boxed, fmt, format, rc, slice, str, string, vec};

#[macro_use]
mod macros;

pub mod collections;
pub mod env;
pub mod ffi;
pub mod fs;
pub mod hash;
pub mod io;
pub mod path;
pub mod process;
#[doc(hidden)]
pub mod rt;
pub mod sync;
pub mod thread;
pub mod time;

mod command;
mod sys;

pub mod os {
    #![incomplete]
    pub use core::ffi as raw;

    pub mod unix {
        #![incomplete]
        pub mod ffi {
            pub use crate::ffi::{OsStrExt, OsStringExt};
        }
    }
}

#[unsupported = "networking"]
pub mod net {}

pub mod prelude {
    pub mod v1 {
        pub use core::prelude::v1::*;
        pub use heap::borrow::ToOwned;
        pub use heap::boxed::Box;
        pub use heap::string::{String, ToString};
        pub use heap::vec::Vec;
    }

    pub use v1 as rust_2021;
    pub use v1 as rust_2024;
}
