"""Tile kernels that only memory limits, against PyTorch and the best setting of Triton."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from benchmarks.harness import build_rust, gpu_torch, library
from benchmarks.report import Ratio
from benchmarks.tiles import CONFORMANCE, KERNELS, checked_rates
from oxidec.runtime import partition

ROWS, COLUMNS = 65_536, 4_096
ADD_TILES = (128, 1024)
WARP_COUNTS = (4, 8, 16, 32)
EPSILON = 1e-6


def run() -> Iterator[Ratio]:
    torch, kernels = gpu_torch(), build_rust(KERNELS)
    x, y, out = (torch.randn(ROWS * COLUMNS, device="cuda") for _ in range(3))
    sides = [partial(kernels.add, partition(out, (length,)), x, y) for length in ADD_TILES]
    sides.append(partial(torch.add, x, y, out=out))
    *ours, peer = checked_rates(sides, out, x + y, 0, 3 * x.nbytes / 1e9)
    for length, rate in zip(ADD_TILES, ours, strict=True):
        yield Ratio(f"Add, tiles of {length:,}", rate, "`torch.add`", peer, "GB/s", at_least=0.97)

    library("triton")
    from benchmarks.peers import triton_tiles

    x, out, weights = x.view(ROWS, COLUMNS), out.view(ROWS, COLUMNS), y[:COLUMNS]
    softmax = build_rust(CONFORMANCE / "tile-softmax.rs").softmax
    normalised = torch.nn.functional.rms_norm(x.double(), (COLUMNS,), weights.double(), EPSILON)
    for name, kernel, twin, inputs, want in [
        ("Softmax", softmax, triton_tiles.softmax, (x,), x.double().softmax(1)),
        ("RMS norm", kernels.rms_norm, triton_tiles.rms_norm, (x, weights, EPSILON), normalised),
    ]:
        sides = [partial(kernel, partition(out, (1, COLUMNS)), *inputs)]
        sides += [partial(twin[(ROWS,)], out, *inputs, COLUMNS, num_warps=n) for n in WARP_COUNTS]
        rate, *peers = checked_rates(sides, out, want, 1e-5, 2 * x.nbytes / 1e9)
        title = f"{name}, {ROWS:,} x {COLUMNS:,} `f32`"
        yield Ratio(title, rate, "Triton", max(peers), "GB/s", at_least=0.95)
