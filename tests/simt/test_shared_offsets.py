import numpy as np

from oxidec.runtime import DeviceBuffer

SOURCE = """
use cuda_device::{shared::cvta_generic_to_shared_offset, *};

#[kernel]
#[launch_contract(domain = 1, block = (8, 1, 1))]
pub fn offsets(mut out: DisjointSlice<u64>) {
    static mut ROW: SharedArray<u32, 8, 128> = SharedArray::UNINIT;
    let mine = (&raw const ROW).cast::<u32>().wrapping_add(thread::threadIdx_x() as usize);
    if let Some(slot) = out.get_mut(thread::index_1d()) {
        *slot = unsafe { cvta_generic_to_shared_offset(mine.cast()) };
    }
}
"""


def test_an_offset_counts_from_the_start_of_the_blocks_own_memory(device, bindings):
    out = DeviceBuffer.zeroed(device.default_stream(), (50, 8), np.uint64)
    bindings(SOURCE).offsets(out, grid=50)
    offsets = out.to_host()
    first = int(offsets[0, 0])
    assert first % 128 == 0
    assert first < 48 * 1024
    np.testing.assert_array_equal(offsets, np.tile(first + 4 * np.arange(8), (50, 1)))
