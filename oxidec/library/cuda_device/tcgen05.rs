//! The portable functions that share a module with Blackwell's tensor memory, which is not supported.
#![incomplete]

pub use crate::convert::cvt_rn_bf16x2_f32 as cvt_f32x2_bf16x2;
pub use crate::wmma::memory::{stmatrix_m8n8_x2, stmatrix_m8n8_x2_trans, stmatrix_m8n8_x4, stmatrix_m8n8_x4_trans};

/// Truncates.
#[inline(always)] pub fn f32_to_bf16(value: f32) -> u16 { (value.to_bits() >> 16) as u16 }

/// Rounds the bits to nearest even, those of a NaN too.
#[inline(always)]
pub fn f32_to_bf16_rne(value: f32) -> u16 {
    let bits = value.to_bits();
    (bits.wrapping_add(0x7FFF + (bits >> 16 & 1)) >> 16) as u16
}

#[inline(always)] pub fn pack_f16_pair(low: u16, high: u16) -> u32 { low as u32 | (high as u32) << 16 }
#[inline(always)] pub fn pack_bf16_pair(low: u16, high: u16) -> u32 { pack_f16_pair(low, high) }
#[inline(always)] pub fn f32_pair_to_packed_bf16(low: f32, high: f32) -> u32 { pack_bf16_pair(f32_to_bf16(low), f32_to_bf16(high)) }

macro_rules! blackwell_types {
    ($($name:ident)*) => { $(paste! {
        #[unsupported = [<"Blackwell's tensor memory (`" $name "`)">]]
        pub struct $name;
    })* };
}
blackwell_types! {
    TensorMemoryHandle TmemAddress TmemDeallocated TmemF32x4 TmemF32x32 TmemGuard TmemReady TmemUninit CollectorUsage
    Tcgen05AccumulatorType Tcgen05ElementType Tcgen05MmaShape Tcgen05SwizzleMode
    Tcgen05InstructionDescriptor Tcgen05InstructionDescriptorBuilder Tcgen05SmemDescriptor Tcgen05SmemDescriptorBuilder
}
