"""Sums a million floats."""

import kernels
import numpy as np

from oxidec.runtime import Context, DeviceBuffer

stream = Context().default_stream()
values = np.random.default_rng(0).random(1_000_003, dtype=np.float32)
total = DeviceBuffer.zeroed(stream, 1, np.float32)

kernels.sum(DeviceBuffer.from_host(stream, values), total, grid=128)

(found,) = total.to_host(stream)
np.testing.assert_allclose(found, values.sum(dtype=np.float64), rtol=1e-5)
print(f"PASSED: the sum is {found:.1f}")
