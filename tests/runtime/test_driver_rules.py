"""The CUDA path against a stand-in for a driver with two GPUs, which keeps the documented rules."""

import ctypes
import gc
import itertools
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from runtime import handmade

from oxidec.bundle import archive
from oxidec.runtime import Context, DeviceBuffer, DeviceError, KernelFault, LaunchConfig1D
from oxidec.runtime.cuda import driver
from oxidec.runtime.frameworks import view_of_foreign

api = pytest.importorskip("cuda.bindings.driver")

X = np.arange(1000, dtype=np.float32)
LEGACY = 1
NEEDS_NO_CONTEXT = ("cuInit", "cuDevice", "cuDriver", "cuGetError", "cuPointer", "cuThread")


class Refusal(Exception):
    pass


class Driver:
    """Device memory is the host's, and kernels do nothing. Context `n + 1` is GPU `n`'s."""

    def __init__(self):
        self.stack, self.launches, self.images, self.refusals = [], [], [], {}
        self.mode, self.is_capturing = api.CUstreamCaptureMode(0), False
        self.memory, self.contexts, self._serial = {}, {}, itertools.count(100)

    def install(self, monkeypatch):
        for name in (name for name in dir(api) if name[:2] == "cu" and name[2].isupper()):
            monkeypatch.setattr(api, name, self._entry(name))

    def _entry(self, name):
        def call(*arguments):
            try:
                if name in self.refusals:
                    raise Refusal(self.refusals[name])
                sets_context = name.startswith("cuCtx") and name.endswith("Current")
                if not (self.stack or sets_context or name.startswith(NEEDS_NO_CONTEXT)):
                    raise Refusal("INVALID_CONTEXT")
                result = getattr(self, name, lambda *_: None)(*arguments)
            except Refusal as refusal:
                return (getattr(api.CUresult, f"CUDA_ERROR_{refusal}"),)
            return (api.CUresult(0),) if result is None else (api.CUresult(0), result)

        return call

    def _new(self, *_):
        self.contexts[handle := next(self._serial)] = self.stack[-1]
        return handle

    def _use(self, *handles):
        for handle in map(int, handles):
            assert handle, "what stream 0 means depends on a setting"
            if handle != LEGACY and self.contexts.get(handle) != self.stack[-1]:
                raise Refusal("INVALID_HANDLE")

    cuStreamCreate = cuEventCreate = cuModuleGetFunction = _new

    def cuDriverGetVersion(self):
        return 12040

    def cuGetErrorString(self, status):
        return b"no"

    def cuDeviceGetCount(self):
        return 2

    def cuDeviceGet(self, ordinal):
        return ordinal

    def cuDeviceGetName(self, size, device):
        return b"stand-in"

    def cuDeviceGetAttribute(self, attribute, device):
        return {"MAJOR": 9, "MINOR": 0}.get(attribute.name.rpartition("_")[2], 2**20)

    def cuDevicePrimaryCtxRetain(self, device):
        return device + 1

    def cuCtxPushCurrent(self, context):
        self.stack.append(context)

    def cuCtxPopCurrent(self):
        return self.stack.pop()

    def cuCtxSetCurrent(self, context):
        self.stack[-1:] = [context]

    def cuCtxGetCurrent(self):
        return self.stack[-1] if self.stack else 0

    def cuThreadExchangeStreamCaptureMode(self, mode):
        old, self.mode = self.mode, mode
        return old

    def cuMemAlloc(self, size):
        storage = ctypes.create_string_buffer(size)
        self.memory[ctypes.addressof(storage)] = storage, self.stack[-1] - 1
        return ctypes.addressof(storage)

    def cuMemFree(self, address):
        if self.is_capturing and not self.mode.name.endswith("RELAXED"):
            raise Refusal("STREAM_CAPTURE_UNSUPPORTED")
        del self.memory[address]

    def cuPointerGetAttribute(self, attribute, address):
        return self.memory[address][1]

    def cuMemcpyAsync(self, destination, source, size, stream):
        self._use(stream)
        ctypes.memmove(destination, source, size)

    def cuStreamDestroy(self, stream):
        del self.contexts[stream]

    def cuStreamSynchronize(self, stream):
        self._use(stream)

    def cuEventRecord(self, event, stream):
        self._use(event, stream)

    def cuModuleLoadData(self, image, *options):
        self.images.append(bytes(image))
        return self._new()

    cuModuleLoadDataEx = cuModuleLoadData

    def cuModuleGetGlobal(self, module, name):
        raise Refusal("NOT_FOUND")

    def cuFuncGetAttribute(self, attribute, function):
        return 1024

    def cuLaunchKernel(self, function, *launch):
        self._use(function, launch[7])
        self.launches.append(self.stack[-1] - 1)


@pytest.fixture
def fake(monkeypatch):
    gc.collect()  # What real GPUs hold must go back to the real driver.
    fake = Driver()
    fake.install(monkeypatch)
    monkeypatch.setattr("oxidec.runtime.context._devices", {})
    driver.driver.cache_clear()
    yield fake
    gc.collect()
    driver.driver.cache_clear()


