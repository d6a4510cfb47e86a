//! Values that are the same in every thread of a launch.

use crate::thread;

#[lang = "uniform"]
#[kernel_abi = "flatten"]
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Uniform<T>(T);

impl<T> Uniform<T> {
    /// Every thread must pass the same value.
    #[inline(always)]
    pub const unsafe fn new_unchecked(value: T) -> Self { Self(value) }

    #[inline(always)]
    pub const fn get(&self) -> T where T: Copy { self.0 }
}

macro_rules! operations {
    ($($name:ident)*) => { $(#[inline(always)] pub fn $name(self, other: Self) -> Self { Self(self.0.$name(other.0)) })* };
}

impl Uniform<u32> {
    operations!(wrapping_add wrapping_sub wrapping_mul saturating_add saturating_sub min max);

    #[inline(always)] pub const fn wrapping_add_const<const C: u32>(self) -> Self { Self(self.0.wrapping_add(C)) }
    #[inline(always)] pub const fn wrapping_mul_const<const C: u32>(self) -> Self { Self(self.0.wrapping_mul(C)) }
}

macro_rules! extents {
    ($($name:ident $register:ident)*) => { $(#[inline(always)] pub fn $name() -> Uniform<u32> { Uniform(thread::$register()) })* };
}
extents! {
    block_dim_x blockDim_x block_dim_y blockDim_y block_dim_z blockDim_z
    grid_dim_x gridDim_x grid_dim_y gridDim_y grid_dim_z gridDim_z
}
