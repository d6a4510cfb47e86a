//! Printing and assertions, once for each block.

use super::{ElementType, Tile, Token};

pub use super::intrinsics::tile_print as __print;

/// Takes one `{}` for each scalar or tile, and adds no newline.
macro_rules! cuda_tile_print {
    ($format:expr $(, $argument:expr)* $(,)?) => { $crate::core::__print($format, ($($argument,)*)) };
}

macro_rules! cuda_tile_assert {
    ($condition:expr, $message:expr $(,)?) => { ::core::assert!($condition, "{}", $message) };
}
pub use {cuda_tile_assert, cuda_tile_print};

#[intrinsic] pub fn print_tko<E: ElementType, const S: [i32]>(format: &'static str, tile: Tile<E, S>, token: Option<Token>) -> Token;
