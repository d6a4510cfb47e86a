"""A softmax over rows of 1,000, in tiles of 4 by 1,024."""

import kernels
import numpy as np

from oxidec.runtime import Context, DeviceBuffer, partition

context = Context()
stream = context.default_stream()
module = kernels.load(context)

x = np.random.default_rng(0).normal(0, 3, (37, 1000)).astype(np.float32)
out = DeviceBuffer.zeroed(stream, x.shape, np.float32)
module.softmax(stream, partition(out, (4, 1024)), DeviceBuffer.from_host(stream, x))

weights = np.exp(x.astype(np.float64))
np.testing.assert_allclose(out.to_host(stream), weights / weights.sum(1, keepdims=True), rtol=2e-5)
print(f"PASSED: {len(x)} rows are right on {out.device}")
