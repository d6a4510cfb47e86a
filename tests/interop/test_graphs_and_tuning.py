import numpy as np
import pytest

from oxidec.runtime import (
    BorrowError,
    Context,
    DeviceBuffer,
    LaunchConfig1D,
    LaunchError,
    autotune,
    capture,
    frameworks,
    partition,
    pinned_empty,
)
from oxidec.support import cache


@pytest.fixture
def stream(device):
    return device.new_stream()


def test_a_graph_runs_only_when_launched_and_sees_new_contents(kernels, device, stream):
    module = kernels.load(device)
    launch = module.prepare_axpy(LaunchConfig1D(2, 64))
    x, y, z = (DeviceBuffer.from_host(stream, np.ones(100, np.float32)) for _ in range(3))
    for _ in range(2):
        module.axpy(stream, launch, 0.0, x, y)
        kernels.axpy(0.0, x, z)
    with capture(stream) as graph:
        z.zero(stream)
        module.axpy(stream, launch, 2.0, x, y)
        kernels.axpy(10.0, y, z)
    assert (len(graph), y.to_host()[0]) == (3, 1)
    graph.launch()
    x.copy_from_host(stream, np.full(100, 5, np.float32))
    graph.launch()
    assert (set(y.to_host()), set(z.to_host())) == ({13}, {130})


def test_a_graph_keeps_its_buffers_alive(kernels, stream):
    x = DeviceBuffer.from_host(stream, np.full(100_000, 7, np.float32))
    y = DeviceBuffer.zeroed(stream, 100_000, np.float32)
    with capture(stream) as graph:
        kernels.axpy(1.0, x, y)
    x.free()
    reuses_its_memory = DeviceBuffer.zeroed(stream, 100_000, np.float32)
    graph.launch()
    assert (set(y.to_host()), set(reuses_its_memory.to_host())) == ({7}, {0})


def test_capture_keeps_every_check_and_refuses_to_wait(kernels, stream):
    y = DeviceBuffer.zeroed(stream, 8, np.float32)
    with pytest.raises(BorrowError), capture(stream) as graph:
        kernels.axpy(1.0, y, y)
    with pytest.raises(RuntimeError, match="ended well"):
        graph.launch()
    with pytest.raises(RuntimeError, match="cannot be captured"), capture(stream):
        y.to_host()


def test_pinned_transfers_are_queued_and_can_be_captured(kernels, device, stream):
    source, result = (pinned_empty(device, (4, 25), np.float32) for _ in range(2))
    x, y = (DeviceBuffer.zeroed(stream, (4, 25), np.float32) for _ in range(2))
    with capture(stream) as graph:
        x.copy_from_host(stream, source, wait=False)
        kernels.axpy(3.0, x, y)
        y.copy_to_host(stream, result, wait=False)
    source[:] = np.arange(100).reshape(4, 25)
    graph.launch()
    stream.synchronize()
    np.testing.assert_array_equal(result, 3 * source)


def test_tuning_finds_the_fastest_restores_outputs_and_remembers(kernels, stream, monkeypatch):
    stored, load = {}, cache.load
    monkeypatch.setattr(
        cache, "load", lambda name: stored.get(name) if "tuning" in name else load(name)
    )
    monkeypatch.setattr(cache, "store", stored.__setitem__)

    def increment(y, *, DELAY):
        kernels.slow_increment(y, DELAY=DELAY, grid=1)

    tuned = autotune(DELAY=[13, 100_000, 0])(increment)
    y = DeviceBuffer.zeroed(stream, 64, np.uint32)
    tuned(y)
    assert set(y.to_host()) == {1}
    assert [choice["DELAY"] for choice, _ in tuned.timings] == [0, 100_000, 13]

    later = autotune(DELAY=[13, 100_000, 0])(increment)
    assert (later.best(y), later.timings) == ({"DELAY": 0}, [])
    with pytest.raises(LaunchError, match="DELAY != 13"):
        autotune(DELAY=[13])(increment)(y)


def test_tuning_tells_partitions_and_types_apart_and_works_on_methods():
    class Layer:
        @autotune(choice=[1])
        def run(self, argument, *, choice):
            calls.append(argument)

    calls, layer = [], Layer()
    arguments = [partition(np.zeros(n), 4) for n in (8, 16)] + [np.float32, np.float16]
    for argument in arguments:
        layer.run(argument)
    assert calls == [argument for argument in arguments for _ in ("tried", "run")]


def test_a_replay_is_ordered_with_its_arrays_streams(kernels, monkeypatch):
    def read_as_if_on_a_stream(array):
        view = read(array)
        view.stream = current
        return view

    read, current, orders = frameworks._read_numpy, 5, []
    stream = Context("cpu").default_stream()
    monkeypatch.setattr(frameworks, "_read_numpy", read_as_if_on_a_stream)
    monkeypatch.setattr(stream.backend, "order", lambda *pair: orders.append(pair))
    with capture(stream) as graph:
        kernels.axpy(1.0, np.ones(4, np.float32), np.ones(4, np.float32))
    current = 6
    graph.launch()
    assert orders == [(0, 6), (6, 0)]
