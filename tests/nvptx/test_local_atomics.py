import numpy as np
from compiling import errors_of, ptx_of

from oxidec.runtime import DeviceBuffer

SOURCE = """
use core::sync::atomic::{AtomicU32, Ordering::*};
use cuda_device::*;

#[kernel]
#[launch_contract(domain = 1, block = (4, 1, 1))]
pub fn count(_other: &[AtomicU32], mut out: DisjointSlice<u32>) {
    let mine = AtomicU32::new(thread::threadIdx_x());
    let cell = &mine;
    cell.fetch_add(3, Relaxed);
    let _ = cell.compare_exchange(5, 100, SeqCst, Relaxed);
    cell.store(cell.fetch_nand(0xFF, AcqRel) + cell.fetch_max(0, Relaxed) % 2, Release);
    if let Some(slot) = out.get_mut(thread::index_1d()) {
        *slot = mine.load(Acquire);
    }
}
"""


def test_an_atomic_in_a_local_variable_is_a_plain_access(device, bindings):
    assert "atom." not in ptx_of(SOURCE)
    other, out = (DeviceBuffer.zeroed(device.default_stream(), 4, np.uint32) for _ in range(2))
    bindings(SOURCE).count(other, out, grid=1)
    assert out.to_host().tolist() == [3, 5, 101, 7]


def test_one_that_may_be_elsewhere_is_refused_by_name():
    found = errors_of(SOURCE.replace("= &mine", "= _other.first().unwrap_or(&mine)"))
    assert {(error.code, "local variable" in error.message) for error in found} == {
        ("OX0001", True)
    }
