"""The sanitizer, on kernels as people write them: each fault is named, and nothing else is."""

import numpy as np
import pytest
from compiling import build_bindings

from oxidec.runtime import Context, KernelFault, LaunchConfig

SOURCE = """
use cuda_device::atomic::{AtomicOrdering::*, BlockAtomicU32, DeviceAtomicU32};
use cuda_device::{kernel, thread, DisjointSlice};

#[kernel]
pub fn local(at: i32, mut out: DisjointSlice<u32>) {
    let mut table = [10, 11, 12, 13];
    unsafe { *table.as_mut_ptr().wrapping_offset(at as isize) = 7 };
    *out.get_mut(thread::index_1d()).unwrap() = table.iter().sum();
}

#[kernel]
pub fn locked(orders: bool, lock: &[DeviceAtomicU32], mut count: DisjointSlice<u32>) {
    while lock[0].compare_exchange(0, 1, Acquire, Relaxed).is_err() {}
    unsafe { *count.get_unchecked_mut(0) += 1 };
    lock[0].store(0, if orders { Release } else { Relaxed });
}

#[kernel]
pub fn count_in_block(total: &[BlockAtomicU32]) { total[0].fetch_add(1, Relaxed); }

#[kernel]
pub fn first_reads_last(is_wide: bool, arrived: &[DeviceAtomicU32], mut data: DisjointSlice<u32>) {
    let (data, block) = (data.as_mut_ptr(), thread::blockIdx_x());
    unsafe { *data.add(block as usize) = block + 1 };
    if is_wide { cuda_device::threadfence() } else { cuda_device::threadfence_block() }
    arrived[0].fetch_add(1, Relaxed);
    if block == 0 {
        while arrived[0].load(Acquire) < thread::gridDim_x() {}
        unsafe { *data = *data.add(thread::gridDim_x() as usize - 1) };
    }
}

#[kernel]
pub fn all_meet(arrived: &[DeviceAtomicU32]) {
    if thread::threadIdx_x() == 0 {
        arrived[0].fetch_add(1, Relaxed);
        while arrived[0].load(Relaxed) < thread::gridDim_x() {}
    }
    thread::sync_threads();
}
"""


@pytest.fixture(scope="module")
def launch(tmp_path_factory):
    bindings = build_bindings(SOURCE, tmp_path_factory.mktemp("sanitized"))
    contexts = {sanitize: Context("cpu", sanitize=sanitize) for sanitize in (False, True)}
    modules = {sanitize: bindings.load(context) for sanitize, context in contexts.items()}

    def launch(name, threads, *arguments, blocks=1, sanitize=True):
        stream = contexts[sanitize].default_stream()
        config = LaunchConfig((blocks, 1, 1), (threads, 1, 1))
        getattr(modules[sanitize].unsafe, name)(stream, config, *arguments)
        stream.synchronize()

    return launch


def word():
    return np.zeros(1, np.uint32)


def test_the_last_element_of_a_local_is_in_bounds(launch):
    launch("local", 1, 3, out := word())
    assert out[0] == 40


@pytest.mark.parametrize("at", [4, -1])
def test_a_raw_access_outside_a_local_is_reported(launch, at):
    with pytest.raises(KernelFault, match=f":8:.*byte {4 * at} of a local variable, which has 16"):
        launch("local", 1, at, word())


def test_a_lock_orders_only_if_it_is_released(launch):
    launch("locked", 40, True, word(), count := word())
    assert count[0] == 40
    with pytest.raises(KernelFault, match="data race in global memory"):
        launch("locked", 40, False, word(), word())


def test_an_atomic_of_block_scope_races_with_other_blocks(launch):
    launch("count_in_block", 40, total := word())
    assert total[0] == 40
    with pytest.raises(KernelFault, match="of block 1 atomically updates it, with block scope"):
        launch("count_in_block", 40, word(), blocks=2)


def test_a_fence_of_block_scope_orders_nothing_for_other_blocks(launch):
    launch("first_reads_last", 1, True, word(), data := np.zeros(9, np.uint32), blocks=9)
    assert data[0] == 9
    with pytest.raises(KernelFault, match="data race in global memory"):
        launch("first_reads_last", 1, False, word(), data, blocks=9)


@pytest.mark.parametrize("sanitize", [False, True])
def test_blocks_that_a_gpu_would_hold_at_once_can_wait_for_each_other(launch, sanitize):
    launch("all_meet", 256, arrived := word(), blocks=132, sanitize=sanitize)
    assert arrived[0] == 132


def test_a_block_can_wait_for_more_blocks_than_fit_at_once(launch):
    data = np.zeros(20_000, np.uint32)
    launch("first_reads_last", 1, True, word(), data, blocks=len(data))
    assert data[0] == len(data)
