//! What the two kinds of set have in common.

/// `$Set` wraps a map of the module `map`, and `arranged` puts elements in the order it yields them.
macro_rules! set {
    ($Set:ident [$($S:ident)?] [$($hasher:tt)*] [$($Key:tt)*]) => {
        use crate::borrow::Borrow;
        use crate::{fmt, ops, vec};

        pub type Iter<'a, T> = map::Keys<'a, T, ()>;
        pub type IntoIter<T> = map::IntoKeys<T, ()>;

        #[lacks(extract_if)]
        impl<T $(, $S)?> $Set<T $(, $S)?> {
            pub fn len(&self) -> usize { self.0.len() }
            pub fn is_empty(&self) -> bool { self.0.is_empty() }
            pub fn clear(&mut self) { self.0.clear() }
            pub fn iter(&self) -> Iter<'_, T> { self.0.keys() }
        }

        impl<T: $($Key)*, $($hasher)*> $Set<T $(, $S)?> {
            pub fn insert(&mut self, value: T) -> bool { self.0.insert(value, ()).is_none() }
            pub fn contains<Q: $($Key)* + ?Sized>(&self, value: &Q) -> bool where T: Borrow<Q> { self.0.contains_key(value) }
            pub fn get<Q: $($Key)* + ?Sized>(&self, value: &Q) -> Option<&T> where T: Borrow<Q> { Some(self.0.get_key_value(value)?.0) }
            pub fn remove<Q: $($Key)* + ?Sized>(&mut self, value: &Q) -> bool where T: Borrow<Q> { self.take(value).is_some() }
            pub fn take<Q: $($Key)* + ?Sized>(&mut self, value: &Q) -> Option<T> where T: Borrow<Q> { Some(self.0.remove_entry(value)?.0) }
            pub fn retain<F: FnMut(&T) -> bool>(&mut self, mut keep: F) { self.0.retain(|value, _| keep(value)) }
            pub fn replace(&mut self, value: T) -> Option<T> {
                let old = self.take(&value);
                self.insert(value);
                old
            }

            fn sifted(&self, other: &Self, is_in_other: bool) -> vec::IntoIter<&T> {
                Vec::from_iter(self.iter().filter(|value| other.contains(*value) == is_in_other)).into_iter()
            }
            pub fn difference<'a>(&'a self, other: &'a Self) -> vec::IntoIter<&'a T> { self.sifted(other, false) }
            pub fn intersection<'a>(&'a self, other: &'a Self) -> vec::IntoIter<&'a T> { self.sifted(other, true) }
            pub fn union<'a>(&'a self, other: &'a Self) -> vec::IntoIter<&'a T> { Self::arranged(self.iter().chain(other.difference(self)).collect()) }
            pub fn symmetric_difference<'a>(&'a self, other: &'a Self) -> vec::IntoIter<&'a T> {
                Self::arranged(self.difference(other).chain(other.difference(self)).collect())
            }
            pub fn is_disjoint(&self, other: &Self) -> bool { !self.iter().any(|value| other.contains(value)) }
            pub fn is_subset(&self, other: &Self) -> bool { self.iter().all(|value| other.contains(value)) }
            pub fn is_superset(&self, other: &Self) -> bool { other.is_subset(self) }
        }

        impl<T $(, $S: Default)?> Default for $Set<T $(, $S)?> {
            fn default() -> Self { Self(Default::default()) }
        }
        impl<T: fmt::Debug $(, $S)?> fmt::Debug for $Set<T $(, $S)?> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.debug_set().entries(self).finish() }
        }
        impl<T: $($Key)*, $($hasher)*> Extend<T> for $Set<T $(, $S)?> {
            fn extend<I: IntoIterator<Item = T>>(&mut self, values: I) { self.0.extend(values.into_iter().map(|value| (value, ()))) }
        }
        impl<'a, T: $($Key)* + Copy + 'a, $($hasher)*> Extend<&'a T> for $Set<T $(, $S)?> {
            fn extend<I: IntoIterator<Item = &'a T>>(&mut self, values: I) { self.extend(values.into_iter().copied()) }
        }
        impl<T: $($Key)*, $($hasher)*> FromIterator<T> for $Set<T $(, $S)?> where $($S: Default)? {
            fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self { Self(values.into_iter().map(|value| (value, ())).collect()) }
        }
        impl<T: $($Key)*, const N: usize> From<[T; N]> for $Set<T> {
            fn from(values: [T; N]) -> Self { Self::from_iter(values) }
        }
        impl<T $(, $S)?> IntoIterator for $Set<T $(, $S)?> {
            type Item = T;
            type IntoIter = IntoIter<T>;
            fn into_iter(self) -> IntoIter<T> { self.0.into_keys() }
        }
        impl<'a, T $(, $S)?> IntoIterator for &'a $Set<T $(, $S)?> {
            type Item = &'a T;
            type IntoIter = Iter<'a, T>;
            fn into_iter(self) -> Iter<'a, T> { self.iter() }
        }

        set!(@operator $Set [$($Key)*] BitAnd bitand intersection);
        set!(@operator $Set [$($Key)*] BitOr bitor union);
        set!(@operator $Set [$($Key)*] BitXor bitxor symmetric_difference);
        set!(@operator $Set [$($Key)*] Sub sub difference);
    };
    (@operator $Set:ident [$($Key:tt)*] $Trait:ident $method:ident $meaning:ident) => {
        impl<T: $($Key)* + Clone> ops::$Trait<&$Set<T>> for &$Set<T> {
            type Output = $Set<T>;
            fn $method(self, other: &$Set<T>) -> $Set<T> { self.$meaning(other).cloned().collect() }
        }
    };
}
