"""The reduction example, line for line, for Numba's CUDA simulator."""

import os

os.environ["NUMBA_ENABLE_CUDASIM"] = "1"

from numba import cuda, float32

THREADS = 256


@cuda.jit
def total_of(values, total):
    partial = cuda.shared.array(THREADS, float32)
    t = cuda.threadIdx.x
    mine = 0.0
    for i in range(cuda.grid(1), len(values), cuda.gridsize(1)):
        mine += values[i]
    partial[t] = mine
    half = THREADS // 2
    while half > 0:
        cuda.syncthreads()
        if t < half:
            partial[t] += partial[t + half]
        half //= 2
    if t == 0:
        cuda.atomic.add(total, 0, partial[0])
