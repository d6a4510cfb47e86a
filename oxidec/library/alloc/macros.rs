//! The macros that allocate, and those that write our containers' repetitive impls.

#[macro_export]
macro_rules! vec {
    () => { $crate::vec::Vec::new() };
    ($element:expr; $count:expr) => { $crate::vec::from_elem($element, $count) };
    ($($element:expr),+ $(,)?) => { $crate::vec::from_array([$($element),+]) };
}

/// The string is made first, so that a kernel is told of the heap and not of a trait object.
#[macro_export]
macro_rules! format {
    ($($message:tt)*) => { ({
        let text = $crate::string::String::new().with_formatted($crate::__format_args!($($message)*));
        text
    }) };
}

/// Compares, hashes and shows a `$t` as the `$Target` that it dereferences to.
macro_rules! acts_as_target {
    ($generics:tt $t:ty => $Target:ty) => { acts_as_target!($generics $t => $Target, $Target); };
    ([$($generics:tt)*] $t:ty => $Target:ty, $Bounded:ty) => {
        impl<$($generics)*> Eq for $t where $Bounded: Eq {}
        impl<$($generics)*> PartialOrd for $t where $Bounded: PartialOrd {
            fn partial_cmp(&self, other: &Self) -> Option<core::cmp::Ordering> { <$Target as PartialOrd>::partial_cmp(self, other) }
        }
        impl<$($generics)*> Ord for $t where $Bounded: Ord {
            fn cmp(&self, other: &Self) -> core::cmp::Ordering { <$Target as Ord>::cmp(self, other) }
        }
        impl<$($generics)*> core::hash::Hash for $t where $Bounded: core::hash::Hash {
            fn hash<H: core::hash::Hasher>(&self, state: &mut H) { <$Target as core::hash::Hash>::hash(self, state) }
        }
        impl<$($generics)*> core::fmt::Debug for $t where $Bounded: core::fmt::Debug {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result { <$Target as core::fmt::Debug>::fmt(self, f) }
        }
        impl<$($generics)*> AsRef<$Target> for $t {
            fn as_ref(&self) -> &$Target { self }
        }
        impl<$($generics)*> core::borrow::Borrow<$Target> for $t {
            fn borrow(&self) -> &$Target { self }
        }
    };
}

/// What `Box`, `Rc` and `Arc` have in common.
macro_rules! smart_pointer {
    ($P:ident) => {
        acts_as_target!([T: ?Sized] $P<T> => T);

        impl<T: ?Sized + PartialEq> PartialEq for $P<T> {
            fn eq(&self, other: &Self) -> bool { T::eq(self, other) }
        }
        impl<T: ?Sized + core::fmt::Display> core::fmt::Display for $P<T> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result { T::fmt(self, f) }
        }
        impl<T: ?Sized> core::fmt::Pointer for $P<T> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result { core::fmt::Pointer::fmt(&&**self, f) }
        }
        impl<T: ?Sized + core::marker::Unsize<U>, U: ?Sized> core::ops::CoerceUnsized<$P<U>> for $P<T> {}
        impl<T: ?Sized> Unpin for $P<T> {}

        impl<T: Default> Default for $P<T> {
            fn default() -> Self { Self::new(T::default()) }
        }
        impl<T> Default for $P<[T]> {
            fn default() -> Self { Self::from($crate::vec::Vec::new()) }
        }
        impl Default for $P<str> {
            fn default() -> Self { Self::from("") }
        }
        impl<T> From<T> for $P<T> {
            fn from(value: T) -> Self { Self::new(value) }
        }
        impl<T: Clone> From<&[T]> for $P<[T]> {
            fn from(items: &[T]) -> Self { Self::from(items.to_vec()) }
        }
        impl<T: Clone> From<&mut [T]> for $P<[T]> {
            fn from(items: &mut [T]) -> Self { Self::from(items.to_vec()) }
        }
        impl<T, const N: usize> From<[T; N]> for $P<[T]> {
            fn from(items: [T; N]) -> Self { $P::<[T; N]>::new(items) }
        }
        impl From<&str> for $P<str> {
            fn from(text: &str) -> Self { Self::from($crate::string::String::from(text)) }
        }
        impl From<&mut str> for $P<str> {
            fn from(text: &mut str) -> Self { Self::from(&*text) }
        }
        impl From<$crate::borrow::Cow<'_, str>> for $P<str> {
            fn from(text: $crate::borrow::Cow<'_, str>) -> Self { Self::from(text.into_owned()) }
        }
        impl From<$crate::string::String> for $P<str> {
            fn from(text: $crate::string::String) -> Self {
                unsafe { core::intrinsics::transmute_unchecked($P::<[u8]>::from(text.into_bytes())) }
            }
        }
        impl<T> FromIterator<T> for $P<[T]> {
            fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self { Self::from($crate::vec::Vec::from_iter(items)) }
        }
    };
}
