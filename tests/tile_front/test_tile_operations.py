"""The library's operations against NumPy."""

import ctypes
from fractions import Fraction
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from compiling import build_bindings

from oxidec.runtime import DeviceBuffer, partition


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    source = Path(__file__).with_name("operations.rs").read_text()
    return build_bindings(source, tmp_path_factory.mktemp("operations"))


@pytest.fixture
def run(kernels, device):
    """Gives the arrays as the kernel leaves them. The first is cut into any `tile`."""
    module, stream = kernels.load(device).unsafe, device.default_stream()

    def launch(name, *values, tile=None, **keywords):
        arguments = [
            DeviceBuffer.from_host(stream, v) if isinstance(v, np.ndarray) else v for v in values
        ]
        first = (
            tile(arguments[0])
            if callable(tile)
            else partition(arguments[0], tile)
            if tile
            else arguments[0]
        )
        getattr(module, name)(stream, first, *arguments[1:], **keywords)
        return [each.to_host(stream) for each in arguments if isinstance(each, DeviceBuffer)]

    return launch


def rows_of(run, name, count, inputs):
    return run(name, np.zeros((count, 32), inputs.dtype), inputs, tile=(count, 32))[0]


def float_inputs(dtype):
    random = np.random.default_rng(1)
    return np.stack([random.normal(0, 2, 32), random.uniform(0.1, 4, 32)]).astype(dtype)


@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(np.float32, 2e-6), (np.float16, 2e-3), (ml_dtypes.bfloat16, 8e-3)]
)
def test_floats(run, dtype, tolerance):
    a, b = (inputs := float_inputs(dtype)).astype(np.float64)
    expected = [a + b, a - b, a * b, a / b, np.fmod(a, b), -a, abs(a), np.floor(a), np.ceil(a)]
    expected += [np.exp(a), 2**a, np.log(b), np.log2(b), b**0.5, b**-0.5, np.sin(a), np.cos(a)]
    expected += [np.tanh(a), b**a, np.arctan2(a, b), a / b, a * b + a, np.maximum(a, b)]
    expected += [np.minimum(a, b), a <= b, np.where(a > b, a, -b)]
    found = rows_of(run, "floats", len(expected), inputs).astype(np.float64)
    np.testing.assert_allclose(found, expected, rtol=tolerance, atol=1e-7)


