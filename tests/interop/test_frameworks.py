"""Real kernels on other libraries' arrays."""

import ml_dtypes
import numpy as np
import pytest

from oxidec.runtime import BorrowError, Context, DeviceBuffer, capture, torch_operator

on_gpu = pytest.mark.parametrize(
    "device", [pytest.param("cuda", marks=pytest.mark.gpu)], indirect=True
)


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, np.int8])
def test_narrow_types_compute_as_numpys_do(kernels, dtype):
    x = np.linspace(-60, 60, 333).astype(dtype)
    y = np.zeros_like(x)
    kernels.double(x[1:], y[1:])
    np.testing.assert_array_equal(y[1:], x[1:] + x[1:])


@pytest.mark.parametrize("name", ["float16", "bfloat16", "bool", "float8_e4m3fn", "float8_e5m2"])
def test_torch_dtypes_offset_views_and_empty_tensors(kernels, device, torch, name):
    x = torch.arange(-5, 96, device=device.device).to(getattr(torch, name))
    y = torch.zeros(101, device=device.device).to(x.dtype)
    kernels.copy(x[:0], y[:0])
    kernels.copy(x[3:], y[3:])
    assert torch.equal(y[3:].float(), x[3:].float())
    assert not y[:3].float().any()


@on_gpu
def test_cupy_and_jax_arrays_meet_in_one_launch(kernels, device, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    cupy, jnp = pytest.importorskip("cupy"), pytest.importorskip("jax.numpy")
    x = jnp.arange(1000, dtype="float32")
    with cupy.cuda.Stream(non_blocking=True):
        y = cupy.ones(1000, "float32")
        kernels.axpy(2.0, x, y)
        np.testing.assert_array_equal(y.get(), 2 * np.arange(1000) + 1)
    with pytest.raises((TypeError, ValueError), match="`y`"):
        kernels.axpy(2.0, y, x)


def test_buffers_export_to_torch(kernels, device, torch):
    stream = device.new_stream()
    x, y = (DeviceBuffer.from_host(stream, np.ones(500, np.float32)) for _ in range(2))
    kernels.axpy(4.0, x, y)
    assert torch.from_dlpack(y).sum().item() == 2500


def test_autograd_sees_a_kernels_write(kernels, device, torch):
    x = torch.ones(10, device=device.device, requires_grad=True)
    saved = torch.ones(10, device=device.device)
    loss = (x * saved).sum()
    kernels.axpy(1.0, x.detach(), saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_a_mutating_operator_declares_its_writes(kernels, device, torch):
    axpy = torch_operator("tests::axpy", kernels.axpy)
    total = torch_operator("tests::total", kernels.total, grid=lambda x: -(-x.numel() // 64))
    assert "Tensor x, Tensor(a1!) sum" in str(torch.ops.tests.total.default._schema)
    x, y = torch.arange(200.0, device=device.device), torch.ones(400, device=device.device)
    torch.library.opcheck(axpy, (2.0, x, y[::2]))
    torch.library.opcheck(total, (x, y[:1]))

    @torch.compile(fullgraph=True, backend="aot_eager" if device.device == "cpu" else "inductor")
    def fused(x, y):
        axpy(2.0, x + 1, y[::2])
        total(x, y[1:2])
        return y.sum()

    assert fused(x, y).item() == 400 + 2 * 20100 + 19900
    with pytest.raises(BorrowError):
        axpy(1.0, x, x)


def test_a_missing_grid_is_asked_for_by_the_operators_own_keyword(bindings, torch):
    kernels = bindings("""
        use cuda_device::{atomic::DeviceAtomicF32, kernel, launch_contract, DisjointSlice};
        #[kernel] #[launch_contract(domain = 1, block = (32, 1, 1))]
        pub fn forth(x: &[f32], y: DisjointSlice<f32>) {}
        #[kernel] #[launch_contract(domain = 1, block = (32, 1, 1))]
        pub fn back(grad_y: &[f32], grad_x: &[DeviceAtomicF32]) {}
    """)
    forth = torch_operator("tests::forth", kernels.forth, outputs={"y": "x"}, backward=kernels.back)
    with pytest.raises(TypeError, match="`back` needs `backward_grid=` in `torch_operator`"):
        forth(torch.ones(3, requires_grad=True)).sum().backward()


def test_a_functional_operator_differentiates(kernels, device, torch):
    scale = torch_operator(
        "tests::scale", kernels.axpy, outputs={"y": "x"}, backward=kernels.axpy_backward
    )
    x = torch.randn(7, 9, device=device.device, requires_grad=True)
    torch.library.opcheck(scale, (3.0, x))
    scale(3.0, x.t()).square().sum().backward()
    torch.testing.assert_close(x.grad, 18 * x.detach())
    with pytest.raises(RuntimeError, match="no second derivative"):
        torch.autograd.grad(scale(3.0, x).sum(), x, create_graph=True)


def test_a_tile_operator_differentiates_strided_tensors(bindings, device, torch):
    kernels = bindings("""
        #[cutile::module]
        mod tiles {
            use cutile::core::*;
            #[cutile::entry]
            fn square<const B: i32>(z: &mut Tensor<f32, { [B] }>, x: &Tensor<f32, { [-1] }>) {
                z.store(x.load_like(z) * x.load_like(z));
            }
            #[cutile::entry]
            fn slope<const B: i32>(
                grad_x: &mut Tensor<f32, { [B] }>,
                grad_z: &Tensor<f32, { [-1] }>,
                x: &Tensor<f32, { [-1] }>,
            ) {
                let half = grad_z.load_like(grad_x) * x.load_like(grad_x);
                grad_x.store(half + half);
            }
        }
    """)
    settings = {"outputs": {"z": "x"}, "tiles": {"z": 32, "grad_x": 16}}
    square = torch_operator("tests::square", kernels.square, backward=kernels.slope, **settings)
    x = torch.arange(100.0, device=device.device, requires_grad=True)
    square(x[::2]).sum().backward()
    assert x.grad.tolist() == [0 if n % 2 else 2 * n for n in range(100)]


def test_an_operator_finds_its_kernel_whatever_the_names(bindings, torch):
    kernels = bindings("""
        use cuda_device::{kernel, launch_contract, thread, DisjointSlice};
        #[kernel] #[launch_contract(domain = 1, block = (32, 1, 1))]
        pub fn r#in(α: f32, mut β: DisjointSlice<f32>) {
            if let Some(slot) = β.get_mut(thread::index_1d()) { *slot = α; }
        }
        #[kernel] #[launch_contract(domain = 1, block = (32, 1, 1))]
        pub fn in_(x: &[f32]) {}
    """)
    fill, y = torch_operator("tests::fill", kernels.in__), torch.zeros(4)
    fill(2.0, y[::2])
    assert y.tolist() == [2, 0, 2, 0]
    with pytest.raises(RuntimeError, match="contiguous"), capture(Context("cpu").default_stream()):
        fill(2.0, y[::2])


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"outputs": {"x": "y"}}, "may write: `y`"),
        ({"outputs": {"y": "z"}}, "not an input"),
        ({"backward": "axpy_backward"}, "give `outputs`"),
        ({"outputs": {"y": "x"}, "backward": "total"}, "`sum` of `total` must be called"),
        ({"tiles": {"y": 64}}, "no output of a tile kernel"),
        ({"BK": 4}, "no keyword `BK`"),
    ],
)
def test_a_wrong_registration_says_what_is_wanted(kernels, torch, settings, words):
    if "backward" in settings:
        settings = settings | {"backward": getattr(kernels, settings["backward"])}
    with pytest.raises((TypeError, ValueError), match=words):
        torch_operator("tests::wrong", kernels.axpy, **settings)


@on_gpu
def test_torch_graphs_capture_the_short_form(kernels, device, torch):
    x, y = torch.ones(100, device="cuda"), torch.zeros(100, device="cuda")
    kernels.axpy(1.0, x, y)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        kernels.axpy(2.0, x, y)
    graph.replay()
    graph.replay()
    assert set(y.tolist()) == {5}
