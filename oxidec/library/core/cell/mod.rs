//! Mutation through a shared reference.
#![incomplete]

mod checked;

pub use checked::{BorrowError, BorrowMutError, LazyCell, OnceCell, Ref, RefCell, RefMut};

use crate::cmp::Ordering;
use crate::{fmt, mem};

#[lang = "unsafe_cell"]
#[derive(Default)]
#[repr(transparent)]
pub struct UnsafeCell<T: ?Sized> {
    value: T,
}

impl<T> UnsafeCell<T> {
    #[inline] pub const fn new(value: T) -> Self { Self { value } }
    #[inline] pub const fn into_inner(self) -> T { self.value }
}

impl<T: ?Sized> UnsafeCell<T> {
    #[inline] pub const fn from_mut(value: &mut T) -> &mut Self { unsafe { &mut *(value as *mut T as *mut Self) } }
    #[inline] pub const fn get(&self) -> *mut T { &raw const self.value as *mut T }
    #[inline] pub const fn get_mut(&mut self) -> &mut T { &mut self.value }
    #[inline] pub const fn raw_get(cell: *const Self) -> *mut T { unsafe { &raw const (*cell).value as *mut T } }
}

#[derive(Default)]
#[repr(transparent)]
pub struct Cell<T: ?Sized>(UnsafeCell<T>);

#[lacks(as_array_of_cells)]
impl<T> Cell<T> {
    #[inline] pub const fn new(value: T) -> Self { Self(UnsafeCell::new(value)) }
    #[inline] pub fn set(&self, value: T) { self.replace(value); }
    #[inline] pub const fn replace(&self, value: T) -> T { mem::replace(unsafe { &mut *self.as_ptr() }, value) }
    #[inline] pub fn swap(&self, other: &Self) { unsafe { self.as_ptr().swap(other.as_ptr()) } }
    #[inline] pub const fn into_inner(self) -> T { self.0.into_inner() }
    #[inline] pub fn take(&self) -> T where T: Default { self.replace(T::default()) }
}

impl<T: Copy> Cell<T> {
    #[inline] pub const fn get(&self) -> T { unsafe { *self.as_ptr() } }
    #[inline] pub fn update<F: FnOnce(T) -> T>(&self, f: F) { self.set(f(self.get())) }
}

impl<T: ?Sized> Cell<T> {
    #[inline] pub const fn as_ptr(&self) -> *mut T { self.0.get() }
    #[inline] pub const fn get_mut(&mut self) -> &mut T { self.0.get_mut() }
    #[inline] pub const fn from_mut(value: &mut T) -> &Self { unsafe { &*(value as *mut T as *const Self) } }
}

impl<T> Cell<[T]> {
    #[inline]
    pub const fn as_slice_of_cells(&self) -> &[Cell<T>] { unsafe { &*(self.as_ptr() as *const [Cell<T>]) } }
}

impl<T: Copy> Clone for Cell<T> {
    #[inline] fn clone(&self) -> Self { Self::new(self.get()) }
}
impl<T: Copy + PartialEq> PartialEq for Cell<T> {
    #[inline] fn eq(&self, other: &Self) -> bool { self.get() == other.get() }
}
impl<T: Copy + Eq> Eq for Cell<T> {}
impl<T: Copy + PartialOrd> PartialOrd for Cell<T> {
    #[inline] fn partial_cmp(&self, other: &Self) -> Option<Ordering> { self.get().partial_cmp(&other.get()) }
}
impl<T: Copy + Ord> Ord for Cell<T> {
    #[inline] fn cmp(&self, other: &Self) -> Ordering { self.get().cmp(&other.get()) }
}
impl<T> From<T> for UnsafeCell<T> {
    #[inline] fn from(value: T) -> Self { Self::new(value) }
}
impl<T: ?Sized> fmt::Debug for UnsafeCell<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.write_str("UnsafeCell { .. }") }
}
impl<T> From<T> for Cell<T> {
    #[inline] fn from(value: T) -> Self { Self::new(value) }
}
impl<T: Copy + fmt::Debug> fmt::Debug for Cell<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cell").field("value", &self.get()).finish()
    }
}
