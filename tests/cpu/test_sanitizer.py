"""The sanitizer, on kernels as people write them: each fault is named, and nothing else is."""

import numpy as np
import pytest
from compiling import build_bindings

from oxidec.runtime import Context, KernelFault, LaunchConfig

SOURCE = """
use cuda_device::atomic::{AtomicOrdering::*, DeviceAtomicU32};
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
"""


@pytest.fixture(scope="module")
def launch(tmp_path_factory):
    context = Context("cpu", sanitize=True)
    module = build_bindings(SOURCE, tmp_path_factory.mktemp("sanitized")).load(context)

    def launch(name, threads, *arguments):
        stream = context.default_stream()
        getattr(module.unsafe, name)(stream, LaunchConfig((1, 1, 1), (threads, 1, 1)), *arguments)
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
