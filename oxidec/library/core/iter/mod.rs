//! Iterators.
//!
//! Everything is built on `next`, which the optimiser turns back into a plain loop. An adapter
//! overrides another method only where skipping must not cost a step per item.
#![incomplete]

mod combine;
mod iterator;
mod limit;
mod range;
mod sources;
mod traits;
mod transform;

pub use combine::{Chain, Cycle, FlatMap, Flatten, Zip, zip};
pub use iterator::Iterator;
pub use limit::{Fuse, MapWhile, Peekable, Skip, SkipWhile, StepBy, Take, TakeWhile};
pub use range::Step;
pub use sources::*;
pub use traits::*;
pub use transform::{Cloned, Copied, Enumerate, Filter, FilterMap, Inspect, Map, Rev, Scan};

#[inline]
pub(crate) const fn exactly(len: usize) -> (usize, Option<usize>) { (len, Some(len)) }
