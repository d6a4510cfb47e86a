"""What each rank does."""

import os

import torch
import torch.distributed as dist

RANKS = 2
STRIPS = 200_000


def integrate(rank, kernel, folder, area):
    os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo0" if os.uname().sysname == "Darwin" else "lo")
    dist.init_process_group("gloo", f"file://{folder}/store", rank=rank, world_size=RANKS)
    heights = torch.empty(STRIPS // RANKS, dtype=torch.float64)
    kernel(rank * len(heights), STRIPS, heights)
    total = heights.sum()
    dist.all_reduce(total)
    if rank == 0:
        area[0] = total / STRIPS
    dist.destroy_process_group()
