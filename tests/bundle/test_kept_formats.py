"""A real build in each released format, with its bindings, must go on running as it is."""

from pathlib import Path

import numpy as np
import pytest
from compiling import import_file

from oxidec.runtime import DeviceBuffer, partition

pytestmark = pytest.mark.filterwarnings("error::oxidec.runtime.StaleBuildWarning")


@pytest.fixture(scope="module")
def kept():
    return import_file(Path(__file__).with_name("format-1") / "kept.py")


@pytest.mark.parametrize("dtype", [np.float32, np.int64], ids=["built ahead", "new instance"])
def test_format_1_runs_a_generic_kernel_that_takes_a_struct(kept, device, dtype):
    stream = device.default_stream()
    x = DeviceBuffer.from_host(stream, np.arange(10, dtype=dtype))
    y = DeviceBuffer.zeroed(stream, 5, dtype)
    kept.affine(kept.Window(True, 1, kept.Edge.Skip(2)), [10, 3], x, y)
    assert y.to_host().tolist() == [0, 0, 63, 53, 43]


def test_format_1_runs_a_tile_kernel(kept, device):
    stream = device.default_stream()
    x = DeviceBuffer.from_host(stream, np.arange(100, dtype=np.float32))
    z = DeviceBuffer.zeroed(stream, 100, np.float32)
    kept.load(device).double(stream, partition(z, (64,)), x)
    assert z.to_host().tolist() == list(range(0, 200, 2))
