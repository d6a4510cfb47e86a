//! The types of `a..b` and its kin. Their iteration is in `iter::range`.

use self::Bound::{Excluded, Included, Unbounded};
use crate::fmt::{self, Debug, Formatter};
use crate::hash::{Hash, Hasher};

#[lang = "range"]
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Range<Idx> {
    pub start: Idx,
    pub end: Idx,
}

#[lang = "range_from"]
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RangeFrom<Idx> {
    pub start: Idx,
}

#[lang = "range_to"]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RangeTo<Idx> {
    pub end: Idx,
}

#[lang = "range_to_inclusive"]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RangeToInclusive<Idx> {
    pub end: Idx,
}

#[lang = "range_full"]
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct RangeFull;

#[derive(Clone)]
pub struct RangeInclusive<Idx> {
    pub(crate) start: Idx,
    pub(crate) end: Idx,
    /// Set once the last value has been yielded. The end that stepped last is then past the other,
    /// or has wrapped: every step is the same, which is what lets a loop be unrolled.
    pub(crate) is_spent: bool,
    pub(crate) went_back: bool,
    /// Set once a step has found that `start <= end`, which no later step can change.
    pub(crate) is_in_order: bool,
}

impl<Idx: PartialEq> PartialEq for RangeInclusive<Idx> {
    fn eq(&self, other: &Self) -> bool { self.start() == other.start() && self.end() == other.end() && self.is_spent == other.is_spent }
}
impl<Idx: Eq> Eq for RangeInclusive<Idx> {}
impl<Idx: Hash> Hash for RangeInclusive<Idx> {
    fn hash<H: Hasher>(&self, state: &mut H) { (self.start(), self.end(), self.is_spent).hash(state) }
}

impl<Idx> RangeInclusive<Idx> {
    #[lang = "range_inclusive_new"]
    #[promotable]
    #[inline]
    pub const fn new(start: Idx, end: Idx) -> Self { Self { start, end, is_spent: false, went_back: false, is_in_order: false } }

    #[inline]
    pub const fn start(&self) -> &Idx { if self.is_spent && !self.went_back { &self.end } else { &self.start } }

    #[inline]
    pub const fn end(&self) -> &Idx { if self.is_spent && self.went_back { &self.start } else { &self.end } }

    #[inline]
    pub fn into_inner(self) -> (Idx, Idx) { (self.start, self.end) }
}

impl<Idx: PartialOrd> Range<Idx> {
    #[inline]
    pub fn is_empty(&self) -> bool { !(self.start < self.end) }
}

impl<Idx: PartialOrd> RangeInclusive<Idx> {
    #[inline]
    pub fn is_empty(&self) -> bool { self.is_spent || !(self.start <= self.end) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bound<T> {
    Included(T),
    Excluded(T),
    Unbounded,
}

impl<T> Bound<T> {
    #[inline]
    pub const fn as_ref(&self) -> Bound<&T> {
        match self {
            Included(value) => Included(value),
            Excluded(value) => Excluded(value),
            Unbounded => Unbounded,
        }
    }

    #[inline]
    pub fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Bound<U> {
        match self {
            Included(value) => Included(f(value)),
            Excluded(value) => Excluded(f(value)),
            Unbounded => Unbounded,
        }
    }
}

impl<T: Clone> Bound<&T> {
    #[inline]
    pub fn cloned(self) -> Bound<T> { self.map(T::clone) }
}

pub trait RangeBounds<T: ?Sized> {
    fn start_bound(&self) -> Bound<&T>;
    fn end_bound(&self) -> Bound<&T>;

    #[inline]
    fn contains<U: PartialOrd<T> + ?Sized>(&self, item: &U) -> bool where T: PartialOrd<U> {
        let is_past_start = match self.start_bound() {
            Included(start) => start <= item,
            Excluded(start) => start < item,
            Unbounded => true,
        };
        is_past_start && match self.end_bound() {
            Included(end) => item <= end,
            Excluded(end) => item < end,
            Unbounded => true,
        }
    }
}

macro_rules! ranges {
    ($($Range:ident |$range:ident| $start:expr, $end:expr, $shown:expr;)*) => { $(
        impl<T> RangeBounds<T> for $Range<T> {
            #[inline]
            fn start_bound(&self) -> Bound<&T> { let $range = self; $start }
            #[inline]
            fn end_bound(&self) -> Bound<&T> { let $range = self; $end }
        }

        impl<T> RangeBounds<T> for $Range<&T> {
            #[inline]
            fn start_bound(&self) -> Bound<&T> { RangeBounds::<&T>::start_bound(self).cloned() }
            #[inline]
            fn end_bound(&self) -> Bound<&T> { RangeBounds::<&T>::end_bound(self).cloned() }
        }

        impl<T: PartialOrd> $Range<T> {
            #[inline]
            pub fn contains<U: PartialOrd<T> + ?Sized>(&self, item: &U) -> bool where T: PartialOrd<U> {
                <Self as RangeBounds<T>>::contains(self, item)
            }
        }

        impl<T: Debug> Debug for $Range<T> {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                let $range = self;
                let (start, dots, end, ending): (Option<&T>, &str, Option<&T>, &str) = $shown;
                start.map_or(Ok(()), |start| start.fmt(f))?;
                f.write_str(dots)?;
                end.map_or(Ok(()), |end| end.fmt(f))?;
                f.write_str(ending)
            }
        }
    )* };
}
ranges! {
    Range |r| Included(&r.start), Excluded(&r.end), (Some(&r.start), "..", Some(&r.end), "");
    RangeFrom |r| Included(&r.start), Unbounded, (Some(&r.start), "..", None, "");
    RangeTo |r| Unbounded, Excluded(&r.end), (None, "..", Some(&r.end), "");
    RangeToInclusive |r| Unbounded, Included(&r.end), (None, "..=", Some(&r.end), "");
    RangeInclusive |r| Included(r.start()), if r.is_spent { Excluded(r.end()) } else { Included(&r.end) },
        (Some(r.start()), "..=", Some(r.end()), if r.is_spent { " (exhausted)" } else { "" });
}

impl<T: ?Sized> RangeBounds<T> for RangeFull {
    #[inline]
    fn start_bound(&self) -> Bound<&T> { Unbounded }
    #[inline]
    fn end_bound(&self) -> Bound<&T> { Unbounded }
}

impl<T> RangeBounds<T> for (Bound<T>, Bound<T>) {
    #[inline]
    fn start_bound(&self) -> Bound<&T> { self.0.as_ref() }
    #[inline]
    fn end_bound(&self) -> Bound<&T> { self.1.as_ref() }
}

impl<'a, T: ?Sized + 'a> RangeBounds<T> for (Bound<&'a T>, Bound<&'a T>) {
    #[inline]
    fn start_bound(&self) -> Bound<&T> { self.0 }
    #[inline]
    fn end_bound(&self) -> Bound<&T> { self.1 }
}

impl Debug for RangeFull {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result { f.write_str("..") }
}
