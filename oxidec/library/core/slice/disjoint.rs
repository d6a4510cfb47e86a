//! Borrowing several parts of a slice at once.

use super::SliceIndex;
use crate::array;
use crate::ops::{Range, RangeInclusive};

pub trait DisjointIndex: Clone {
    /// The elements that it covers, given that it is inside a slice.
    fn covered(&self) -> Range<usize>;
}
impl DisjointIndex for usize {
    fn covered(&self) -> Range<usize> { *self..*self + 1 }
}
impl DisjointIndex for Range<usize> {
    fn covered(&self) -> Range<usize> { self.clone() }
}
impl DisjointIndex for RangeInclusive<usize> {
    fn covered(&self) -> Range<usize> { *self.start()..*self.end() + 1 }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GetDisjointMutError {
    IndexOutOfBounds,
    OverlappingIndices,
}

crate::error::described!(GetDisjointMutError, |error| match error {
    GetDisjointMutError::IndexOutOfBounds => "an index is out of bounds",
    GetDisjointMutError::OverlappingIndices => "there were overlapping indices",
};);

impl<T> [T] {
    pub unsafe fn get_disjoint_unchecked_mut<I: DisjointIndex + SliceIndex<Self>, const N: usize>(&mut self, indexes: [I; N]) -> [&mut I::Output; N] {
        let whole = &raw mut *self;
        array::from_fn(|i| unsafe { &mut *indexes[i].clone().locate(whole) })
    }

    pub fn get_disjoint_mut<I: DisjointIndex + SliceIndex<Self>, const N: usize>(
        &mut self, indexes: [I; N],
    ) -> Result<[&mut I::Output; N], GetDisjointMutError> {
        for (count, index) in indexes.iter().enumerate() {
            if !index.is_inside(self) {
                return Err(GetDisjointMutError::IndexOutOfBounds);
            }
            let own = index.covered();
            if indexes[..count].iter().map(I::covered).any(|other| own.start < other.end && other.start < own.end) {
                return Err(GetDisjointMutError::OverlappingIndices);
            }
        }
        Ok(unsafe { self.get_disjoint_unchecked_mut(indexes) })
    }
}
