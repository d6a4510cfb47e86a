//! An ordered map, kept as a sorted vector: finding takes logarithmic time, and inserting linear.
#![incomplete]

use crate::ops::{self, Bound, RangeBounds};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Store;

impl Store {
    fn put<'a, E>(&mut self, entries: &'a mut Vec<E>, at: usize, entry: E) -> &'a mut E { entries.insert_mut(at, entry) }
    fn take_at<E>(&mut self, entries: &mut Vec<E>, at: usize) -> E { entries.remove(at) }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BTreeMap<K, V> {
    entries: Vec<(K, V)>,
    store: Store,
}

map!(BTreeMap [] [] [Ord]);

pub type Range<'a, K, V> = Iter<'a, K, V>;
pub type RangeMut<'a, K, V> = IterMut<'a, K, V>;

impl<K, V> BTreeMap<K, V> {
    pub const fn new() -> Self { Self { entries: Vec::new(), store: Store } }
    pub fn clear(&mut self) { self.entries.clear() }
}

impl<K: Ord, V> BTreeMap<K, V> {
    fn locate<Q: Ord + ?Sized>(&self, key: &Q) -> Result<usize, usize> where K: Borrow<Q> {
        self.entries.binary_search_by(|entry| Q::cmp(entry.0.borrow(), key))
    }
    fn reindex(&mut self) {}

    /// The position of a bound, which for a key that is present is before or after it.
    fn position<Q: Ord + ?Sized>(&self, key: &Q, is_after: bool) -> usize where K: Borrow<Q> {
        self.locate(key).map_or_else(|at| at, |at| at + is_after as usize)
    }

    #[track_caller]
    fn positions<Q: Ord + ?Sized>(&self, range: impl RangeBounds<Q>) -> ops::Range<usize> where K: Borrow<Q> {
        let key = |bound| match bound { Bound::Included(key) | Bound::Excluded(key) => Some(key), Bound::Unbounded => None };
        let (from, to) = (range.start_bound(), range.end_bound());
        assert!(key(from).zip(key(to)).is_none_or(|(from, to)| from <= to), "range start is greater than range end in BTreeMap");
        let start = key(from).map_or(0, |key| self.position(key, matches!(from, Bound::Excluded(_))));
        start..key(to).map_or(self.len(), |key| self.position(key, matches!(to, Bound::Included(_)))).max(start)
    }

    pub fn range<Q: Ord + ?Sized, R: RangeBounds<Q>>(&self, range: R) -> Iter<'_, K, V> where K: Borrow<Q> { Iter(self.entries[self.positions(range)].iter()) }
    pub fn range_mut<Q: Ord + ?Sized, R: RangeBounds<Q>>(&mut self, range: R) -> IterMut<'_, K, V> where K: Borrow<Q> {
        let positions = self.positions(range);
        IterMut(self.entries[positions].iter_mut())
    }

    fn entry_at(&mut self, at: usize) -> Option<OccupiedEntry<'_, K, V>> {
        if at < self.len() { Some(OccupiedEntry { entries: &mut self.entries, store: &mut self.store, at }) } else { None }
    }
    pub fn first_entry(&mut self) -> Option<OccupiedEntry<'_, K, V>> { self.entry_at(0) }
    pub fn last_entry(&mut self) -> Option<OccupiedEntry<'_, K, V>> { self.entry_at(self.len().wrapping_sub(1)) }
    pub fn first_key_value(&self) -> Option<(&K, &V)> { self.iter().next() }
    pub fn last_key_value(&self) -> Option<(&K, &V)> { self.iter().next_back() }
    pub fn pop_first(&mut self) -> Option<(K, V)> { Some(self.first_entry()?.remove_entry()) }
    pub fn pop_last(&mut self) -> Option<(K, V)> { self.entries.pop() }
    pub fn append(&mut self, other: &mut Self) { self.extend(mem::take(other)) }
    pub fn split_off<Q: Ord + ?Sized>(&mut self, key: &Q) -> Self where K: Borrow<Q> {
        Self { entries: self.entries.split_off(self.position(key, false)), store: Store }
    }
}

impl<K, V> Default for BTreeMap<K, V> {
    fn default() -> Self { Self::new() }
}
