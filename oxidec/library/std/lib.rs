//! Rust's standard library: `core`, and the names of what needs a heap or an operating system.
#![no_std]
#![incomplete]

extern crate core;

pub use core::{
    any, array, borrow, cell, char, clone, cmp, convert, default, error, ffi, fmt, future, hash, hint,
    intrinsics, iter, marker, mem, num, ops, option, ptr, result, slice, str, sync,
};
pub use core::{f16, f32, f64, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize};
pub use core::{
    assert, assert_eq, assert_ne, cfg, column, compile_error, concat, debug_assert, debug_assert_eq,
    debug_assert_ne, file, format_args, include, include_bytes, include_str, line, matches,
    module_path, option_env, panic, stringify, todo, unimplemented, unreachable, write, writeln,
};

#[unsupported = "the heap (`Vec`)"] pub mod vec { #[unsupported = "the heap (`Vec`)"] pub struct Vec; }
#[unsupported = "the heap (`Box`)"] pub mod boxed { #[unsupported = "the heap (`Box`)"] pub struct Box; }
#[unsupported = "the heap (`String`)"] pub mod string { #[unsupported = "the heap (`String`)"] pub struct String; }

#[unsupported = "the heap (`vec!`)"] #[macro_export] macro_rules! vec { () => {} }
#[unsupported = "the heap (`format!`)"] #[macro_export] macro_rules! format { () => {} }
#[unsupported = "`print!`; a kernel prints with `gpu_printf!`"] #[macro_export] macro_rules! print { () => {} }
#[unsupported = "`println!`; a kernel prints with `gpu_printf!`"] #[macro_export] macro_rules! println { () => {} }
#[unsupported = "`eprint!`"] #[macro_export] macro_rules! eprint { () => {} }
#[unsupported = "`eprintln!`"] #[macro_export] macro_rules! eprintln { () => {} }
#[unsupported = "`dbg!`"] #[macro_export] macro_rules! dbg { () => {} }

pub mod prelude {
    pub mod v1 {
        pub use crate::boxed::Box;
        pub use crate::string::String;
        pub use crate::vec::Vec;
        pub use crate::{dbg, eprint, eprintln, format, print, println, vec};
        pub use core::prelude::v1::*;
    }
}
