import gc
import signal

import pytest
from compiling import build_bindings

from oxidec.runtime import Context, DeviceError


def pytest_addoption(parser):
    parser.addoption("--bless", action="store_true", help="rewrite the .stderr snapshots")


def pytest_configure():
    # The library's trees live as long as the process, and walking them would double the time.
    gc.set_threshold(200_000, 50, 100)
    # A shell starts a background job with Ctrl-C ignored, and some tests press it.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def device(request):
    """A context on the CPU device, and then one on the GPU."""
    try:
        return Context(request.param)
    except DeviceError as error:
        pytest.skip(f"needs a GPU: {error}")


@pytest.fixture
def bindings(tmp_path):
    """Builds source text, and imports its bindings."""
    return lambda source, **options: build_bindings(source, tmp_path, **options)
