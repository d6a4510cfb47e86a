"""Rounded, approximate and packed arithmetic, and conversions, against exact fractions."""

import math
import operator
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from instruction_tables import (
    FORMATS,
    clamped,
    differences,
    flushed,
    hard_operands,
    rounded,
    run_table,
    table_kernel,
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

MODES = ("rn", "rz", "rm", "rp")
EXACT = {
    "add": (2, operator.add),
    "sub": (2, operator.sub),
    "mul": (2, operator.mul),
    "div": (2, operator.truediv),
    "fma": (3, lambda a, b, c: a * b + c),
    "rcp": (1, lambda a: 1 / a),
    "sqrt": (1, np.sqrt),
    "neg": (1, operator.neg),
    "abs": (1, abs),
    "min": (2, min),
    "max": (2, max),
}
APPROXIMATED = {
    "ex2": np.exp2,
    "lg2": np.log2,
    "sin": np.sin,
    "cos": np.cos,
    "sqrt": np.sqrt,
    "rsqrt": lambda a: a**-0.5,
    "tanh": np.tanh,
    "rcp": np.reciprocal,
}


def names(*choices):
    """Every way to take one word from each, where `-` is none."""
    joined = [""]
    for words in choices:
        joined = [f"{start}_{word}" for start in joined for word in words.split()]
    return [name.replace("_-", "")[1:] for name in joined]


ROUNDED = "add mul div fma rcp sqrt", " ".join(MODES)
EXTREMA = "- nan", "- xorsign_abs"
PACKED = names("add sub mul neg abs fma fma_relu")
FAMILIES = {
    "f32": [
        *names(*ROUNDED, "- ftz"),
        *names("add fma", ROUNDED[1], "sat ftz_sat"),
        *names("min max", "- ftz", "- nan", "xorsign_abs"),
    ],
    "f64": names(*ROUNDED),
    "f16": names("min max", "- ftz", *EXTREMA),
    "bf16": names("min max", *EXTREMA),
    "f16x2": [
        *PACKED,
        *names("fma", "ftz sat ftz_sat ftz_relu"),
        *names("min max", "- ftz", *EXTREMA),
    ],
    "bf16x2": [*PACKED, *names("min max", *EXTREMA)],
}
REGISTERS = {
    "f32": "f32",
    "f64": "f64",
    "f16": "u16",
    "bf16": "u16",
    "f16x2": "u32",
    "bf16x2": "u32",
}
APPROXIMATIONS = [
    *names("ex2 lg2 sin cos sqrt rsqrt", "approx", "- ftz", "f32"),
    *names("tanh_approx_f32 rcp_approx_ftz_f32 rcp_approx_ftz_f64 rsqrt_approx_f64"),
]
PAIRS = [
    *names("cvt", "rz rn_relu", "f16x2 bf16x2", "f32"),
    *names("cvt_rn_satfinite", "- relu", "e4m3x2 e5m2x2", "f32 f16x2"),
    *names("cvt_rn", "- relu", "f16x2", "e4m3x2 e5m2x2"),
    "cvt_f16x2_f32",
    "cvt_rn_bf16x2_f32",
]
TENSOR_FLOATS = names("cvt", "rna rn rz rn_relu rz_relu", "- satfinite", "tf32_f32")
BY_BITS = {
    "convert::cvt_f32x2_f16x2(a).1.to_bits()": lambda a, b: f32_bits(
        (a >> 16).astype("u2").view("f2")
    ),
    "convert::cvt_f32_f16x2_lo(a).to_bits()": lambda a, b: f32_bits(a.astype("u2").view("f2")),
    "convert::cvt_f32x2_bf16x2(a).0.to_bits()": lambda a, b: a << 16,
    "convert::cvt_f32_bf16x2_hi(a).to_bits()": lambda a, b: a >> 16 << 16,
    "tcgen05::f32_to_bf16_rne(f32::from_bits(a)) as u32": lambda a, b: bf16_bits(a),
    "tcgen05::cvt_f32x2_bf16x2(f32::from_bits(a), f32::from_bits(b))": lambda a, b: (
        bf16_bits(a) | bf16_bits(b) << 16
    ),
    "tcgen05::f32_pair_to_packed_bf16(f32::from_bits(a), f32::from_bits(b))": lambda a, b: (
        a >> 16 | b >> 16 << 16
    ),
}


def f32_bits(values):
    return values.astype("f4").view("u4")


def bf16_bits(words):
    return words.view("f4").astype(FORMATS["bf16"]).view("u2").astype("u4")


def call_of(kind, name):
    module = "float" if kind in ("f32", "f64") else f"cuda_device::{kind}"
    return f"{module}::{name}_{kind}({', '.join('abc'[: EXACT[name.split('_')[0]][0]])})"


def conversion_of(name):
    operands = {"f32": "f32::from_bits(a), f32::from_bits(b)", "f16x2": "c"}
    return f"convert::{name}({operands.get(name.rpartition('_')[2], 'c as u16')}) as u32"


SOURCE = "\n".join(
    [
        "use cuda_device::{convert, float, kernel, tcgen05, thread};",
        *(
            table_kernel(
                f"on_{kind}", REGISTERS[kind], REGISTERS[kind], map(partial(call_of, kind), family)
            )
            for kind, family in FAMILIES.items()
        ),
        table_kernel(
            "approximate", "f32", "f32", [f"float::{n}(a as _) as f32" for n in APPROXIMATIONS]
        ),
        table_kernel("pairs", "u32", "u32", map(conversion_of, PAIRS)),
        table_kernel("tensor_floats", "f32", "u32", [f"convert::{n}(a)" for n in TENSOR_FLOATS]),
        table_kernel("by_bits", "u32", "u32", BY_BITS),
        table_kernel("unfused", "f32", "f32", ["float::add_rn_f32(float::mul_rn_f32(a, b), c)"]),
        table_kernel(
            "unfused_f64", "f64", "f64", ["float::add_rn_f64(float::mul_rn_f64(a, b), c)"]
        ),
    ]
)


def square_root(value):
    """Close enough that it rounds as the root itself does."""
    scaled = value * 4**1200
    floor = math.isqrt(int(scaled))
    return (floor + Fraction(floor * floor != scaled, 2)) / 2**1200


def extremum(choose, operands, modifiers):
    numbers = [x for x in operands if not math.isnan(x)]
    if not numbers or ("nan" in modifiers and len(numbers) < 2):
        return math.nan
    if "abs" in modifiers:
        return choose(map(abs, numbers)) * math.prod(math.copysign(1, x) for x in operands)
    return choose(numbers, key=lambda x: (x, math.copysign(1, x)))


def exactly(name, dtype, operands):
    operation, *modifiers = name.split("_")
    count, function = EXACT[operation]
    operands = [flushed(x, dtype, modifiers) for x in operands[:count]]
    if operation in ("min", "max"):
        return extremum(function, operands, modifiers)
    # Infinities, NaNs and the signs of zeros come from this machine's widest floats.
    value = float(function(*map(np.longdouble, operands)))
    is_undefined = (operation in ("div", "rcp") and not operands[-1]) or (
        operation == "sqrt" and operands[0] < 0
    )
    if all(map(math.isfinite, operands)) and not is_undefined:
        exact = (square_root if operation == "sqrt" else function)(*map(Fraction, operands))
        if exact:
            value = rounded(exact, dtype, modifiers)
        elif "rm" in modifiers and operation in ("add", "fma"):
            value = -float(function(-operands[0], *operands[1:-1], -operands[-1]))
    return clamped(flushed(value, dtype, modifiers), modifiers)


def mismatches(found, wanted_of, operands):
    rows = operands.astype(float).tolist()
    each = {n: differences(found[n], [wanted_of(n, row) for row in rows], operands) for n in found}
    return "\n".join(f"{name}: {listed}" for name, listed in each.items() if listed)


@pytest.mark.parametrize("kind", FAMILIES)
def test_arithmetic_rounds_exactly(launch, kind):
    dtype = FORMATS[kind.removesuffix("x2")]
    register = np.dtype(f"{REGISTERS[kind][0]}{int(REGISTERS[kind][1:]) // 8}")
    operands = hard_operands(dtype, 256)
    packed = np.ascontiguousarray(operands.T).view(register).T.copy()
    found = run_table(launch, f"on_{kind}", packed, register, FAMILIES[kind], since=(9, 0))
    found = {name: row.view(dtype) for name, row in found.items()}
    wrong = mismatches(found, lambda name, row: exactly(name, dtype, row), operands)
    assert not wrong, wrong


@pytest.mark.parametrize(("name", "dtype"), [("unfused", np.float32), ("unfused_f64", np.float64)])
def test_a_rounded_product_never_fuses(launch, name, dtype):
    a, b = np.random.default_rng(1).normal(size=(2, 32)).astype(dtype)
    assert not launch(name, np.stack([a, b, -a * b], 1), np.ones(32, dtype)).any()


def test_approximations_are_close(launch):
    operands = np.random.default_rng(2).uniform(0.1, 3, (64, 3)).astype("f4")
    for name, found in run_table(launch, "approximate", operands, "f4", APPROXIMATIONS).items():
        wanted = APPROXIMATED[name.split("_")[0]](operands[:, 0].astype(float))
        tolerance = 1e-3 if "tanh" in name else 4e-6
        np.testing.assert_allclose(found, wanted, tolerance, tolerance, err_msg=name)


def converted(value, dtype, modifiers, digits=None):
    if math.isinf(value) and "satfinite" in modifiers:
        value = math.copysign(1e300, value)
    if math.isfinite(value) and value:
        value = rounded(value, dtype, modifiers, digits)
    return clamped(value, modifiers)


def test_pairs_convert_exactly(launch):
    random = np.random.default_rng(3)
    floats = hard_operands(np.float32, 256)
    ties = random.integers(-64, 64, (256, 3)) * 2.0 ** random.integers(-30, 12, (256, 3))
    operands = np.concatenate([floats, ties.astype("f4")]).view("u4")
    operands[:, 2] = np.arange(512) * 0x80_0101 + (random.integers(0, 1 << 7, 512) << 16)
    wrong = ""
    for name, words in run_table(launch, "pairs", operands, "u4", PAIRS, since=(8, 9)).items():
        *modifiers, target, source = name.replace("x2", "").split("_")
        given = (
            operands[:, :2].copy().view("f4") if source == "f32" else halves(operands[:, 2], source)
        )
        wanted = [
            converted(x, FORMATS[target], modifiers) for x in given.astype(float).ravel().tolist()
        ]
        if listed := differences(halves(words, target).ravel(), wanted, given.ravel()):
            wrong += f"{name}: {listed}\n"
    assert not wrong, wrong


def halves(words, kind):
    return words.astype(f"u{2 * np.dtype(FORMATS[kind]).itemsize}").view(FORMATS[kind])


def test_tensor_floats_keep_ten_bits(launch):
    operands = hard_operands(np.float32, 128)
    operands.view("u4")[64:96] &= ~np.uint32(0xFFF)
    found = run_table(launch, "tensor_floats", operands, "u4", TENSOR_FLOATS, since=(9, 0))
    found = {name: words.view("f4") for name, words in found.items()}
    wrong = mismatches(
        found, lambda n, row: converted(row[0], np.float32, n.split("_"), 10), operands
    )
    assert not wrong, wrong


def test_halves_pack_and_unpack(launch):
    operands = np.random.default_rng(4).integers(0, 1 << 32, (64, 3), "u4") & 0xFBFF_FBFF
    for call, found in run_table(launch, "by_bits", operands, "u4", BY_BITS).items():
        assert (found == BY_BITS[call](*operands.T.copy()[:2])).all(), call
