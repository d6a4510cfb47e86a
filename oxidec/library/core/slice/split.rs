//! Iteration over runs whose ends a predicate finds.

/// The runs between separators.
pub struct Split<'a, T, P> {
    rest: Option<&'a [T]>,
    is_separator: P,
}

/// The longest runs in which each element belongs with the next.
pub struct ChunkBy<'a, T, P> {
    rest: &'a [T],
    belong_together: P,
}

impl<T> [T] {
    #[inline]
    pub fn split<P: FnMut(&T) -> bool>(&self, is_separator: P) -> Split<'_, T, P> {
        Split { rest: Some(self), is_separator }
    }

    #[inline]
    pub fn chunk_by<P: FnMut(&T, &T) -> bool>(&self, belong_together: P) -> ChunkBy<'_, T, P> {
        ChunkBy { rest: self, belong_together }
    }
}

impl<'a, T, P: FnMut(&T) -> bool> Iterator for Split<'a, T, P> {
    type Item = &'a [T];
    fn next(&mut self) -> Option<&'a [T]> {
        let rest = self.rest.take()?;
        let Some(at) = rest.iter().position(|element| (self.is_separator)(element)) else { return Some(rest) };
        self.rest = Some(&rest[at + 1..]);
        Some(&rest[..at])
    }
}

impl<'a, T, P: FnMut(&T) -> bool> DoubleEndedIterator for Split<'a, T, P> {
    fn next_back(&mut self) -> Option<&'a [T]> {
        let rest = self.rest.take()?;
        let Some(at) = rest.iter().rposition(|element| (self.is_separator)(element)) else { return Some(rest) };
        self.rest = Some(&rest[..at]);
        Some(&rest[at + 1..])
    }
}

impl<'a, T, P: FnMut(&T, &T) -> bool> Iterator for ChunkBy<'a, T, P> {
    type Item = &'a [T];
    fn next(&mut self) -> Option<&'a [T]> {
        let mut len = 1;
        while len < self.rest.len() && (self.belong_together)(&self.rest[len - 1], &self.rest[len]) {
            len += 1;
        }
        let (run, rest) = self.rest.split_at_checked(len)?;
        self.rest = rest;
        Some(run)
    }
}
