"""The CPU device, against NumPy and against Numba's CUDA simulator."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import ROOT, build_rust, library, wall_seconds
from benchmarks.report import Ratio

BLOCKS = 8


def run() -> Iterator[Ratio]:
    vecadd = build_rust(ROOT / "examples/vecadd/kernels.rs").vecadd
    a, b, c = np.random.default_rng(0).random((3, 2**24), dtype=np.float32)
    vecadd(a, b, c)
    np.testing.assert_array_equal(c, a + b)
    ours, numpy = wall_seconds([lambda: vecadd(a, b, c), lambda: np.add(a, b, out=c)])
    yield Ratio("Vector add, 2^24 `f32`", 1e3 * ours, "NumPy", 1e3 * numpy, "ms", at_most=2.0)

    simulated = library("benchmarks.peers.numba_sum").total_of[BLOCKS, 256]
    reduce = build_rust(ROOT / "examples/reduction/kernels.rs").sum
    values, totals = a[: 2**14], np.zeros((2, 1), np.float32)
    sides = [lambda: reduce(values, totals[0], grid=BLOCKS), lambda: simulated(values, totals[1])]
    ours, numba = wall_seconds(sides, rounds=3)
    np.testing.assert_allclose(totals, 4 * values.sum(), rtol=1e-4)
    name = "Shared-memory reduction, 2^14 `f32`"
    yield Ratio(name, 1 / ours, "Numba's simulator", 1 / numba, "runs/s", at_least=200)
