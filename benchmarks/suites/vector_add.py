"""The example's vector add, against the same kernel in CUDA C++."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import ROOT, build_cuda, build_rust, gpu_seconds, gpu_torch
from benchmarks.report import Ratio

COUNT = 2**28
BLOCK = 256


def run() -> Iterator[Ratio]:
    torch = gpu_torch()
    kernels = build_rust(ROOT / "examples/vecadd/kernels.rs")
    twin = build_cuda(ROOT / "benchmarks/kernels/vecadd.cu").get_function("vecadd")
    a, b, c = (torch.randn(COUNT, device="cuda") for _ in range(3))
    addresses = [np.uint64(value) for value in (a.data_ptr(), b.data_ptr(), c.data_ptr(), COUNT)]
    sides = [
        lambda: kernels.vecadd(a, b, c),
        lambda: twin((COUNT // BLOCK,), (BLOCK,), tuple(addresses)),
    ]
    for side in sides:
        c.fill_(float("nan"))
        side()
        assert torch.equal(c, a + b)
    ours, theirs = (3 * a.nbytes / seconds / 1e9 for seconds in gpu_seconds(sides))
    yield Ratio("Vector add, 2^28 `f32`", ours, "nvcc", theirs, "GB/s", at_least=0.97)
