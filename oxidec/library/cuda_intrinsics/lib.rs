//! The instructions of `cuda_device`, under their second names.
#![no_std]
#![incomplete]

extern crate core;
extern crate cuda_device;

pub use cuda_device::{
    async_copy, atomic, barrier, bf16, bf16x2, clc, cluster, debug, dotprod, f16, f16x2, fence, float, grid, prmt, shared,
    tcgen05, thread, tma, warp, wgmma,
};

pub mod convert {
    pub use cuda_device::convert::*;
    /// Here it packs.
    pub use cuda_device::tcgen05::cvt_f32x2_bf16x2;
}

pub mod matrix {
    pub use cuda_device::tcgen05::{
        stmatrix_m8n8_x2 as stmatrix_m8n8_x2_b16, stmatrix_m8n8_x2_trans as stmatrix_m8n8_x2_trans_b16,
        stmatrix_m8n8_x4 as stmatrix_m8n8_x4_b16, stmatrix_m8n8_x4_trans as stmatrix_m8n8_x4_trans_b16,
    };
    pub use cuda_device::wmma::*;
    pub use cuda_device::wmma::{
        ldmatrix_x1 as ldmatrix_m8n8_x1_b16, ldmatrix_x1_trans as ldmatrix_m8n8_x1_trans_b16,
        ldmatrix_x2 as ldmatrix_m8n8_x2_b16, ldmatrix_x2_trans as ldmatrix_m8n8_x2_trans_b16,
        ldmatrix_x4 as ldmatrix_m8n8_x4_b16, ldmatrix_x4_trans as ldmatrix_m8n8_x4_trans_b16,
    };

    macro_rules! blackwell {
        ($($shape:ident: $($elements:ident)*;)*) => { $($(paste! {
            #[unsupported = [<"Blackwell's loads of small elements (`ldmatrix_" $shape _ $elements "`)">]]
            pub fn [<ldmatrix_ $shape _ $elements>]() {}
        })*)* };
    }
    blackwell! {
        m16n16_x1_trans: b8 b8x16_b4x16_p64 b8x16_b6x16_p32;
        m16n16_x2_trans: b8 b8x16_b4x16_p64 b8x16_b6x16_p32;
        m8n16_x1: b8x16_b4x16_p64 b8x16_b6x16_p32;
        m8n16_x2: b8x16_b4x16_p64 b8x16_b6x16_p32;
        m8n16_x4: b8x16_b4x16_p64 b8x16_b6x16_p32;
    }
}

pub mod sreg {
    pub use cuda_device::cluster::{block_rank as cluster_block_rank, cluster_size as cluster_block_count};
    pub use cuda_device::warp::{lane_id, lanemask_eq, lanemask_ge, lanemask_gt, lanemask_le, lanemask_lt};

    macro_rules! axes {
        ($($axis:ident)*) => { $(paste! {
            pub use cuda_device::cluster::{
                [<cluster_ctaid $axis:upper>] as [<cluster_block_idx_ $axis>], [<cluster_nctaid $axis:upper>] as [<cluster_dim_ $axis>],
                [<cluster_idx_ $axis>], [<cluster_grid_dim_ $axis>],
            };
            pub use cuda_device::thread::{
                [<threadIdx_ $axis>] as [<thread_idx_ $axis>], [<blockDim_ $axis>] as [<block_dim_ $axis>],
                [<blockIdx_ $axis>] as [<block_idx_ $axis>], [<gridDim_ $axis>] as [<grid_dim_ $axis>],
            };
        })* };
    }
    axes!(x y z);
}
