//! A hash map: the entries in a vector, and chains of their positions.
#![incomplete]

pub use crate::hash::{DefaultHasher, RandomState};

use crate::hash::{BuildHasher, Hash};

const END: usize = usize::MAX;

/// It knows no key type, so all maps share its code. `links` has the hash of each entry, and the
/// next in its bucket.
#[derive(Clone)]
struct Store {
    buckets: Vec<usize>,
    links: Vec<(usize, usize)>,
}

impl Store {
    const fn new() -> Store { Store { buckets: Vec::new(), links: Vec::new() } }

    /// The next entry with this hash, or the first if `after` is `END`.
    #[precompiled]
    fn candidate(&self, hash: usize, after: usize) -> usize {
        if self.buckets.is_empty() {
            return END;
        }
        let mut at = if after == END { self.buckets[hash % self.buckets.len()] } else { self.links[after].1 };
        while at != END && self.links[at].0 != hash {
            at = self.links[at].1;
        }
        at
    }

    /// Where the number `at` is stored, in the chain for `hash`.
    fn reference_to(&mut self, hash: usize, at: usize) -> &mut usize {
        let bucket = hash % self.buckets.len();
        let mut before = self.buckets[bucket];
        if before == at {
            return &mut self.buckets[bucket];
        }
        while self.links[before].1 != at {
            before = self.links[before].1;
        }
        &mut self.links[before].1
    }

    #[precompiled]
    fn link(&mut self, hash: usize) {
        let mut unlinked = self.links.len();
        self.links.push((hash, END));
        if self.links.len() > self.buckets.len() {
            (self.buckets, unlinked) = (vec![END; 2 * self.links.len() + 5], 0);
        }
        for at in unlinked..self.links.len() {
            let bucket = self.links[at].0 % self.buckets.len();
            self.links[at].1 = mem::replace(&mut self.buckets[bucket], at);
        }
    }

    /// The last entry takes the place of the one removed.
    #[precompiled]
    fn unlink(&mut self, at: usize) {
        let ((hash, next), last) = (self.links[at], self.links.len() - 1);
        *self.reference_to(hash, at) = next;
        if at != last {
            *self.reference_to(self.links[last].0, last) = at;
        }
        self.links.swap_remove(at);
    }

    fn put<'a, E>(&mut self, entries: &'a mut Vec<E>, hash: usize, entry: E) -> &'a mut E {
        self.link(hash);
        entries.push_mut(entry)
    }

    fn take_at<E>(&mut self, entries: &mut Vec<E>, at: usize) -> E {
        self.unlink(at);
        entries.swap_remove(at)
    }
}

#[derive(Clone)]
pub struct HashMap<K, V, S = RandomState> {
    entries: Vec<(K, V)>,
    store: Store,
    hasher: S,
}

map!(HashMap [S] [S: BuildHasher] [Hash + Eq]);

impl<K, V> HashMap<K, V> {
    pub fn new() -> Self { Self::default() }
    pub fn with_capacity(capacity: usize) -> Self { Self::with_capacity_and_hasher(capacity, RandomState::new()) }
}

#[lacks(get_disjoint_mut, get_disjoint_unchecked_mut, try_reserve)]
impl<K, V, S> HashMap<K, V, S> {
    pub const fn with_hasher(hasher: S) -> Self { Self { entries: Vec::new(), store: Store::new(), hasher } }
    pub fn with_capacity_and_hasher(capacity: usize, hasher: S) -> Self { Self { entries: Vec::with_capacity(capacity), store: Store::new(), hasher } }
    pub fn hasher(&self) -> &S { &self.hasher }
    pub fn capacity(&self) -> usize { self.entries.capacity() }
    pub fn reserve(&mut self, additional: usize) { self.entries.reserve(additional) }
    pub fn shrink_to(&mut self, capacity: usize) { self.entries.shrink_to(capacity) }
    pub fn shrink_to_fit(&mut self) { self.entries.shrink_to_fit() }
    pub fn clear(&mut self) { self.drain(); }

    pub fn drain(&mut self) -> IntoIter<K, V> {
        self.store = Store::new();
        self.entries.split_off(0).into_iter()
    }
}

impl<K: Hash + Eq, V, S: BuildHasher> HashMap<K, V, S> {
    fn locate<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Result<usize, usize> where K: Borrow<Q> {
        let (hash, mut at) = (self.hasher.hash_one(key) as usize, END);
        loop {
            at = self.store.candidate(hash, at);
            if at == END {
                return Err(hash);
            }
            if *key == *self.entries[at].0.borrow() {
                return Ok(at);
            }
        }
    }

    fn reindex(&mut self) {
        self.store = Store::new();
        for (key, _) in &self.entries {
            self.store.link(self.hasher.hash_one(key) as usize);
        }
    }
}

impl<K, V, S: Default> Default for HashMap<K, V, S> {
    fn default() -> Self { Self::with_hasher(S::default()) }
}
impl<K: Hash + Eq, V: PartialEq, S: BuildHasher> PartialEq for HashMap<K, V, S> {
    fn eq(&self, other: &Self) -> bool { self.len() == other.len() && self.iter().all(|(key, value)| other.get(key) == Some(value)) }
}
impl<K: Hash + Eq, V: Eq, S: BuildHasher> Eq for HashMap<K, V, S> {}
