"""The short form, generics and the cache, on NumPy's arrays."""

import ml_dtypes
import numpy as np
import pytest
from runtime import handmade

from oxidec.bundle.layout import Scalar
from oxidec.runtime import (
    BorrowError,
    BundleError,
    Context,
    DeviceBuffer,
    KernelPanic,
    LaunchConfig1D,
    LaunchError,
)

X = np.arange(1000, dtype=np.float32)


class OnlyDLPack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__

    __dlpack__ = __dlpack_device__ = None


def test_the_grid_covers_an_output_of_any_rank(kernels):
    out = np.zeros((10, 100), np.float32)
    kernels.vecadd(X, X.reshape(2, 5, 100), out)
    np.testing.assert_array_equal(out.ravel(), 2 * X)


def test_a_given_grid_is_used(kernels):
    out = np.zeros_like(X)
    kernels.vecadd(X, X, out, grid=[1])
    assert np.flatnonzero(out)[-1] == 255


def test_empty_outputs_launch_nothing(kernels, monkeypatch):
    monkeypatch.delattr(handmade.PythonKernels, "vecadd")
    kernels.vecadd(X, X, np.zeros(0, np.float32))


def test_what_cannot_be_inferred_is_asked_for(kernels):
    out = np.zeros(2, np.float32)
    for keywords, missing in [
        ({}, "grid"),
        ({"grid": 1}, "block"),
        ({"grid": 1, "block": 1}, "shared_bytes"),
    ]:
        with pytest.raises(LaunchError, match=f"needs `{missing}=`"):
            kernels.scale(1, 1, out, **keywords)
    kernels.scale(1, 1, out, grid=1, block=1, shared_bytes=8)
    assert out[1] == 8
    with pytest.raises(LaunchError, match="domain = 1"):
        kernels.scale(1, 1, out, grid=(1, 2), block=1, shared_bytes=8)


def test_layout_and_access_are_checked(kernels):
    out = np.zeros_like(X)
    with pytest.raises(ValueError, match=r"`a` .* contiguous"):
        kernels.vecadd(np.zeros(2000, np.float32)[::2], X, out)
    with pytest.raises(TypeError, match=r"`a` .* not of >f4"):
        kernels.vecadd(X.astype(">f4"), X, out)
    with pytest.raises(BorrowError, match="E0502"):
        kernels.vecadd(out[499:], X, out[:500])
    out.flags.writeable = False
    with pytest.raises(ValueError, match="`c` is read-only"):
        kernels.vecadd(X, X, out)


def test_any_dlpack_array_will_do(kernels):
    out = np.zeros(1001, np.float32)
    kernels.vecadd(OnlyDLPack(X), X, OnlyDLPack(out[1:]))
    np.testing.assert_array_equal(out[1:], 2 * X)
    with pytest.raises(ValueError, match=r"`b` .* contiguous"):
        kernels.vecadd(X, OnlyDLPack(X.reshape(10, 100).T), out[1:])


def test_arrays_on_two_devices_are_refused(kernels):
    class OnGpu(OnlyDLPack):
        def __init__(self, array):
            self.__dlpack__ = lambda stream: array.__dlpack__()
            self.__dlpack_device__ = lambda: (2, 3)

    with pytest.raises(ValueError, match="`b` is on the device cuda:3, but `a` is on cpu"):
        kernels.vecadd(X, OnGpu(X), np.zeros_like(X))


def test_a_panic_says_where_and_why_and_the_cpu_survives(kernels):
    out = np.zeros_like(X)
    with pytest.raises(KernelPanic) as caught:
        kernels.vecadd(X[:999], X, out)
    message = "index out of bounds: the len is 999 but the index is 999"
    assert str(caught.value) == f"kernels.rs:12:23: {message}"
    assert (caught.value.line, caught.value.message) == (12, message)
    kernels.vecadd(X, X, out)
    assert out[-1] == 1998


@pytest.mark.parametrize(
    ("dtype", "rust"),
    [(np.int16, "i16"), (np.float16, "half::f16"), (ml_dtypes.bfloat16, "half::bf16")],
)
def test_types_are_inferred_from_dtypes(kernels, compilations, dtype, rust):
    x, out = np.arange(8).astype(dtype), np.zeros(8, dtype)
    kernels.add_any(x, x, out, N=2)
    assert (out.tolist(), compilations) == ((x + x).tolist(), [("add_any", rust, "2")])


def test_mistakes_in_generics(kernels):
    out = np.zeros_like(X)
    with pytest.raises(TypeError, match=r"`N=...`"):
        kernels.add_any(X, X, out)
    with pytest.raises(ValueError, match="`N` is -1"):
        kernels.add_any(X, X, out, N=-1)
    with pytest.raises(TypeError, match=r"`b` .* not of float64"):
        kernels.add_any(X, X.astype(float), out, N=1)
    with pytest.raises(TypeError, match=r"`a` .* int8 \(i8\), not of float32"):
        kernels.add_any(X, X, out, T="i8", N=1)
    with pytest.raises(TypeError, match=r"(?s)`add_any<bool, 1>` cannot be compiled.*E0277"):
        kernels.add_any(X > 1, X > 1, X > 1, N=1)


def test_one_proof_serves_each_instance_that_it_left_open(kernels):
    context = Context("cpu")
    stream, module = context.default_stream(), kernels.load(context)
    proof = module.prepare_add_any(LaunchConfig1D(1, 256), N=4)
    for dtype in [np.float32, np.int64] * 2:
        x, out = (DeviceBuffer.from_host(stream, np.ones(4, dtype)) for _ in range(2))
        module.add_any(stream, proof, x, x, out)
        assert out.to_host().tolist() == [2] * 4
    with pytest.raises(LaunchError, match="the proof is for `N` = 4, but the launch has 5"):
        module.add_any(stream, proof, x, x, out, N=5)


def test_the_cache_is_keyed_by_all_that_shapes_the_code(tmp_path, compilations, monkeypatch):
    def compiles(built=None):
        before = len(compilations)
        handmade.build(tmp_path, built).vecadd(X, X, np.zeros_like(X))
        return len(compilations) > before

    assert compiles() and not compiles()
    for entry in (tmp_path / "cache").iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    assert compiles() and not compiles()
    assert compiles(handmade.bundle(source=b"// Changed."))
    monkeypatch.setenv("OXIDEC_SANITIZE", "1")
    assert compiles()
    monkeypatch.setattr("oxidec.cpu.host_description", lambda: "another CPU")
    assert compiles()


def test_recompilation_must_honour_the_layouts(kernels, monkeypatch):
    monkeypatch.setattr(handmade, "Scalar", lambda name: Scalar("f64"))
    with pytest.raises(BundleError, match=r"laid out `a` of `add_any`.*rebuild"):
        kernels.add_any(X, X, np.zeros_like(X), N=4)
