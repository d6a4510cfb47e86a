//! Finding, trimming and splitting text.

use super::pattern::Pattern;
use crate::iter::{FusedIterator, Rev};
use crate::ops::Range;

impl str {
    pub fn contains<P: Pattern>(&self, mut pattern: P) -> bool { pattern.first_in(self).is_some() }
    pub fn starts_with<P: Pattern>(&self, mut pattern: P) -> bool { pattern.prefix_len(self).is_some() }
    pub fn ends_with<P: Pattern>(&self, mut pattern: P) -> bool { pattern.suffix_len(self).is_some() }
    pub fn find<P: Pattern>(&self, mut pattern: P) -> Option<usize> { Some(pattern.first_in(self)?.start) }
    pub fn rfind<P: Pattern>(&self, mut pattern: P) -> Option<usize> { Some(pattern.last_in(self)?.start) }
    pub fn strip_prefix<P: Pattern>(&self, mut pattern: P) -> Option<&str> { Some(self.tail(pattern.prefix_len(self)?)) }
    pub fn strip_suffix<P: Pattern>(&self, mut pattern: P) -> Option<&str> { Some(self.head(self.len() - pattern.suffix_len(self)?)) }
    pub fn split_once<P: Pattern>(&self, mut pattern: P) -> Option<(&str, &str)> { Some(self.around(pattern.first_in(self)?)) }
    pub fn rsplit_once<P: Pattern>(&self, mut pattern: P) -> Option<(&str, &str)> { Some(self.around(pattern.last_in(self)?)) }

    fn around(&self, gap: Range<usize>) -> (&str, &str) { (self.head(gap.start), self.tail(gap.end)) }

    fn skip_prefixes(mut self: &Self, pattern: &mut impl Pattern) -> &str {
        while let Some(len @ 1..) = pattern.prefix_len(self) {
            self = self.tail(len);
        }
        self
    }

    pub fn trim_start_matches<P: Pattern>(&self, mut pattern: P) -> &str { self.skip_prefixes(&mut pattern) }
    pub fn trim_matches<P: Pattern>(&self, mut pattern: P) -> &str { self.skip_prefixes(&mut pattern).trim_end_matches(pattern) }
    pub fn trim_end_matches<P: Pattern>(mut self: &Self, mut pattern: P) -> &str {
        while let Some(len @ 1..) = pattern.suffix_len(self) {
            self = self.head(self.len() - len);
        }
        self
    }
    #[precompiled] pub fn trim(&self) -> &str { self.trim_matches(char::is_whitespace) }
    pub fn trim_start(&self) -> &str { self.trim_start_matches(char::is_whitespace) }
    pub fn trim_end(&self) -> &str { self.trim_end_matches(char::is_whitespace) }

    pub fn match_indices<P: Pattern>(&self, pattern: P) -> MatchIndices<'_, P> {
        MatchIndices { text: self, pattern, start: 0, end: self.len(), is_done: false }
    }
    pub fn rmatch_indices<P: Pattern>(&self, pattern: P) -> Rev<MatchIndices<'_, P>> { self.match_indices(pattern).rev() }
    pub fn matches<P: Pattern>(&self, pattern: P) -> Matches<'_, P> { Matches(self.match_indices(pattern)) }
    pub fn rmatches<P: Pattern>(&self, pattern: P) -> Rev<Matches<'_, P>> { self.matches(pattern).rev() }

    pub fn split<P: Pattern>(&self, pattern: P) -> Split<'_, P> {
        let matches = self.match_indices(pattern);
        Split { matches, start: 0, end: self.len(), remaining: usize::MAX, drops_empty_end: false, keeps_separator: false }
    }
    pub fn splitn<P: Pattern>(&self, count: usize, pattern: P) -> SplitN<'_, P> { Split { remaining: count, ..self.split(pattern) } }
    pub fn split_terminator<P: Pattern>(&self, pattern: P) -> Split<'_, P> { Split { drops_empty_end: true, ..self.split(pattern) } }
    pub fn split_inclusive<P: Pattern>(&self, pattern: P) -> Split<'_, P> { Split { keeps_separator: true, ..self.split_terminator(pattern) } }
    pub fn rsplit<P: Pattern>(&self, pattern: P) -> Rev<Split<'_, P>> { self.split(pattern).rev() }
    pub fn rsplitn<P: Pattern>(&self, count: usize, pattern: P) -> Rev<Split<'_, P>> { self.splitn(count, pattern).rev() }
    pub fn rsplit_terminator<P: Pattern>(&self, pattern: P) -> Rev<Split<'_, P>> { self.split_terminator(pattern).rev() }
    pub fn lines(&self) -> Lines<'_> { Lines(self.split_inclusive('\n')) }
    pub fn split_whitespace(&self) -> SplitWhitespace<'_> { SplitWhitespace(self.split(char::is_whitespace as fn(char) -> bool)) }
    pub fn split_ascii_whitespace(&self) -> SplitWhitespace<'_> {
        SplitWhitespace(self.split((|c| c.is_ascii_whitespace()) as fn(char) -> bool))
    }
}

