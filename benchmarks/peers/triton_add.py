"""The peer for the cost of a launch."""

import triton
import triton.language as tl


@triton.jit
def add(a, b, c, count, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = offsets < count
    tl.store(c + offsets, tl.load(a + offsets, inside) + tl.load(b + offsets, inside), inside)
