"""Two `torch.distributed` ranks on the CPU device each integrate half of a quarter circle."""

import math
import tempfile

import kernels
import torch
from worker import RANKS, integrate

if __name__ == "__main__":
    area = torch.zeros(1, dtype=torch.float64).share_memory_()
    with tempfile.TemporaryDirectory() as folder:
        # The kernel is pickled by reference: each rank imports the bindings for itself.
        torch.multiprocessing.spawn(integrate, (kernels.heights, folder, area), nprocs=RANKS)
    assert math.isclose(4 * area.item(), math.pi, rel_tol=1e-7)
    print(f"PASSED: {RANKS} ranks found pi to be {4 * area.item():.7f}")
