"""Runs a product of any format and layout, and compares it with NumPy's."""

import ml_dtypes
import numpy as np
import pytest
from tile_ir import laid_out
from tile_programs import product

from oxidec.pliron_like.core.types import F32
from oxidec.pliron_like.dialects import gpu

FORMATS = {
    "f16": (np.float16, np.float32),
    "bf16": (ml_dtypes.bfloat16, np.float32),
    "tf32": (np.float32, np.float32),
    "f32": (np.float32, np.float32),
    "f64": (np.float64, np.float64),
    "i8": (np.int8, np.int32),
    "u8": (np.uint8, np.int32),
    "e4m3": (ml_dtypes.float8_e4m3fn, np.float32),
    "e5m2": (ml_dtypes.float8_e5m2, np.float32),
}
EXP2 = gpu.InstructionSpec("exp2", ptx="ex2.approx.ftz.f32 $0, $1;", host="exp2f", pure=True)
on_gpu_only = pytest.mark.parametrize(
    "place",
    [pytest.param(name, marks=pytest.mark.gpu) for name in ("sm_80", "sm_90a")],
    indirect=True,
)


def exp2(b, x):
    return b.value(gpu.Instruction(EXP2, [x], (F32,)))


def small_numbers(rng, shape, dtype):
    """Their sums of products are exact in every format."""
    return rng.integers(-4, 5, shape).astype(dtype)


def check_product(place, format, sizes, shape, fastest=(1, 1), is_transposed=False, **options):
    (m, n, k), (given, total), rng = sizes, FORMATS[format], np.random.default_rng(sum(sizes))
    a, b = small_numbers(rng, (m, k), given), small_numbers(rng, (k, n), given)
    want = a.astype(np.float64) @ b.astype(np.float64)
    a = laid_out(a, fastest=fastest[0], **options)
    b = laid_out(b.T if is_transposed else b, fastest=fastest[1], **options)
    c = laid_out(np.full((m, n), 77, np.float16 if format == "f16" else total))
    program, grid = product(c, a, b, shape, format, b_is_transposed=is_transposed)
    variant = program.run(grid, *place)
    np.testing.assert_array_equal(c, want.astype(c.dtype))
    return variant
