"""What only a GPU has: other libraries' arrays and streams, Hopper's launches, fatal panics."""

import gc
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from compiling import ROOT, needs_ptxas

from oxidec.runtime import (
    BorrowError,
    Context,
    DeviceBuffer,
    LaunchConfig,
    LaunchConfig1D,
    LaunchError,
    arguments,
    tensor_map,
)
from oxidec.runtime.frameworks import view_of_foreign

pytestmark = [pytest.mark.gpu, pytest.mark.usefixtures("gpu")]

X = np.arange(1000, dtype=np.float32)
DELAY_CYCLES = 200_000_000


@pytest.fixture
def context(gpu):
    return gpu


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


def test_host_memory_is_refused(kernels, module, stream):
    out = DeviceBuffer.zeroed(stream, 1000, np.float32)
    proof = module.prepare_vecadd(LaunchConfig1D(4, 256))
    with pytest.raises(ValueError, match="`a` is on cpu, but the launch is on the device cuda:0"):
        module.vecadd(stream, proof, X, X, out)
    with pytest.raises(LaunchError, match="cuda:0, but `stream` is on cpu"):
        module.vecadd(Context("cpu").default_stream(), proof, X, X, out)


def test_clusters_and_cooperative_launches(module, stream):
    out, spare = (DeviceBuffer.zeroed(stream, 1, np.uint32) for _ in range(2))
    module.clustered(stream, module.prepare_clustered(LaunchConfig1D(4, 1)), out)
    module.together(stream, module.prepare_together(LaunchConfig1D(40, 1)), out, spare)
    assert out.to_host()[0] == 42
    with pytest.raises(LaunchError, match=r"1000000 blocks and cuda:0 holds \d+"):
        module.prepare_together(LaunchConfig1D(10**6, 1))


def test_a_tensor_map_describes_its_array(module, stream):
    host = np.arange(64, dtype=np.uint32).reshape(4, 16)
    descriptor = tensor_map(stream, DeviceBuffer.from_host(stream, host), (2, 4))
    out = DeviceBuffer.zeroed(stream, (2, 4), np.uint32)
    module.unsafe.load_box(stream, LaunchConfig(1, 1, 128), descriptor, out)
    np.testing.assert_array_equal(out.to_host(), host[1:3, 4:8])
    assert tensor_map(stream, out.view(np.uint32), (4,)).nbytes == 128


def test_torch_on_its_current_stream(kernels, torch, monkeypatch):
    x, out = torch.zeros(1000, device="cuda"), torch.zeros(1000, device="cuda")
    kernels.vecadd(x, x, out)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for value, keywords in enumerate([{"grid": 4}, {"grid": 4}, {}], 1):
            version = out._version
            torch.cuda._sleep(DELAY_CYCLES)
            x.fill_(value)
            kernels.vecadd(x, x, out, **keywords)
            monkeypatch.delattr(arguments, "look_at", raising=False)
            assert out.sum().item() == 2000 * value and out._version > version


def test_torch_is_still_checked_after_a_good_launch(kernels, torch):
    x, out = torch.ones(1000, device="cuda"), torch.zeros(1000, device="cuda")
    kernels.vecadd(x, x, out)
    for arrays, error, message in [
        ((x, out, out), BorrowError, "E0502"),
        ((x, x[:5], out), LaunchError, "b.len"),
        ((x, x.double(), out), TypeError, "`b` .* float64"),
        ((x, x.cpu(), out), ValueError, "`b` is on the device cpu"),
        ((x[::2], x, out[:500]), ValueError, "`a` .* contiguous"),
        ((x.to_sparse(), x, out), TypeError, "`a` .* not a dense"),
    ]:
        with pytest.raises(error, match=message):
            kernels.vecadd(*arrays)
    kernels.vecadd(x[:0], x[:0], out[:0])
    kernels.vecadd(x[3:], torch.nn.Parameter(2 * x), out[3:])
    assert out[:5].tolist() == [2, 2, 2, 3, 3]


def test_another_stream_is_ordered_with_torchs(module, context, torch):
    x, out = torch.zeros(1000, device="cuda"), torch.zeros(1000, device="cuda")
    stream, proof = context.new_stream(), module.prepare_vecadd(LaunchConfig1D(4, 256))
    torch.cuda._sleep(DELAY_CYCLES)
    module.vecadd(stream, proof, x.fill_(1), x, out)
    assert out.sum().item() == 2000


def test_torch_captures_launches(kernels, torch):
    x, out = torch.zeros(1000, device="cuda"), torch.zeros(1000, device="cuda")
    kernels.vecadd(x, x, out)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        kernels.vecadd(x, x, out)
        kernels.vecadd(x, x, out, grid=4)
    x.fill_(4)
    graph.replay()
    assert out.sum().item() == 8000


@pytest.mark.parametrize("name", ["float16", "bfloat16", "float8_e4m3fn", "float8_e5m2", "bool"])
def test_dtypes_pass_both_ways(stream, torch, name):
    host = np.array([0, 1, 1]).astype(name)
    tensor = torch.from_dlpack(DeviceBuffer.from_host(stream, host))
    assert (tensor.dtype, tensor.float().tolist()) == (getattr(torch, name), [0, 1, 1])
    assert view_of_foreign(tensor, "x").dtype == host.dtype
    assert DeviceBuffer.wrap(stream, tensor).to_host().tobytes() == host.tobytes()


