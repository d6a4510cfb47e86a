//! Whole slices of 16-bit floats, as their bits or as wider floats.
#![incomplete]

use crate::{bf16, f16};

#[lacks(to_f32_vec, to_f64_vec, convert_from_f64_slice, convert_to_f64_slice)]
pub trait HalfFloatSliceExt {
    fn reinterpret_cast(&self) -> &[u16];
    fn reinterpret_cast_mut(&mut self) -> &mut [u16];
    fn convert_from_f32_slice(&mut self, source: &[f32]);
    fn convert_to_f32_slice(&self, target: &mut [f32]);
}

#[lacks(reinterpret_cast, reinterpret_cast_mut)]
pub trait HalfBitsSliceExt {}

impl HalfBitsSliceExt for [u16] {}

macro_rules! slices {
    ($($t:ident)*) => { $(
        impl HalfFloatSliceExt for [$t] {
            #[inline] fn reinterpret_cast(&self) -> &[u16] { unsafe { &*(self as *const Self as *const [u16]) } }
            #[inline] fn reinterpret_cast_mut(&mut self) -> &mut [u16] { unsafe { &mut *(self as *mut Self as *mut [u16]) } }
            #[track_caller] fn convert_from_f32_slice(&mut self, source: &[f32]) { convert(source, self, $t::from_f32) }
            #[track_caller] fn convert_to_f32_slice(&self, target: &mut [f32]) { convert(self, target, $t::to_f32) }
        }
    )* };
}
slices!(f16 bf16);

#[track_caller]
fn convert<A: Copy, B>(source: &[A], target: &mut [B], each: impl Fn(A) -> B) {
    assert!(source.len() == target.len(), "cannot convert {} numbers into {}", source.len(), target.len());
    for (to, from) in target.iter_mut().zip(source) {
        *to = each(*from);
    }
}
