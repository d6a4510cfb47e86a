"""Computes running sums, in as many levels as the length needs."""

import kernels
import numpy as np

from oxidec.runtime import Context, DeviceBuffer

stream = Context().default_stream()


def scan(values: DeviceBuffer) -> DeviceBuffer:
    blocks = -(-values.size // 256)
    sums = DeviceBuffer.empty(stream, values.size, np.uint32)
    totals = DeviceBuffer.empty(stream, blocks, np.uint32)
    kernels.scan_blocks(values, sums, totals, grid=blocks)
    if blocks > 1:
        kernels.add_earlier_blocks(scan(totals), sums)
    return sums


values = np.random.default_rng(0).integers(0, 1000, 100_003, dtype=np.uint32)
sums = scan(DeviceBuffer.from_host(stream, values)).to_host(stream)
np.testing.assert_array_equal(sums, np.cumsum(values))
print(f"PASSED: the last running sum is {sums[-1]}")
