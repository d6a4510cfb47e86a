//! Maps, sets and queues.
//!
//! A map of either kind is a vector of entries and a way to find one, so `map` and `set` write
//! once all that does not depend on which way.
#![incomplete]
#![host_only = "the heap (a collection) on a device"]

#[macro_use]
mod map;
#[macro_use]
mod set;

pub mod binary_heap;
pub mod btree_map;
pub mod hash_map;
pub mod vec_deque;

pub mod btree_set {
    #![incomplete]
    use super::btree_map::{self as map, BTreeMap};
    use crate::ops::RangeBounds;

    #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct BTreeSet<T>(BTreeMap<T, ()>);

    set!(BTreeSet [] [] [Ord]);

    impl<T> BTreeSet<T> {
        pub const fn new() -> Self { Self(BTreeMap::new()) }
        pub fn first(&self) -> Option<&T> { self.iter().next() }
        pub fn last(&self) -> Option<&T> { self.iter().next_back() }
    }

    impl<T: Ord> BTreeSet<T> {
        pub fn pop_first(&mut self) -> Option<T> { Some(self.0.pop_first()?.0) }
        pub fn pop_last(&mut self) -> Option<T> { Some(self.0.pop_last()?.0) }
        pub fn append(&mut self, other: &mut Self) { self.0.append(&mut other.0) }
        pub fn split_off<Q: Ord + ?Sized>(&mut self, at: &Q) -> Self where T: Borrow<Q> { Self(self.0.split_off(at)) }
        pub fn range<Q: Ord + ?Sized, R: RangeBounds<Q>>(&self, range: R) -> Iter<'_, T> where T: Borrow<Q> { map::Keys(self.0.range(range).0) }

        fn arranged(mut items: Vec<&T>) -> vec::IntoIter<&T> {
            items.sort();
            items.into_iter()
        }
    }
}

pub mod hash_set {
    #![incomplete]
    use super::hash_map::{self as map, HashMap};
    use crate::hash::{BuildHasher, Hash, RandomState};

    #[derive(Clone)]
    pub struct HashSet<T, S = RandomState>(HashMap<T, (), S>);

    set!(HashSet [S] [S: BuildHasher] [Hash + Eq]);

    impl<T> HashSet<T> {
        pub fn new() -> Self { Self(HashMap::new()) }
        pub fn with_capacity(capacity: usize) -> Self { Self(HashMap::with_capacity(capacity)) }
    }

    #[lacks(hasher, shrink_to, shrink_to_fit, try_reserve, with_capacity_and_hasher)]
    impl<T, S> HashSet<T, S> {
        pub const fn with_hasher(hasher: S) -> Self { Self(HashMap::with_hasher(hasher)) }
        pub fn capacity(&self) -> usize { self.0.capacity() }
        pub fn reserve(&mut self, additional: usize) { self.0.reserve(additional) }
        pub fn drain(&mut self) -> IntoIter<T> { map::IntoKeys(self.0.drain()) }

        fn arranged(items: Vec<&T>) -> vec::IntoIter<&T> { items.into_iter() }
    }

    impl<T: Hash + Eq, S: BuildHasher> PartialEq for HashSet<T, S> {
        fn eq(&self, other: &Self) -> bool { self.0 == other.0 }
    }
    impl<T: Hash + Eq, S: BuildHasher> Eq for HashSet<T, S> {}
}

pub use binary_heap::BinaryHeap;
pub use btree_map::BTreeMap;
pub use btree_set::BTreeSet;
pub use crate::ops::Bound;
pub use hash_map::HashMap;
pub use hash_set::HashSet;
pub use vec_deque::VecDeque;
