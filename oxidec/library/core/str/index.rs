//! Slicing text, which must be cut between characters.

use crate::ops::*;
use crate::slice::SliceIndex;

#[precompiled]
#[track_caller]
pub(super) fn slicing_failed(text: &str, start: usize, end: usize) -> ! {
    let shown = text.head(text.floor_char_boundary(256));
    let more = if shown.len() < text.len() { "[...]" } else { "" };
    let (which, at) = if start > text.len() || end <= text.len() && !text.is_char_boundary(start) { ("start", start) } else { ("end", end) };
    if at > text.len() {
        panic!("{which} byte index {at} is out of bounds of `{shown}`{more}");
    }
    if start > end {
        panic!("begin > end ({start} > {end}) when slicing `{shown}`{more}");
    }
    let (from, to) = (text.floor_char_boundary(at), text.ceil_char_boundary(at));
    let c = text.tail(from).chars().next().unwrap_or('\0');
    panic!("{which} byte index {at} is not a char boundary; it is inside {c:?} (bytes {from}..{to}) of `{shown}`{more}")
}

macro_rules! text_indexes {
    ($($Range:ty, |$range:ident, $len:ident| $ends:expr;)*) => { $(
        impl SliceIndex<str> for $Range {
            type Output = str;
            fn is_inside(&self, text: &str) -> bool {
                let ($range, $len) = (self, text.len());
                let (start, end): (usize, usize) = $ends;
                start <= end && text.is_char_boundary(start) && text.is_char_boundary(end)
            }
            unsafe fn locate(self, text: *mut str) -> *mut str { unsafe { SliceIndex::<[u8]>::locate(self, text as *mut [u8]) as *mut str } }
            fn fail(self, text: &str) -> ! {
                let ($range, $len) = (self, text.len());
                let (start, end) = $ends;
                slicing_failed(text, start, end)
            }
        }
    )* };
}
text_indexes! {
    Range<usize>, |r, _len| (r.start, r.end);
    RangeFrom<usize>, |r, len| (r.start, len);
    RangeTo<usize>, |r, _len| (0, r.end);
    RangeFull, |_r, len| (0, len);
    RangeToInclusive<usize>, |r, _len| (0, r.end.saturating_add(1));
    RangeInclusive<usize>, |r, _len| (r.start().saturating_add(r.is_spent as usize), r.end().saturating_add(1));
    (Bound<usize>, Bound<usize>), |r, len| crate::slice::index::ends(&r, len);
}

impl str {
    pub fn get<I: SliceIndex<str>>(&self, index: I) -> Option<&I::Output> {
        if index.is_inside(self) { Some(unsafe { self.get_unchecked(index) }) } else { None }
    }
    pub fn get_mut<I: SliceIndex<str>>(&mut self, index: I) -> Option<&mut I::Output> {
        if index.is_inside(self) { Some(unsafe { self.get_unchecked_mut(index) }) } else { None }
    }
    pub unsafe fn get_unchecked<I: SliceIndex<str>>(&self, index: I) -> &I::Output { unsafe { &*index.locate(self as *const str as *mut str) } }
    pub unsafe fn get_unchecked_mut<I: SliceIndex<str>>(&mut self, index: I) -> &mut I::Output { unsafe { &mut *index.locate(self) } }
}

impl<I: SliceIndex<str>> Index<I> for str {
    type Output = I::Output;
    fn index(&self, index: I) -> &I::Output { if index.is_inside(self) { unsafe { self.get_unchecked(index) } } else { index.fail(self) } }
}

impl<I: SliceIndex<str>> IndexMut<I> for str {
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        if index.is_inside(self) { unsafe { self.get_unchecked_mut(index) } } else { index.fail(self) }
    }
}
