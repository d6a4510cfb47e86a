"""Launching tile kernels from Python: what is inferred, and what is refused."""

from pathlib import Path

import numpy as np
import pytest
from compiling import build_bindings, built, needs_ptxas

from oxidec.runtime import (
    BorrowError,
    Context,
    DeviceBuffer,
    KernelPanic,
    LaunchConfig1D,
    LaunchError,
    partition,
)

SOURCE = """
use cuda_device::{kernel, launch_contract, thread, DisjointSlice};

#[kernel]
#[launch_contract(domain = 1, block = (32, 1, 1))]
pub fn double(mut data: DisjointSlice<f32>) {
    if let Some(element) = data.get_mut(thread::index_1d()) { *element *= 2.0 }
}

#[cutile::module]
mod tiles {
    use cutile::core::*;
    type Four = Tensor<f32, { [4] }>;

    #[cutile::entry]
    fn scale<T: ElementType, const S: [i32; 2]>(
        z: &mut Tensor<T, S>, x: &Tensor<T, { [-1, -1] }>, by: T,
    ) {
        z.store(x.load_like(z) * by.broadcast(z.shape()));
    }

    #[cutile::entry(preconditions = (dim(x, 0) == dim(z, 0), dim(x, 0) % 4 == 0))]
    fn split(z: &mut Four, w: &mut Four, x: &Tensor<f32, { [-1] }>) {
        z.store(x.load_like(z));
        w.store(-x.load_like(w));
    }

    #[cutile::entry]
    fn pick<const N: i32, const B: i32>(
        z: &mut Tensor<f32, { [N] }>, x: &Tensor<f32, { [16] }>, at: i32,
    ) {
        z.partition_mut(shape![B]).store(x.partition(shape![B]).load([at]), [0]);
    }

    #[cutile::entry]
    fn quarter(z: &mut Four, x: &Tensor<f32, { [16] }>, at: i32) {
        z.store(extract(x.partition(shape![16]).load([0]), [scalar_to_tile(at)]));
    }

    #[cutile::entry]
    fn fill(z: &mut Tensor<i32, { [2] }>) { z.store(constant(1, z.shape())) }
}

#[cutile::module]
mod other {
    use cutile::core::*;

    #[cutile::entry]
    fn fill(z: &mut Tensor<i32, { [2] }>) { z.store(constant(2, z.shape())) }
}
"""


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    return build_bindings(
        SOURCE, tmp_path_factory.mktemp("launches"), instances=("scale<f32, [4, 8]>",)
    )


def floats(*shape):
    return np.arange(np.prod(shape), dtype=np.float32).reshape(shape)


def test_both_dialects_share_a_stream_and_buffers(kernels, device):
    module, stream = kernels.load(device), device.default_stream()
    x, z = (
        DeviceBuffer.from_host(stream, floats(5, 12)),
        DeviceBuffer.zeroed(stream, (5, 12), np.float32),
    )
    for by in (3.0, 3.0, 0.5):
        module.scale(stream, partition(z, (4, 8)), x, by)
        module.double(stream, module.prepare_double(LaunchConfig1D(2, 32)), z)
        np.testing.assert_array_equal(z.to_host(stream), 2 * by * floats(5, 12))


@pytest.mark.parametrize(
    "view", [lambda a: a.T, lambda a: a[::-1, 1::2], lambda a: a[3:, 1:], lambda a: a[:1, :1]]
)
def test_tensors_take_strides(kernels, view):
    x, whole = view(floats(10, 14)), np.full((10, 14), -1, np.float32)
    expected = whole.copy()
    view(expected)[...] = 2 * x
    kernels.scale(partition(view(whole), (4, 8)), x, 2.0)
    np.testing.assert_array_equal(whole, expected)


def test_generics_follow_dtypes_and_partitions(kernels):
    x, z = np.broadcast_to(np.int16([1, 2, 3]), (3, 3)), np.zeros((3, 3), np.int16)
    kernels.scale(partition(z, (2, 2)), x, 5)
    np.testing.assert_array_equal(z, 5 * x)


def test_an_empty_output_launches_nothing(kernels):
    kernels.scale(partition(floats(0, 3), (4, 8)), floats(0, 3), 1.0)


def test_a_prefix_leaves_the_rest(kernels):
    z = np.zeros(6, np.int32)
    kernels.other_fill(z)
    kernels.tiles_fill(partition(z, 2, prefix=True), grid=2)
    assert z.tolist() == [1, 1, 1, 1, 2, 2]


