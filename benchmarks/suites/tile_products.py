"""Tile kernels on the tensor cores, against cuBLAS, cuDNN, PyTorch, Triton and cuTile.

cuTile takes part if it is installed, or if CUTILE_CUBINS names a folder that its peer has filled.
"""

from __future__ import annotations

import math
import os
import subprocess
import sys
from collections.abc import Iterator
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Work, build_rust, gpu_torch, library, scratch
from benchmarks.report import Ratio
from benchmarks.tiles import CONFORMANCE, KERNELS, checked_rates
from oxidec.runtime import partition

TILES = ((128, 256), (256, 128), (128, 128), (64, 128))
DEPTH = 64
UNIT = "TFLOP/s"
TOLERANCE = 1e-2


def run() -> Iterator[Ratio]:
    torch = gpu_torch()
    for name, dtype in (("bf16", torch.bfloat16), ("f16", torch.float16)):
        for size in (4096, 8192):
            yield from _square(name, dtype, size)
    for title, size, is_transposed in (("4,000", 4000, False), ("4,096, B transposed", 4096, True)):
        a, b, c = _random(torch.bfloat16, *[(size, size)] * 3)
        peer, *ours = _product_rates(a, b.T if is_transposed else b, c, TILES[:2], [])
        yield Ratio(f"Product, bf16, {title}", max(ours), "cuBLAS", peer, UNIT, at_least=0.85)
    yield _linear_gelu()
    for is_causal in (False, True):
        yield from _attention(is_causal)


def _random(dtype: Any, *shapes: tuple[int, ...]) -> list[Any]:
    return [gpu_torch().randn(shape, device="cuda", dtype=dtype) for shape in shapes]


def _product_rates(a: Any, b: Any, c: Any, tiles: Any, others: list[Work]) -> list[float]:
    """That of cuBLAS, ours for each tile, and then those of the others."""
    matmul = build_rust(CONFORMANCE / "tile-matmul.rs").matmul
    sides: list[Work] = [partial(gpu_torch().matmul, a, b, out=c)]
    sides += [partial(matmul, partition(c, tile), a, b, BK=DEPTH) for tile in tiles]
    return checked_rates(
        sides + others, c, a.float() @ b.float(), TOLERANCE, 2 * len(a) ** 3 / 1e12
    )


def _square(name: str, dtype: Any, size: int) -> Iterator[Ratio]:
    library("triton")
    from benchmarks.peers.triton_tiles import matmul

    a, b, c = _random(dtype, *[(size, size)] * 3)
    twin = partial(
        matmul[(size // 128 * size // 256,)], c, a, b, size, 128, 256, DEPTH, num_warps=8
    )
    is_surveyed = (name, size) == ("bf16", 4096)
    tiles = TILES if is_surveyed else TILES[:2]
    twins: list[Work] = [partial(twin, num_stages=stages) for stages in (3, 4)]
    cublas, *rates = _product_rates(a, b, c, tiles, [*twins, *_cutile_sides(name, c, a, b)])
    triton, cutile = rates[len(tiles) : len(tiles) + 2], rates[len(tiles) + 2 :]
    ours, title = rates[: len(tiles)], f"Product, {name}, {size:,}"
    yield Ratio(title, max(ours), "cuBLAS", cublas, UNIT, at_least=0.95)
    yield Ratio(title, max(ours), "Triton", max(triton), UNIT)
    if cutile:
        yield Ratio(title, max(ours), "cuTile", max(cutile), UNIT, at_least=1.0)
    for (rows, columns), rate in zip(tiles if is_surveyed else (), ours, strict=False):
        tiled = f"{title}, tiles of {rows}x{columns}x{DEPTH}"
        yield Ratio(tiled, rate, "our best", max(ours), UNIT, at_least=0.6)


@cache
def _cutile_cubins() -> list[Path]:
    if folder := os.environ.get("CUTILE_CUBINS"):
        return sorted(Path(folder).glob("*.cubin"))
    if not find_spec("cuda.tile") or gpu_torch().cuda.get_device_capability() != (9, 0):
        return []
    made = scratch()
    subprocess.run([sys.executable, "-m", "benchmarks.peers.cutile_matmul", made], check=True)
    return sorted(made.glob("*.cubin"))


def _cutile_sides(name: str, *matrices: Any) -> Iterator[Work]:
    size = len(matrices[0])
    geometry = [np.int32(number) for number in (size, size, size, 1)]
    arguments = tuple(part for m in matrices for part in (np.uint64(m.data_ptr()), *geometry))
    for cubin in _cutile_cubins():
        dtype, rows, columns, *_ = cubin.stem.split("-")
        if dtype == name:
            kernel = library("cupy").RawModule(path=str(cubin)).get_function("matmul")
            yield partial(kernel, (size // int(rows) * size // int(columns),), (1,), arguments)


def _linear_gelu(size: int = 4096) -> Ratio:
    torch, fused = gpu_torch(), build_rust(KERNELS).linear_gelu
    x, weights, out, bias = _random(torch.bfloat16, *[(size, size)] * 3, (size,))
    weights /= math.sqrt(size)

    def apart(*inputs: Any) -> Any:
        return torch.nn.functional.gelu(torch.nn.functional.linear(*inputs), approximate="tanh")

    sides: list[Work] = [partial(apart, x, weights, bias)]
    sides += [partial(fused, partition(out, t), x, weights, bias, BK=DEPTH) for t in TILES[:3]]
    want = apart(x.float(), weights.float(), bias.float())
    peer, *ours = checked_rates(sides, out, want, TOLERANCE, 2 * size**3 / 1e12)
    title = f"Product, bias and GELU, {size:,}"
    return Ratio(title, max(ours), "`linear`, then `gelu`", peer, UNIT, at_least=1.0)


def _attention(is_causal: bool, length: int = 4096, width: int = 128) -> Iterator[Ratio]:
    torch, kernel = gpu_torch(), build_rust(KERNELS).attention
    backends = library("torch.nn.attention")
    *inputs, out = _random(torch.bfloat16, *[(4 * 32, length, width)] * 4)

    def peer(backend: str, *tensors: Any) -> Any:
        with backends.sdpa_kernel(getattr(backends.SDPBackend, f"{backend}_ATTENTION")):
            batched = (tensor.view(4, 32, length, width) for tensor in tensors)
            return torch.nn.functional.scaled_dot_product_attention(*batched, is_causal=is_causal)

    scale, slabs = math.log2(math.e) / math.sqrt(width), partition(out, (1, 128, width))
    sides: list[Work] = [partial(kernel, slabs, *inputs, scale, BN=128, CAUSAL=is_causal)]
    sides += [partial(peer, backend, *inputs) for backend in ("FLASH", "CUDNN")]
    want = peer("EFFICIENT", *(tensor.float() for tensor in inputs))
    work = 4 * len(out) * length**2 * width / (1 + is_causal) / 1e12
    ours, flash, cudnn = checked_rates(sides, out, want, TOLERANCE, work)
    title = f"Attention, bf16, 4 x 32 heads, {length:,} x {width}{', causal' * is_causal}"
    yield Ratio(title, ours, "PyTorch's flash kernel", flash, UNIT, at_least=1.3)
    yield Ratio(title, ours, "cuDNN", cudnn, UNIT, at_least=None if is_causal else 0.8)
