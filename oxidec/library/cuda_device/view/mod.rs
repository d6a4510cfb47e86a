//! Views whose bounds are checked once, when they are made, and not at each access.

mod matrix;
mod owned;
mod spaces;

pub use matrix::*;
pub use owned::*;
pub use spaces::*;
