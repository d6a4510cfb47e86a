//! Hints to the optimiser.
#![incomplete]

use crate::intrinsics;

#[inline]
pub const unsafe fn unreachable_unchecked() -> ! { unsafe { intrinsics::unreachable() } }

#[inline]
pub const unsafe fn assert_unchecked(condition: bool) { unsafe { intrinsics::assume(condition) } }

#[inline]
pub const fn black_box<T>(value: T) -> T { intrinsics::black_box(value) }

#[inline]
pub fn select_unpredictable<T>(condition: bool, if_true: T, if_false: T) -> T {
    if condition { if_true } else { if_false }
}

#[inline]
pub fn spin_loop() {}

#[inline]
pub const fn cold_path() {}

#[inline]
pub const fn likely(condition: bool) -> bool { condition }

#[inline]
pub const fn unlikely(condition: bool) -> bool { condition }