def buffers(place, count):
    return [DeviceBuffer.from_host(Context(place).default_stream(), X) for _ in range(count)]


def test_work_goes_to_the_arrays_gpu_and_the_thread_stays_on_its_own(fake, kernels):
    first, second = buffers("cuda:0", 2), buffers("cuda:1", 2)
    for x, out in (second, second):
        kernels.vecadd(x, x, out)
    assert fake.stack == []
    for x, out in (first, second, first, second):
        kernels.vecadd(x, x, out)
    assert (fake.launches, fake.stack) == ([1, 1, 0, 1, 0, 1], [1])
    with pytest.raises(ValueError, match="`c` is on the device cuda:1, but `a` is on cuda:0"):
        kernels.vecadd(first[0], first[0], second[0])


@pytest.mark.parametrize("refusals", [{}, {"cuModuleLoadData": "NO_BINARY_FOR_GPU"}])
def test_a_cubin_is_preferred_where_the_driver_takes_it(fake, tmp_path, refusals):
    fake.refusals = refusals
    plain = handmade.bundle()
    texts, cubins = {handmade.TARGET: handmade.PTX}, {handmade.TARGET: b"machine code"}
    kernels = handmade.build(tmp_path, archive.pack(plain.manifest, texts, plain.sources, cubins))
    kernels.load(Context("cuda")).prepare_vecadd(LaunchConfig1D(4, 256))
    assert fake.images == [handmade.PTX.encode() + b"\0" if refusals else b"machine code"]


def test_memory_is_freed_while_another_library_captures(fake):
    (buffer,) = buffers("cuda", 1)
    fake.is_capturing = True
    buffer.free()
    assert (fake.memory, int(fake.mode), fake.stack) == ({}, 0, [])


def test_an_exported_stream_lives_as_long_as_its_buffer(fake):
    context = Context("cuda")
    buffer = DeviceBuffer.zeroed(context.new_stream(), 4, "float8_e5m2")
    interface = buffer.__cuda_array_interface__
    buffer.zero(context.default_stream())
    assert interface["stream"] in fake.contexts and np.dtype(interface["typestr"]).itemsize == 1


def test_a_buffer_keeps_the_cupy_stream_that_wrote_it(fake, kernels, monkeypatch):
    class CuPyStream:
        def __init__(self):
            self.stream = Context("cuda").new_stream()
            self.ptr = self.stream.handle

    class ndarray(SimpleNamespace):
        dtype, shape, strides, device = X.dtype, X.shape, X.strides, SimpleNamespace(id=0)

    x, out = buffers("cuda", 2)
    current = [CuPyStream()]
    cuda = SimpleNamespace(get_current_stream=lambda ordinal: current[0])
    monkeypatch.setitem(sys.modules, "cupy", SimpleNamespace(ndarray=ndarray, cuda=cuda))
    kernels.vecadd(ndarray(data=SimpleNamespace(ptr=x.address)), x, out)
    current.clear()
    gc.collect()
    assert out.to_host().tolist() == X.tolist()


def test_dlpack_copies_to_the_cpu_unless_told_not_to(fake):
    (buffer,) = buffers("cuda:1", 1)
    assert np.from_dlpack(buffer, device="cpu").tolist() == X.tolist()
    for request in ({"dl_device": (1, 0), "copy": False}, {"dl_device": (2, 0)}):
        with pytest.raises(BufferError, match="cuda:1"):
            buffer.__dlpack__(**request)


def test_managed_memory_is_placed_by_its_address(fake):
    (buffer,) = buffers("cuda:1", 1)
    managed = SimpleNamespace(__dlpack__=buffer.__dlpack__, __dlpack_device__=lambda: (13, 0))
    assert view_of_foreign(managed, "x").place == "cuda:1"


def test_the_array_interface_serves_where_dlpack_has_no_type(fake):
    padded = np.dtype({"names": ["a"], "formats": ["f4"], "offsets": [4], "itemsize": 8})
    buffer = DeviceBuffer.zeroed(Context("cuda:1").default_stream(), 3, padded)
    view = view_of_foreign(buffer, "x")
    assert (view.place, view.dtype, view.shape) == ("cuda:1", padded, (3,))


def test_a_failure_says_what_to_do(fake, monkeypatch):
    def missing(*_):
        raise RuntimeError('Function "cuEventElapsedTime_v2" not found')

    stream = Context("cuda").default_stream()
    monkeypatch.setattr(api, "cuEventElapsedTime", missing)
    with pytest.raises(DeviceError, match=r"CUDA 12\.4, is older .* 'cuda-bindings==12\.\*'"):
        stream.record_event().elapsed_ms(stream.record_event())
    for status, error, advice in [
        ("NOT_INITIALIZED", DeviceError, "start workers with `spawn`"),
        ("CONTAINED", KernelFault, "compute-sanitizer"),
        ("CONTAINED", KernelFault, "restart the process"),
    ]:
        fake.refusals = {"cuStreamSynchronize": status}
        with pytest.raises(error, match=advice):
            stream.synchronize()
