"""A repeated launch takes a short path, which must never be told from the long one."""

import numpy as np
import pytest
from compiling import build_bindings

from oxidec.runtime import BorrowError, DeviceBuffer, capture, partition
from oxidec.runtime.tile.launch import TileLauncher

SOURCE = """
#[cutile::module]
mod tiles {
    use cutile::core::*;

    #[cutile::entry]
    fn axpy<const B: i32>(z: &mut Tensor<f32, { [B] }>, x: &Tensor<f32, { [-1] }>, a: i32) {
        let old = z.load();
        z.store(old + x.load_like(z) * (a as f32).broadcast(z.shape()));
    }
}
"""
ENOUGH = 4


class Counter:
    """As a tensor of one element does, it stands for a number and is hashed by identity."""

    def __index__(self):
        return self.value

    def __repr__(self):
        return f"Counter({self.value})"


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    return build_bindings(SOURCE, tmp_path_factory.mktemp("replays"))


@pytest.fixture
def general_launches(monkeypatch):
    calls, launch = [], TileLauncher.launch
    monkeypatch.setattr(TileLauncher, "launch", lambda *all: calls.append(1) or launch(*all))
    return calls


@pytest.fixture
def warm(kernels, device):
    """A stream, and an output to which `x` has been added `ENOUGH` times."""
    stream = device.default_stream()
    z, x = (DeviceBuffer.from_host(stream, np.full(64, n, np.float32)) for n in (0, 1))
    for _ in range(ENOUGH):
        kernels.axpy(partition(z, 16), x, 1)
    return stream, z, x


def test_a_repeat_skips_the_general_path(kernels, warm, general_launches):
    stream, z, x = warm
    kernels.axpy(partition(z, 16), x, 1)
    assert not general_launches
    for _ in range(ENOUGH):
        kernels.load(stream.context).axpy(stream, partition(z, 16), x, 1)
    assert set(z.to_host()) == {2 * ENOUGH + 1}


def test_any_change_is_seen(kernels, warm):
    stream, z, x = warm
    kernels.axpy(partition(z, 16), x, 2)
    kernels.axpy(partition(z[:32], 16), x, 1)
    kernels.axpy(partition(z, 16), DeviceBuffer.zeroed(stream, 64, "float32"), 1)
    assert list(z.to_host()) == [ENOUGH + 3] * 32 + [ENOUGH + 2] * 32
    with pytest.raises(BorrowError):
        kernels.axpy(partition(z, 16), z, 1)
    with pytest.raises(TypeError):
        kernels.axpy(partition(z, 16), x.view("int32"), 1)
    x.free()
    with pytest.raises(ValueError, match="freed"):
        kernels.axpy(partition(z, 16), x, 1)


def test_a_grid_that_changes_in_place_is_read_again(kernels, warm):
    _, z, x = warm
    grid = Counter()
    for grid.value in [1] * ENOUGH + [2]:
        kernels.axpy(partition(z, 16, prefix=True), x, 1, grid=grid)
    assert list(z.to_host()[::16]) == [2 * ENOUGH + 1, ENOUGH + 1, ENOUGH, ENOUGH]


def test_a_capture_records_a_repeat_instead_of_running_it(kernels, warm):
    stream, z, x = warm
    with capture(stream) as graph:
        kernels.axpy(partition(z, 16), x, 1)
    assert set(z.to_host()) == {ENOUGH}
    graph.launch(stream)
    assert set(z.to_host()) == {ENOUGH + 1}


@pytest.mark.gpu
def test_tensors_keep_their_stream_version_and_scalar(kernels, general_launches):
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    z, x, a = torch.zeros(64, device="cuda"), torch.ones(128, device="cuda"), torch.tensor(1)
    for _ in range(ENOUGH):
        kernels.axpy(partition(z, 16), x[:64], 1)
    assert (len(general_launches), z._version) == (2, ENOUGH)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        kernels.axpy(partition(z, 16), x[:64], 1)
    assert set(z.tolist()) == {ENOUGH}
    graph.replay()
    x[1::2] = 100
    for _ in range(ENOUGH):
        kernels.axpy(partition(z, 16), x[::2], a.add_(1))
    assert set(z.tolist()) == {ENOUGH + 1 + 2 + 3 + 4 + 5}


@pytest.mark.gpu
def test_cupy_arrays_repeat_too(kernels, general_launches):
    cupy = pytest.importorskip("cupy")
    z, x = cupy.zeros(64, "float32"), cupy.ones(64, "float32")
    for _ in range(ENOUGH):
        kernels.axpy(partition(z, 16), x, 3)
    assert (len(general_launches), set(z.tolist())) == (2, {3 * ENOUGH})
