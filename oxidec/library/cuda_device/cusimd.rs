//! Groups of registers that instructions take and give together. They have no arithmetic.

pub trait SimdElement: Copy {
    const MAX_N: usize;
}

macro_rules! elements {
    ($($t:ident $most:literal)*) => { $(impl SimdElement for $t { const MAX_N: usize = $most; })* };
}
elements!(f32 128 u32 128 i32 128 f64 16 u64 16 i64 16 u16 32 i16 32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct CuSimd<T: SimdElement, const N: usize> {
    data: [T; N],
}

pub type Float2 = CuSimd<f32, 2>;
pub type Float4 = CuSimd<f32, 4>;
pub type Double2 = CuSimd<f64, 2>;
pub type Int2 = CuSimd<i32, 2>;
pub type Int4 = CuSimd<i32, 4>;
pub type Uint2 = CuSimd<u32, 2>;
pub type Uint4 = CuSimd<u32, 4>;
pub type TmemRegs4 = CuSimd<f32, 4>;
pub type TmemRegs8 = CuSimd<f32, 8>;
pub type TmemRegs16 = CuSimd<f32, 16>;
pub type TmemRegs32 = CuSimd<f32, 32>;

impl<T: SimdElement, const N: usize> CuSimd<T, N> {
    #[inline(always)] pub const fn new(data: [T; N]) -> Self { Self { data } }
    #[inline(always)] #[track_caller] pub const fn get<const I: usize>(&self) -> T { self.data[I] }
    #[inline(always)] #[track_caller] pub fn at(&self, i: usize) -> T { self.data[i] }
    #[inline(always)] pub const fn to_array(self) -> [T; N] { self.data }
    #[inline(always)] pub const fn len(&self) -> usize { N }
    #[inline(always)] pub const fn is_empty(&self) -> bool { N == 0 }
}

impl<T: SimdElement, const N: usize> core::ops::Index<usize> for CuSimd<T, N> {
    type Output = T;
    #[inline(always)] fn index(&self, i: usize) -> &T { &self.data[i] }
}

impl<T: SimdElement + Default, const N: usize> Default for CuSimd<T, N> {
    #[inline(always)] fn default() -> Self { Self::new([T::default(); N]) }
}

macro_rules! lanes {
    ($($name:ident $position:literal)*) => { $(#[inline(always)] pub const fn $name(&self) -> T { self.data[$position] })* };
}

impl<T: SimdElement> CuSimd<T, 2> {
    lanes!(x 0 y 1);
    #[inline(always)] pub const fn xy(self) -> (T, T) { (self.x(), self.y()) }
}

impl<T: SimdElement> CuSimd<T, 4> {
    lanes!(x 0 y 1 z 2 w 3);
    #[inline(always)] pub const fn xyzw(self) -> (T, T, T, T) { (self.x(), self.y(), self.z(), self.w()) }
    #[inline(always)] pub const fn lo(&self) -> CuSimd<T, 2> { CuSimd::new([self.x(), self.y()]) }
    #[inline(always)] pub const fn hi(&self) -> CuSimd<T, 2> { CuSimd::new([self.z(), self.w()]) }
}
