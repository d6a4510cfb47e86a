"""Adds two vectors whose length is no multiple of the tile."""

import kernels
import numpy as np

from oxidec.runtime import Context, DeviceBuffer, partition

COUNT = 100_003

context = Context()
stream = context.default_stream()
module = kernels.load(context)

x = np.arange(COUNT, dtype=np.float32)
a = DeviceBuffer.from_host(stream, x)
b = DeviceBuffer.from_host(stream, 2 * x)
c = DeviceBuffer.zeroed(stream, COUNT, np.float32)

module.add(stream, partition(c, (1024,)), a, b)

np.testing.assert_array_equal(c.to_host(stream), 3 * x)
print(f"PASSED: {COUNT:,} sums are right on {c.device}")
