//! Small arrays aligned to their size, so that each moves in one access.

/// Has the layout of `[Elem; LANES]`, apart from its alignment.
pub unsafe trait Vector: Copy {
    type Elem: Copy;
    const LANES: usize;
}

macro_rules! vectors {
    ($($Name:ident $element:ident $lanes:literal $align:literal;)*) => { $(
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[repr(C, align($align))]
        pub struct $Name(pub [$element; $lanes]);

        unsafe impl Vector for $Name {
            type Elem = $element;
            const LANES: usize = $lanes;
        }

        impl $Name {
            #[inline(always)] pub const fn new(lanes: [$element; $lanes]) -> Self { Self(lanes) }
            #[inline(always)] pub const fn splat(value: $element) -> Self { Self([value; $lanes]) }
            #[inline(always)] pub const fn to_array(self) -> [$element; $lanes] { self.0 }
            #[inline(always)] pub fn as_slice(&self) -> &[$element] { &self.0 }
            #[inline(always)] pub fn as_mut_slice(&mut self) -> &mut [$element] { &mut self.0 }
        }
    )* };
}
vectors! {
    F32x2 f32 2 8; F32x4 f32 4 16; F64x2 f64 2 16;
    U32x2 u32 2 8; U32x4 u32 4 16; U16x4 u16 4 8; U16x8 u16 8 16;
}

#[inline(always)]
pub fn is_viewable<V: Vector>(slice: &[V::Elem]) -> bool {
    slice.len() % V::LANES == 0 && slice.as_ptr().cast::<V>().is_aligned()
}

#[inline(always)]
pub fn as_vectors<V: Vector>(slice: &[V::Elem]) -> Option<&[V]> {
    let count = slice.len() / V::LANES;
    if is_viewable::<V>(slice) { Some(unsafe { core::slice::from_raw_parts(slice.as_ptr().cast(), count) }) } else { None }
}

#[inline(always)]
pub fn as_vectors_mut<V: Vector>(slice: &mut [V::Elem]) -> Option<&mut [V]> {
    let count = slice.len() / V::LANES;
    if is_viewable::<V>(slice) { Some(unsafe { core::slice::from_raw_parts_mut(slice.as_mut_ptr().cast(), count) }) } else { None }
}
