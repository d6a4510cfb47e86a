"""Counts how often each byte occurs."""

import kernels
import numpy as np

from oxidec.runtime import Context, DeviceBuffer

stream = Context().default_stream()
data = np.random.default_rng(0).binomial(255, 0.4, 200_003).astype(np.uint8)
counts = DeviceBuffer.zeroed(stream, 256, np.uint32)

kernels.histogram(DeviceBuffer.from_host(stream, data), counts, grid=64)

found = counts.to_host(stream)
np.testing.assert_array_equal(found, np.bincount(data, minlength=256))
print(f"PASSED: the commonest byte is {found.argmax()}")
