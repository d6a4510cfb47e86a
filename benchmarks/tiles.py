"""What the suites of tile kernels share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from benchmarks.harness import ROOT, Work, gpu_seconds

KERNELS = ROOT / "benchmarks/kernels/tiles.rs"
CONFORMANCE = ROOT / "tests/conformance/kernels"


def checked_rates(
    sides: Sequence[Work], out: Any, want: Any, tolerance: float, work: float
) -> list[float]:
    """`work` a second for each side, once it has written `want` to `out` or returned it."""
    for side in sides:
        out.fill_(float("nan"))
        returned = side()
        result = returned if isinstance(returned, type(out)) else out
        error = (result.to(want.dtype).reshape(want.shape) - want).norm() / want.norm()
        assert error <= tolerance, f"the relative error is {error:.2e}"
    # A side that follows a hungry one finds the GPU throttled, so both orders count alike.
    forwards, backwards = (gpu_seconds(order, rounds=5) for order in (sides, sides[::-1]))
    return [2 * work / (one + other) for one, other in zip(forwards, backwards[::-1], strict=True)]
