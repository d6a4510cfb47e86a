"""Matrix products on each unit, pipelined and not. On the CPU these run what `sm_80` gets."""

import re
from pathlib import Path

import numpy as np
import pytest
from ir_support import needs_ptxas
from product_checks import FORMATS, check_product, exp2, on_gpu_only, small_numbers
from tile_ir import Program, laid_out
from tile_programs import attention, product

from oxidec.nvptx import ptxas
from oxidec.pliron_like.core.types import F16, F32, I32
from oxidec.pliron_like.core.values import constant
from oxidec.pliron_like.dialects import mir, tile
from oxidec.runtime import KernelPanic, partition


@pytest.mark.parametrize("format", FORMATS)
def test_every_format(place, format):
    check_product(place, format, (80, 48, 272), (64, 32, 32), is_transposed=True)


@pytest.mark.parametrize("shape", [(2, 2, 2), (16, 8, 16), (32, 64, 8), (128, 64, 64)])
def test_tile_shapes(place, shape):
    check_product(place, "f16", (136, 72, 200), shape)


@pytest.mark.parametrize("format", ["bf16", "tf32", "i8"])
def test_operands_that_run_along_their_outer_dimensions(place, format):
    check_product(place, format, (80, 48, 96), (64, 32, 32), fastest=(0, 1))


@pytest.mark.parametrize(("is_transposed", "start"), [(False, 0), (True, 0), (False, 1)])
def test_a_deep_product_is_taken_in_slices(place, is_transposed, start):
    sizes, shape = (72, 40, 1096), (64, 32, 512)
    variant = check_product(place, "f16", sizes, shape, (1, 1), is_transposed, start=start)
    assert not start or variant.shared_bytes <= 48 * 1024


def test_unaligned_tensors_take_the_general_variant(place):
    variant = check_product(place, "f16", (70, 45, 101), (64, 32, 32), start=1)
    assert not variant.conditions


def test_blocks_are_regrouped_without_losing_any(place):
    check_product(place, "f16", (16 * 19, 24, 16), (16, 8, 16))


@on_gpu_only
@pytest.mark.parametrize("seed", range(48))
def test_random_shapes_and_strides(place, seed):
    rng = np.random.default_rng(seed)
    format = rng.choice(["f16", "f16", "bf16", "bf16", "tf32", "i8", "e4m3"]).item()
    shape = [rng.choice(options).item() for options in ([32, 64, 128, 256], [8, 32, 64, 128, 256])]
    shape = [*(shape if shape != [256, 256] else [64, 512]), rng.choice([16, 32, 64]).item()]
    sizes = (rng.integers(1, 40, 3) * rng.choice([16, 16, 16, 13])).tolist()
    check_product(place, format, sizes, shape, rng.integers(0, 2, 2).tolist(), rng.random() < 0.5)


def test_a_batch_with_half_precision_sums(place):
    rng, p = np.random.default_rng(1), Program()
    a, b = (laid_out(small_numbers(rng, shape, np.float16)) for shape in [(2, 64, 16), (2, 16, 16)])
    c = laid_out(np.zeros((2, 64, 16), np.float16))
    lhs, rhs = (p.load_tile(p.tensor(array), array.shape, [0] * 3) for array in (a, b))
    ones = p.splat(constant(F16, 0x3C00), c.shape)
    p.store_tile(p.tensor(c, "exclusive"), p.value(tile.Mma(lhs, rhs, ones, "f16", "f16")), [0] * 3)
    p.run([1], *place)
    np.testing.assert_array_equal(c, a @ b + 1)


def test_a_loop_rounds_its_half_precision_sums_once(place):
    a, b = (laid_out(np.full(shape, 3, np.float16)) for shape in [(64, 1040), (1040, 16)])
    a[:, ::16] = 2
    c = laid_out(np.zeros((64, 16), np.float16))
    program, grid = product(c, a, b, (64, 16, 16), "f16", total=F16)
    program.run(grid, *place)
    assert (c == np.float16(65 * 141)).all()


def test_rings_stay_in_step_through_nested_loops_and_skipped_trips(place):
    rng, p = np.random.default_rng(2), Program()
    a, b = (laid_out(small_numbers(rng, shape, np.float16)) for shape in [(192, 160), (160, 32)])
    c = laid_out(np.zeros((192, 32), np.float32))
    out, lhs, rhs = p.tensor(c, "exclusive"), p.tensor(a), p.tensor(b)

    def row_of_tiles(row):
        def step(k, sums):
            factors = p.load_tile(lhs, (64, 16), [row, k]), p.load_tile(rhs, (16, 32), [k, 0])
            return p.choose(
                p.has_bit(k, 1), [sums], lambda: [p.value(tile.Mma(*factors, sums, "f16", "f16"))]
            )

        (sums,) = p.loop(0, 10, [p.splat(constant(F32, 0), (64, 32))], step)
        p.store_tile(out, p.each(mir.FAdd, sums, sums), [row, 0])
        return []

    p.loop(0, 3, [], row_of_tiles)
    p.run([1], *place)
    is_odd = np.arange(160) // 16 % 2
    np.testing.assert_array_equal(c, 2 * (a * is_odd) @ b)


