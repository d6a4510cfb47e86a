import math
import random
from fractions import Fraction
from unittest import mock

import ml_dtypes
import numpy as np
import pytest
from ir_support import OnCpu, kernel


def elementwise(op, inputs, source, out, target, attributes=""):
    """Runs `op` on each row of the arrays."""
    lines = []
    for n, array in enumerate(inputs):
        lines.append(f"%at{n} = mir.offset %a{n}, %i {{scale = {array.strides[0]}}} : ptr")
        lines.append(f"%x{n} = mir.load %at{n} {{align = 1}} : {source}")
    lines += [
        f"%y = {op} {', '.join(f'%x{n}' for n in range(len(inputs)))} {attributes} : {target}",
        f"%to = mir.offset %out, %i {{scale = {out.strides[0]}}} : ptr",
        "mir.store %to, %y {align = 1}\ncf.return",
    ]
    parameters = "".join(f"a{n}: shared, " for n in range(len(inputs))) + "out: exclusive"
    assert OnCpu(kernel(parameters, "\n".join(lines)))(len(out), 1, *inputs, out) is None
    return out


def wide(numbers):
    return np.array([divmod(n % 2**128, 2**64)[::-1] for n in numbers], np.uint64)


def samples(seed, signed):
    generator = random.Random(seed)
    found = [generator.getrandbits(generator.randint(1, 128 - signed)) | 1 for _ in range(200)]
    found += [2**100 + 2**76, 2**100 + 2**76 + 1, 2**100 + 2**47 + 1, 2**127 - 1]
    return [n * generator.choice([1, -1]) if signed else n for n in found]


@pytest.mark.parametrize("op", ["udiv", "urem", "sdiv", "srem"])
def test_wide_division(op):
    left, right = samples(1, op[0] == "s"), samples(2, op[0] == "s")
    quotients = [math.trunc(Fraction(a, b)) for a, b in zip(left, right, strict=True)]
    rests = [a - q * b for a, b, q in zip(left, right, quotients, strict=True)]
    out = elementwise(f"mir.{op}", [wide(left), wide(right)], "i128", wide(left), "i128")
    assert (out == wide(quotients if "div" in op else rests)).all()


@pytest.mark.parametrize("sign", ["signed", "unsigned"])
@pytest.mark.parametrize(("type", "dtype", "digits"), [("f32", "f4", 24), ("f64", "f8", 53)])
def test_wide_integers_round_once(sign, type, dtype, digits):
    numbers = [n for n in samples(3, sign == "signed") if n < 2**127] + [0]
    steps = [2 ** max(abs(n).bit_length() - digits, 0) for n in numbers]
    expected = [round(Fraction(n, step)) * step for n, step in zip(numbers, steps, strict=True)]
    out = np.zeros(len(numbers), dtype)
    elementwise(f"mir.{sign}_to_float", [wide(numbers)], "i128", out, type)
    assert [int(x) for x in out] == expected


@pytest.mark.parametrize(
    ("sign", "lowest", "highest"), [("signed", -(2**127), 2**127 - 1), ("unsigned", 0, 2**128 - 1)]
)
def test_floats_saturate_to_wide_integers(sign, lowest, highest):
    finite = [*map(float, samples(4, True)), -0.9, 1.9, 2.0**127, -(2.0**127), 2.0**128, -1e300]
    expected = [min(max(int(x), lowest), highest) for x in finite] + [0, highest, lowest]
    numbers = np.array([*finite, math.nan, math.inf, -math.inf])
    out = elementwise(f"mir.float_to_{sign}", [numbers], "f64", wide([0] * len(numbers)), "i128")
    assert (out == wide(expected)).all()


@pytest.mark.parametrize(("type", "dtype"), [("f16", np.float16), ("bf16", ml_dtypes.bfloat16)])
def test_narrow_floats_match_numpy(type, dtype):
    left, right = np.random.default_rng(0).normal(0, 30, (2, 500)).astype(dtype)
    assert (elementwise("mir.fmul", [left, right], type, left * 0, type) == left * right).all()
    remainders = np.fmod(left.astype("f4"), right.astype("f4")).astype(dtype)
    assert (elementwise("mir.frem", [left, right], type, left * 0, type) == remainders).all()


def test_doubles_round_once_to_half():
    halves = np.arange(0x7C00, dtype=np.uint16).view(np.float16).astype("f8")
    ties = (halves[1:] + halves[:-1]) / 2
    numbers = np.concatenate([ties, -ties * (1 + 2**-40), ties * (1 - 2**-40), [65520, 1e300]])
    out = elementwise("mir.float_cast", [numbers], "f64", np.zeros(len(numbers), "f2"), "f16")
    with np.errstate(over="ignore"):
        assert (out == numbers.astype("f2")).all()


def test_the_software_half_conversions_match_numpy():
    """A machine with half instructions would otherwise never run them."""

    def convert(symbol, numbers, source, target, dtype):
        spec = f'{{spec = InstructionSpec(name = "convert", host = "{symbol}")}}'
        out = np.zeros(len(numbers), dtype)
        return elementwise("gpu.instruction", [numbers], source, out, target, spec)

    halves = np.arange(1 << 16, dtype=np.uint16).view("f2")
    singles = np.random.default_rng(0).integers(0, 1 << 20, 50_000, np.uint32) << 12
    with mock.patch("oxidec.cpu.requirements._has"), np.errstate(all="ignore"):
        widened = convert("__extendhfsf2", halves, "f16", "f32", "f4")
        narrowed = convert("__truncsfhf2", singles.view("f4"), "f32", "f16", "f2")
        assert np.array_equal(widened, halves.astype("f4"), equal_nan=True)
        assert np.array_equal(narrowed, singles.view("f4").astype("f2"), equal_nan=True)
