import numpy as np
import pytest

from oxidec.runtime import BorrowError, DeviceBuffer, partition


def check(module, stream):
    for shape, tile in [((5, 4096), (1, 4096)), ((35, 64), (8, 64)), ((9, 2), (4, 2))]:
        x = np.random.default_rng(4).normal(0, 3, shape).astype(np.float32)
        out = DeviceBuffer.from_host(stream, np.full_like(x, np.nan))
        module.softmax(stream, partition(out, tile), DeviceBuffer.from_host(stream, x))
        weights = np.exp(x.astype(np.float64))
        want = weights / weights.sum(1, keepdims=True)
        np.testing.assert_allclose(out.to_host(stream), want, rtol=2e-5)

    with pytest.raises(BorrowError):
        module.softmax(stream, partition(out, tile), out)
