"""Lets heat spread for one step, on a plate whose sides are no multiple of the tile."""

import kernels
import numpy as np

from oxidec.runtime import Context, DeviceBuffer

stream = Context().default_stream()
rows, cols = 75, 141
plate = np.random.default_rng(0).random((rows, cols), dtype=np.float32)
output = DeviceBuffer.empty(stream, (rows, cols), np.float32)

grid = (-(-cols // 32), -(-rows // 8))
kernels.diffuse(rows, cols, DeviceBuffer.from_host(stream, plate), output, grid=grid)

edged = np.pad(plate, 1, mode="edge")
around = edged[:-2, 1:-1] + edged[2:, 1:-1] + edged[1:-1, :-2] + edged[1:-1, 2:]
np.testing.assert_allclose(output.to_host(stream), (plate + around) / 5, rtol=1e-5)
print(f"PASSED: diffused {rows} by {cols}")
