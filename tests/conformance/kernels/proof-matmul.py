import numpy as np

from oxidec.runtime import DeviceBuffer, LaunchConfig2D


def check(module, stream):
    rng = np.random.default_rng(7)
    a = rng.normal(size=(50, 37)).astype(np.float32)
    b = rng.normal(size=(37, 21)).astype(np.float32)
    c = DeviceBuffer.from_host(stream, np.full((50, 21), np.nan, np.float32))
    a_dev, b_dev = (DeviceBuffer.from_host(stream, t) for t in (a, b))
    launch = module.prepare_matmul(LaunchConfig2D((2, 4), (16, 16)))
    module.matmul(stream, launch, 50, 21, 37, a_dev, b_dev, c)
    np.testing.assert_allclose(c.to_host(stream), a.astype(np.float64) @ b, atol=1e-4)
