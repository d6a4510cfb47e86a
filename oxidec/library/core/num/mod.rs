//! Methods and helper types of the numbers.
#![incomplete]

mod convert;
mod float;
mod integer;
pub mod math;
pub(crate) mod modules;
mod non_zero;
mod parse;
mod signed;
mod unsigned;
mod wrapping;

pub use convert::TryFromIntError;
pub(crate) use float::FloatToInt;
pub use float::FpCategory;
pub use non_zero::*;
pub use parse::{IntErrorKind, ParseFloatError, ParseIntError};
pub use wrapping::{Saturating, Wrapping};
