"""Visits the grid in an order in which the blocks that run together share what L2 holds.

A GPU starts blocks with `x` varying fastest. That suits operands that depend on `y` alone.
"""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.pliron_like.analysis.loops import LoopForest
from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.types import I32, I64
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu, mir, tile
from oxidec.tile.emit.scalars import ScalarBuilder
from oxidec.tile.pipeline.plan import dependencies

_GROUPED_ROWS = 16


def rows_visited_together(kernel: gpu.Kernel) -> int | None:
    """How many values of `x` to take before moving along `y`, if not all of them."""
    ops = list(kernel.body.ops())
    if not any(isinstance(op, tile.Mma) for op in ops):
        return None
    looped, found = LoopForest(Dominators(kernel.body)).innermost, []
    for load in (op for op in ops if isinstance(op, tile.Load) and op.block in looped):
        sources = (value.producer for value in dependencies(load.operands))
        found.append({op.axis for op in sources if isinstance(op, tile.BlockId)} - {2})
    if {0} not in found:
        return None
    return _GROUPED_ROWS if {1} in found else 1


def regrouped(
    b: ScalarBuilder, ids: Sequence[Value], grid: Sequence[Value], rows: int
) -> list[Value]:
    x, y, height, width = (b.resize(value, I64) for value in (*ids[:2], *grid[:2]))
    turn, per_group = b.add(x, b.mul(y, height)), b.mul(width, rows)
    group = b.binary(mir.UDiv, turn, per_group)
    within = b.resize(b.sub(turn, b.mul(group, per_group)), I32)
    first = b.mul(b.resize(group, I32), rows)
    own_rows = b.binary(mir.UMin, b.sub(grid[0], first), rows)
    column = b.binary(mir.UDiv, within, own_rows)
    return [b.add(first, b.sub(within, b.mul(column, own_rows))), column]
