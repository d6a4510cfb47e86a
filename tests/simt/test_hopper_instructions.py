"""Tensor copies, clusters and `wgmma`, against NumPy on a GPU. The CPU device refuses them."""

import subprocess

import ml_dtypes
import numpy as np
import pytest
from compiling import needs_ptxas, ptx_of

from oxidec.runtime import DeviceBuffer, LaunchError, tensor_map

HOPPER = 9, 0
RANKS = range(1, 6)


def copying_kernel(rank):
    """Copies the box at 4 on the innermost axis, and 1 on the others, to another tensor."""
    return f"""
        #[kernel]
        pub unsafe fn copy_{rank}d(from: Map, to: Map, _unused: *mut u8) {{
            static mut BOX: SharedArray<u32, 64, 128> = SharedArray::UNINIT;
            static mut FILLED: Barrier = Barrier::UNINIT;
            unsafe {{
                let filled = TmaBarrierHandle::<Uninit>::from_static(&raw mut FILLED).init(1);
                let token = filled.arrive_expect_tx({8 << rank});
                cp_async_bulk_tensor_{rank}d_g2s(
                    (&raw mut BOX).cast(), from, 4 {", 1" * (rank - 1)}, &raw mut FILLED,
                );
                while !filled.try_wait(token) {{}}
                cp_async_bulk_tensor_{rank}d_s2g((&raw const BOX).cast(), to {", 0" * rank});
                cp_async_bulk_commit_group();
                cp_async_bulk_wait_group_read(0);
                cp_async_bulk_wait_group(0);
            }}
        }}
    """


SOURCE = """
    use cuda_device::{barrier::*, cluster::*, tma::*, wgmma::*, *};
    type Map = *const TmaDescriptor;

    #[kernel]
    #[cluster_launch(2, 2)]
    pub unsafe fn meet(out: *mut [u32; 8]) {
        static mut WORDS: SharedArray<u32, 2> = SharedArray::UNINIT;
        static mut GREETED: Barrier = Barrier::UNINIT;
        let block = blockIdx_y() * gridDim_x() + blockIdx_x();
        let words = &raw mut WORDS as *mut u32;
        let next = (block_rank() + 1) % cluster_size();
        unsafe {
            *words = block;
            mbarrier_init(&raw mut GREETED, 1);
            fence_mbarrier_init_release_cluster();
            cluster_sync();
            let read = dsmem_read_u32(words, next);
            *map_shared_rank_mut(words.add(1), next) = block;
            mbarrier_arrive_cluster(map_shared_rank(&raw const GREETED, next) as u64);
            while !mbarrier_try_wait_parity_cluster(&raw const GREETED, 0) {}
            *out.add(block as usize) = [
                cluster_ctaidX(), cluster_ctaidY(), cluster_nctaidY(), block_rank(),
                cluster_idx(), num_clusters(), read, *words.add(1),
            ];
            barrier_cluster_arrive_relaxed();
            barrier_cluster_wait();
        }
    }

    #[kernel]
    #[cluster_launch(2)]
    pub unsafe fn multicast(from: Map, out: *mut [u32; 8]) {
        static mut BOX: SharedArray<u32, 8, 128> = SharedArray::UNINIT;
        static mut FILLED: Barrier = Barrier::UNINIT;
        unsafe {
            mbarrier_init(&raw mut FILLED, 1);
            fence_proxy_async_generic_release_shared_cta_cluster();
            mbarrier_arrive_expect_tx_cluster(&raw const FILLED, 1, 32);
            cluster_sync();
            fence_proxy_async_generic_acquire_shared_cluster_cluster();
            if block_rank() == 0 {
                cp_async_bulk_tensor_2d_g2s_multicast(
                    (&raw mut BOX).cast(), from, 4, 1, &raw mut FILLED, 0b11,
                );
            }
            while !mbarrier_try_wait_parity(&raw const FILLED, 0) {}
            *out.add(block_rank() as usize) = *(&raw const BOX).cast();
            cluster_sync();
        }
    }

    /// Each step of k has 64 by 16 of A and then of B, in 8 by 8 pieces.
    #[kernel]
    pub unsafe fn multiply(steps: &[[u32; 1024]], out: *mut Acc64x64) {
        static mut STEPS: SharedArray<u32, 4096, 128> = SharedArray::UNINIT;
        let (t, shared) = (threadIdx_x() as usize, &raw mut STEPS as *mut u32);
        let mut sums = zero_accumulator();
        unsafe {
            for (position, &word) in steps.as_flattened().iter().enumerate().skip(t).step_by(128) {
                *shared.add(position) = word;
            }
            fence_proxy_async_shared_cta();
            sync_threads();
            for step in 0..steps.len() {
                let start = shared.add(1024 * step);
                let describe = |at| make_smem_desc_custom(start.add(at).cast(), 128, 256, false);
                wgmma_fence();
                wgmma_mma_m64n64k16_f32_bf16(&mut sums, describe(0), describe(512));
                wgmma_commit_group();
                wgmma_wait_group::<1>();
            }
            wgmma_wait_group::<0>();
            *out.add(t) = sums.map(|row| row.map(|sum| sum * 2.0));
        }
    }
""" + "".join(map(copying_kernel, RANKS))


