"""Has two warpgroups take turns at the tensor cores, in a loop that also has other work.

Left alone they keep in step, so both want the tensor cores, and then both want the other units. A
turn runs from a trip's last product until the next trip's first has been issued, and one
warpgroup's turn then falls within the other's element-wise work. A warpgroup gives up its turn
before it waits for the other in any way, and each ring has a buffer to spare, so none can stall.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping

from oxidec.pliron_like.analysis.loops import LoopForest
from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.values import FALSE, TRUE
from oxidec.pliron_like.dialects import gpu, mir, tile
from oxidec.tile.emit.machine import Team
from oxidec.tile.emit.ptx import Assembly, HopperMachine
from oxidec.tile.emit.scalars import Variable
from oxidec.tile.loops import split_edge
from oxidec.tile.mma.plan import Product
from oxidec.tile.pipeline.plan import Pipeline

_FIRST_BARRIER = 2


class EndTurn(tile.TileOp, name="tile.end_turn"):
    """Stands on the way out of a loop in which turns are taken."""


def plan_turns(
    kernel: gpu.Kernel,
    products: Mapping[tile.Mma, Product],
    pipeline: Pipeline,
) -> list[Product]:
    """The products that start a turn."""
    if not pipeline.moves_registers or any(r.is_reused and r.stages < 2 for r in pipeline.rings):
        return []
    dominators, found = Dominators(kernel.body), []
    loops = LoopForest(dominators).loops
    for loop in (loop for loop in loops if all(other.parent is not loop for other in loops)):
        inside = [products[op] for b in loop.blocks for op in b if isinstance(op, tile.Mma)]
        is_regular = all(
            product.unit == "warpgroup"
            and product not in pipeline.overlapped
            and product.op.block
            and dominators.dominates(product.op.block, edge.source)
            for product in inside
            for edge in loop.back_edges
        )
        if len(inside) > 1 and is_regular:
            found.append(inside[-1])
            for edge in loop.exits():
                if not isinstance(edge.target.terminator, gpu.Panic):
                    mir.FunctionBuilder.before(split_edge(edge).terminator).emit(EndTurn())
    return found


class Turns:
    """Each warpgroup waits on a named barrier of its own, at which the other arrives."""

    def __init__(self, m: HopperMachine, team: Team, starters: Collection[Product]) -> None:
        self._m, self._threads, self._starters = m, team.size, starters
        group = m.shift(team.warp, -2)
        self._own, self._other = (m.add(n, _FIRST_BARRIER) for n in (group, m.xor(group, 1)))
        self._is_held = Variable(m, m.compare("eq", group, 1))
        team.before_sync = self.end

    def before(self, product: Product) -> None:
        if product in self._starters:
            self.end()
            a = Assembly()
            self._m.run(a, f"bar.sync {a.take(self._own)}, {self._threads};", convergent=True)
            self._is_held.set(TRUE)

    def once_issued(self, product: Product, a: Assembly) -> str:
        return "" if product in self._starters else self._handover(a)

    def end(self) -> None:
        a = Assembly()
        self._m.run(a, self._handover(a), convergent=True)

    def _handover(self, a: Assembly) -> str:
        is_held = self._is_held.get()
        self._is_held.set(FALSE)
        return f"{a.guard(is_held)}bar.arrive {a.take(self._other)}, {self._threads};"
