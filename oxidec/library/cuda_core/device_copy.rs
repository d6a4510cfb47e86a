//! The types that a buffer may hold.

/// A type whose bytes may be copied to and from a device.
pub unsafe trait DeviceCopy: Copy {
    /// Where the derive requires it of each field. Nothing calls it.
    fn assert_fields(&self) {}
}

pub fn assert_is_device_copy<T: DeviceCopy>(_: &T) {}

#[builtin_derive(DeviceCopy)]
macro_rules! DeviceCopy { () => {} }

macro_rules! device_copy {
    ($([$($generics:tt)*] $t:ty),*) => { $(unsafe impl<$($generics)*> DeviceCopy for $t {})* };
}
device_copy! {
    [] u8, [] u16, [] u32, [] u64, [] u128, [] usize, [] i8, [] i16, [] i32, [] i64, [] i128, [] isize,
    [] f16, [] f32, [] f64, [] half::f16, [] half::bf16, [] (), [T: ?Sized] *const T, [T: ?Sized] *mut T,
    [T: ?Sized] core::marker::PhantomData<T>, [T: DeviceCopy, const N: usize] [T; N],
    [T: DeviceCopy] core::mem::MaybeUninit<T>, [T: DeviceCopy] core::num::Wrapping<T>
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        unsafe impl<$first: DeviceCopy, $($rest: DeviceCopy),*> DeviceCopy for ($first, $($rest),*) {}
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H);
