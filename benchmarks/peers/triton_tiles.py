"""The peers of the tile kernels. The suites try several settings of each, and keep the fastest."""

import triton
import triton.language as tl


@triton.jit
def softmax(out, x, COLUMNS: tl.constexpr):
    at = tl.program_id(0) * COLUMNS + tl.arange(0, COLUMNS)
    row = tl.load(x + at)
    weights = tl.exp(row - tl.max(row))
    tl.store(out + at, weights / tl.sum(weights))


@triton.jit
def rms_norm(out, x, weights, epsilon, COLUMNS: tl.constexpr):
    columns = tl.arange(0, COLUMNS)
    at = tl.program_id(0) * COLUMNS + columns
    row = tl.load(x + at)
    scale = tl.rsqrt(tl.sum(row * row) / COLUMNS + epsilon)
    tl.store(out + at, row * scale * tl.load(weights + columns))


@triton.jit
def matmul(c, a, b, N: tl.constexpr, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    """Square matrices whose size the tiles divide, visited eight rows of tiles at a time."""
    turn, per_group = tl.program_id(0), 8 * (N // BN)
    rows = (turn // per_group * 8 + turn % 8) * BM + tl.arange(0, BM)[:, None]
    columns = turn % per_group // 8 * BN + tl.arange(0, BN)[None, :]
    lhs = a + rows * N + tl.arange(0, BK)[None, :]
    rhs = b + tl.arange(0, BK)[:, None] * N + columns
    total = tl.zeros((BM, BN), tl.float32)
    for k in range(0, N, BK):
        total = tl.dot(tl.load(lhs + k), tl.load(rhs + k * N), total)
    tl.store(c + rows * N + columns, total.to(c.dtype.element_ty))