@pytest.fixture
def stream(device):
    if (device.compute_capability() or (0, 0)) < HOPPER:
        pytest.skip("needs a Hopper GPU")
    return device.default_stream()


def test_the_cpu_device_refuses_them_before_the_launch(launch, device):
    if device.compute_capability() is not None:
        pytest.skip("is about the CPU device")
    with pytest.raises(LaunchError, match="`wgmma_fence` on the CPU device"):
        launch("multiply", np.zeros(1024, "u4"), np.zeros((128, 32), "f4"), block=128)


@pytest.mark.parametrize("rank", RANKS)
def test_a_box_is_copied_in_and_out(launch, stream, rank):
    box = (2,) * (rank - 1) + (4,)
    tensor = np.arange(3 ** (rank - 1) * 12, dtype="u4").reshape((3,) * (rank - 1) + (12,))
    source, target = DeviceBuffer.from_host(stream, tensor), DeviceBuffer.zeroed(stream, box, "u4")
    maps = [tensor_map(stream, each, box) for each in (source, target)]
    launch(f"copy_{rank}d", *maps, np.zeros(1, "u1"), block=1)
    assert (target.to_host(stream) == tensor[(slice(1, 3),) * (rank - 1) + (slice(4, 8),)]).all()


def test_one_copy_reaches_both_blocks(launch, stream):
    tensor = np.arange(36, dtype="u4").reshape(3, 12)
    source = tensor_map(stream, DeviceBuffer.from_host(stream, tensor), (2, 4))
    found = launch("multicast", source, np.zeros((2, 8), "u4"), grid=2, block=1)
    assert (found == tensor[1:, 4:8].ravel()).all()


def test_blocks_of_a_cluster_reach_each_other(launch, stream):
    found = launch("meet", np.zeros((8, 8), "u4"), grid=(4, 2), block=1)
    for number, members in enumerate([[0, 1, 4, 5], [2, 3, 6, 7]]):
        for rank, block in enumerate(members):
            neighbours = members[(rank + 1) % 4], members[rank - 1]
            assert found[block].tolist() == [rank % 2, rank // 2, 2, rank, number, 2, *neighbours]


def test_four_warps_multiply_matrices(launch, stream):
    a, b = both = np.random.default_rng(0).integers(-4, 5, (2, 64, 64))
    pieces = both.reshape(2, 8, 8, 4, 2, 8).transpose(3, 0, 1, 4, 2, 5).astype(ml_dtypes.bfloat16)
    found = launch("multiply", pieces.ravel().view("u4"), np.zeros((128, 32), "f4"), block=128)
    by_thread = (2 * a @ b.T).reshape(4, 2, 8, 8, 4, 2).transpose(0, 2, 4, 3, 1, 5)
    assert (found == by_thread.reshape(128, 32)).all()


@needs_ptxas
def test_accumulators_stay_in_registers(tmp_path):
    (tmp_path / "kernels.ptx").write_text(text := ptx_of(SOURCE))
    command = ["ptxas", "-arch=sm_90a", "kernels.ptx"]
    assembled = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert assembled.returncode == 0, assembled.stderr
    assert "serialized" not in assembled.stderr
    assert ".local" not in text