def test_cupy_on_its_current_stream(kernels, stream, cupy, monkeypatch):
    with cupy.cuda.Stream(non_blocking=True):
        x, out = cupy.asarray(X), cupy.zeros(1000, np.float32)
        kernels.vecadd(x, x, out)
        with pytest.raises(BorrowError):
            kernels.vecadd(x, out, out)
        monkeypatch.delattr(arguments, "look_at")
        kernels.vecadd(x, out, x2 := cupy.empty_like(x))
        np.testing.assert_array_equal(x2.get(), 3 * X)
    buffer = DeviceBuffer.from_host(stream, X)
    assert cupy.asarray(buffer).data.ptr == cupy.from_dlpack(buffer).data.ptr == buffer.address


def test_jax_arrays_are_inputs_only(kernels, stream, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    x = pytest.importorskip("jax.numpy").asarray(X)
    out = DeviceBuffer.zeroed(stream, 1000, np.float32)
    kernels.vecadd(x, x * 2, out)
    np.testing.assert_array_equal(out.to_host(), 3 * X)
    with pytest.raises(ValueError, match="`c` is read-only"):
        kernels.vecadd(out, out, x)


def test_an_unknown_array_lives_until_its_kernel_is_done(kernels, stream, torch):
    class Unknown:
        def __init__(self, buffer):
            self.buffer, self.__cuda_array_interface__ = buffer, buffer.__cuda_array_interface__

    x, out = (DeviceBuffer.from_host(stream, X) for _ in range(2))
    kernels.vecadd(x, x, out)
    unknown = Unknown(x)
    alive = weakref.ref(unknown)
    torch.cuda._sleep(10 * DELAY_CYCLES)
    kernels.vecadd(unknown, x, out)
    del unknown
    gc.collect()
    assert alive()
    stream.synchronize()
    assert not alive()


def test_freeing_waits_for_queued_work(context, torch):
    stream = context.new_stream()
    buffer = DeviceBuffer.zeroed(stream, 1000, np.float32)
    with torch.cuda.stream(torch.cuda.ExternalStream(stream.handle)):
        torch.cuda._sleep(DELAY_CYCLES)
    done = stream.record_event()
    buffer.free()
    assert done.query()


def test_a_buffer_may_be_freed_while_torch_captures(kernels, stream, torch):
    x, out = torch.ones(1000, device="cuda"), torch.zeros(1000, device="cuda")
    spare = DeviceBuffer.zeroed(stream, 1000, np.float32)
    kernels.vecadd(x, x, out)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        spare.free()
        kernels.vecadd(x, x, out)
    x.fill_(4)
    graph.replay()
    assert out.sum().item() == 8000


def test_a_buffer_outlives_the_cupy_stream_that_wrote_it(kernels, stream, cupy):
    out = DeviceBuffer.zeroed(stream, 1000, np.float32)
    with cupy.cuda.Stream(non_blocking=True):
        x = cupy.asarray(X)
        kernels.vecadd(x, x, out)
    gc.collect()
    np.testing.assert_array_equal(out.to_host(), 2 * X)


@needs_ptxas
def test_a_cubin_is_loaded_in_place_of_the_ptx(bindings, context, stream, monkeypatch):
    major, minor = context.compute_capability()
    source = (ROOT / "examples/vecadd/kernels.rs").read_text()
    kernels = bindings(source, cubin=True, targets=(f"sm_{major}{minor}",))
    monkeypatch.delattr("oxidec.runtime.cuda.code.CudaCode._load_ptx")
    x, out = (DeviceBuffer.from_host(stream, X) for _ in range(2))
    kernels.vecadd(x, x, out)
    np.testing.assert_array_equal(out.to_host(), 2 * X)


def test_a_thread_with_no_context_launches(kernels, stream):
    x, out = (DeviceBuffer.from_host(stream, X) for _ in range(2))
    with ThreadPoolExecutor(1) as pool:
        list(pool.map(lambda _: kernels.vecadd(x, x, out), range(3)))
    np.testing.assert_array_equal(out.to_host(), 2 * X)


PANIC = """
import numpy as np, kernels
from oxidec.runtime import Context, DeviceBuffer, KernelPanic
stream = Context("cuda").default_stream()
x, out = (DeviceBuffer.zeroed(stream, 1000, np.float32) for _ in range(2))
kernels.vecadd(x[:999], x, out)
"""
AFTERWARDS = """
for use in (stream.synchronize, out.to_host, lambda: kernels.vecadd(x, x, out)):
    try:
        use()
    except KernelPanic as panic:
        print(panic)
"""
MESSAGE = "kernels.rs:12:23: index out of bounds: the len is 999 but the index is 999"


def run(code, folder):
    setup = f"import sys; sys.path.insert(0, {str(folder)!r})"
    return subprocess.run([sys.executable, "-c", setup + code], capture_output=True, text=True)


def test_a_panic_is_raised_and_later_use_is_explained(kernels, tmp_path):
    done = run(PANIC + AFTERWARDS, tmp_path)
    first, *later = done.stdout.splitlines()
    assert (first, len(later), done.stderr) == (MESSAGE, 2, "")
    assert all(MESSAGE in line and "restart the process" in line for line in later)


def test_a_panic_that_nobody_saw_is_printed_at_exit(kernels, tmp_path):
    assert MESSAGE in run(PANIC + "stream.backend.drain()", tmp_path).stderr
