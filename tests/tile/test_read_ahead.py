"""Loops that load the tiles of several trips at once."""

import re

import numpy as np
import pytest
from tile_ir import Program, laid_out

from oxidec.pliron_like.core.types import I32
from oxidec.pliron_like.core.values import constant
from oxidec.pliron_like.dialects import mir, tile
from oxidec.runtime import DeviceBuffer, KernelPanic, partition

SOURCE = """
#[cutile::module]
mod kernels {
    use cutile::core::*;

    #[cutile::entry]
    fn fold(z: &mut Tensor<i32, { [1, 128] }>, first: i32, end: i32, x: &Tensor<i32, {[-1, -1]}>) {
        let (rows, three) = (x.partition(shape![1, 128]), 3.broadcast(z.shape()));
        let (mut total, mut other) = (z.load(), 0);
        for i in first..end {
            total = total * three + rows.load([i, 0]) - rows.load([other / 2, 0]);
            other += 1;
        }
        for i in (first..end).step_by(2) {
            total = total * three + rows.load([i, 0]);
        }
        z.store(total + other.broadcast(z.shape()));
    }
}
"""


def running_sums(rows, is_in_place):
    p, data = Program(), laid_out(np.arange(rows * 128, dtype=np.int32).reshape(rows, 128))
    out = data if is_in_place else laid_out(np.zeros_like(data))
    source = p.tensor(data, "exclusive" if is_in_place else "shared")
    target = source if is_in_place else p.tensor(out, "exclusive")

    def step(k, total):
        total = p.each(mir.Add, total, p.load_tile(source, (1, 128), [k, 0]))
        p.store_tile(target, total, [p.add(k, 1), 0])
        return [total]

    p.loop(0, p.tiles_along(source, 0, 1), [p.splat(constant(I32, 0), (1, 128))], step)
    return p, data.copy(), out


@pytest.mark.parametrize("is_in_place", [False, True])
def test_only_memory_that_nothing_writes_is_read_ahead(place, is_in_place):
    p, data, out = running_sums(19, is_in_place)
    want, total = data if is_in_place else np.zeros_like(data), 0
    for k in range(18):
        want[k + 1] = total = total + data[k]
    p.run([1], *place)
    np.testing.assert_array_equal(out, want)


def test_the_loads_of_several_trips_come_first():
    p, _, _ = running_sums(19, False)
    text = p.ptx(p.variant_for("sm_80"), "sm_80")
    assert ["ld"] * 8 + ["st"] * 8 in _windows(re.findall(r"(ld|st)\.global", text), 16)
    assert ".minnctapersm 1" in text


@pytest.mark.parametrize(("step", "is_aligned"), [(128, True), (130, False)])
def test_a_pointer_that_a_loop_advances_is_aligned_if_its_steps_are(place, step, is_aligned):
    p, data = Program(), laid_out(np.arange(2048, dtype=np.int32))
    out = laid_out(np.zeros(128, np.int32))
    source, type = p.tensor(data), tile.tile_type(I32, (128,))

    def add_next(_, pointer, total):
        loaded = p.value(tile.Load(type, pointer, [constant(I32, n) for n in (128, 1, 0)]))
        return p.offset(pointer, 4 * step), p.each(mir.Add, total, loaded)

    _, total = p.loop(0, 11, [source.base, p.splat(constant(I32, 0), (128,))], add_next)
    p.store_tile(p.tensor(out, "exclusive"), total, [0])
    p.run([1], *place)
    np.testing.assert_array_equal(out, sum(data[k * step :][:128] for k in range(11)))
    text = p.ptx(p.variant_for("sm_80"), "sm_80")
    assert ("ld.global.nc.v4" in text) == is_aligned


def _windows(items, length):
    return [items[start : start + length] for start in range(len(items))]


def test_every_count_of_trips_gives_what_one_at_a_time_would(bindings, device):
    module, stream = bindings(SOURCE).load(device), device.default_stream()
    x = np.random.default_rng(0).integers(-9, 9, (20, 128), np.int32)
    for first, end in [(5, 2), (2**31 - 2, -(2**31)), *((3, end) for end in range(3, 21))]:
        want = np.ones(128, np.int32)
        z = DeviceBuffer.from_host(stream, want[None])
        for other, i in enumerate(range(first, end)):
            want = want * 3 + x[i] - x[other // 2]
        for i in range(first, end, 2):
            want = want * 3 + x[i]
        module.fold(stream, partition(z, (1, 128)), first, end, DeviceBuffer.from_host(stream, x))
        np.testing.assert_array_equal(z.to_host(stream)[0], want + max(0, end - first))


def test_the_first_index_outside_is_the_one_reported(bindings):
    z, x = np.zeros((1, 128), np.int32), np.zeros((10, 128), np.int32)
    with pytest.raises(KernelPanic, match="has 10 tiles but the index is 10"):
        bindings(SOURCE).fold(partition(z, (1, 128)), 0, 64, x)
