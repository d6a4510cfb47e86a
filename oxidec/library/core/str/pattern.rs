//! What text can be searched for.

use crate::ops::Range;

pub trait Pattern: Sized {
    /// The length of a match that starts `text`.
    fn prefix_len(&mut self, text: &str) -> Option<usize>;
    fn suffix_len(&mut self, text: &str) -> Option<usize>;

    fn first_in(&mut self, text: &str) -> Option<Range<usize>> {
        let mut at = 0;
        while at <= text.len() {
            if text.is_char_boundary(at) && let Some(len) = self.prefix_len(text.tail(at)) {
                return Some(at..at + len);
            }
            at += 1;
        }
        None
    }

    fn last_in(&mut self, text: &str) -> Option<Range<usize>> {
        let mut at = text.len() + 1;
        while at > 0 {
            at -= 1;
            if text.is_char_boundary(at) && let Some(len) = self.suffix_len(text.head(at)) {
                return Some(at - len..at);
            }
        }
        None
    }
}

impl Pattern for &str {
    fn prefix_len(&mut self, text: &str) -> Option<usize> { text.as_bytes().starts_with(self.as_bytes()).then_some(self.len()) }
    fn suffix_len(&mut self, text: &str) -> Option<usize> { text.as_bytes().ends_with(self.as_bytes()).then_some(self.len()) }
}

impl Pattern for &&str {
    fn prefix_len(&mut self, text: &str) -> Option<usize> { { **self }.prefix_len(text) }
    fn suffix_len(&mut self, text: &str) -> Option<usize> { { **self }.suffix_len(text) }
}

macro_rules! one_character {
    ($([$($generics:tt)*] $t:ty, |$pattern:ident, $c:ident| $matches:expr;)*) => { $(
        impl<$($generics)*> Pattern for $t {
            fn prefix_len(&mut self, text: &str) -> Option<usize> {
                let (Some($c), $pattern) = (text.chars().next(), self) else { return None };
                if $matches { Some($c.len_utf8()) } else { None }
            }
            fn suffix_len(&mut self, text: &str) -> Option<usize> {
                let (Some($c), $pattern) = (text.chars().next_back(), self) else { return None };
                if $matches { Some($c.len_utf8()) } else { None }
            }
        }
    )* };
}
one_character! {
    [] char, |wanted, c| *wanted == c;
    [] &[char], |set, c| set.contains(&c);
    [const N: usize] [char; N], |set, c| set.contains(&c);
    [const N: usize] &[char; N], |set, c| set.contains(&c);
    [F: FnMut(char) -> bool] F, |test, c| test(c);
}
