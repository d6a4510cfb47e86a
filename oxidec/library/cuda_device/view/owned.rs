//! Runs and tiles of elements that are known to be in range.

use core::marker::PhantomData;

/// An exclusive borrow that cannot leave its thread.
pub(super) struct Exclusive<'a, T>(pub(super) *mut T, PhantomData<&'a mut T>);

impl<'a, T> Exclusive<'a, T> {
    #[inline(always)]
    pub(super) fn new(start: *mut T) -> Self { Self(start, PhantomData) }

    #[inline(always)]
    unsafe fn at(&mut self, offset: usize) -> InBoundsMut32<'_, T> { InBoundsMut32(Exclusive::new(unsafe { self.0.add(offset) })) }
}

/// A number below `N`.
pub struct LocalIndex32<const N: usize>(u32);

impl<const N: usize> LocalIndex32<N> {
    #[inline(always)]
    pub const fn new(raw: u32) -> Option<Self> { if (raw as usize) < N { Some(Self(raw)) } else { None } }

    #[inline(always)]
    pub const fn constant<const I: u32>() -> Self {
        const { assert!((I as usize) < N, "the constant index is outside the view") };
        Self(I)
    }

    #[inline(always)]
    pub const fn get(&self) -> u32 { self.0 }
}

pub struct InBounds32<'a, T>(&'a T);

impl<T> InBounds32<'_, T> {
    #[inline(always)] pub fn get(&self) -> &T { self.0 }
    #[inline(always)] pub fn read(&self) -> T where T: Copy { *self.0 }
}

pub struct InBoundsMut32<'a, T>(pub(super) Exclusive<'a, T>);

impl<T> InBoundsMut32<'_, T> {
    #[inline(always)] pub fn get(&self) -> &T { unsafe { &*self.0.0 } }
    #[inline(always)] pub fn get_mut(&mut self) -> &mut T { unsafe { &mut *self.0.0 } }
    #[inline(always)] pub fn read(&self) -> T where T: Copy { *self.get() }
    #[inline(always)] pub fn write(&mut self, value: T) { *self.get_mut() = value }
}

/// Whether `N` elements of `T` can be told apart by a `u32`.
#[inline(always)]
pub(super) const fn is_addressable<T>(count: usize) -> bool { size_of::<T>() != 0 && count != 0 && count <= u32::MAX as usize }

pub struct StaticView32<'a, T, const N: usize>(&'a [T; N]);

impl<'a, T, const N: usize> StaticView32<'a, T, N> {
    #[inline(always)]
    pub fn from_slice(slice: &'a [T]) -> Option<Self> {
        if const { N != 0 && N <= u32::MAX as usize } { Some(Self(slice.as_array()?)) } else { None }
    }
    #[inline(always)]
    pub fn at(&self, index: LocalIndex32<N>) -> InBounds32<'_, T> { InBounds32(unsafe { self.0.get_unchecked(index.0 as usize) }) }
    #[inline(always)] pub fn at_const<const I: u32>(&self) -> InBounds32<'_, T> { self.at(LocalIndex32::constant::<I>()) }
    #[inline(always)] pub const fn len(&self) -> u32 { N as u32 }
    #[inline(always)] pub const fn is_empty(&self) -> bool { N == 0 }
}

pub struct StaticViewMut32<'a, T, const N: usize>(pub(super) Exclusive<'a, T>);

impl<'a, T, const N: usize> StaticViewMut32<'a, T, N> {
    #[inline(always)]
    pub fn from_slice(slice: &'a mut [T]) -> Option<Self> {
        if const { is_addressable::<T>(N) } && slice.len() == N { Some(Self(Exclusive::new(slice.as_mut_ptr()))) } else { None }
    }
    #[inline(always)] pub fn at(&mut self, index: LocalIndex32<N>) -> InBoundsMut32<'_, T> { unsafe { self.0.at(index.0 as usize) } }
    #[inline(always)] pub fn at_const<const I: u32>(&mut self) -> InBoundsMut32<'_, T> { self.at(LocalIndex32::constant::<I>()) }
    #[inline(always)] pub const fn len(&self) -> u32 { N as u32 }
    #[inline(always)] pub const fn is_empty(&self) -> bool { N == 0 }
}

pub struct RuntimeViewMut32<'a, T>(pub(super) Exclusive<'a, T>, pub(super) u32);

impl<T> RuntimeViewMut32<'_, T> {
    #[inline(always)]
    pub fn at(&mut self, index: u32) -> Option<InBoundsMut32<'_, T>> {
        if index < self.1 { Some(unsafe { self.0.at(index as usize) }) } else { None }
    }
    #[inline(always)] pub const fn len(&self) -> u32 { self.1 }
    #[inline(always)] pub const fn is_empty(&self) -> bool { self.1 == 0 }
}

/// A thread's run of `N` elements, or what the slice has of it.
pub enum ThreadRunMut32<'a, T, const N: usize> {
    Full(StaticViewMut32<'a, T, N>),
    Clipped(RuntimeViewMut32<'a, T>),
}

impl<T, const N: usize> ThreadRunMut32<'_, T, N> {
    #[inline(always)]
    pub fn len(&self) -> u32 { if let Self::Clipped(view) = self { view.len() } else { N as u32 } }
    #[inline(always)] pub fn is_empty(&self) -> bool { self.len() == 0 }
    #[inline(always)] pub fn is_clipped(&self) -> bool { matches!(self, Self::Clipped(_)) }

    #[inline(always)]
    pub fn at(&mut self, index: u32) -> Option<InBoundsMut32<'_, T>> {
        match self {
            Self::Full(view) => Some(view.at(LocalIndex32::new(index)?)),
            Self::Clipped(view) => view.at(index),
        }
    }
}

pub struct RuntimeTileMut32<'a, T, const ROWS: usize, const COLS: usize>(pub(super) Exclusive<'a, T>, pub(super) u32);

pub struct StaticTileMut32<'a, T, const ROWS: usize, const COLS: usize, const ROW_STRIDE: usize>(pub(super) Exclusive<'a, T>);

macro_rules! tile_methods {
    (|$tile:ident| $stride:expr) => {
        #[inline(always)]
        pub fn at(&mut self, row: LocalIndex32<ROWS>, col: LocalIndex32<COLS>) -> InBoundsMut32<'_, T> {
            let $tile = &*self;
            let offset = row.0 as usize * $stride + col.0 as usize;
            unsafe { self.0.at(offset) }
        }
        #[inline(always)]
        pub fn at_const<const ROW: u32, const COL: u32>(&mut self) -> InBoundsMut32<'_, T> {
            self.at(LocalIndex32::constant::<ROW>(), LocalIndex32::constant::<COL>())
        }
        #[inline(always)] pub const fn rows(&self) -> u32 { ROWS as u32 }
        #[inline(always)] pub const fn cols(&self) -> u32 { COLS as u32 }
    };
}

impl<T, const ROWS: usize, const COLS: usize, const ROW_STRIDE: usize> StaticTileMut32<'_, T, ROWS, COLS, ROW_STRIDE> {
    tile_methods!(|_tile| ROW_STRIDE);
}

impl<T, const ROWS: usize, const COLS: usize> RuntimeTileMut32<'_, T, ROWS, COLS> {
    tile_methods!(|tile| tile.1 as usize);

    #[inline(always)] pub const fn stride(&self) -> u32 { self.1 }
}
