//! Panics that several parts of the library share.

use crate::fmt::Debug;

#[cold]
#[track_caller]
pub fn comparison_failed<L: Debug + ?Sized, R: Debug + ?Sized>(op: &str, left: &L, right: &R) -> ! {
    panic!("assertion `left {} right` failed\n  left: {:?}\n right: {:?}", op, left, right)
}
