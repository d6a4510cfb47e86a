//! Ranges as iterators.

use super::FusedIterator;
use crate::intrinsics;
use crate::ops::{Range, RangeFrom, RangeInclusive};

/// A type whose values can be counted through.
#[diagnostic::on_unimplemented(message = "a range of `{Self}` cannot be iterated")]
pub trait Step: Copy + PartialOrd {
    /// The steps up to `end`, which is not below `self`, if a `usize` holds them.
    fn steps_to(self, end: Self) -> Option<usize>;
    /// The caller knows that the result exists.
    unsafe fn forward(self, steps: usize) -> Self;
    unsafe fn backward(self, steps: usize) -> Self;
    /// Overflows as `+` does.
    fn forward_unbounded(self, steps: usize) -> Self;

    /// The next value up or down, and any value at all if there is none.
    fn wrapping_step(self, is_up: bool) -> Self;

    /// The caller knows of a greater value.
    #[inline]
    unsafe fn successor(self) -> Self { unsafe { self.forward(1) } }

    /// Whether `end` is more than `steps` above `self`, given that it is not below it.
    #[inline]
    fn is_beyond(self, end: Self, steps: usize) -> bool {
        if let Some(distance) = self.steps_to(end) { distance > steps } else { true }
    }
}

macro_rules! integer_steps {
    ($($unsigned:ident: $($t:ident)*;)*) => { $($(
        impl Step for $t {
            #[inline]
            fn steps_to(self, end: Self) -> Option<usize> {
                let distance = end.wrapping_sub(self) as $unsigned;
                if const { $t::BITS <= usize::BITS } || distance <= usize::MAX as $unsigned { Some(distance as usize) } else { None }
            }
            #[inline] unsafe fn forward(self, steps: usize) -> Self { intrinsics::wrapping_add(self, steps as $t) }
            #[inline] unsafe fn backward(self, steps: usize) -> Self { intrinsics::wrapping_sub(self, steps as $t) }
            #[inline] unsafe fn successor(self) -> Self { unsafe { intrinsics::unchecked_add(self, 1) } }
            #[inline] fn wrapping_step(self, is_up: bool) -> Self { intrinsics::wrapping_add(self, if is_up { 1 } else { !0 }) }
            #[inline] #[inherit_overflow_checks]
            fn forward_unbounded(self, steps: usize) -> Self { self + steps as $t }
        }
    )*)* };
}
integer_steps!(u8: u8 i8; u16: u16 i16; u32: u32 i32; u64: u64 i64; u128: u128 i128; usize: usize isize;);

const SURROGATES: Range<u32> = 0xD800..0xE000;

/// Numbers the characters without the gap that the surrogates leave.
fn rank(c: char) -> usize {
    let code = c as u32;
    (if code < SURROGATES.start { code } else { code - (SURROGATES.end - SURROGATES.start) }) as usize
}

fn with_rank(rank: usize) -> char {
    let gap = if rank < SURROGATES.start as usize { 0 } else { SURROGATES.end - SURROGATES.start };
    let code = u32::try_from(rank).unwrap_or(u32::MAX).saturating_add(gap);
    char::from_u32(code).expect("overflow in `Step::forward`")
}

impl Step for char {
    fn wrapping_step(self, is_up: bool) -> char { with_rank(rank(self).saturating_add_signed(if is_up { 1 } else { -1 }).min(rank(char::MAX))) }
    fn steps_to(self, end: char) -> Option<usize> { Some(rank(end) - rank(self)) }
    unsafe fn forward(self, steps: usize) -> char { with_rank(rank(self) + steps) }
    unsafe fn backward(self, steps: usize) -> char { with_rank(rank(self) - steps) }
    fn forward_unbounded(self, steps: usize) -> char { with_rank(rank(self).saturating_add(steps)) }
}

impl<A: Step> Iterator for Range<A> {
    type Item = A;

