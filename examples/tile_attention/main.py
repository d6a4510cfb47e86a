"""Causal attention over a sequence that ends within a tile."""

import kernels
import numpy as np

from oxidec.runtime import Context, DeviceBuffer, partition

HEADS, TOKENS, DEPTH = 2, 100, 32

context = Context()
stream = context.default_stream()
module = kernels.load(context)

q, k, v = np.random.default_rng(0).normal(size=(3, HEADS, TOKENS, DEPTH)).astype(np.float16)
out = DeviceBuffer.zeroed(stream, q.shape, np.float16)
inputs = [DeviceBuffer.from_host(stream, array) for array in (q, k, v)]
module.attention(stream, partition(out, (1, 64, DEPTH)), *inputs, BN=32)

scores = q.astype(np.float64) @ k.transpose(0, 2, 1) / np.sqrt(DEPTH)
weights = np.tril(np.exp(scores))
expected = weights / weights.sum(2, keepdims=True) @ v
np.testing.assert_allclose(out.to_host(stream), expected, atol=3e-3)
print(f"PASSED: {HEADS} heads of {TOKENS} tokens are right on {out.device}")
