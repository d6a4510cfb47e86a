//! Memory that any thread may index without `unsafe`, because the compiler proves the kernel free of races.

use crate::disjoint::{DisjointSlice, SpaceLayout};
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut, Index, IndexMut};

/// Room in shared memory for a `T`: other room for each call that is left once all are inlined.
#[intrinsic] fn gpu_shared_array<T>() -> *mut T;
/// Tells the proof that it must cover all the memory that `address` points into.
#[intrinsic] fn gpu_proved<T>(address: *mut T);

mod sealed {
    pub trait Sealed {}
}

/// A number, or an array of numbers: any bytes make one.
pub trait PlainNumber: Copy + sealed::Sealed {}

macro_rules! plain_numbers {
    ($($number:ty)*) => { $(impl sealed::Sealed for $number {} impl PlainNumber for $number {})* };
}
plain_numbers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f16 f32 f64);
impl<T: PlainNumber, const N: usize> sealed::Sealed for [T; N] {}
impl<T: PlainNumber, const N: usize> PlainNumber for [T; N] {}

/// One thread's handle to an array that its whole block shares. It is used as a `[T; N]`.
pub struct Array<T, const N: usize>(*mut [T; N], PhantomData<[T; N]>);

/// An array for each block, whose contents are unspecified until they are written.
#[needs_proof]
#[inline(always)]
pub fn array<T: PlainNumber, const N: usize>() -> Array<T, N> { Array(gpu_shared_array::<[T; N]>(), PhantomData) }

impl<T, const N: usize> Deref for Array<T, N> {
    type Target = [T; N];
    #[inline(always)] fn deref(&self) -> &[T; N] { unsafe { &*self.0 } }
}

impl<T, const N: usize> DerefMut for Array<T, N> {
    #[inline(always)] fn deref_mut(&mut self) -> &mut [T; N] { unsafe { &mut *self.0 } }
}

#[needs_proof]
#[any_element]
#[track_caller]
#[inline(always)]
fn any_element<T>(data: *mut T, len: usize, index: usize) -> *mut T {
    gpu_proved(data);
    if index >= len {
        panic!("index out of bounds: the len is {} but the index is {}", len, index)
    }
    unsafe { data.add(index) }
}

impl<T, Space: SpaceLayout> Index<usize> for DisjointSlice<'_, T, Space> {
    type Output = T;
    #[track_caller]
    #[inline(always)]
    fn index(&self, index: usize) -> &T { unsafe { &*any_element(self.data, self.len, index) } }
}

impl<T, Space: SpaceLayout> IndexMut<usize> for DisjointSlice<'_, T, Space> {
    #[track_caller]
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T { unsafe { &mut *any_element(self.data, self.len, index) } }
}
