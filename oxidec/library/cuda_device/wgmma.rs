//! Hopper's matrix products, which four warps issue together on operands in shared memory.

use crate::intrinsics::gpu_shared_offset;

/// One thread's share of a 64 by 64 result.
pub type Acc64x64 = [[f32; 8]; 4];

#[inline(always)] pub const fn zero_accumulator() -> Acc64x64 { [[0.0; 8]; 4] }

#[instruction(ptx = "wgmma.fence.sync.aligned;", sm = 90, arch_specific, convergent)]
pub fn wgmma_fence();

#[instruction(ptx = "wgmma.commit_group.sync.aligned;", sm = 90, arch_specific, convergent)]
pub fn wgmma_commit_group();

#[instruction(ptx = "wgmma.wait_group.sync.aligned $0;", constraints = "n", sm = 90, arch_specific, convergent)]
fn wait_group(pending: u32);

/// Waits until no more than `N` of the latest groups are pending.
#[inline(always)] pub fn wgmma_wait_group<const N: u32>() { wait_group(N) }

/// Describes rows of 32 bytes, swizzled, with 128 bytes from one group of eight rows to the next.
#[inline(always)]
pub unsafe fn make_smem_desc(matrix: *const u8) -> u64 { unsafe { make_smem_desc_custom(matrix, 128, 128, false) | 3 << 62 } }

/// `leading` and `stride` are the byte distances between 8 by 8 pieces: along k, and across it.
#[inline(always)]
pub unsafe fn make_smem_desc_custom(matrix: *const u8, leading: u32, stride: u32, swizzles_128_bytes: bool) -> u64 {
    let field = |bytes: u32| (bytes >> 4 & 0x3FFF) as u64;
    field(gpu_shared_offset(matrix)) | field(leading) << 16 | field(stride) << 32 | (swizzles_128_bytes as u64) << 62
}

/// The accumulator goes in and out by value, tied, so that it is the same registers throughout.
macro_rules! products {
    ($($input:ident)*) => { $(products!(
        @one $input 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
    );)* };
    (@one $input:ident $first:literal $($n:literal)*) => { paste! {
        #[instruction(
            ptx(
                "wgmma.mma_async.sync.aligned.m64n64k16.f32.", $input, ".", $input,
                " {$0", $(", $", $n,)* "}, $32, $33, 1, 1, 1, 0, 0;",
            ),
            constraints(
                "=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,=f,l,l,0", $(",", $n,)*
            ),
            sm = 90, arch_specific, convergent,
        )]
        fn [<wgmma_ $input>](a: u64, b: u64, accumulator: Acc64x64) -> Acc64x64;

        /// Starts adding the product of the matrices that `a` and `b` describe.
        #[inline(always)]
        pub unsafe fn [<wgmma_mma_m64n64k16_f32_ $input>](accumulator: &mut Acc64x64, a: u64, b: u64) {
            *accumulator = [<wgmma_ $input>](a, b, *accumulator)
        }
    } };
}
products!(bf16 f16);

#[unsupported = "`wgmma_mma_m64n64k16_f32_tf32`, a shape that no GPU has for `tf32`"]
pub fn wgmma_mma_m64n64k16_f32_tf32() {}
