//! Adapters that make one sequence of several.

use super::{Fuse, FusedIterator, Map};

type Hint = (usize, Option<usize>);

#[inline]
pub(super) fn add_hints(a: Hint, b: Hint) -> Hint {
    (a.0.saturating_add(b.0), a.1.zip(b.1).and_then(|(a, b)| a.checked_add(b)))
}

#[derive(Clone, Debug)]
pub struct Chain<A, B> {
    pub(super) first: Fuse<A>,
    pub(super) second: Fuse<B>,
}

impl<A: Iterator, B: Iterator<Item = A::Item>> Iterator for Chain<A, B> {
    type Item = A::Item;
    #[inline]
    fn next(&mut self) -> Option<A::Item> {
        if let Some(item) = self.first.next() { Some(item) } else { self.second.inner.as_mut()?.next() }
    }
    #[inline] fn size_hint(&self) -> Hint { add_hints(self.first.size_hint(), self.second.size_hint()) }
}
impl<A: DoubleEndedIterator, B: DoubleEndedIterator<Item = A::Item>> DoubleEndedIterator for Chain<A, B> {
    #[inline]
    fn next_back(&mut self) -> Option<A::Item> {
        if let Some(item) = self.second.next_back() { Some(item) } else { self.first.inner.as_mut()?.next_back() }
    }
}
impl<A: FusedIterator, B: FusedIterator<Item = A::Item>> FusedIterator for Chain<A, B> {}

#[derive(Clone, Debug)]
pub struct Zip<A, B> {
    pub(super) left: A,
    pub(super) right: B,
}

#[inline]
pub fn zip<A: IntoIterator, B: IntoIterator>(left: A, right: B) -> Zip<A::IntoIter, B::IntoIter> {
    left.into_iter().zip(right)
}

impl<A: Iterator, B: Iterator> Iterator for Zip<A, B> {
    type Item = (A::Item, B::Item);
    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let Some(left) = self.left.next() else { return None };
        let Some(right) = self.right.next() else { return None };
        Some((left, right))
    }
    #[inline]
    fn size_hint(&self) -> Hint {
        let (left, right) = (self.left.size_hint(), self.right.size_hint());
        let high = match (left.1, right.1) {
            (Some(a), Some(b)) => Some(a.min(b)),
            (a, b) => a.or(b),
        };
        (left.0.min(right.0), high)
    }
}
impl<A, B> DoubleEndedIterator for Zip<A, B>
where A: DoubleEndedIterator + ExactSizeIterator, B: DoubleEndedIterator + ExactSizeIterator {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        let (left, right) = (self.left.len(), self.right.len());
        self.left.nth_back(left.saturating_sub(right)).zip(self.right.nth_back(right.saturating_sub(left)))
    }
}
impl<A: ExactSizeIterator, B: ExactSizeIterator> ExactSizeIterator for Zip<A, B> {}
impl<A: FusedIterator, B: FusedIterator> FusedIterator for Zip<A, B> {}

#[derive(Clone, Debug)]
pub struct Cycle<I> {
    pub(super) start: I,
    pub(super) current: I,
}

impl<I: Iterator + Clone> Iterator for Cycle<I> {
    type Item = I::Item;
    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        if let Some(item) = self.current.next() {
            return Some(item);
        }
        self.current = self.start.clone();
        self.current.next()
    }
    #[inline]
    fn size_hint(&self) -> Hint {
        match self.start.size_hint() {
            (_, Some(0)) => (0, Some(0)),
            (0, _) => (0, None),
            _ => (usize::MAX, None),
        }
    }
}

impl<I: Iterator + Clone> FusedIterator for Cycle<I> {}

/// `front` and `back` are the inner iterators that each end has begun.
pub struct Flatten<I: Iterator> where I::Item: IntoIterator {
    pub(super) outer: Fuse<I>,
    pub(super) front: Option<<I::Item as IntoIterator>::IntoIter>,
    pub(super) back: Option<<I::Item as IntoIterator>::IntoIter>,
}

pub struct FlatMap<I, U: IntoIterator, F> {
    pub(super) outer: Fuse<Map<I, F>>,
    pub(super) front: Option<U::IntoIter>,
    pub(super) back: Option<U::IntoIter>,
}

macro_rules! flattening {
    ($([$($generics:tt)*] $Adapter:ty: [$($bounds:tt)*];)*) => { $(
        impl<$($generics)*> Iterator for $Adapter where I: Iterator, $($bounds)* {
            type Item = U::Item;
            flattening!(@step next front back);

            fn size_hint(&self) -> Hint {
                let begun = |end: &Option<U::IntoIter>| end.as_ref().map_or((0, Some(0)), Iterator::size_hint);
                let (low, high) = add_hints(begun(&self.front), begun(&self.back));
                (low, if self.outer.size_hint().1 == Some(0) { high } else { None })
            }
        }

        impl<$($generics)*> DoubleEndedIterator for $Adapter
        where I: DoubleEndedIterator, U::IntoIter: DoubleEndedIterator, $($bounds)* {
            flattening!(@step next_back back front);
        }

        impl<$($generics)*> FusedIterator for $Adapter where I: FusedIterator, $($bounds)* {}

        impl<$($generics)*> Clone for $Adapter where I: Iterator + Clone, U::IntoIter: Clone, $($bounds)* + Clone {
            fn clone(&self) -> Self {
                Self { outer: self.outer.clone(), front: self.front.clone(), back: self.back.clone() }
            }
        }
    )* };
    (@step $next:ident $near:ident $far:ident) => {
        #[inline]
        fn $next(&mut self) -> Option<Self::Item> {
            loop {
                if let Some(inner) = &mut self.$near {
                    if let Some(item) = inner.$next() {
                        return Some(item);
                    }
                    self.$near = None;
                }
                match self.outer.$next() {
                    Some(sequence) => self.$near = Some(sequence.into_iter()),
                    None => return self.$far.as_mut()?.$next(),
                }
            }
        }
    };
}
flattening! {
    [I, U: IntoIterator] Flatten<I>: [I: Iterator<Item = U>];
    [I, U: IntoIterator, F] FlatMap<I, U, F>: [F: FnMut(I::Item) -> U];
}
