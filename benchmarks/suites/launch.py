"""What a launch costs the host, with every check on, and whether many of them leak."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from benchmarks.harness import ROOT, Work, build_rust, gpu_torch, library, wall_seconds
from benchmarks.report import Ratio
from oxidec.runtime import Context, DeviceBuffer, LaunchConfig1D, partition

COUNT = 1024
BURST = 500
MANY = 100_000
MEGABYTE = 2**20


def run() -> Iterator[Ratio]:
    torch, kernels = gpu_torch(), build_rust(ROOT / "examples/vecadd/kernels.rs")
    tiles = build_rust(ROOT / "examples/tile_add/kernels.rs")
    library("triton")
    from benchmarks.peers.triton_add import add

    context = Context("cuda")
    stream, module = context.default_stream(), kernels.load(context)
    launch = module.prepare_vecadd(LaunchConfig1D(COUNT // 256, 256))
    a, b, c = (DeviceBuffer.zeroed(stream, COUNT, "float32") for _ in range(3))
    x, y, z = (torch.randn(COUNT, device="cuda") for _ in range(3))

    def burst(one: Work) -> Work:
        def launch_many() -> None:
            for _ in range(BURST):
                one()
            context.synchronize()

        return launch_many

    sides = [
        lambda: module.vecadd(stream, launch, a, b, c),
        lambda: torch.add(x, y, out=z),
        lambda: kernels.vecadd(x, y, z),
        lambda: add[(COUNT // 256,)](x, y, z, COUNT, BLOCK=256),
        lambda: tiles.add(partition(z, (256,)), x, y),
    ]
    times = [seconds / BURST * 1e6 for seconds in wall_seconds(list(map(burst, sides)), rounds=31)]
    yield Ratio("Prepared launch", times[0], "`torch.add`", times[1], "µs", at_most=1.0)
    yield Ratio("Short form on three tensors", times[2], "Triton", times[3], "µs", at_most=0.65)
    yield Ratio("Short form of a tile kernel", times[4], "Triton", times[3], "µs")

    def churn(rounds: int) -> tuple[float, float]:
        for _ in range(rounds):
            module.vecadd(stream, launch, a, b, DeviceBuffer.empty(stream, COUNT, "float32"))
        return _memory_in_use(torch)

    # What earlier suites left in PyTorch's cache would hide a leak.
    torch.cuda.empty_cache()
    before, after = churn(1000), churn(MANY)
    for where, start, end in zip(("Host", "Device"), before, after, strict=True):
        name = f"{where} memory after {MANY:,} launches and allocations"
        yield Ratio(name, end, "before", start, "MB", at_most=1.01)


def _memory_in_use(torch: Any) -> tuple[float, float]:
    free, total = torch.cuda.mem_get_info()
    with open("/proc/self/statm") as file:
        resident = int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return resident / MEGABYTE, (total - free) / MEGABYTE
