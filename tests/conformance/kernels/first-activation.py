import numpy as np
import pytest

from oxidec.runtime import BorrowError, DeviceBuffer, LaunchConfig1D, LaunchError


def check(module, stream):
    x = np.random.default_rng(1).normal(0, 2, 1001).astype(np.float32)
    x_dev = DeviceBuffer.from_host(stream, x)
    launch = module.prepare_activate(LaunchConfig1D(8, 128))
    wide = x.astype(np.float64)
    gelu = 0.5 * wide * (1 + np.tanh(0.7978846 * wide + 0.03567741 * wide**3))
    for mode, want in enumerate([np.maximum(x, 0), np.where(x < 0, x / 8, x), gelu]):
        y = DeviceBuffer.from_host(stream, np.full_like(x, np.nan))
        module.activate(stream, launch, mode, x_dev, y)
        np.testing.assert_allclose(y.to_host(stream), want, rtol=1e-5, atol=2e-6)

    with pytest.raises(BorrowError, match="E0502"):
        module.activate(stream, launch, 0, y, y)
    with pytest.raises(LaunchError, match="128"):
        module.prepare_activate(LaunchConfig1D(4, 256))
    with pytest.raises(LaunchError, match="len"):
        module.activate(stream, launch, 0, DeviceBuffer.from_host(stream, x[:10]), y)
    with pytest.raises(TypeError, match=r"float64|f64"):
        module.activate(stream, launch, 0, DeviceBuffer.from_host(stream, wide), y)
    with pytest.raises((TypeError, ValueError, OverflowError), match="mode"):
        module.activate(stream, launch, -1, x_dev, y)
