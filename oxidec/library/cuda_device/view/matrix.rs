//! Read-only rows and columns of a row-major matrix.

use core::marker::PhantomData;

pub struct MatrixView32<'a, T> {
    elements: &'a [T],
    stride: u32,
}

/// `len` elements, `step` apart, that are all inside one slice.
struct Line<'a, T> {
    first: *const T,
    step: u32,
    len: u32,
    borrow: PhantomData<&'a [T]>,
}

pub struct RowView32<'a, T>(Line<'a, T>);
pub struct ColView32<'a, T>(Line<'a, T>);
pub struct RowViewIter32<'a, T>(Line<'a, T>);
pub struct ColViewIter32<'a, T>(Line<'a, T>);
/// A row and a column of one length, so one test ends both.
pub struct ZipView32<'a, T>(Line<'a, T>, Line<'a, T>);

macro_rules! copyable {
    ($($View:ident)*) => { $(
        impl<T> Copy for $View<'_, T> {}
        impl<T> Clone for $View<'_, T> {
            #[inline(always)] fn clone(&self) -> Self { *self }
        }
    )* };
}
copyable!(MatrixView32 Line RowView32 ColView32);

impl<'a, T> MatrixView32<'a, T> {
    #[inline(always)] pub fn new(elements: &'a [T], stride: u32) -> Self { Self { elements, stride } }
    #[inline(always)] pub const fn stride(&self) -> u32 { self.stride }
    #[inline(always)] pub const fn len(&self) -> usize { self.elements.len() }
    #[inline(always)] pub const fn is_empty(&self) -> bool { self.elements.is_empty() }

    #[inline(always)]
    pub fn row(&self, row: u32, cols: u32) -> Option<RowView32<'a, T>> {
        if cols <= self.stride { Some(RowView32(self.line(row as usize * self.stride as usize, 1, cols)?)) } else { None }
    }

    #[inline(always)]
    pub fn col(&self, col: u32, rows: u32) -> Option<ColView32<'a, T>> {
        if col < self.stride { Some(ColView32(self.line(col as usize, self.stride, rows)?)) } else { None }
    }

    #[inline(always)]
    fn line(&self, start: usize, step: u32, len: u32) -> Option<Line<'a, T>> {
        if len == 0 || start + (len as usize - 1) * step as usize >= self.elements.len() {
            return None;
        }
        Some(Line { first: unsafe { self.elements.as_ptr().add(start) }, step, len, borrow: PhantomData })
    }
}

impl<T: Copy> Line<'_, T> {
    /// The line must not be empty. The step past its end may leave the slice, so it wraps.
    #[inline(always)]
    unsafe fn pop(&mut self) -> T {
        let element = unsafe { *self.first };
        self.first = self.first.wrapping_add(self.step as usize);
        self.len -= 1;
        element
    }
}

macro_rules! lines {
    ($($View:ident $Iter:ident;)*) => { $(
        impl<'a, T> $View<'a, T> {
            #[inline(always)]
            pub const fn empty() -> Self { Self(Line { first: core::ptr::dangling(), step: 1, len: 0, borrow: PhantomData }) }
            #[inline(always)] pub const fn len(&self) -> u32 { self.0.len }
            #[inline(always)] pub const fn is_empty(&self) -> bool { self.0.len == 0 }
            #[inline(always)] pub fn iter(&self) -> $Iter<'a, T> { $Iter(self.0) }

            #[inline(always)]
            pub fn get(&self, i: u32) -> Option<T> where T: Copy {
                if i < self.0.len { Some(unsafe { *self.0.first.add(i as usize * self.0.step as usize) }) } else { None }
            }
        }

        impl<T: Copy> Iterator for $Iter<'_, T> {
            type Item = T;
            #[inline(always)]
            fn next(&mut self) -> Option<T> { if self.0.len > 0 { Some(unsafe { self.0.pop() }) } else { None } }
            #[inline(always)]
            fn size_hint(&self) -> (usize, Option<usize>) { (self.0.len as usize, Some(self.0.len as usize)) }
        }
    )* };
}
lines!(RowView32 RowViewIter32; ColView32 ColViewIter32;);

impl<'a, T> RowView32<'a, T> {
    #[inline(always)]
    pub fn zip_exact(self, col: ColView32<'a, T>) -> Option<ZipView32<'a, T>> {
        if self.0.len == col.0.len { Some(ZipView32(self.0, col.0)) } else { None }
    }
}

impl<T> ColView32<'_, T> {
    #[inline(always)] pub const fn stride(&self) -> u32 { self.0.step }
}

impl<T: Copy> Iterator for ZipView32<'_, T> {
    type Item = (T, T);
    #[inline(always)]
    fn next(&mut self) -> Option<(T, T)> { if self.0.len > 0 { Some(unsafe { (self.0.pop(), self.1.pop()) }) } else { None } }
    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) { (self.0.len as usize, Some(self.0.len as usize)) }
}
