"""Kernels that apply many instructions to each thread's operands, and floats as exact fractions."""

import math
from fractions import Fraction

import ml_dtypes
import numpy as np

FORMATS = {
    "f64": np.float64,
    "f32": np.float32,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "e4m3": ml_dtypes.float8_e4m3fn,
    "e5m2": ml_dtypes.float8_e5m2,
}


def table_kernel(name, operand, result, expressions):
    """Row `r` of its output is `expressions[r]`, of each thread's own `a`, `b` and `c`."""
    rows = "\n".join(f"*out.add({r} * n + i) = {each};" for r, each in enumerate(expressions))
    return f"""
        #[kernel]
        pub unsafe fn {name}(operands: &[[{operand}; 3]], out: *mut {result}) {{
            let (i, n) = (thread::index_1d().get(), operands.len());
            let [a, b, c] = operands[i];
            unsafe {{ {rows} }}
        }}
    """


def run_table(launch, name, operands, result, rows, **settings):
    """`operands` has one row a thread, for a whole number of warps."""
    out = np.zeros((len(rows), len(operands)), result)
    return dict(
        zip(rows, launch(name, operands, out, grid=len(operands) // 32, **settings), strict=True)
    )


def rounded(exact, dtype, modifiers=(), digits=None):
    """The number that is not zero, rounded to `dtype`, or to its range with fewer digits."""
    info = ml_dtypes.finfo(dtype)
    digits, size = digits or info.nmant, abs(Fraction(exact))
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent -= Fraction(2) ** exponent > size
    unit = Fraction(2) ** (
        (exponent if "ftz" in modifiers else max(exponent, info.minexp)) - digits
    )
    outward, inward = ("rp", "rm") if exact > 0 else ("rm", "rp")
    is_inward = "rz" in modifiers or inward in modifiers
    if is_inward or outward in modifiers:
        size = (math.floor if is_inward else math.ceil)(size / unit) * unit
    else:
        size = (
            math.floor(size / unit + Fraction(1, 2)) if "rna" in modifiers else round(size / unit)
        ) * unit
    top = Fraction(2) ** (info.maxexp - 1 - digits)
    largest = Fraction(float(info.max)) // top * top
    if size > largest:
        size = largest if is_inward or "satfinite" in modifiers else math.inf
    return float(size) if exact > 0 else -float(size)


def flushed(value, dtype, modifiers):
    is_tiny = "ftz" in modifiers and abs(value) < float(ml_dtypes.finfo(dtype).smallest_normal)
    return math.copysign(0, value) if is_tiny else value


def clamped(value, modifiers):
    if "sat" in modifiers:
        return min(value, 1.0) if value > 0 else 0.0
    return 0.0 if "relu" in modifiers and value <= 0 else value


def hard_operands(dtype, count, seed=0):
    """Triples of edge cases, random bits, and numbers near enough to cancel or to underflow."""
    info, random = ml_dtypes.finfo(dtype), np.random.default_rng(seed)
    least, eps = float(info.smallest_normal), float(info.eps)
    edges = [
        0.0,
        1.0,
        0.5,
        3.0,
        1 + eps,
        1 - eps / 2,
        least,
        least * eps,
        float(info.max),
        math.inf,
    ]
    edges = np.array([*edges, *[-each for each in edges], math.nan])
    quarter = count // 4
    patterns = random.integers(0, 256, (quarter, 3 * info.bits // 8), np.uint8).view(dtype)
    near = random.normal(size=(2 * quarter, 3)).astype(dtype)
    near[::4, 2] = -near[::4, 0] * near[::4, 1]
    near[1::4] = near[1::4].astype(float) * [4 * least, 0.25, least]
    near[2] = least, 1 - eps / 2, 0
    near[3] = least * (1 + eps), 1 - eps, 0
    return np.concatenate([random.choice(edges, (quarter, 3)).astype(dtype), patterns, near])


def differences(found, wanted, operands):
    """Where two arrays of floats differ, zeros by their signs too, in a form to read."""
    with np.errstate(invalid="ignore"):
        rows = zip(
            operands.astype(float).tolist(), np.asarray(found, float).tolist(), wanted, strict=True
        )
    shown = [(inputs, got.hex(), float(right).hex()) for inputs, got, right in rows]
    return [
        (np.vectorize(float.hex)(x).tolist(), got, right) for x, got, right in shown if got != right
    ][:3]
