"""Twelve SIMT kernels, each against its line-for-line twin in CUDA C++.

Run as a module, it only checks small cases, which suits `compute-sanitizer`.
"""

from __future__ import annotations

from collections.abc import Iterator
from statistics import geometric_mean
from typing import Any

from benchmarks.harness import gpu_seconds, gpu_torch
from benchmarks.kernel_cases import CASES, Case
from benchmarks.report import Ratio

_SMALL = 16


def check(torch: Any, case: Case) -> None:
    """Both sides, each on an output that has been spoiled first."""
    for side in (case.ours, case.twin):
        if case.initial is not None:
            case.output.copy_(case.initial)
        else:
            case.output.fill_(float("nan") if case.output.is_floating_point() else 0x55)
        side()
        error = torch.linalg.vector_norm(case.output.double() - case.expected.double())
        allowed = case.tolerance * torch.linalg.vector_norm(case.expected.double())
        if not error <= allowed:
            who = "oxidec's" if side is case.ours else "nvcc's"
            raise AssertionError(f"{case.title}: {who} result is off by {float(error)}")


def run() -> Iterator[Ratio]:
    torch, speedups, against_torch = gpu_torch(), [], []
    for make in CASES:
        case = make(torch, 1)
        check(torch, case)
        sides = [case.ours, case.twin, *([case.library] if case.library else ())]
        ours, twin, *rest = (case.amount / time / 1e9 for time in gpu_seconds(sides, 9, 5))
        speedups.append(ours / twin)
        yield Ratio(case.title, ours, "nvcc", twin, case.unit, at_least=0.97)
        against_torch += [Ratio(case.title, ours, "`torch.add`", r, case.unit, 0.98) for r in rest]
    yield Ratio("Geometric mean of the twelve", geometric_mean(speedups), "nvcc", 1, "×", 1.15)
    yield from against_torch


if __name__ == "__main__":
    for each in CASES:
        check(gpu_torch(), each(gpu_torch(), _SMALL))
    print(f"{len(CASES)} kernels gave the right results")
