"""Multiplies half-precision matrices that have edge tiles on every axis."""

import kernels
import numpy as np

from oxidec.runtime import Context, DeviceBuffer, partition

M, N, K = 100, 72, 88

context = Context()
stream = context.default_stream()
module = kernels.load(context)

random = np.random.default_rng(0)
a, b = (random.normal(size=shape).astype(np.float16) for shape in ((M, K), (K, N)))
c = DeviceBuffer.zeroed(stream, (M, N), np.float16)
inputs = [DeviceBuffer.from_host(stream, matrix) for matrix in (a, b)]
module.matmul(stream, partition(c, (64, 64)), *inputs, BK=32)

np.testing.assert_allclose(c.to_host(stream), a.astype(np.float64) @ b, rtol=1e-3, atol=1e-3)
print(f"PASSED: a product of {M} x {K} and {K} x {N} is right on {c.device}")
