"""The twelve kernels of benchmarks/kernels/: their data, both launches, and the right answer.

Each is a function of PyTorch and a scale. The scale is 1 for timing; a smaller one is for runs
under a sanitizer. Answers come from PyTorch, in `float64` wherever the order of a sum matters.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks.harness import ROOT, Work, build_cuda, build_rust
from oxidec.runtime import Context, DeviceBuffer, LaunchConfig

FOLDER = ROOT / "benchmarks/kernels"
BLOCK = 256
STRIDING_BLOCKS = 132 * 8 * 4


@dataclass
class Case:
    title: str
    ours: Work
    twin: Work
    output: Any
    expected: Any
    amount: float
    """Of bytes that must move, or of floating-point operations, in one launch."""
    unit: str = "GB/s"
    tolerance: float = 0.0
    """On the norm of the error, relative to that of the answer."""
    initial: Any = None
    """What the output holds beforehand, if the kernel reads it."""
    library: Work | None = None


def launches(
    file: str,
    name: str,
    grid: tuple[int, int],
    block: tuple[int, int],
    ours: list[Any],
    twin: list[Any],
) -> tuple[Work, Work]:
    context = Context("cuda")
    kernel = getattr(build_rust(FOLDER / f"{file}.rs").load(context).unsafe, name)
    stream, config = context.default_stream(), LaunchConfig((*grid, 1), (*block, 1))
    function = build_cuda(FOLDER / f"{file}.cu").get_function(name)
    packed = tuple(map(_for_cuda, twin))
    return lambda: kernel(stream, config, *ours), lambda: function(grid, block, packed)


def _for_cuda(value: Any) -> Any:
    if isinstance(value, int | float):
        return np.int32(value) if isinstance(value, int) else np.float32(value)
    return np.uint64(value.data_ptr())


def _linear(file: str, name: str, count: int, *values: Any, blocks: int = 0) -> tuple[Work, Work]:
    grid = (blocks or count // BLOCK, 1)
    return launches(file, name, grid, (BLOCK, 1), [*values], [*values, count])


def _add(torch: Any, scale: int, name: str, dtype: Any) -> Case:
    a, b, c = (torch.randn(2**28 // scale**2, device="cuda", dtype=dtype) for _ in range(3))
    sides = _linear("elementwise", f"add_{name}", len(a), a, b, c)
    return Case(
        f"Add, `{name}`", *sides, c, a + b, 3 * a.nbytes, library=lambda: torch.add(a, b, out=c)
    )


def add_f32(torch: Any, scale: int) -> Case:
    return _add(torch, scale, "f32", torch.float32)


def add_f16(torch: Any, scale: int) -> Case:
    return _add(torch, scale, "f16", torch.float16)


def saxpy(torch: Any, scale: int) -> Case:
    x, y = (torch.randn(2**28 // scale**2, device="cuda") for _ in range(2))
    sides = _linear("elementwise", "saxpy", len(x), 0.75, x, y)
    return Case("Saxpy", *sides, y, 0.75 * x + y, 3 * x.nbytes, tolerance=1e-6, initial=y.clone())


def gelu(torch: Any, scale: int) -> Case:
    x, y = (torch.randn(2**28 // scale**2, device="cuda") for _ in range(2))
    expected = torch.nn.functional.gelu(x, approximate="tanh")
    sides = _linear("elementwise", "gelu", len(x), x, y)
    return Case("GELU", *sides, y, expected, 2 * x.nbytes, tolerance=1e-6)


def _planar(name: str, source: Any, out: Any) -> tuple[Work, Work]:
    height, width = source.shape
    values = [source, height, out]
    return launches("grids", name, (width // 32, height // 8), (32, 8), values, [*values, width])


def blur(torch: Any, scale: int) -> Case:
    side = 16384 // scale
    image = torch.randint(256, (side, side), device="cuda", dtype=torch.uint8)
    edges = torch.arange(-1, side + 1, device="cuda").clamp(0, side - 1)
    padded = image.short()[edges][:, edges]
    rows = padded[:-2] + 2 * padded[1:-1] + padded[2:]
    expected = ((rows[:, :-2] + 2 * rows[:, 1:-1] + rows[:, 2:]) >> 4).byte()
    out = torch.empty_like(image)
    return Case("Byte image filter", *_planar("blur", image, out), out, expected, 2 * image.nbytes)


def stencil(torch: Any, scale: int) -> Case:
    g = torch.randn(16384 // scale, 16384 // scale, device="cuda")
    out, expected = torch.empty_like(g), g.clone()
    around = g[1:-1, 1:-1] + g[1:-1, :-2] + g[1:-1, 2:] + g[:-2, 1:-1] + g[2:, 1:-1]
    expected[1:-1, 1:-1] = 0.2 * around
    return Case("Stencil", *_planar("stencil", g, out), out, expected, 2 * g.nbytes, tolerance=1e-6)


def transpose(torch: Any, scale: int) -> Case:
    side = 16384 // scale
    source, out = (torch.randn(side, side, device="cuda") for _ in range(2))
    values = [source, side, side, out]
    sides = launches("grids", "transpose", (side // 32, side // 32), (32, 8), values, values)
    return Case("Transpose", *sides, out, source.T, 2 * source.nbytes)


def reduce(torch: Any, scale: int) -> Case:
    values = torch.randn(2**28 // scale**2, device="cuda")
    sums = torch.empty(STRIDING_BLOCKS, device="cuda")
    padded = torch.nn.functional.pad(values, (0, -len(values) % (STRIDING_BLOCKS * BLOCK)))
    expected = padded.view(-1, STRIDING_BLOCKS, BLOCK).sum((0, 2), dtype=torch.float64)
    sides = _linear("cooperative", "reduce", len(values), values, sums, blocks=STRIDING_BLOCKS)
    return Case("Reduction", *sides, sums, expected, values.nbytes, tolerance=1e-5)


def scan(torch: Any, scale: int) -> Case:
    values = torch.randint(1000, (2**28 // scale**2,), device="cuda", dtype=torch.int32)
    out = torch.empty_like(values)
    expected = values.view(-1, BLOCK).cumsum(1, dtype=torch.int32).view(-1)
    unsigned = values.view(torch.uint32), out.view(torch.uint32)
    sides = _linear("cooperative", "scan", len(values), *unsigned)
    return Case("Scan", *sides, out, expected, 2 * values.nbytes)


def histogram(torch: Any, scale: int) -> Case:
    data = torch.randint(256, (2**28 // scale**2,), device="cuda", dtype=torch.uint8)
    counts = torch.zeros(256, device="cuda", dtype=torch.int32)
    values = data, counts.view(torch.uint32)
    sides = _linear("cooperative", "histogram", len(data), *values, blocks=STRIDING_BLOCKS)
    expected = torch.bincount(data, minlength=256)
    return Case("Histogram", *sides, counts, expected, data.nbytes, initial=counts.clone())


def matmul(torch: Any, scale: int) -> Case:
    side = 4096 // scale
    a, b, c = (torch.randn(side, side, device="cuda") for _ in range(3))
    values = [side, side, side, a, b, c]
    sides = launches("compute", "matmul", (side // 128, side // 128), (BLOCK, 1), values, values)
    expected = a.double() @ b.double()
    return Case("Matrix product", *sides, c, expected, 2 * side**3, "GFLOP/s", 1e-5)


def nbody(torch: Any, scale: int) -> Case:
    count = 132 * 1024 // scale // BLOCK * BLOCK
    bodies, pulls = (torch.rand(count, 4, device="cuda") for _ in range(2))
    expected, exact = bodies.double(), bodies.double()
    for some, answers in zip(exact.split(1024), expected.split(1024), strict=True):
        gaps = exact[None, :, :3] - some[:, None, :3]
        strengths = exact[:, 3] * (gaps.square().sum(2) + 0.01) ** -1.5
        answers[:, :3] = (gaps * strengths[..., None]).sum(1)
    record, stream = build_rust(FOLDER / "compute.rs").Body.dtype, Context("cuda").default_stream()
    records = [DeviceBuffer.wrap(stream, each).view(record) for each in (bodies, pulls)]
    sides = launches(
        "compute", "nbody", (count // BLOCK, 1), (BLOCK, 1), records, [bodies, pulls, count]
    )
    return Case("N-body", *sides, pulls, expected, 20 * count**2, "GFLOP/s", 1e-4)


CASES: tuple[Callable[[Any, int], Case], ...] = (
    *(add_f32, add_f16, saxpy, gelu, blur, stencil),
    *(transpose, reduce, scan, histogram, matmul, nbody),
)
