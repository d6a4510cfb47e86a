"""Multiplies two matrices whose sides are no multiple of the tile."""

import kernels
import numpy as np

from oxidec.runtime import Context, DeviceBuffer

stream = Context().default_stream()
m, n, k = 70, 90, 50
rng = np.random.default_rng(0)
a, b = rng.random((m, k), dtype=np.float32), rng.random((k, n), dtype=np.float32)
c = DeviceBuffer.empty(stream, (m, n), np.float32)

operands = [DeviceBuffer.from_host(stream, matrix) for matrix in (a, b)]
kernels.matmul(m, n, k, *operands, c, grid=(-(-n // 16), -(-m // 16)))

np.testing.assert_allclose(c.to_host(stream), a.astype(np.float64) @ b, rtol=1e-5)
print(f"PASSED: multiplied {m} by {k} and {k} by {n}")
