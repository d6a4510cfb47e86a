import numpy as np

from oxidec.runtime import DeviceBuffer, LaunchConfig


def check(module, stream):
    x = np.random.default_rng(3).integers(0, 2**32, 100_003, dtype=np.uint32)
    x_dev = DeviceBuffer.from_host(stream, x)
    for block in (32, 96, 1024):
        total = DeviceBuffer.zeroed(stream, 1, np.uint32)
        config = LaunchConfig((-(-x.size // block), 1, 1), (block, 1, 1))
        module.unsafe.sum_of_squares(stream, config, x_dev, total)
        assert total.to_host(stream)[0] == (x * x).sum(dtype=np.uint32)
