"""The shortcut for PyTorch, against a stand-in, so that it is tested where there is no GPU."""

import struct
import sys
from types import SimpleNamespace

import pytest
from runtime import handmade

from oxidec.runtime import Context, frameworks, shortcut
from oxidec.runtime.arguments import Passed
from oxidec.runtime.loader import LoadedInstance

CURRENT_STREAM = 77


class Tensor:
    def __init__(self, address=4096, size=1000, dtype="f32", ordinal=0, is_contiguous=True):
        self.dtype, self._version = dtype, 0
        self.data_ptr, self.numel = lambda: address, lambda: size
        self.get_device, self.is_contiguous = lambda: ordinal, lambda: is_contiguous
        self.is_neg = lambda: False


def increment_version(*tensors):
    for tensor in tensors:
        tensor._version += 1


@pytest.fixture(params=["takes a tuple", "takes a tensor"])
def vecadd(request, monkeypatch):
    private = SimpleNamespace(_cuda_getCurrentRawStream=lambda ordinal: CURRENT_STREAM)
    private._increment_version = {
        "takes a tuple": lambda tensors: increment_version(*tensors),
        "takes a tensor": increment_version,
    }[request.param]
    torch = SimpleNamespace(
        Tensor=Tensor,
        nn=SimpleNamespace(Parameter=Tensor),
        autograd=SimpleNamespace(graph=SimpleNamespace(increment_version=increment_version)),
        empty=lambda size, device: Tensor(),
        _C=private,
    )
    monkeypatch.setitem(sys.modules, "torch", torch)
    for name in ("torch_stream_getter", "torch_write_marker"):
        monkeypatch.setattr(frameworks, name, getattr(frameworks, name).__wrapped__)

    launches, kernel = [], handmade.kernels()[0]
    function = SimpleNamespace(launch=lambda *launch: launches.append(launch[:2]))
    loaded = LoadedInstance(kernel, kernel.instances[0], function)
    device = SimpleNamespace(place="cuda:0", is_sanitizing=False, native_stream=hex)
    device.limits = Context("cpu").backend.limits
    passed = [Passed(parameter, Tensor()) for parameter in kernel.parameters]
    short, proved = (shortcut.find(loaded, device, passed, form) for form in ("short", "proved"))
    return SimpleNamespace(
        short=short, proved=proved, launches=launches, loaded=loaded, device=device
    )


def test_it_infers_the_grid_and_marks_the_output(vecadd):
    a, c = Tensor(), Tensor(8096, 513)
    assert vecadd.short(None, None, (a, a, c))
    assert vecadd.launches == [((3, 1, 1, 256, 1, 1, 0), hex(CURRENT_STREAM))]
    packed = struct.unpack_from("6Q", vecadd.loaded.blocks.idle[0].data)
    assert (packed, a._version, c._version) == ((4096, 1000, 4096, 1000, 8096, 513), 0, 1)


def test_it_declines_all_else(vecadd):
    for output in [
        Tensor(8092),
        Tensor(8098),
        Tensor(8096, size=0),
        Tensor(8096, size=1001),
        Tensor(8096, dtype="f64"),
        Tensor(8096, ordinal=-1),
        Tensor(8096, is_contiguous=False),
        None,
    ]:
        assert not vecadd.short(None, None, (Tensor(), Tensor(), output))
    assert not vecadd.launches


def test_a_given_stream_must_be_the_current_one(vecadd):
    stream = Context("cpu").external_stream(CURRENT_STREAM)
    stream.backend, tensors = vecadd.device, (Tensor(), Tensor(), Tensor(8096))
    assert vecadd.proved(stream, "geometry", tensors)
    stream.handle += 1
    assert not vecadd.proved(stream, "geometry", tensors)
    assert not vecadd.proved(None, "geometry", tensors)
