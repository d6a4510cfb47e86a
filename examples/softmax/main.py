"""Turns each row of a matrix into probabilities."""

import kernels
import numpy as np

from oxidec.runtime import Context, DeviceBuffer

stream = Context().default_stream()
rows, cols = 37, 1000
scores = np.random.default_rng(0).normal(0, 3, (rows, cols)).astype(np.float32)
output = DeviceBuffer.empty(stream, (rows, cols), np.float32)

kernels.softmax(cols, DeviceBuffer.from_host(stream, scores), output, grid=rows)

weights = np.exp(scores.astype(np.float64))
expected = weights / weights.sum(axis=1, keepdims=True)
np.testing.assert_allclose(output.to_host(stream), expected, rtol=1e-4)
print(f"PASSED: {rows} rows of {cols} probabilities")
