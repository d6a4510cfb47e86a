import numpy as np

from oxidec.runtime import DeviceBuffer, LaunchConfig1D


def check(module, stream):
    cells = DeviceBuffer.from_host(stream, np.full(65, 1000, np.uint32))
    module.exchange(stream, module.prepare_exchange(LaunchConfig1D(1, 64)), cells)
    want = [3 * t + 5 for t in range(1, 64)] + [1005, 1000]
    np.testing.assert_array_equal(cells.to_host(stream), want)
