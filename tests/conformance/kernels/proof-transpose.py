import numpy as np

from oxidec.runtime import DeviceBuffer, LaunchConfig2D


def check(module, stream):
    x = np.random.default_rng(6).normal(size=(70, 101)).astype(np.float32)
    out = DeviceBuffer.from_host(stream, np.full((101, 70), np.nan, np.float32))
    launch = module.prepare_transpose(LaunchConfig2D((4, 3), (32, 8)))
    module.transpose(stream, launch, 70, 101, DeviceBuffer.from_host(stream, x), out)
    np.testing.assert_array_equal(out.to_host(stream), x.T)
