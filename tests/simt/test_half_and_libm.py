"""The `half` and `libm` crates, against NumPy and ml-dtypes."""

import math

import numpy as np
import pytest
from instruction_tables import FORMATS, differences, hard_operands, run_table, table_kernel

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

HALVES = {
    "a + b": lambda a, b: a + b,
    "a - b": lambda a, b: a - b,
    "a * b": lambda a, b: a * b,
    "a / b": lambda a, b: a / b,
    "a % b": np.fmod,
    "-a": lambda a, b: -a,
    "if a < b { a } else { b }": lambda a, b: np.where(a < b, a, b),
    "T::from_f32(a.to_f32() * 0.3)": lambda a, b: (a.astype("f4") * np.float32(0.3)).astype(
        a.dtype
    ),
}
FUNCTIONS = {
    "libm::expf(a)": lambda a, b: math.exp(a),
    "libm::atan2f(a, b)": math.atan2,
    "libm::erff(a)": lambda a, b: math.erf(a),
    "libm::exp10f(a)": lambda a, b: 10**a,
    "libm::ldexpf(a, 5)": lambda a, b: 32 * a,
    "libm::remainderf(a, b)": math.remainder,
    "libm::frexpf(a).0": lambda a, b: math.frexp(a)[0],
    "libm::frexpf(a).1 as f32": lambda a, b: math.frexp(a)[1],
    "libm::j0f(0.0 * a)": lambda a, b: 1,
    "unsafe { core::intrinsics::fdiv_fast(a, b) }": lambda a, b: a / b,
    "{ let mut h = [half::f16::ZERO]; h.convert_from_f32_slice(&[a]); h[0].into() }": (
        lambda a, b: np.float16(a)
    ),
    "unsafe { __nv_rsqrtf(a * a) }": lambda a, b: 1 / abs(a),
    "unsafe { let mut e = 0; __nv_frexpf(a, &mut e); e as f32 }": lambda a, b: math.frexp(a)[1],
    "libm::sincosf(a).1": lambda a, b: math.cos(a),
    "libm::modff(a).0": lambda a, b: math.modf(a)[0],
    "libm::hypot(a as f64, b as f64) as f32": math.hypot,
}
SOURCE = "".join(
    [
        "use cuda_device::{kernel, thread}; use half::prelude::HalfFloatSliceExt;",
        'unsafe extern "C" { fn __nv_rsqrtf(x: f32) -> f32;',
        "fn __nv_frexpf(x: f32, exponent: *mut i32) -> f32; }",
        table_kernel("functions", "f32", "f32", FUNCTIONS),
        *(
            table_kernel(
                f"on_{t}",
                f"half::{t}",
                f"half::{t}",
                [e.replace("T", f"half::{t}") for e in HALVES],
            )
            for t in ("f16", "bf16")
        ),
    ]
)


@pytest.mark.parametrize("kind", ["f16", "bf16"])
def test_sixteen_bit_arithmetic_rounds_once(launch, kind):
    operands = hard_operands(FORMATS[kind], 512)
    for text, found in run_table(launch, f"on_{kind}", operands, operands.dtype, HALVES).items():
        wanted = HALVES[text](operands[:, 0], operands[:, 1])
        assert not differences(found, wanted, operands), text


def test_libm_has_the_functions_of_c(launch):
    operands = np.random.default_rng(0).uniform(-3, 3, (32, 3)).astype("f4")
    for text, found in run_table(launch, "functions", operands, "f4", FUNCTIONS).items():
        wanted = [FUNCTIONS[text](a, b) for a, b, _ in operands.tolist()]
        np.testing.assert_allclose(found, wanted, 1e-6, 1e-7, err_msg=text)
