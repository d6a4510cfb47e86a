"""The start of a lowered kernel: which tile block a thread works on, and in which role."""

from __future__ import annotations

from oxidec.pliron_like.core.ir import Block, Op
from oxidec.pliron_like.core.types import I32, PTR, Type
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu, mir, tile
from oxidec.tile.block_order import regrouped, rows_visited_together
from oxidec.tile.emit.machine import SHARED_ALIGN, Machine, Team
from oxidec.tile.emit.ptx import HopperMachine
from oxidec.tile.emit.scalars import word
from oxidec.tile.pipeline.pairs import common_rings
from oxidec.tile.pipeline.plan import Pipeline
from oxidec.tile.pipeline.rings import Rings
from oxidec.tile.pipeline.roles import add_producers
from oxidec.tile.pipeline.turns import Turns
from oxidec.tile.variants import TensorMap

_SCRATCH_BYTES = 32 * 1024
_MERGED_BLOCKS = 8
"""Blocks of one warp would be limited by how fast a GPU can start them."""
_TENSOR_MAP = gpu.Parameter("tensor_map", "aggregate", 64, 128, is_constant=True)


class Prologue:
    """Puts a new entry block ahead of the kernel, and adds the parameters that `Variant` lists."""

    def __init__(
        self, m: Machine, kernel: gpu.Kernel, threads: int, pipeline: Pipeline | None
    ) -> None:
        self._m, self._kernel = m, kernel
        # Products need too much shared memory to merge, and what blocks print would interleave.
        is_small = not any(isinstance(op, (tile.Mma, gpu.Printf)) for op in kernel.body.ops())
        self.merged_blocks = _MERGED_BLOCKS if is_small and threads == gpu.WARP_SIZE else 1
        self.threads = threads * self.merged_blocks + (pipeline.producers if pipeline else 0)
        self.tensor_maps: list[TensorMap] = []
        self.rings: Rings | None = None
        self.turns: Turns | None = None
        rows = rows_visited_together(kernel)
        self.paired_axis: int | None = None
        if pipeline:
            # Blocks that start one after the other differ along this axis.
            axis = int(rows == 1)
            pipeline.common_rings = common_rings(kernel, pipeline, axis)
            self.paired_axis = axis if pipeline.common_rings else None
        producer_blocks = add_producers(kernel, pipeline) if pipeline else []
        self._producer_blocks = set(producer_blocks)
        body = _vacate_entry(kernel)
        m.block = kernel.body.entry
        self.grid = [self._add_parameter(I32, gpu.Parameter(f"grid_{axis}")) for axis in "xyz"]
        self.block_ids = [m.value(gpu.Register(f"ctaid.{axis}")) for axis in "xyz"]
        if rows:
            self.block_ids[:2] = regrouped(m, self.block_ids, self.grid, rows)
        thread, memory = m.value(gpu.Register("tid.x")), m.shared_memory()
        self.team = Team(threads, thread, m.shift(thread, -5), memory, _SCRATCH_BYTES)
        self._producers = self.team
        self._scratch_start: Op | None = None
        if pipeline:
            self._split_roles(pipeline, body, producer_blocks[0])
        elif self.merged_blocks > 1:
            self._merge_blocks(body)
        else:
            m.jump(body)

    def team_in(self, block: Block) -> Team:
        return self._producers if block in self._producer_blocks else self.team

    def before_leaving(self, exit: Op) -> None:
        """A thread's copies must not outlive it, nor a partner's arrivals the block."""
        if not self.rings:
            return
        self._m.move_before(exit)
        if self._m.team is not self._producers:
            self.rings.leave()
            return
        self.rings.drain()
        if not all(ring.uses_boxes for ring in self.rings.pipeline.rings):
            self._m.finish_copies()

    def settle_shared_bytes(self) -> int:
        """Once the kernel has been lowered."""
        scratch = -(-self.team.scratch_used // 16) * 16
        if self._scratch_start:
            self._scratch_start.set_operand(1, word(scratch))
        return (self.rings.size if self.rings else 0) + scratch * self.merged_blocks

    def _add_parameter(self, type: Type, description: gpu.Parameter) -> Value:
        self._kernel.parameters += (type,)
        self._kernel.descriptions += (description,)
        return self._kernel.body.entry.add_argument(type)

    def _merge_blocks(self, body: Block) -> None:
        m, team = self._m, self.team
        self._scratch_start = m.emit(mir.Mul(team.warp, word(SHARED_ALIGN)))
        team.scratch = m.add(team.scratch, self._scratch_start.results[0])
        team.scratch_limit //= self.merged_blocks
        self.block_ids[0] = m.add(m.mul(self.block_ids[0], self.merged_blocks), team.warp)
        team.thread, team.warp = m.both(team.thread, gpu.WARP_SIZE - 1), word(0)
        self._leave_unless(m.compare("ult", self.block_ids[0], self.grid[0]), body)

    def _leave_unless(self, condition: Value, onward: Block) -> None:
        m = self._m
        idle = m.new_block()
        m.branch(condition, onward, idle)
        m.block = idle
        m.ret()

    def _split_roles(self, pipeline: Pipeline, consume: Block, produce: Block) -> None:
        m, team = self._m, self.team
        rings = self.rings = Rings(m, pipeline, team.scratch)
        for feed in pipeline.feeds.values():
            if feed.boxes:
                self.tensor_maps.append(feed.boxes.tensor_map)
                rings.tensor_maps[feed] = self._add_parameter(PTR, _TENSOR_MAP)
        team.scratch, team.scratch_limit = m.add(team.scratch, rings.size), pipeline.scratch
        team.warp, team.barrier = m.warp_number(team.thread), rings.team_barrier
        own = m.sub(team.thread, team.size)
        m.choose(m.compare("eq", team.thread, 0), [], lambda: rings.initialize(team.size))
        m.emit(gpu.Barrier())
        if rings.cluster:
            rings.cluster.meet()
        consumers, producers = m.new_block(), m.new_block()
        m.branch(m.compare("ult", team.warp, team.size // gpu.WARP_SIZE), consumers, producers)
        needs_one_thread = all(ring.uses_boxes for ring in pipeline.rings)
        m.continue_in(consumers)
        self._set_registers(pipeline, "inc", 232 if needs_one_thread else 208)
        if pipeline.turn_starters:
            assert isinstance(m, HopperMachine)
            self.turns = Turns(m, team, pipeline.turn_starters)
        m.jump(consume)
        m.continue_in(producers)
        self._set_registers(pipeline, "dec", 40 if needs_one_thread else 88)
        if needs_one_thread:
            self._leave_unless(m.compare("eq", own, 0), produce)
        else:
            m.jump(produce)
        thread = word(0) if needs_one_thread else own
        self._producers = Team(pipeline.producers, thread, word(0), team.scratch, 0)

    def _set_registers(self, pipeline: Pipeline, change: str, count: int) -> None:
        if pipeline.moves_registers:
            assert isinstance(self._m, HopperMachine)
            self._m.run_together(f"setmaxnreg.{change}.sync.aligned.u32 {count};")


def _vacate_entry(kernel: gpu.Kernel) -> Block:
    """Moves all but the slots to a new block."""
    entry, body = kernel.body.entry, kernel.body.add_block()
    assert entry.first is not None
    body.take_tail(entry.first)
    for op in body:
        if isinstance(op, mir.Slot):
            op.erase()
            entry.insert(op)
    return body
