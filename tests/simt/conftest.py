import numpy as np
import pytest
from compiling import build_bindings

from oxidec.runtime import DeviceBuffer, LaunchConfig


@pytest.fixture(scope="module")
def kernels(request, tmp_path_factory):
    """The bindings of the test module's `SOURCE`."""
    return build_bindings(request.module.SOURCE, tmp_path_factory.mktemp("kernels"))


@pytest.fixture
def launch(kernels, device):
    """Runs a kernel on copies of the arrays given, and returns what the last of them then holds."""

    def run(name, *arguments, grid=1, block=32, since=(8, 0)):
        if (device.compute_capability() or since) < since:
            pytest.skip(f"needs compute capability {since}")
        stream = device.default_stream()
        passed = [
            DeviceBuffer.from_host(stream, each) if isinstance(each, np.ndarray) else each
            for each in arguments
        ]
        config = LaunchConfig(_extents(grid), _extents(block))
        getattr(kernels.load(device).unsafe, name)(stream, config, *passed)
        return passed[-1].to_host(stream)

    return run


def _extents(size):
    return (*np.atleast_1d(size).tolist(), 1, 1)[:3]
