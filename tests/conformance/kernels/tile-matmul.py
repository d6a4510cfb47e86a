import numpy as np

from oxidec.runtime import DeviceBuffer, partition


def check(module, stream):
    rng = np.random.default_rng(5)
    for dtype, (m, n, k), (bm, bn, bk), tolerance in [
        (np.float16, (256, 256, 192), (128, 128, 64), 1e-3),
        (np.float16, (70, 45, 101), (64, 32, 32), 1e-3),
        (np.float32, (33, 17, 9), (16, 16, 8), 1e-6),
    ]:
        a = rng.normal(size=(m, k)).astype(dtype)
        b = rng.normal(size=(k, n)).astype(dtype)
        c = DeviceBuffer.from_host(stream, np.full((m, n), np.nan, dtype))
        a_dev, b_dev = (DeviceBuffer.from_host(stream, t) for t in (a, b))
        module.matmul(stream, partition(c, (bm, bn)), a_dev, b_dev, BK=bk)
        want = a.astype(np.float64) @ b.astype(np.float64)
        assert np.linalg.norm(c.to_host(stream) - want) < tolerance * np.linalg.norm(want)
