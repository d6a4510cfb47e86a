"""Memory order, atomics, variants and limits, on kernels built in the tile dialect."""

import mmap

import numpy as np
import pytest
from tile_ir import Program, laid_out

from oxidec.diagnostics.diagnostic import DiagnosticSink
from oxidec.pliron_like.core.types import F32, I32, I64
from oxidec.pliron_like.core.values import TRUE, constant
from oxidec.pliron_like.dialects import gpu, mir, tile
from oxidec.tile.lower import check_kernel


def addition(c, a, b, length):
    p = Program()
    out, lhs, rhs, index = p.tensor(c, "exclusive"), p.tensor(a), p.tensor(b), [p.block_id()]
    terms = (p.load_tile(tensor, (length,), index) for tensor in (lhs, rhs))
    p.store_tile(out, p.each(mir.FAdd, *terms), index)
    return p


def pointers(p, tensor, positions):
    def address(b, position, base):
        return b.value(mir.Offset(base, b.resize(position, I64), tensor.array.itemsize))

    return p.map(address, positions, tensor.base), p.splat(TRUE, positions.type.shape)


@pytest.mark.parametrize(("count", "start"), [(1400, 0), (1401, 0), (1400, 1)])
def test_small_blocks_are_merged_and_vectors_need_alignment(place, count, start):
    a, b, c = (laid_out(np.arange(count, dtype=np.float32) * n, start=start) for n in (1, 2, 0))
    variant = addition(c, a, b, 128).run([11], *place)
    np.testing.assert_array_equal(c, a + b)
    assert variant.merged_blocks > 1
    assert bool(variant.conditions) == (count % 4 == 0 and start == 0)


def test_an_aligned_addition_moves_whole_vectors_and_uses_no_shared_memory():
    p = addition(*(laid_out(np.zeros(4096, np.float32)) for _ in range(3)), 1024)
    variant = p.variant_for("sm_80")
    text = p.ptx(variant, "sm_80")
    assert text.count("ld.global.nc.v4") == text.count("ld.global") == 4
    assert variant.shared_bytes == 0 and "bar" not in text


def test_elements_beyond_32_bits_are_reached():
    count = 2**32 + 100
    far, near, p = (
        np.frombuffer(mmap.mmap(-1, count), np.int8),
        laid_out(np.ones(64, np.int8)),
        Program(),
    )
    far[-40:] = 9
    source, index = p.tensor(far), count // 64
    p.store_tile(p.tensor(near, "exclusive"), p.load_tile(source, (64,), [index], 5), [0])
    p.run([1])
    assert near.tolist() == [9] * 36 + [5] * 28


@pytest.mark.parametrize("index", [-1, 2, 2**31 - 1, -(2**31)])
def test_a_tile_outside_its_tensor_is_padding_and_is_not_stored(place, index):
    data, seen, p = laid_out(np.ones(128, np.int32)), laid_out(np.ones(64, np.int32)), Program()
    tensor, before = p.tensor(data, "exclusive"), data.base.copy()
    at = [p.add(p.block_id(), index)]
    p.store_tile(p.tensor(seen, "exclusive"), p.load_tile(tensor, (64,), at, 7), [0])
    p.store_tile(tensor, p.iota(I32, (64,)), at)
    p.run([1], *place)
    assert (seen == 7).all() and (data.base == before).all()


def test_a_transpose_in_place_sees_its_own_stores(place):
    data, p = laid_out(np.arange(4096, dtype=np.int32).reshape(64, 64)), Program()
    tensor, want = p.tensor(data, "exclusive"), data.T.copy()

    def flip(_):
        loaded = p.load_tile(tensor, (64, 64), [0, 0])
        p.store_tile(tensor, p.shaped(tile.Permute, (64, 64), loaded, (1, 0)), [0, 0])
        return []

    p.loop(0, 3, [], flip)
    p.run([1], *place)
    np.testing.assert_array_equal(data, want)


def test_an_exchange_too_large_for_shared_memory_goes_in_rounds(place):
    source = laid_out(np.arange(256 * 128, dtype=np.int32).reshape(256, 128))
    out, p = laid_out(np.zeros((128, 256), np.int32)), Program()
    flipped = p.shaped(
        tile.Permute, out.shape, p.load_tile(p.tensor(source), source.shape, [0, 0]), (1, 0)
    )
    p.store_tile(p.tensor(out, "exclusive"), flipped, [0, 0])
    assert p.run([1], *place).shared_bytes <= 32 * 1024
    np.testing.assert_array_equal(out, source.T)


@pytest.mark.parametrize("length", [1, 4, 512])
def test_an_atomic_happens_once_for_each_element(place, length):
    counts, tickets, p = (
        laid_out(np.zeros(2, np.int32)),
        laid_out(np.zeros(5 * length, np.int32)),
        Program(),
    )
    wide = laid_out(np.zeros(5 * 2048, np.int32))
    bins = p.map(lambda b, n: b.both(n, 1), p.iota(I32, (length,)))
    ones = p.splat(constant(I32, 1), (length,))
    old = p.value(tile.AtomicUpdate(*pointers(p, p.tensor(counts, "raw"), bins), ones, "add"))
    p.store_tile(p.tensor(tickets, "exclusive"), old, [p.block_id()])
    first = p.splat(p.value(tile.Element(old, constant(I32, 0))), (2048,))
    p.store_tile(p.tensor(wide, "exclusive"), first, [p.block_id()])
    p.run([5], *place)
    evens = tickets.reshape(5, length)[:, ::2]
    assert counts.tolist() == [evens.size, tickets.size - evens.size]
    assert sorted(evens.flat) == list(range(evens.size))
    assert (wide.reshape(5, 2048) == evens[:, :1]).all()


def test_compare_exchange_lets_one_block_win(place):
    flag, olds, p = laid_out(np.zeros(1, np.int32)), laid_out(np.zeros(20, np.int32)), Program()
    zero, own = (p.splat(value, (1,)) for value in (constant(I32, 0), p.add(p.block_id(), 1)))
    old = p.value(
        tile.CompareExchange(*pointers(p, p.tensor(flag, "raw"), zero), zero, own, "acq_rel")
    )
    p.store_tile(p.tensor(olds, "exclusive"), old, [p.block_id()])
    p.run([20], *place)
    assert olds.tolist() == [0 if block + 1 == flag[0] else flag[0] for block in range(20)]


def test_a_block_prints_once(capfd):
    p = addition(*(laid_out(np.zeros(1024, np.float32)) for _ in range(3)), 1024)
    p.emit(gpu.Printf("block %d\n", [p.block_id()]))
    p.run([1])
    assert capfd.readouterr().out == "block 0\n"


@pytest.mark.parametrize(
    ("shape", "code", "words"),
    [
        ((128, 256), None, ""),
        ((256, 512), "OX0221", "[128, 256]"),
        ((1024, 1024), "OX0220", "1,048,576"),
    ],
)
def test_a_large_tile_is_reported_with_its_numbers(shape, code, words):
    p, sink = Program(), DiagnosticSink()
    tensor = p.tensor(np.zeros((1, 1), np.float32))
    p.value(tile.Load(tile.tile_type(F32, shape), tensor.base, [*tensor.geometry, *tensor.extents]))
    check_kernel(p.kernel, sink)
    assert [found.code for found in sink.diagnostics] == [code] * bool(code)
    assert words in repr([messages_of(found) for found in sink.diagnostics])


def messages_of(diagnostic):
    return [diagnostic.message, *(child.message for child in diagnostic.children)]
