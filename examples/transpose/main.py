"""Transposes a matrix whose sides are no multiple of the tile."""

import kernels
import numpy as np

from oxidec.runtime import Context, DeviceBuffer

stream = Context().default_stream()
rows, cols = 203, 317
matrix = np.random.default_rng(0).random((rows, cols), dtype=np.float32)
output = DeviceBuffer.empty(stream, (cols, rows), np.float32)

grid = (-(-rows // 16), -(-cols // 16))
kernels.transpose(rows, cols, DeviceBuffer.from_host(stream, matrix), output, grid=grid)

np.testing.assert_array_equal(output.to_host(stream), matrix.T)
print(f"PASSED: transposed {rows} by {cols}")
