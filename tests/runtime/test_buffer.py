import gc
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest

from oxidec.runtime import (
    BorrowError,
    Context,
    DeviceBuffer,
    LaunchConfig1D,
    LaunchError,
    dlpack,
    partition,
    tensor_map,
)


@pytest.mark.parametrize(
    "host",
    [
        np.arange(24, dtype=np.int16).reshape(2, 3, 4).T,
        np.array(2.5),
        np.zeros((0, 3), np.float32),
        np.array([1, 2], ml_dtypes.bfloat16),
        np.array([(1, 2.0)], [("a", "u1"), ("b", "f8")]),
    ],
)
def test_a_round_trip_keeps_shape_and_dtype(stream, host):
    back = DeviceBuffer.from_host(stream, host).to_host(stream)
    assert (back.shape, back.dtype, back.tobytes()) == (host.shape, host.dtype, host.tobytes())


def test_views_share_memory_and_outlive_their_buffer(stream):
    whole = DeviceBuffer.from_host(stream, np.ones((4, 2), np.uint8))
    whole[1:2].zero(stream)
    whole[3:].copy_from(stream, DeviceBuffer.from_host(stream, np.array([1, 2], np.uint8)))
    words = whole.view(np.uint16)
    whole.free()
    assert words.to_host().tolist() == [257, 0, 257, 513]
    with pytest.raises(ValueError, match="was freed"):
        whole.to_host()


def test_too_much_memory_is_one_message(stream):
    with pytest.raises(MemoryError, match=r"out of memory.*allocate less"):
        DeviceBuffer.empty(stream, 2**50, np.float32)


def test_events_order_and_time_streams(context):
    first, second = context.new_stream(), context.new_stream()
    start = first.record_event()
    buffer = DeviceBuffer.zeroed(first, 2**20, np.float32)
    end = first.record_event()
    second.wait(end)
    assert not buffer.to_host(second).any()
    assert end.query() and start.elapsed_ms(end) > 0


def test_numpy_shares_a_cpu_buffer():
    buffer = DeviceBuffer.zeroed(Context("cpu").default_stream(), (2, 3), np.float16)
    np.asarray(buffer)[1, 2] = 7
    shared = np.from_dlpack(buffer)
    assert not hasattr(buffer, "__cuda_array_interface__")
    del buffer
    gc.collect()
    assert (shared.dtype, shared.tolist()) == (np.float16, [[0, 0, 0], [0, 0, 7]])


@pytest.mark.parametrize("dtype", [ml_dtypes.bfloat16, ml_dtypes.float8_e5m2, np.bool_, np.int64])
def test_dlpack_keeps_type_device_and_address(stream, dtype):
    buffer = DeviceBuffer.zeroed(stream, (2, 3), dtype)
    view = dlpack.import_view(buffer)
    assert (view.dtype, view.shape, view.is_contiguous) == (dtype, (2, 3), True)
    assert (view.place, view.address) == (stream.context.device, buffer.address)


def test_dlpack_flags_a_copy_and_gives_nothing_no_address(stream):
    buffer = DeviceBuffer.from_host(stream, np.arange(4))

    def exported(source, **request):
        tensor, header = dlpack._open(capsule := source.__dlpack__(max_version=(1, 1), **request))
        return tensor.data, header.flags, capsule

    assert exported(buffer, copy=False)[:2] == (buffer.address, 0)
    address, flags, _ = exported(buffer, copy=True)
    assert (address != buffer.address, flags) == (True, 2)
    assert exported(buffer[2:2])[0] == 0


def test_shapes_are_checked_before_any_driver_sees_them():
    stream, array = Context("cpu").default_stream(), np.zeros((8, 8), np.float32)
    with pytest.raises(ValueError, match="a row of `box` is 12 bytes"):
        tensor_map(stream, array, (2, 3))
    with pytest.raises(ValueError, match="contiguous rows"):
        tensor_map(stream, array.T, (4, 4))
    with pytest.raises(LaunchError, match=r"at least 1, but the tile is \(0,\)"):
        partition(array, (0,))


WITHOUT_A_GPU = """
import sys
from oxidec.runtime import Context, DeviceError
assert not {"cuda", "llvmlite", "oxidec.parser"} & sys.modules.keys()
assert Context().device == Context().device == "cpu"
try:
    Context("cuda")
except DeviceError as error:
    print(error)
"""


def test_only_an_unnamed_device_falls_back(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    for name in ("OXIDEC_DEVICE", "OXIDEC_SANITIZE"):
        monkeypatch.delenv(name, raising=False)
    done = subprocess.run([sys.executable, "-c", WITHOUT_A_GPU], capture_output=True, text=True)
    assert done.stderr.startswith("oxidec: running on the CPU") and done.stderr.count("\n") == 1
    assert 'Context("cpu")' in done.stdout


def test_the_environment_chooses_the_device(monkeypatch):
    monkeypatch.setenv("OXIDEC_DEVICE", "tpu")
    with pytest.raises(ValueError, match="OXIDEC_DEVICE is 'tpu'"):
        Context()
    monkeypatch.setenv("OXIDEC_DEVICE", "cpu")
    monkeypatch.setenv("OXIDEC_SANITIZE", "1")
    assert repr(Context()) == "Context('cpu', sanitize=True)"


def test_a_copy_between_overlapping_views_is_refused(stream):
    whole = DeviceBuffer.from_host(stream, np.arange(8))
    with pytest.raises(BorrowError, match="E0502"):
        whole[3:7].copy_from(stream, whole[:4])
    with pytest.raises(TypeError, match="copy_from_host"):
        whole.copy_from(stream, np.arange(8))
    whole[4:].copy_from(stream, whole[:4])
    assert whole.to_host().tolist() == [0, 1, 2, 3] * 2


def test_work_waits_for_writes_through_other_views(kernels, monkeypatch):
    context, waits = Context("cpu"), set()
    monkeypatch.setattr(context.backend, "order", lambda *pair: waits.add(pair))
    main, first, second = (context.external_stream(handle) for handle in (10, 11, 12))
    a, whole, other = (DeviceBuffer.zeroed(main, 8, np.float32) for _ in range(3))
    module = kernels.load(context)
    proof = module.prepare_vecadd(LaunchConfig1D(1, 256))
    module.vecadd(main, proof, a, a, whole)
    kernels.vecadd(a, a, other)

    module.vecadd(first, proof, a, a, whole[:4])
    whole[4:].zero(second)
    assert waits == {(12, 10)}
    for reads_it_all in (whole.to_host, lambda: kernels.vecadd(whole, a, other)):
        waits.clear()
        reads_it_all()
        assert waits == {(10, 11), (10, 12)}

    earlier_view = whole[:4]
    whole.zero(second)
    waits.clear()
    earlier_view.to_host()
    assert waits == {(10, 12)}


def test_the_cuda_array_interface_has_reordered_fields_as_plain_bytes(monkeypatch):
    fields = {"names": ["a", "b"], "formats": ["u1", "f4"], "offsets": [4, 0], "itemsize": 8}
    buffer = DeviceBuffer.zeroed(Context("cpu").default_stream(), 2, np.dtype(fields))
    monkeypatch.setattr(DeviceBuffer, "device", "cuda:0")
    assert buffer.__cuda_array_interface__["descr"] == [("", "|V8")]
