//! An output that all threads share, of which each can reach only its own part.
#![incomplete]

use crate::thread::{self, FlatSpace, Index1D, Index2D, Runtime2DIndex, ThreadIndex, WarpIndex};
use core::marker::PhantomData;

/// What a slice in this index space carries beside its address and length.
///
/// An impl's `#[domains(..)]` lists the launch domains in which the space's indexes are distinct.
#[lang = "space_layout"]
pub trait SpaceLayout {
    type Data: Copy;
}

#[domains(1)]
impl SpaceLayout for Index1D { type Data = (); }
#[domains(1)]
impl SpaceLayout for WarpIndex { type Data = (); }
#[domains(1, 2)]
impl<const ROW_STRIDE: usize> SpaceLayout for Index2D<ROW_STRIDE> { type Data = (); }
#[domains(1, 2)]
impl SpaceLayout for Runtime2DIndex { type Data = u32; }

#[lang = "disjoint_slice"]
#[kernel_abi = "flatten"]
#[repr(C)]
pub struct DisjointSlice<'a, T, Space: SpaceLayout = Index1D> {
    pub(crate) data: *mut T,
    pub(crate) len: usize,
    pub(crate) space: Space::Data,
    borrow: PhantomData<&'a mut [T]>,
}

unsafe impl<T: Send, Space: SpaceLayout> Send for DisjointSlice<'_, T, Space> {}

impl<'a, T, Space: SpaceLayout> DisjointSlice<'a, T, Space> {
    #[inline(always)]
    pub unsafe fn from_raw_parts_with_space(data: *mut T, len: usize, space: Space::Data) -> Self {
        Self { data, len, space, borrow: PhantomData }
    }

    #[inline(always)] pub fn len(&self) -> usize { self.len }
    #[inline(always)] pub fn is_empty(&self) -> bool { self.len == 0 }

    #[any_element]
    #[inline(always)]
    pub fn as_mut_ptr(&mut self) -> *mut T { self.data }

    #[any_element]
    #[inline(always)]
    pub unsafe fn get_unchecked_mut(&mut self, index: usize) -> &mut T { unsafe { &mut *self.data.add(index) } }

    /// Zero-sized elements all have one address, so no thread could own one.
    #[inline(always)]
    fn element(&mut self, position: usize) -> Option<&mut T> {
        if const { size_of::<T>() != 0 } && position < self.len { Some(unsafe { &mut *self.data.add(position) }) } else { None }
    }
}

impl<'a, T, Space: SpaceLayout<Data = ()>> DisjointSlice<'a, T, Space> {
    #[inline(always)]
    pub unsafe fn from_raw_parts(data: *mut T, len: usize) -> Self { unsafe { Self::from_raw_parts_with_space(data, len, ()) } }

    #[inline(always)]
    pub unsafe fn from_mut_slice(slice: &'a mut [T]) -> Self { unsafe { Self::from_raw_parts(slice.as_mut_ptr(), slice.len()) } }
}

impl<T, Space: SpaceLayout<Data = u32>> DisjointSlice<'_, T, Space> {
    #[inline(always)] pub fn row_width(&self) -> u32 { self.space }
}

impl<T, Space: SpaceLayout + FlatSpace> DisjointSlice<'_, T, Space> {
    /// This thread's element, if the slice reaches that far.
    #[inline(always)]
    pub fn get_mut(&mut self, index: ThreadIndex<'_, Space>) -> Option<&mut T> { self.element(index.raw) }
}

impl<T> DisjointSlice<'_, T, Runtime2DIndex> {
    /// Uses this slice's own width, so an index made for another slice still names one element.
    #[inline(always)]
    pub fn get_mut(&mut self, index: ThreadIndex<'_, Runtime2DIndex>) -> Option<&mut T> {
        let width = self.space as usize;
        if index.col() < width { self.element(index.row() * width + index.col()) } else { None }
    }
}

impl<T> DisjointSlice<'_, T, Index1D> {
    #[inline(always)]
    pub fn get_mut_indexed<'kernel>(&mut self) -> Option<(&mut T, ThreadIndex<'kernel, Index1D>)> {
        let index = thread::index_1d();
        if let Some(element) = self.element(index.raw) { Some((element, index)) } else { None }
    }
}

impl<T, const ROW_STRIDE: usize> DisjointSlice<'_, T, Index2D<ROW_STRIDE>> {
    #[inline(always)]
    pub fn get_mut_indexed<'kernel>(&mut self) -> Option<(&mut T, ThreadIndex<'kernel, Index2D<ROW_STRIDE>>)> {
        let index = thread::index_2d::<ROW_STRIDE>()?;
        Some((self.element(index.raw)?, index))
    }
}
