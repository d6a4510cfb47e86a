"""Normalises rows of half-precision numbers. `N` comes from the arrays, and `STEP` is chosen."""

import kernels
import numpy as np

from oxidec.runtime import Context, DeviceBuffer, partition

ROWS, WIDTH, EPSILON = 24, 2560, 1e-6

context = Context()
stream = context.default_stream()
module = kernels.load(context)

random = np.random.default_rng(0)
x = random.normal(size=(ROWS, WIDTH)).astype(np.float16)
weight = random.uniform(0.5, 1.5, WIDTH).astype(np.float16)
out = DeviceBuffer.zeroed(stream, x.shape, np.float16)
inputs = [DeviceBuffer.from_host(stream, array) for array in (x, weight)]
module.rms_norm(stream, partition(out, (1, WIDTH)), *inputs, EPSILON, STEP=1024)

wide = x.astype(np.float64)
expected = wide * weight / np.sqrt((wide**2).mean(1, keepdims=True) + EPSILON)
np.testing.assert_allclose(out.to_host(stream), expected, rtol=1e-3, atol=1e-6)
print(f"PASSED: {ROWS} rows are right on {out.device}")
