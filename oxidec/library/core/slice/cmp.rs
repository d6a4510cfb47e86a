//! Comparing and searching slices.

use crate::cmp::Ordering;

impl<T: PartialEq<U>, U> PartialEq<[U]> for [T] {
    #[inline]
    fn eq(&self, other: &[U]) -> bool {
        if self.len() != other.len() {
            return false;
        }
        let mut i = 0;
        while i < self.len() && self[i] == other[i] {
            i += 1;
        }
        i == self.len()
    }
}

impl<T: Eq> Eq for [T] {}

impl<T: PartialOrd> PartialOrd for [T] {
    #[inline]
    fn partial_cmp(&self, other: &[T]) -> Option<Ordering> { Iterator::partial_cmp(self.iter(), other) }
}

impl<T: Ord> Ord for [T] {
    #[inline]
    fn cmp(&self, other: &[T]) -> Ordering { Iterator::cmp(self.iter(), other) }
}

impl<T> [T] {
    #[inline]
    pub fn contains(&self, wanted: &T) -> bool where T: PartialEq { self.iter().any(|element| *element == *wanted) }

    pub fn starts_with(&self, prefix: &[T]) -> bool where T: PartialEq { self.strip_prefix(prefix).is_some() }
    pub fn ends_with(&self, suffix: &[T]) -> bool where T: PartialEq { self.strip_suffix(suffix).is_some() }

    pub fn strip_prefix(&self, prefix: &[T]) -> Option<&[T]> where T: PartialEq {
        let (head, tail) = self.split_at_checked(prefix.len())?;
        (*head == *prefix).then_some(tail)
    }

    pub fn strip_suffix(&self, suffix: &[T]) -> Option<&[T]> where T: PartialEq {
        let (head, tail) = self.split_at(self.len().checked_sub(suffix.len())?);
        (*tail == *suffix).then_some(head)
    }

    /// The length of the prefix that satisfies `is_before`.
    #[inline]
    pub fn partition_point<'a, P: FnMut(&'a T) -> bool>(&'a self, mut is_before: P) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let mid = low + (high - low) / 2;
            if is_before(unsafe { self.get_unchecked(mid) }) { low = mid + 1 } else { high = mid }
        }
        low
    }

    /// Of several matches it finds the last, as rustc's library does today.
    #[inline]
    pub fn binary_search_by<'a, F: FnMut(&'a T) -> Ordering>(&'a self, mut compare: F) -> Result<usize, usize> {
        let after = self.partition_point(|element| compare(element).is_le());
        if after > 0 && compare(&self[after - 1]).is_eq() { Ok(after - 1) } else { Err(after) }
    }

    #[inline]
    pub fn binary_search(&self, wanted: &T) -> Result<usize, usize> where T: Ord {
        self.binary_search_by(|element| T::cmp(element, wanted))
    }

    #[inline]
    pub fn binary_search_by_key<'a, B: Ord, F: FnMut(&'a T) -> B>(&'a self, wanted: &B, mut key: F) -> Result<usize, usize> {
        self.binary_search_by(|element| B::cmp(&key(element), wanted))
    }

    pub fn is_sorted(&self) -> bool where T: PartialOrd { self.iter().is_sorted() }

    pub fn is_sorted_by<'a, F: FnMut(&'a T, &'a T) -> bool>(&'a self, mut in_order: F) -> bool {
        self.iter().is_sorted_by(|a, b| in_order(*a, *b))
    }

    pub fn is_sorted_by_key<'a, F: FnMut(&'a T) -> K, K: PartialOrd>(&'a self, key: F) -> bool {
        self.iter().is_sorted_by_key(key)
    }
}