@pytest.mark.parametrize("dtype", [np.int32, np.uint8])
def test_integers(run, dtype):
    limits, random = np.iinfo(dtype), np.random.default_rng(2)
    a, b = random.integers(limits.min, limits.max, (2, 32))
    b, by = b >> random.integers(0, limits.bits, 32) | 1, random.integers(0, limits.bits, 32)
    quotient = (a - np.fmod(a, b)) // b
    expected = [
        a + b,
        a - b,
        a * b,
        quotient,
        np.fmod(a, b),
        a & b,
        a | b,
        a ^ b,
        ~a,
        a << by,
        a >> by,
    ]
    expected += [a * b >> limits.bits, a // b, -(-a // b), np.minimum(a, b), abs(a), a >= b, 0 * a]
    found = rows_of(run, "integers", len(expected), np.stack([a, b, by]).astype(dtype))
    np.testing.assert_array_equal(found, np.array(expected).astype(dtype))


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_directed_rounding_brackets_the_exact_result(run, dtype):
    inputs = float_inputs(dtype)
    for column, operands in zip(rows_of(run, "directed", 11, inputs).T, inputs.T, strict=True):
        (a, b), found = (list(map(Fraction, each.tolist())) for each in (operands, column))
        for first, exact in ((0, a + b), (3, a * b), (6, a / b)):
            down, up, inwards = found[first : first + 3]
            assert down <= exact <= up and inwards == (down if exact > 0 else up)
            assert (
                down == exact == up
                or np.nextafter(column[first], dtype(np.inf)) == column[first + 1]
            )
        assert found[9] ** 2 <= b <= found[10] ** 2
        assert np.nextafter(column[9], dtype(np.inf)) >= column[10]


def test_comparisons_with_nan(run):
    a, b = inputs = np.tile(np.float32([[1, np.nan, 2, 3], [1, 1, np.nan, 2]]), 8)
    found = run("comparisons", np.zeros((4, 32), bool), inputs)[0]
    expected = [(a < b) | (a > b), ~(a >= b), ~np.isnan(a + b), np.fmax(a, b) != b]
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("small", [ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2])
def test_fp8_converts_both_ways(run, small):
    codes = np.arange(256, dtype=np.uint8).view(small)
    values = run("convert", np.zeros(256, np.float32), codes)[0]
    np.testing.assert_array_equal(values, codes.astype(np.float32))

    exact = np.sort(values[np.isfinite(values)])
    halves = (exact[1:] + exact[:-1]) / 2
    wide = np.concatenate([exact, halves, halves * 1.001, halves * 0.999, np.float32([1e9, -1e9])])
    found = run("convert", np.zeros(len(wide), small), wide)[0]
    expected = wide.clip(exact[0], exact[-1]).astype(small)
    np.testing.assert_array_equal(found.view(np.uint8), expected.view(np.uint8))


def test_tf32_rounds_to_nearest_even(run):
    wide = np.float32([1 + 2**-11, 1 + 3 * 2**-11, -1 - 2**-11 - 2**-20])
    found = run("convert", np.zeros(3, np.float32), wide, E="tf32")[0]
    assert found.tolist() == [1, 1 + 2**-9, -1 - 2**-10]


def test_structure(run):
    t = np.random.default_rng(3).integers(0, 100, (4, 8), np.int32)
    sums = t.sum(1, keepdims=True)
    expected = [t.reshape(2, 4, 4).transpose(2, 0, 1), np.hstack([t[2:], t[2:]]), sums + 0 * t]
    expected += [
        t.min(0) + 0 * t,
        sums + 7 * 5 + 0 * t,
        t.cumsum(1),
        np.maximum.accumulate(t[::-1])[::-1],
    ]
    expected += [t + 0x01010101, t.T, np.arange(32)]
    found = run("structure", np.zeros((10, 32), np.int32), t, 5)[0]
    np.testing.assert_array_equal(found, [each.ravel() for each in expected])


def test_a_block_scaled_product(run):
    random = np.random.default_rng(4)
    packed, exponents = random.integers(0, 256, (16, 16), np.uint8), random.integers(-2, 3, (16, 2))
    nibbles = np.stack([packed & 15, packed >> 4], 2).reshape(16, 32)
    a = nibbles.view(ml_dtypes.float4_e2m1fn).astype(np.float64) * np.repeat(2.0**exponents, 16, 1)
    scales = (exponents + 127).astype(np.uint8).view(ml_dtypes.float8_e8m0fnu)
    found = run("scaled_fp4", np.ones((16, 16), np.float32), packed, scales)[0]
    np.testing.assert_array_equal(found, a @ a.T + 1)


def test_ordinary_rust(run):
    x = np.arange(80, dtype=np.float32)
    found = run("ordinary_rust", x, np.int32([3, 0, 1, 9, 5]))[0]
    np.testing.assert_array_equal(found, np.where(x // 32 == 1, x, (x + 3) * 2 + 1))


def test_short_loops_may_index_an_array_of_tiles(run):
    x = np.arange(5 * 3 * 32, dtype=np.float32) ** 2 % 101
    a, b, c = x.reshape(5, 3, 32).sum(0) + np.arange(3)[:, None]
    np.testing.assert_array_equal(run("arrays_of_tiles", np.zeros(32, np.float32), x)[0], c - b + a)


def test_pointers_atomics_and_globals(run):
    keys = np.random.default_rng(5).integers(0, 7, 150, np.int32)
    bins, _, tickets = run(
        "histogram", np.zeros(7, np.float32), keys, np.zeros(5, np.int32), 150, grid=5
    )
    np.testing.assert_array_equal(bins, np.bincount(keys))
    assert sorted(tickets - tickets.min()) == [0, 1, 2, 3, 4]


def test_a_view_of_a_raw_pointer(run):
    x = np.arange(13 * 20, dtype=np.float32).reshape(13, 20)
    found = run("transpose_raw", np.zeros((20, 13), np.float32), x, 13, 20, grid=(4, 2))[0]
    np.testing.assert_array_equal(found, x.T)


@pytest.mark.parametrize(
    ("shape", "expected"),
    [((2, 1), [[0, 2, 4], [1, 3, 5], [6, 7, 8]]), ((1, 0), [[0, 0, 0], [1, 1, 1], [2, 2, 2]])],
)
def test_a_map_orders_the_tiles(run, shape, expected):
    found = run(
        "owners", np.zeros((6, 5), np.int32), tile=lambda out: partition(out, (2, 2)).map(shape, 2)
    )[0]
    np.testing.assert_array_equal(found, np.kron(expected, np.ones((2, 2)))[:, :5])


def test_printing(run, device, capfd):
    run("report", np.float16([1.5, -2]), grid=1)
    device.synchronize()
    ctypes.CDLL(None).fflush(None)
    assert capfd.readouterr().out == "block 0 has [1.500000, -2.000000], 100%\n"
