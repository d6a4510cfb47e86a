//! What the two kinds of map have in common.

/// An iterator over one part of what `$Inner` yields.
macro_rules! view {
    ($($View:ident<$($a:lifetime)?> $Inner:ty => $Item:ty, |$entry:pat_param| $part:expr;)*) => { $(
        pub struct $View<$($a,)? K, V>(pub(super) $Inner);

        impl<$($a,)? K, V> Iterator for $View<$($a,)? K, V> {
            type Item = $Item;
            fn next(&mut self) -> Option<$Item> { if let Some($entry) = self.0.next() { Some($part) } else { None } }
            fn size_hint(&self) -> (usize, Option<usize>) { self.0.size_hint() }
        }
        impl<$($a,)? K, V> DoubleEndedIterator for $View<$($a,)? K, V> {
            fn next_back(&mut self) -> Option<$Item> { if let Some($entry) = self.0.next_back() { Some($part) } else { None } }
        }
        impl<$($a,)? K, V> ExactSizeIterator for $View<$($a,)? K, V> {}
    )* };
}

/// `$Map` has `entries`, `locate` and `reindex`, and a `store` that can `put` and `take_at`.
/// `locate` gives a key's position, or else what `put` needs to add it.
macro_rules! map {
    ($Map:ident [$($S:ident)?] [$($hasher:tt)*] [$($Key:tt)*]) => {
        use crate::borrow::Borrow;
        use crate::{fmt, mem, slice, vec};

        pub type IntoIter<K, V> = vec::IntoIter<(K, V)>;

        view! {
            Iter<'a> slice::Iter<'a, (K, V)> => (&'a K, &'a V), |(key, value)| (key, value);
            IterMut<'a> slice::IterMut<'a, (K, V)> => (&'a K, &'a mut V), |(key, value)| (&*key, value);
            Keys<'a> slice::Iter<'a, (K, V)> => &'a K, |(key, _)| key;
            Values<'a> slice::Iter<'a, (K, V)> => &'a V, |(_, value)| value;
            ValuesMut<'a> slice::IterMut<'a, (K, V)> => &'a mut V, |(_, value)| value;
            IntoKeys<> IntoIter<K, V> => K, |(key, _)| key;
            IntoValues<> IntoIter<K, V> => V, |(_, value)| value;
        }
        map!(@shared Iter: K V);
        map!(@shared Keys: K);
        map!(@shared Values: V);

        #[lacks(extract_if)]
        impl<K, V $(, $S)?> $Map<K, V $(, $S)?> {
            pub fn len(&self) -> usize { self.entries.len() }
            pub fn is_empty(&self) -> bool { self.entries.is_empty() }
            pub fn iter(&self) -> Iter<'_, K, V> { Iter(self.entries.iter()) }
            pub fn iter_mut(&mut self) -> IterMut<'_, K, V> { IterMut(self.entries.iter_mut()) }
            pub fn keys(&self) -> Keys<'_, K, V> { Keys(self.entries.iter()) }
            pub fn values(&self) -> Values<'_, K, V> { Values(self.entries.iter()) }
            pub fn values_mut(&mut self) -> ValuesMut<'_, K, V> { ValuesMut(self.entries.iter_mut()) }
            pub fn into_keys(self) -> IntoKeys<K, V> { IntoKeys(self.into_iter()) }
            pub fn into_values(self) -> IntoValues<K, V> { IntoValues(self.into_iter()) }
        }

        impl<K: $($Key)*, V, $($hasher)*> $Map<K, V $(, $S)?> {
            pub fn get_key_value<Q: $($Key)* + ?Sized>(&self, key: &Q) -> Option<(&K, &V)> where K: Borrow<Q> {
                let Ok(at) = self.locate(key) else { return None };
                let (key, value) = &self.entries[at];
                Some((key, value))
            }
            pub fn get<Q: $($Key)* + ?Sized>(&self, key: &Q) -> Option<&V> where K: Borrow<Q> { Some(self.get_key_value(key)?.1) }
            pub fn get_mut<Q: $($Key)* + ?Sized>(&mut self, key: &Q) -> Option<&mut V> where K: Borrow<Q> {
                if let Ok(at) = self.locate(key) { Some(&mut self.entries[at].1) } else { None }
            }
            pub fn contains_key<Q: $($Key)* + ?Sized>(&self, key: &Q) -> bool where K: Borrow<Q> { self.locate(key).is_ok() }
            pub fn remove<Q: $($Key)* + ?Sized>(&mut self, key: &Q) -> Option<V> where K: Borrow<Q> { Some(self.remove_entry(key)?.1) }
            pub fn remove_entry<Q: $($Key)* + ?Sized>(&mut self, key: &Q) -> Option<(K, V)> where K: Borrow<Q> {
                if let Ok(at) = self.locate(key) { Some(self.store.take_at(&mut self.entries, at)) } else { None }
            }

            pub fn insert(&mut self, key: K, value: V) -> Option<V> {
                match self.entry(key) {
                    Entry::Occupied(mut entry) => return Some(entry.insert(value)),
                    Entry::Vacant(entry) => entry.insert(value),
                };
                None
            }

            pub fn entry(&mut self, key: K) -> Entry<'_, K, V> {
                let found = self.locate::<K>(&key);
                let (entries, store) = (&mut self.entries, &mut self.store);
                match found {
                    Ok(at) => Entry::Occupied(OccupiedEntry { entries, store, at }),
                    Err(place) => Entry::Vacant(VacantEntry { entries, store, place, key }),
                }
            }

            pub fn retain<F: FnMut(&K, &mut V) -> bool>(&mut self, mut keep: F) {
                self.entries.retain_mut(|(key, value)| keep(key, value));
                self.reindex();
            }
        }

        pub enum Entry<'a, K, V> {
            Occupied(OccupiedEntry<'a, K, V>),
            Vacant(VacantEntry<'a, K, V>),
        }

        pub struct OccupiedEntry<'a, K, V> {
            entries: &'a mut Vec<(K, V)>,
            store: &'a mut Store,
            at: usize,
        }

        pub struct VacantEntry<'a, K, V> {
            entries: &'a mut Vec<(K, V)>,
            store: &'a mut Store,
            place: usize,
            key: K,
        }

        impl<'a, K, V> OccupiedEntry<'a, K, V> {
            pub fn key(&self) -> &K { &self.entries[self.at].0 }
            pub fn get(&self) -> &V { &self.entries[self.at].1 }
            pub fn get_mut(&mut self) -> &mut V { &mut self.entries[self.at].1 }
            pub fn into_mut(self) -> &'a mut V { &mut self.entries[self.at].1 }
            pub fn insert(&mut self, value: V) -> V { mem::replace(self.get_mut(), value) }
            pub fn remove(self) -> V { self.remove_entry().1 }
            pub fn remove_entry(self) -> (K, V) { self.store.take_at(self.entries, self.at) }
        }

        #[lacks(insert_entry)]
        impl<'a, K, V> VacantEntry<'a, K, V> {
            pub fn key(&self) -> &K { &self.key }
            pub fn into_key(self) -> K { self.key }
            pub fn insert(self, value: V) -> &'a mut V { &mut self.store.put(self.entries, self.place, (self.key, value)).1 }
        }

        #[lacks(insert_entry)]
        impl<'a, K, V> Entry<'a, K, V> {
            pub fn key(&self) -> &K { match self { Entry::Occupied(entry) => entry.key(), Entry::Vacant(entry) => entry.key() } }
            pub fn or_insert(self, value: V) -> &'a mut V { self.or_insert_with_key(|_| value) }
            pub fn or_insert_with<F: FnOnce() -> V>(self, make: F) -> &'a mut V { self.or_insert_with_key(|_| make()) }
            pub fn or_default(self) -> &'a mut V where V: Default { self.or_insert_with_key(|_| V::default()) }
            pub fn or_insert_with_key<F: FnOnce(&K) -> V>(self, make: F) -> &'a mut V {
                match self {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => {
                        let value = make(&entry.key);
                        entry.insert(value)
                    }
                }
            }
            pub fn and_modify<F: FnOnce(&mut V)>(mut self, change: F) -> Self {
                if let Entry::Occupied(entry) = &mut self {
                    change(entry.get_mut());
                }
                self
            }
        }

        impl<K: fmt::Debug, V: fmt::Debug $(, $S)?> fmt::Debug for $Map<K, V $(, $S)?> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.debug_map().entries(self).finish() }
        }
        impl<K: $($Key)* + Borrow<Q>, Q: $($Key)* + ?Sized, V, $($hasher)*> crate::ops::Index<&Q> for $Map<K, V $(, $S)?> {
            type Output = V;
            fn index(&self, key: &Q) -> &V { self.get(key).expect("no entry found for key") }
        }
        impl<K: $($Key)*, V, $($hasher)*> Extend<(K, V)> for $Map<K, V $(, $S)?> {
            fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, pairs: I) {
                for (key, value) in pairs {
                    self.insert(key, value);
                }
            }
        }
        impl<'a, K: $($Key)* + Copy, V: Copy, $($hasher)*> Extend<(&'a K, &'a V)> for $Map<K, V $(, $S)?> {
            fn extend<I: IntoIterator<Item = (&'a K, &'a V)>>(&mut self, pairs: I) { self.extend(pairs.into_iter().map(|(key, value)| (*key, *value))) }
        }
        impl<K: $($Key)*, V, $($hasher)*> FromIterator<(K, V)> for $Map<K, V $(, $S)?> where $($S: Default)? {
            fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
                let mut all = Self::default();
                all.extend(pairs);
                all
            }
        }
        impl<K: $($Key)*, V, const N: usize> From<[(K, V); N]> for $Map<K, V> {
            fn from(pairs: [(K, V); N]) -> Self { Self::from_iter(pairs) }
        }
        impl<K, V $(, $S)?> IntoIterator for $Map<K, V $(, $S)?> {
            type Item = (K, V);
            type IntoIter = IntoIter<K, V>;
            fn into_iter(self) -> IntoIter<K, V> { self.entries.into_iter() }
        }
        impl<'a, K, V $(, $S)?> IntoIterator for &'a $Map<K, V $(, $S)?> {
            type Item = (&'a K, &'a V);
            type IntoIter = Iter<'a, K, V>;
            fn into_iter(self) -> Iter<'a, K, V> { self.iter() }
        }
        impl<'a, K, V $(, $S)?> IntoIterator for &'a mut $Map<K, V $(, $S)?> {
            type Item = (&'a K, &'a mut V);
            type IntoIter = IterMut<'a, K, V>;
            fn into_iter(self) -> IterMut<'a, K, V> { self.iter_mut() }
        }
    };
    (@shared $View:ident: $($Shown:ident)*) => {
        impl<K, V> Clone for $View<'_, K, V> {
            fn clone(&self) -> Self { Self(self.0.clone()) }
        }
        impl<K, V> fmt::Debug for $View<'_, K, V> where $($Shown: fmt::Debug),* {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.debug_list().entries(self.clone()).finish() }
        }
    };
}
