"""Has two neighbouring blocks fetch once the tiles that both of them load.

The launcher may start them as a cluster. Their producers then take turns to fetch such a tile into
both blocks' buffers, and a buffer is free when the consumers of both have finished with it. The two
follow the same path, so they stay in step as the warps of one block do. A block that is launched
alone is a cluster of one, and runs the same code.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from oxidec.pliron_like.core.fields import PURE
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import I16, I32
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu, mir, tile
from oxidec.tile.emit.machine import Address
from oxidec.tile.emit.ptx import Assembly, HopperMachine
from oxidec.tile.emit.scalars import word
from oxidec.tile.pipeline.plan import Pipeline, Ring, dependencies
from oxidec.tile.pipeline.roles import passing_edge


def common_rings(kernel: gpu.Kernel, pipeline: Pipeline, axis: int) -> list[Ring]:
    """Those that get the same tiles in blocks whose ids differ only along `axis`.

    Tiles so large that a core holds one block already reuse enough, and gain nothing.
    """
    if pipeline.blocks_per_core == 1 or _may_differ(_conditions(kernel), axis):
        return []
    apart = {
        feed.ring
        for feed in pipeline.feeds.values()
        if _may_differ(feed.load.operands, axis)
        or any(product.unit != "warpgroup" for product in feed.users)
    }
    return [r for r in pipeline.rings if r.uses_boxes and r.is_reused and r not in apart]


def _conditions(kernel: gpu.Kernel) -> Iterator[Value]:
    """A check does not part two blocks, since a panic ends both."""
    for block in kernel.body.blocks:
        if len(block.terminator.edges) > 1 and not passing_edge(block.terminator):
            yield from block.terminator.operands


def _may_differ(values: Iterable[Value], axis: int) -> bool:
    def is_own(op: Op | None) -> bool:
        if isinstance(op, tile.BlockId):
            return op.axis == axis
        # `plan_pipeline` has seen to it that these loads are of memory that nothing writes.
        is_alike = op is None or op.traits & PURE or isinstance(op, (tile.Load, mir.Division))
        return not is_alike

    return any(is_own(value.producer) for value in dependencies(values))


class Cluster:
    """The block, and its partner if it has one."""

    def __init__(self, m: HopperMachine) -> None:
        self._m = m
        self.size, self._rank = map(self._register, ("cluster_nctarank", "cluster_ctarank"))

    def _register(self, name: str) -> Value:
        return self._m.run(Assembly([I32]), f"mov.u32 $0, %{name};", pure=True)[0]

    def meet(self) -> None:
        """After it, every block's barriers are ready."""
        self._m.run_together("fence.mbarrier_init.release.cluster;")
        self._m.run_together("barrier.cluster.arrive.relaxed.aligned;")
        self._m.run_together("barrier.cluster.wait.aligned;")

    def has_turn(self, turn: Value) -> Value:
        m = self._m
        return m.compare("eq", m.both(turn, m.sub(self.size, 1)), self._rank)

    def members(self) -> Value:
        """As a mask."""
        m = self._m
        return m.resize(m.sub(m.binary(mir.Shl, word(1), self.size), 1), I16)

    def arrive_everywhere(self, barrier: Address, guard: Value) -> None:
        """For its warp, each of the first lanes arrives in one block."""
        m, a = self._m, Assembly()
        lane = m.both(m.team.thread, gpu.WARP_SIZE - 1)
        speaks = a.guard(m.both(guard, m.compare("ult", lane, self.size)))
        there = f"{speaks}mapa.shared::cluster.u32 there, {a.take(barrier.base)}, {a.take(lane)};"
        arrival = f"{speaks}mbarrier.arrive.shared::cluster.b64 _, [there+{barrier.offset}];"
        m.run(a, f"{{ .reg .b32 there; {there} {arrival} }}")