def test_an_index_outside_the_tensor_panics(kernels):
    z = floats(4)
    kernels.pick(partition(z, 4), floats(16), 3, B=4)
    assert z.tolist() == [12, 13, 14, 15]
    for at in (4, -1):
        with pytest.raises(KernelPanic, match=f"kernels.rs:32:.*has 4 tiles but the index is {at}"):
            kernels.pick(partition(z, 4), floats(16), at, B=4)
    with pytest.raises(KernelPanic, match="tiles of 4 do not line up with several slabs of 6"):
        kernels.pick(partition(floats(12), 6), floats(16), 0, B=4)


GRID, LINE = floats(8, 8), floats(8)
REPEATED = np.lib.stride_tricks.as_strided(floats(8), (8, 8), (0, 4))


@pytest.mark.parametrize(
    ("launch", "kind", "says"),
    [
        (lambda k: k.scale(partition(GRID, (4, 8)), GRID, 1.0), BorrowError, "E0502.*`z`.*`x`"),
        (lambda k: k.scale(partition(GRID[:4], (4, 8)), GRID[3:].T, 1.0), BorrowError, "E0502"),
        (lambda k: k.split(LINE, LINE, floats(8)), BorrowError, "E0499.*`z` and `w`"),
        (lambda k: k.scale(partition(REPEATED, (4, 8)), GRID, 1.0), BorrowError, "share memory"),
        (
            lambda k: k.scale(partition(floats(8, 8), (3, 8)), GRID, 1.0),
            LaunchError,
            "3 is not a power",
        ),
        (lambda k: k.scale(partition(floats(8, 8), (4096, 4096)), GRID, 1.0), LaunchError, "4096"),
        (lambda k: k.scale(partition(floats(8, 8), 8), GRID, 1.0), LaunchError, r"rank 2.*\(8,\)"),
        (lambda k: k.scale(partition(floats(8, 8), (4, 8)), LINE, 1.0), LaunchError, "`x`.*rank 1"),
        (lambda k: k.scale(floats(8, 8), GRID, 1.0), TypeError, r"partition\(z, tile\)"),
        (
            lambda k: k.scale(partition(floats(8, 8), (4, 8)), GRID.astype("f8"), 1.0),
            TypeError,
            "`x`",
        ),
        (
            lambda k: k.scale(partition(floats(8, 8), (2, 2)), GRID, 1.0, S=(4, 8)),
            LaunchError,
            r"\(2, 2\)",
        ),
        (lambda k: k.split(floats(8), floats(8), partition(LINE, 4)), TypeError, "no partition"),
        (lambda k: k.split(floats(12), floats(12), LINE), LaunchError, "8 and 12"),
        (
            lambda k: k.split(floats(6), floats(6), floats(6)),
            LaunchError,
            "% 4 == 0`, but that is 6",
        ),
        (lambda k: k.split(floats(8), floats(12), LINE), LaunchError, r"\(2, 1, 1\).*\(3, 1, 1\)"),
        (lambda k: k.split(floats(8), floats(8), LINE, grid=1), LaunchError, "`grid`"),
        (lambda k: k.pick(partition(floats(4), 4), floats(16), 0), TypeError, "`B=...`"),
        (
            lambda k: k.pick(partition(floats(4), 4), LINE, 0, B=4),
            LaunchError,
            r"\(16,\), not \(8,\)",
        ),
        (lambda k: k.scale(partition(floats(1, 2**19), (4, 8)), GRID, 1.0), LaunchError, "65535"),
    ],
)
def test_a_bad_launch_says_why(kernels, launch, kind, says):
    with pytest.raises(kind, match=says):
        launch(kernels)


def test_a_freed_buffer_is_not_launched_from_memory(kernels):
    context = Context("cpu")
    module, stream = kernels.load(context), context.default_stream()
    z = DeviceBuffer.zeroed(stream, 2, np.int32)
    module.tiles_fill(stream, z)
    z.free()
    with pytest.raises(ValueError, match="freed"):
        module.tiles_fill(stream, z)


@needs_ptxas
def test_ptxas_takes_every_operation():
    source = Path(__file__).with_name("operations.rs").read_text()
    instances = ("floats<f32, 26>", "integers<i64, 18>", "directed<f32, 11>", "directed<f64, 11>")
    assert built(source, instances=instances, cubin=True).bundle.cubin("sm_80")
