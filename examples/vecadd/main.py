"""Runs the vector add on the GPU, or on the CPU where there is none."""

import kernels
import numpy as np

from oxidec.runtime import Context, DeviceBuffer, LaunchConfig1D

COUNT = 1_000_000
BLOCK = 256

context = Context()
stream = context.default_stream()
module = kernels.load(context)

x = np.arange(COUNT, dtype=np.float32)
a = DeviceBuffer.from_host(stream, x)
b = DeviceBuffer.from_host(stream, 2 * x)
c = DeviceBuffer.zeroed(stream, COUNT, np.float32)

launch = module.prepare_vecadd(LaunchConfig1D(-(-COUNT // BLOCK), BLOCK))
module.vecadd(stream, launch, a, b, c)

np.testing.assert_array_equal(c.to_host(stream), 3 * x)
print(f"PASSED: {COUNT:,} sums are right on {c.device}")
