"""What the walk needs to know of a kernel's control flow, worked out once."""

from __future__ import annotations

from oxidec.pliron_like.analysis.loops import Loop, LoopForest
from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.ir import Block, Op
from oxidec.pliron_like.core.values import BlockArgument, Value
from oxidec.pliron_like.dialects import cf, gpu
from oxidec.pliron_like.passes.promote_slots import op_of
from oxidec.simt.proof.memory import Memory
from oxidec.simt.proof.touches import is_barrier, touches


class Shape:
    def __init__(self, memory: Memory) -> None:
        self.dominators = dominators = Dominators(memory.kernel.body)
        self._memory = memory
        self.loops = {loop.header: loop for loop in LoopForest(dominators).loops}
        self.events: dict[Op, None] = {}
        """The barriers, and the accesses to proved memory."""
        self.needed: set[Value] = set()
        """What an address of proved memory, or the way to one, depends on."""
        self.panicking: dict[Block, bool] = {}
        """The blocks that lead straight to a panic, and whether there is an access on the way."""
        for block in reversed(dominators.order):
            self._survey(block)
        self.ops = {
            block: [op for op in block if op in self.events or self.needed.intersection(op.results)]
            for block in dominators.order
        }
        self._leaving: dict[Loop, list[tuple[Value, Block]]] = {}

    def has_barrier(self, loop: Loop) -> bool:
        return any(isinstance(op, gpu.Barrier) for block in loop.blocks for op in self.ops[block])

    def only_fills_slices(self, loop: Loop) -> bool:
        """Unrolled, such a loop would put many questions to the solver that a summary puts once."""
        ops = (op for block in loop.blocks for op in self.ops[block])
        written = (touch.address for op in ops for touch in touches(op) if touch.writes)
        roots = (root for address in written for root in self._memory.proved_roots(address))
        return any(isinstance(root, int) for root in roots) and not self.has_barrier(loop)

    def leaving(self, loop: Loop, last: Block) -> list[Value]:
        """The values of `loop` that are used after it, if it is left from `last`."""
        if loop not in self._leaving:
            self._leaving[loop] = [
                (value, block)
                for block in loop.blocks
                for value in (*block.arguments, *(v for op in self.ops[block] for v in op.results))
                if value in self.needed
                and any(op_of(user).block not in loop.blocks for user in value.users)
            ]
        dominates = self.dominators.dominates
        return [value for value, block in self._leaving[loop] if dominates(block, last)]

    def _survey(self, block: Block) -> None:
        found: list[Op] = []
        for op in block:
            reached = [touch for touch in touches(op) if self._memory.proved_roots(touch.address)]
            for touch in reached:
                self._need(touch.address)
                if isinstance(touch.size, Value):
                    self._need(touch.size)
            if reached or is_barrier(op):
                found.append(op)
        self.events.update(dict.fromkeys(found))
        last, following = block.terminator, block.successors()
        if isinstance(last, (cf.Branch, cf.Switch)):
            self._need(last.operands[0])
        goes_on = isinstance(last, cf.Return) or any(b not in self.panicking for b in following)
        if not goes_on and not any(map(is_barrier, found)):
            self.panicking[block] = bool(found) or any(map(self.panicking.get, following))

    def _need(self, wanted: Value) -> None:
        pending = [wanted]
        for value in pending:
            if value in self.needed:
                continue
            self.needed.add(value)
            if isinstance(value, BlockArgument):
                pending += value.passed()
            elif value.producer is not None:
                pending += value.producer.operands