/// `start..end` is still to be searched.
#[derive(Clone)]
pub struct MatchIndices<'a, P> {
    text: &'a str,
    pattern: P,
    start: usize,
    end: usize,
    is_done: bool,
}

impl<'a, P: Pattern> MatchIndices<'a, P> {
    /// After an empty match it steps over a character, or it would find the same one again.
    fn step(&mut self, backwards: bool) -> Option<(usize, &'a str)> {
        if self.is_done {
            return None;
        }
        let rest = self.text.head(self.end).tail(self.start);
        let found = if backwards { self.pattern.last_in(rest) } else { self.pattern.first_in(rest) }?;
        let at = self.start + found.start;
        let skipped = match if backwards { rest.chars().next_back() } else { rest.chars().next() } {
            Some(c) if found.start == found.end => c.len_utf8(),
            _ => 0,
        };
        self.is_done = rest.is_empty();
        if backwards { self.end = at - skipped } else { self.start += found.end + skipped }
        Some((at, rest.head(found.end).tail(found.start)))
    }
}

#[derive(Clone)]
pub struct Matches<'a, P>(MatchIndices<'a, P>);

impl<'a, P: Pattern> Matches<'a, P> {
    fn step(&mut self, backwards: bool) -> Option<&'a str> { Some(self.0.step(backwards)?.1) }
}

/// `start..end` is still to be yielded, in at most `remaining` pieces.
#[derive(Clone)]
pub struct Split<'a, P> {
    matches: MatchIndices<'a, P>,
    start: usize,
    end: usize,
    remaining: usize,
    drops_empty_end: bool,
    keeps_separator: bool,
}
pub type SplitN<'a, P> = Split<'a, P>;

impl<'a, P: Pattern> Split<'a, P> {
    fn step(&mut self, backwards: bool) -> Option<&'a str> {
        self.remaining = self.remaining.checked_sub(1)?;
        let (mut start, mut end) = (self.start, self.end);
        match if self.remaining > 0 { self.matches.step(backwards) } else { None } {
            None => self.remaining = 0,
            Some((at, separator)) => {
                let after = at + separator.len();
                let cut = if self.keeps_separator { after } else { at };
                if backwards { (start, self.end) = (after, cut) } else { (end, self.start) = (cut, after) }
            }
        }
        let is_end = self.drops_empty_end && (backwards || self.remaining == 0);
        self.drops_empty_end &= !is_end;
        if is_end && start == end { self.step(backwards) } else { Some(self.matches.text.head(end).tail(start)) }
    }
}

#[derive(Clone)]
pub struct Lines<'a>(Split<'a, char>);

impl<'a> Lines<'a> {
    #[precompiled]
    fn step(&mut self, backwards: bool) -> Option<&'a str> {
        let line = self.0.step(backwards)?;
        let Some(line) = line.strip_suffix('\n') else { return Some(line) };
        Some(line.strip_suffix('\r').unwrap_or(line))
    }
}

#[derive(Clone)]
pub struct SplitWhitespace<'a>(Split<'a, fn(char) -> bool>);

impl<'a> SplitWhitespace<'a> {
    #[precompiled]
    fn step(&mut self, backwards: bool) -> Option<&'a str> {
        loop {
            let word = self.0.step(backwards)?;
            if !word.is_empty() {
                return Some(word);
            }
        }
    }
}

macro_rules! stepping {
    ($($Iter:ident<$a:lifetime $(, $P:ident)?> => $Item:ty;)*) => { $(
        impl<$a $(, $P: Pattern)?> Iterator for $Iter<$a $(, $P)?> {
            type Item = $Item;
            fn next(&mut self) -> Option<$Item> { self.step(false) }
        }
        impl<$a $(, $P: Pattern)?> DoubleEndedIterator for $Iter<$a $(, $P)?> {
            fn next_back(&mut self) -> Option<$Item> { self.step(true) }
        }
        impl<$a $(, $P: Pattern)?> FusedIterator for $Iter<$a $(, $P)?> {}
    )* };
}
stepping! {
    MatchIndices<'a, P> => (usize, &'a str);
    Matches<'a, P> => &'a str;
    Split<'a, P> => &'a str;
    Lines<'a> => &'a str;
    SplitWhitespace<'a> => &'a str;
}
