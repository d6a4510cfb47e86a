//! `Debug` for the iterators that hold a closure or a pointer, and so cannot derive it.

use super::{Debug, Formatter, Result};
use crate::iter::*;
use crate::{array, slice, str};

/// Each shows only the iterator that it adapts.
macro_rules! adapters {
    ($($Adapter:ident<$($Other:ident),*>)*) => { $(
        impl<I: Debug, $($Other),*> Debug for $Adapter<I, $($Other),*> {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result { f.debug_struct(stringify!($Adapter)).field("iter", &self.inner).finish() }
        }
    )* };
}
adapters!(Map<F> Filter<P> FilterMap<F> Inspect<F> MapWhile<P> Scan<St, F> SkipWhile<P> TakeWhile<P>);

/// Each shows only its name.
macro_rules! opaque {
    ($($Name:ident<$($Param:ident),*> [$($bounds:tt)*];)*) => { $(
        impl<$($Param),*> Debug for $Name<$($Param),*> where $($bounds)* {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result { f.debug_struct(stringify!($Name)).finish_non_exhaustive() }
        }
    )* };
}
opaque! {
    FromFn<F> [];
    OnceWith<F> [];
    RepeatWith<F> [];
    Successors<T, F> [T: Debug];
    Peekable<I> [I: Iterator + Debug];
    Flatten<I> [I: Iterator + Debug, I::Item: IntoIterator];
    FlatMap<I, U, F> [I: Debug, U: IntoIterator];
}

/// Each shows what it has yet to yield.
macro_rules! over_slices {
    ($([$($generics:tt)*] $t:ty, $name:literal;)*) => { $(
        impl<T: Debug, $($generics)*> Debug for $t {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result { f.debug_tuple($name).field(&self.as_slice()).finish() }
        }
    )* };
}
over_slices! {
    [] slice::Iter<'_, T>, "Iter";
    [] slice::IterMut<'_, T>, "IterMut";
    [const N: usize] array::IntoIter<T, N>, "IntoIter";
}

impl Debug for str::Chars<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str("Chars(")?;
        f.debug_list().entries(self.clone()).finish()?;
        f.write_str(")")
    }
}