@pytest.mark.parametrize("rows", [64, 128])
def test_a_buffer_is_kept_for_every_product_that_reads_it(place, rows):
    rng, p = np.random.default_rng(4), Program()
    a, b = (laid_out(small_numbers(rng, s, np.float16)) for s in [(rows, 16 * 9), (16 * 9, 32)])
    c, gram = (laid_out(np.zeros((rows, columns), np.float32)) for columns in (32, rows))
    lhs, rhs = p.tensor(a), p.tensor(b)

    def outer(k, sums, squares):
        left = p.load_tile(lhs, (rows, 16), [0, k])

        def inner(n, sums):
            right = p.load_tile(rhs, (16, 32), [n, 0])
            return [p.value(tile.Mma(left, right, sums, "f16", "f16"))]

        (sums,) = p.loop(0, k, [sums], inner)
        flipped = p.shaped(tile.Permute, (16, rows), left, (1, 0))
        return sums, p.value(tile.Mma(left, flipped, squares, "f16", "f16"))

    results = p.loop(0, 9, [p.splat(constant(F32, 0), out.shape) for out in (c, gram)], outer)
    for out, result in zip((c, gram), results, strict=True):
        p.store_tile(p.tensor(out, "exclusive"), result, [0, 0])
    p.run([1], *place)
    wide, blocks = a.astype(np.float64), b.astype(np.float64).reshape(9, 16, 32)
    np.testing.assert_array_equal(c, wide @ (blocks.cumsum(0) - blocks).reshape(-1, 32))
    np.testing.assert_array_equal(gram, wide @ wide.T)


@pytest.mark.parametrize("is_overwritten", [False, True])
def test_producers_repeat_only_loads_that_nothing_overwrites(is_overwritten):
    p, (a, c) = Program(), (laid_out(np.zeros((32, 32), t)) for t in (np.float16, np.float32))
    source, counter = p.tensor(a), p.tensor(laid_out(np.zeros(1, np.int32)), "exclusive")
    count = p.load_tile(counter, (1,), [0])

    def step(k, sums):
        loaded = p.load_tile(source, a.shape, [0, k])
        return [p.value(tile.Mma(loaded, loaded, sums, "f16", "f16"))]

    trips = p.value(tile.Element(count, constant(I32, 0)))
    (sums,) = p.loop(0, trips, [p.splat(constant(F32, 0), c.shape)], step)
    p.store_tile(p.tensor(c, "exclusive"), sums, [0, 0])
    if is_overwritten:
        p.store_tile(counter, p.each(mir.Add, count, constant(I32, 3)), [0])
    assert ("cp.async" in p.ptx(p.variant_for("sm_80"), "sm_80")) != is_overwritten


@pytest.mark.parametrize(("columns", "guarded"), [(32, 1), (128, 0)])
def test_spare_producers_do_not_copy_a_small_tile_again(columns, guarded):
    """Tiles of 16 x 32 have 64 pieces, and 128 producers."""
    a, b, c = (laid_out(np.zeros((512, 512), np.float16)) for _ in range(3))
    program, _ = product(c, a, b, (16384 // columns, columns, 16), "f16")
    text = program.ptx(program.variant_for("sm_80"), "sm_80")
    assert len(re.findall(r"@%p\d+ cp.async.cg", text)) == guarded


def check_attention(place, sizes, rows, keys, is_causal):
    rng = np.random.default_rng(3)
    q, k, v = (laid_out(rng.normal(0, 0.5, sizes).astype(np.float16)) for _ in range(3))
    out = laid_out(np.zeros_like(q))
    program, grid = attention(out, q, k, v, rows, keys, "f16", exp2, is_causal=is_causal)
    program.run(grid, *place)
    weights = np.exp2(q.astype(np.float64) @ k.transpose(0, 2, 1))
    weights = np.tril(weights) if is_causal else weights
    np.testing.assert_allclose(out, weights / weights.sum(2, keepdims=True) @ v, atol=2e-3)
    return out.tobytes()


@pytest.mark.parametrize(("rows", "keys", "is_causal"), [(64, 32, False), (128, 64, True)])
def test_attention(place, rows, keys, is_causal):
    check_attention(place, (2, 256, 32), rows, keys, is_causal)


@on_gpu_only
@pytest.mark.parametrize("is_causal", [False, True])
def test_warpgroups_that_take_turns_give_the_same_bits_each_time(place, is_causal):
    assert len({check_attention(place, (4, 768, 64), 128, 128, is_causal) for _ in range(3)}) == 1


def test_a_failed_index_check_in_a_pipelined_loop_is_reported(bindings):
    source = Path(__file__).parent.parent / "conformance/kernels/tile-matmul.rs"
    a, b, c = (np.ones(shape, np.float16) for shape in [(16, 256), (128, 8), (16, 8)])
    with pytest.raises(KernelPanic, match="8"):
        bindings(source.read_text()).matmul(partition(c, (16, 8)), a, b, BK=16)


@needs_ptxas
@pytest.mark.parametrize(
    ("target", "wanted"),
    [
        ("sm_80", ["cp.async.cg", "ldmatrix", "mma.sync"]),
        ("sm_90a", ["cp.async.bulk.tensor", "m64n256k16", "wait_group.sync.aligned 1", "stmatrix"]),
    ],
)
def test_a_plain_loop_is_pipelined(target, wanted):
    a, b, c = (laid_out(np.zeros((256, 256), np.float16)) for _ in range(3))
    program, _ = product(c, a, b, (128, 256, 64) if target == "sm_90a" else (64, 64, 32), "f16")
    text = program.ptx(program.variant_for(target), target)
    assert [name for name in wanted if name not in text] == []
    assert ".local" not in text
    ptxas.assemble(text, target)
