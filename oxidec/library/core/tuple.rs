//! The standard traits for tuples of up to twelve fields. `Clone` and `Copy` are built in.

use crate::cmp::Ordering;
use crate::fmt::{self, Debug, Formatter};
use crate::hash::{Hash, Hasher};

macro_rules! tuple_impls {
    ([$($T:ident $i:tt)*]) => {};
    ([$($done:tt)*] $T:ident $i:tt $($rest:tt)*) => {
        tuple_impls!(@one $($done)* $T $i);
        tuple_impls!([$($done)* $T $i] $($rest)*);
    };
    (@one $($T:ident $i:tt)*) => {
        impl<$($T: PartialEq),*> PartialEq for ($($T,)*) {
            #[inline]
            fn eq(&self, other: &Self) -> bool { true $(&& self.$i == other.$i)* }
        }

        impl<$($T: Eq),*> Eq for ($($T,)*) {}

        impl<$($T: PartialOrd),*> PartialOrd for ($($T,)*) {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                $(match PartialOrd::partial_cmp(&self.$i, &other.$i) {
                    Some(Ordering::Equal) => {}
                    decided => return decided,
                })*
                Some(Ordering::Equal)
            }
        }

        impl<$($T: Ord),*> Ord for ($($T,)*) {
            #[inline]
            fn cmp(&self, other: &Self) -> Ordering {
                $(match Ord::cmp(&self.$i, &other.$i) {
                    Ordering::Equal => {}
                    decided => return decided,
                })*
                Ordering::Equal
            }
        }

        impl<$($T: Default),*> Default for ($($T,)*) {
            #[inline]
            fn default() -> Self { ($($T::default(),)*) }
        }

        impl<$($T: Hash),*> Hash for ($($T,)*) {
            fn hash<S: Hasher>(&self, state: &mut S) { $(self.$i.hash(state);)* }
        }
    };
}
tuple_impls!(@one);
tuple_impls!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);

macro_rules! nonempty_tuple_impls {
    ($($len:literal: $($T:ident $name:ident)*;)*) => { $(
        impl<$($T: Debug),*> Debug for ($($T,)*) {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                let ($($name,)*) = self;
                f.debug_tuple("")$(.field($name))*.finish()
            }
        }

        impl<T> From<[T; $len]> for ($(nonempty_tuple_impls!(@same $T T),)*) {
            #[inline]
            fn from([$($name),*]: [T; $len]) -> Self { ($($name,)*) }
        }

        impl<T> From<($(nonempty_tuple_impls!(@same $T T),)*)> for [T; $len] {
            #[inline]
            fn from(($($name,)*): ($(nonempty_tuple_impls!(@same $T T),)*)) -> Self { [$($name),*] }
        }
    )* };
    (@same $counted:ident $T:ident) => { $T };
}
nonempty_tuple_impls! {
    1: A a;
    2: A a B b;
    3: A a B b C c;
    4: A a B b C c D d;
    5: A a B b C c D d E e;
    6: A a B b C c D d E e G g;
    7: A a B b C c D d E e G g H h;
    8: A a B b C c D d E e G g H h I i;
    9: A a B b C c D d E e G g H h I i J j;
    10: A a B b C c D d E e G g H h I i J j K k;
    11: A a B b C c D d E e G g H h I i J j K k L l;
    12: A a B b C c D d E e G g H h I i J j K k L l M m;
}
