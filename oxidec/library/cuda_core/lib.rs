//! The host side of the SIMT dialect.
#![no_std]
#![incomplete]

extern crate core;

/// A type whose bytes may be copied to and from a device.
pub unsafe trait DeviceCopy: Copy {
    /// Where the derive requires it of each field. Nothing calls it.
    fn assert_fields(&self) {}
}

fn assert_is_device_copy<T: DeviceCopy>(_: &T) {}

mod derive {
    #[builtin_derive(DeviceCopy)]
    macro_rules! DeviceCopy { () => {} }
}
pub use derive::DeviceCopy;

macro_rules! device_copy {
    ($([$($generics:tt)*] $t:ty),*) => { $(unsafe impl<$($generics)*> DeviceCopy for $t {})* };
}
device_copy! {
    [] u8, [] u16, [] u32, [] u64, [] u128, [] usize, [] i8, [] i16, [] i32, [] i64, [] i128, [] isize,
    [] f16, [] f32, [] f64, [] (), [T: ?Sized] *const T, [T: ?Sized] *mut T,
    [T: ?Sized] core::marker::PhantomData<T>, [T: DeviceCopy, const N: usize] [T; N],
    [T: DeviceCopy] core::mem::MaybeUninit<T>, [T: DeviceCopy] core::num::Wrapping<T>,
    [A: DeviceCopy] (A,), [A: DeviceCopy, B: DeviceCopy] (A, B),
    [A: DeviceCopy, B: DeviceCopy, C: DeviceCopy] (A, B, C),
    [A: DeviceCopy, B: DeviceCopy, C: DeviceCopy, D: DeviceCopy] (A, B, C, D)
}
