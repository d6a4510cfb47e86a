//! Sizes, moves, and values whose initialisation or drop the author manages.
#![incomplete]

use crate::marker::PhantomData;
use crate::ops::{Deref, DerefMut};
use crate::{fmt, intrinsics, ptr};

pub use crate::intrinsics::{align_of, needs_drop, size_of, transmute};

#[builtin_macro]
macro_rules! offset_of { () => {} }
pub use offset_of;

#[inline]
pub const fn size_of_val<T: ?Sized>(value: &T) -> usize { intrinsics::size_of_val(value) }

#[inline]
pub const fn align_of_val<T: ?Sized>(value: &T) -> usize { intrinsics::align_of_val(value) }

pub use {align_of as min_align_of, align_of_val as min_align_of_val};

#[inline]
pub fn drop<T>(_value: T) {}

#[inline]
pub const fn forget<T>(value: T) { let _ = ManuallyDrop::new(value); }

#[inline]
pub const fn replace<T>(place: &mut T, value: T) -> T {
    unsafe {
        let old = intrinsics::read(place);
        intrinsics::write(place, value);
        old
    }
}

#[inline]
pub const fn swap<T>(a: &mut T, b: &mut T) {
    unsafe { intrinsics::write(b, replace(a, intrinsics::read(b))) }
}

#[inline]
pub fn take<T: Default>(place: &mut T) -> T { replace(place, T::default()) }

#[inline]
pub const unsafe fn zeroed<T>() -> T { unsafe { MaybeUninit::zeroed().assume_init() } }

#[inline]
#[track_caller]
pub const unsafe fn transmute_copy<Src, Dst>(source: &Src) -> Dst {
    assert!(size_of::<Src>() >= size_of::<Dst>(), "cannot transmute_copy if Dst is larger than Src");
    unsafe { ptr::read_unaligned(source as *const Src as *const Dst) }
}

/// Which variant an enum holds, whatever its fields.
pub struct Discriminant<T>(i128, PhantomData<fn() -> T>);

#[inline]
pub const fn discriminant<T>(value: &T) -> Discriminant<T> {
    Discriminant(intrinsics::discriminant_value(value), PhantomData)
}

impl<T> Clone for Discriminant<T> {
    fn clone(&self) -> Self { *self }
}
impl<T> Copy for Discriminant<T> {}
impl<T> PartialEq for Discriminant<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool { self.0 == other.0 }
}
impl<T> Eq for Discriminant<T> {}
impl<T> crate::hash::Hash for Discriminant<T> {
    fn hash<H: crate::hash::Hasher>(&self, state: &mut H) { state.write_isize(self.0 as isize) }
}
impl<T> fmt::Debug for Discriminant<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Discriminant").field(&self.0).finish()
    }
}

#[lang = "manually_drop"]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct ManuallyDrop<T: ?Sized> {
    value: T,
}

impl<T> ManuallyDrop<T> {
    #[inline]
    pub const fn new(value: T) -> Self { Self { value } }

    #[inline]
    pub const fn into_inner(slot: Self) -> T { slot.value }

    #[inline]
    pub unsafe fn take(slot: &mut Self) -> T { unsafe { ptr::read(&slot.value) } }
}

impl<T: ?Sized> ManuallyDrop<T> {
    #[inline]
    pub unsafe fn drop(slot: &mut Self) { unsafe { ptr::drop_in_place(&mut slot.value) } }
}

impl<T: ?Sized> Deref for ManuallyDrop<T> {
    type Target = T;
    #[inline]
    fn deref(&self) -> &T { &self.value }
}

impl<T: ?Sized> DerefMut for ManuallyDrop<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T { &mut self.value }
}

#[inline]
const fn assert_inhabited<T>() {
    if intrinsics::is_uninhabited::<T>() {
        panic!("attempted to instantiate uninhabited type `{}`", crate::any::type_name::<T>())
    }
}

#[repr(transparent)]
pub union MaybeUninit<T> {
    nothing: (),
    value: ManuallyDrop<T>,
}

impl<T: Copy> Clone for MaybeUninit<T> {
    #[inline]
    fn clone(&self) -> Self { *self }
}
impl<T: Copy> Copy for MaybeUninit<T> {}

impl<T> fmt::Debug for MaybeUninit<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MaybeUninit<{}>", crate::any::type_name::<T>())
    }
}

impl<T> MaybeUninit<T> {
    #[inline]
    pub const fn new(value: T) -> Self { Self { value: ManuallyDrop::new(value) } }

    #[inline]
    pub const fn uninit() -> Self { Self { nothing: () } }

    #[inline]
    pub const fn zeroed() -> Self {
        let mut slot = Self::uninit();
        unsafe { intrinsics::write_bytes(slot.as_mut_ptr(), 0, 1) };
        slot
    }

    #[inline]
    pub const fn write(&mut self, value: T) -> &mut T {
        *self = Self::new(value);
        unsafe { self.assume_init_mut() }
    }

    #[inline]
    pub const fn as_ptr(&self) -> *const T { self as *const Self as *const T }

    #[inline]
    pub const fn as_mut_ptr(&mut self) -> *mut T { self as *mut Self as *mut T }

    #[inline]
    pub const unsafe fn assume_init(self) -> T {
        assert_inhabited::<T>();
        ManuallyDrop::into_inner(unsafe { self.value })
    }

    #[inline]
    pub const unsafe fn assume_init_read(&self) -> T { unsafe { intrinsics::read(self.assume_init_ref()) } }

    #[inline]
    pub const unsafe fn assume_init_ref(&self) -> &T {
        assert_inhabited::<T>();
        unsafe { &*self.as_ptr() }
    }

    #[inline]
    pub const unsafe fn assume_init_mut(&mut self) -> &mut T { unsafe { &mut *self.as_mut_ptr() } }

    #[inline]
    pub unsafe fn assume_init_drop(&mut self) { unsafe { ptr::drop_in_place(self.as_mut_ptr()) } }
}
