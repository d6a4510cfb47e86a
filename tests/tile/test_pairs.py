"""Blocks that fetch their common tiles together, on Hopper."""

from pathlib import Path

import numpy as np
import pytest
from ir_support import needs_ptxas
from product_checks import check_product, exp2, on_gpu_only, small_numbers
from tile_ir import Program, laid_out
from tile_programs import attention, product

from oxidec.nvptx import ptxas
from oxidec.pliron_like.core.types import F32
from oxidec.pliron_like.core.values import constant
from oxidec.pliron_like.dialects import tile
from oxidec.runtime import DeviceBuffer, partition

MATMUL = Path(__file__).parent.parent / "conformance/kernels/tile-matmul.rs"


def zeros(count, *shape):
    return [laid_out(np.zeros(shape, np.float16)) for _ in range(count)]


@needs_ptxas
def test_only_the_tile_that_neighbours_have_in_common_is_multicast():
    program, _ = product(*zeros(3, 256, 256), (64, 64, 64), "f16")
    variant = program.variant_for("sm_90a")
    text = program.ptx(variant, "sm_90a")
    assert variant.paired_axis == 0
    assert (text.count("cp.async.bulk.tensor"), text.count("multicast")) == (2, 1)
    ptxas.assemble(text, "sm_90a")


@pytest.mark.parametrize(("target", "shape"), [("sm_80", (64, 64, 64)), ("sm_90a", (128, 256, 64))])
def test_other_targets_and_large_tiles_are_not_paired(target, shape):
    program, _ = product(*zeros(3, 256, 256), shape, "f16")
    assert program.variant_for(target).paired_axis is None


@pytest.mark.parametrize(("is_causal", "axis"), [(False, 0), (True, None)])
def test_blocks_that_make_different_numbers_of_trips_are_not_paired(is_causal, axis):
    program, _ = attention(*zeros(4, 2, 256, 32), 64, 32, "f16", exp2, is_causal=is_causal)
    assert program.variant_for("sm_90a").paired_axis == axis


@on_gpu_only
@pytest.mark.parametrize("rows", [64 * 2, 64 * 3, 64 * 35 + 8])
@pytest.mark.parametrize("depth", [8, 64 * 2, 64 * 21 + 8])
def test_even_and_odd_grids_with_few_and_many_trips(place, rows, depth):
    check_product(place, "f16", (rows, 128 * 3, depth), (64, 128, 64))


def test_a_pair_may_end_with_buffers_that_no_product_read(place):
    rng, p = np.random.default_rng(5), Program()
    a, b = (laid_out(small_numbers(rng, s, np.float16)) for s in [(256, 16 * 11), (16 * 11, 32)])
    c = laid_out(np.zeros((256, 32), np.float32))
    out, lhs, rhs, row = (
        p.tensor(c, "exclusive"),
        p.tensor(a),
        p.tensor(b),
        p.value(tile.BlockId(0)),
    )

    def step(k, sums):
        factors = p.load_tile(lhs, (64, 16), [row, k]), p.load_tile(rhs, (16, 32), [k, 0])
        return p.choose(
            p.has_bit(k, 1), [sums], lambda: [p.value(tile.Mma(*factors, sums, "f16", "f16"))]
        )

    (sums,) = p.loop(0, 11, [p.splat(constant(F32, 0), (64, 32))], step)
    p.store_tile(out, sums, [row, 0])
    assert p.variant_for("sm_90a").paired_axis is not None
    p.run([4], *place)
    np.testing.assert_array_equal(c, (a * (np.arange(176) // 16 % 2)) @ b)


@pytest.mark.parametrize("place", [pytest.param("sm_90a", marks=pytest.mark.gpu)], indirect=True)
@pytest.mark.parametrize("rows", [64 * 32, 64 * 33])
def test_the_launcher_takes_large_grids_whether_they_pair_or_not(place, bindings, rows):
    rng, stream = np.random.default_rng(6), place[0].new_stream()
    a, b = (small_numbers(rng, shape, np.float16) for shape in [(rows, 8200), (8200, 1024)])
    c, *inputs = (DeviceBuffer.from_host(stream, x) for x in (*zeros(1, rows, 1024), a, b))
    module = bindings(MATMUL.read_text()).load(stream.context)
    module.matmul(stream, partition(c, (64, 64)), *inputs, BK=32)
    want = a.astype(np.float32) @ b.astype(np.float32)
    np.testing.assert_array_equal(c.to_host(stream), want.astype(np.float16))
