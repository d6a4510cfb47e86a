//! Formatting, into a `String` too.
#![incomplete]

pub use core::fmt::*;

pub fn format(arguments: Arguments<'_>) -> crate::string::String { crate::string::String::new().with_formatted(arguments) }
