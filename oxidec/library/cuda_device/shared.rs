//! Memory that the threads of one block share.
#![incomplete]

use crate::intrinsics::{gpu_dynamic_shared, gpu_register};
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::{Index, IndexMut};

pub use crate::proved::{Array, PlainNumber, array};

/// As a `static mut`, one uninitialised array a block. An `ALIGN` of 0 means `T`'s own.
#[address_space = "shared"]
#[repr(C)]
pub struct SharedArray<T, const N: usize, const ALIGN: usize = 0>(core::cell::UnsafeCell<MaybeUninit<[T; N]>>);

impl<T, const N: usize, const ALIGN: usize> SharedArray<T, N, ALIGN> {
    pub const UNINIT: Self = Self(core::cell::UnsafeCell::new(MaybeUninit::uninit()));

    #[inline(always)] pub const fn len() -> usize { N }
    #[inline(always)] pub const fn is_empty() -> bool { N == 0 }
    #[inline(always)] pub const fn alignment() -> usize { if ALIGN == 0 { align_of::<T>() } else { ALIGN } }
    #[inline(always)] pub fn as_ptr(&self) -> *const T { self as *const Self as *const T }
    #[inline(always)] pub fn as_mut_ptr(&mut self) -> *mut T { self as *mut Self as *mut T }
    #[inline(always)] pub unsafe fn as_raw_mut_ptr(array: *mut Self) -> *mut T { array as *mut T }
}

/// Not bounds checked: reaching the array at all takes `unsafe`.
impl<T, const N: usize, const ALIGN: usize> Index<usize> for SharedArray<T, N, ALIGN> {
    type Output = T;
    #[inline(always)]
    fn index(&self, index: usize) -> &T { unsafe { &*self.as_ptr().add(index) } }
}

impl<T, const N: usize, const ALIGN: usize> IndexMut<usize> for SharedArray<T, N, ALIGN> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T { unsafe { &mut *self.as_mut_ptr().add(index) } }
}

/// The one region whose size the launch chooses. Every `T` views the same bytes.
pub struct DynamicSharedArray<T, const ALIGN: usize = 16>(PhantomData<*mut T>);

impl<T, const ALIGN: usize> DynamicSharedArray<T, ALIGN> {
    #[inline(always)] pub fn get() -> *mut T { Self::get_raw() as *mut T }
    #[inline(always)] pub fn get_raw() -> *mut u8 { gpu_dynamic_shared::<ALIGN>() }
    #[inline(always)] pub fn offset(bytes: usize) -> *mut T { Self::get_raw().wrapping_add(bytes) as *mut T }
    #[inline(always)] pub const fn alignment() -> usize { ALIGN }
}

#[inline(always)] pub fn dynamic_smem_size() -> u32 { gpu_register::<13>() }
#[inline(always)] pub fn total_smem_size() -> u32 { gpu_register::<14>() }

/// The address that instructions on the `.shared` space take for `pointer`.
#[inline(always)]
pub unsafe fn cvta_generic_to_shared_offset(pointer: *const u8) -> u64 { crate::intrinsics::gpu_shared_offset(pointer) as u64 }
