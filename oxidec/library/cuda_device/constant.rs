//! Memory that the host sets between launches, and that kernels read through a cache of its own.

use core::cell::UnsafeCell;

/// A type for which all zeros are a value, and which means the same on the host and the device.
pub unsafe trait ConstantMemoryValue: Copy {}

macro_rules! values {
    ($($t:ty)*) => { $(unsafe impl ConstantMemoryValue for $t {})* };
}
values!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f16 f32 f64);

macro_rules! tuples {
    ($(($($T:ident)*))*) => { $(unsafe impl<$($T: ConstantMemoryValue),*> ConstantMemoryValue for ($($T,)*) {})* };
}
tuples!(() (A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E F) (A B C D E F G) (A B C D E F G H));

unsafe impl<T: ConstantMemoryValue, const N: usize> ConstantMemoryValue for [T; N] {}
unsafe impl<T: ?Sized> ConstantMemoryValue for *const T {}
unsafe impl<T: ?Sized> ConstantMemoryValue for *mut T {}

/// As a `#[constant] static`, a value that is zero until the host sets it.
#[address_space = "constant"]
#[repr(transparent)]
pub struct ConstantMemory<T: ConstantMemoryValue>(UnsafeCell<T>);

unsafe impl<T: ConstantMemoryValue + Send> Sync for ConstantMemory<T> {}

impl<T: ConstantMemoryValue> ConstantMemory<T> {
    pub const UNINIT: Self = Self(UnsafeCell::new(unsafe { core::mem::zeroed() }));

    #[inline(always)] pub fn get(&self) -> T { *self.get_ref() }
    #[inline(always)] pub fn get_ref(&self) -> &T { unsafe { &*self.0.get() } }
}
