"""Each safe example on the GPU, against its `unsafe` twin."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.harness import ROOT, build_rust, gpu_seconds, gpu_torch
from benchmarks.report import Ratio

_SIDE = 8192
_PRODUCT_SIDE = 2048

_Case = tuple[str, str, tuple[Any, ...], Any, int | tuple[int, int]]
"""An example, its kernel, the arguments, the one of them to compare, and the grid."""


def cases(torch: Any, side: int, n: int, device: str) -> Iterator[_Case]:
    matrix = torch.rand(side, side, device=device)
    output, total = torch.empty_like(matrix), torch.zeros(1, device=device)
    yield "reduction", "sum", (matrix, total), total, 2048
    numbers = (1000 * matrix).to(torch.int32).view(torch.uint32)
    sums, blocks = output.view(torch.uint32), side * side // 256
    totals = torch.empty(blocks, device=device).view(torch.uint32)
    yield "scan", "scan_blocks", (numbers, sums, totals), sums.view(torch.int32), blocks
    yield "transpose", "transpose", (side, side, matrix, output), output, (side // 16, side // 16)
    yield "stencil", "diffuse", (side, side, matrix, output), output, (side // 32, side // 8)
    yield "softmax", "softmax", (side, matrix, output), output, side
    a, b, c = (torch.rand(n, n, device=device) for _ in range(3))
    yield "matmul", "matmul", (n, n, n, a, b, c), c, (n // 16, n // 16)


def checked_sides(torch: Any, case: _Case) -> list[partial[Any]]:
    name, kernel, arguments, output, grid = case
    sources = ROOT / "examples" / name / "kernels.rs", ROOT / f"benchmarks/unsafe_twins/{name}.rs"
    sides = [partial(getattr(build_rust(s), kernel), *arguments, grid=grid) for s in sources]
    results = []
    for side in sides:
        output.zero_()
        side()
        results.append(output.clone())
    torch.testing.assert_close(*results, rtol=1e-4, atol=0)
    return sides


def run() -> Iterator[Ratio]:
    torch = gpu_torch()
    for case in cases(torch, _SIDE, _PRODUCT_SIDE, "cuda"):
        safe, twin = (1 / seconds for seconds in gpu_seconds(checked_sides(torch, case), 9, 5))
        yield Ratio(f"Safe {case[0]}", safe, "`unsafe` twin", twin, "launches/s", at_least=0.98)