    #[inline]
    fn next(&mut self) -> Option<A> {
        let item = self.start;
        if item < self.end {
            self.start = unsafe { item.successor() };
            Some(item)
        } else {
            None
        }
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<A> {
        self.skip_at_once(n);
        self.next()
    }

    #[inline]
    fn next_in_stride(&mut self, _: &mut usize, step: usize) -> Option<A> {
        let item = self.start;
        if item < self.end {
            self.start = if item.is_beyond(self.end, step) { unsafe { item.forward(step) } } else { self.end };
            Some(item)
        } else {
            None
        }
    }

    #[inline]
    fn skip_at_once(&mut self, n: usize) -> bool {
        let has_more = self.start < self.end && self.start.is_beyond(self.end, n);
        self.start = if has_more { unsafe { self.start.forward(n) } } else { self.end };
        true
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = if self.start < self.end { self.start.steps_to(self.end) } else { Some(0) };
        (len.unwrap_or(usize::MAX), len)
    }

    #[inline] fn count(self) -> usize { self.size_hint().1.expect("count overflowed usize") }
    #[inline] fn last(mut self) -> Option<A> { self.next_back() }
}

impl<A: Step> DoubleEndedIterator for Range<A> {
    #[inline]
    fn next_back(&mut self) -> Option<A> {
        if self.start < self.end {
            self.end = unsafe { self.end.backward(1) };
            Some(self.end)
        } else {
            None
        }
    }

    #[inline]
    fn nth_back(&mut self, n: usize) -> Option<A> {
        if self.start < self.end && self.start.is_beyond(self.end, n) {
            self.end = unsafe { self.end.backward(n) };
            return self.next_back();
        }
        self.end = self.start;
        None
    }
}

impl<A: Step> Iterator for RangeFrom<A> {
    type Item = A;

    #[inline]
    fn next(&mut self) -> Option<A> { self.nth(0) }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<A> {
        let item = self.start.forward_unbounded(n);
        self.start = item.forward_unbounded(1);
        Some(item)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) { (usize::MAX, None) }
}

impl<A: Step> RangeInclusive<A> {
    /// The ends are compared only before the first step. A loop is then left with one test, of
    /// the value just yielded against the last, from which the optimiser can count its trips.
    #[inline]
    fn can_step(&self) -> bool { !self.is_spent & (self.is_in_order | (self.start <= self.end)) }

    #[inline]
    fn holds_more_than(&self, count: usize) -> bool { count == 0 || self.start.is_beyond(self.end, count - 1) }
}

impl<A: Step> Iterator for RangeInclusive<A> {
    type Item = A;

    #[inline]
    fn next(&mut self) -> Option<A> {
        if !self.can_step() {
            return None;
        }
        let item = self.start;
        self.is_spent = !(item < self.end);
        (self.start, self.went_back, self.is_in_order) = (item.wrapping_step(true), false, true);
        Some(item)
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<A> {
        if self.is_empty() {
            return None;
        }
        self.is_spent = !self.holds_more_than(n);
        self.start = if self.is_spent { self.end } else { unsafe { self.start.forward(n) } };
        self.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = if self.is_empty() { Some(0) } else { self.start.steps_to(self.end).and_then(|steps| steps.checked_add(1)) };
        (len.unwrap_or(usize::MAX), len)
    }

    #[inline] fn count(self) -> usize { self.size_hint().1.expect("count overflowed usize") }
    #[inline] fn last(mut self) -> Option<A> { self.next_back() }
}

impl<A: Step> DoubleEndedIterator for RangeInclusive<A> {
    #[inline]
    fn next_back(&mut self) -> Option<A> {
        if !self.can_step() {
            return None;
        }
        let item = self.end;
        self.is_spent = !(self.start < item);
        (self.end, self.went_back, self.is_in_order) = (item.wrapping_step(false), true, true);
        Some(item)
    }

    #[inline]
    fn nth_back(&mut self, n: usize) -> Option<A> {
        if self.is_empty() {
            return None;
        }
        self.is_spent = !self.holds_more_than(n);
        self.end = if self.is_spent { self.start } else { unsafe { self.end.backward(n) } };
        self.next_back()
    }
}

impl<A: Step> FusedIterator for Range<A> {}
impl<A: Step> FusedIterator for RangeFrom<A> {}
impl<A: Step> FusedIterator for RangeInclusive<A> {}

macro_rules! exact_size {
    ($Range:ident: $($t:ident)*) => { $(impl ExactSizeIterator for $Range<$t> {})* };
}
exact_size!(Range: u8 u16 u32 usize i8 i16 i32 isize);
exact_size!(RangeInclusive: u8 u16 i8 i16);
