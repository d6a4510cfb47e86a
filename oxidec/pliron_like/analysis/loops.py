"""Natural loops. Rust's control flow is reducible, and the passes keep it so."""

from __future__ import annotations

from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.ir import Block, Edge
from oxidec.pliron_like.core.values import BlockArgument, Value


def home_of(value: Value) -> Block | None:
    if isinstance(value, BlockArgument):
        return value.block
    return value.producer.block if value.producer else None


class Loop:
    def __init__(self, header: Block, back_edges: list[Edge]) -> None:
        self.header = header
        self.back_edges = back_edges
        self.parent: Loop | None = None
        self.blocks: dict[Block, None] = {}
        """In reverse postorder, with those of inner loops."""

    def exits(self) -> list[Edge]:
        edges = (edge for block in self.blocks for edge in block.terminator.edges)
        return [edge for edge in edges if edge.target not in self.blocks]

    def defines(self, value: Value) -> bool:
        return home_of(value) in self.blocks

    def outermost(self) -> Loop:
        loop = self
        while loop.parent is not None:
            loop = loop.parent
        return loop


class LoopForest:
    def __init__(self, dominators: Dominators) -> None:
        self.loops: list[Loop] = []
        """Inner loops come before the loops around them."""
        self.innermost: dict[Block, Loop] = {}
        for header in reversed(dominators.order):
            back_edges = [
                edge
                for edge in header.incoming
                if edge.source in dominators.number and dominators.dominates(header, edge.source)
            ]
            if back_edges:
                self._discover(Loop(header, back_edges), dominators)
        for block in dominators.order:
            loop = self.innermost.get(block)
            while loop is not None:
                loop.blocks[block] = None
                loop = loop.parent

    def entries(self, block: Block) -> list[Edge]:
        """The edges into a block, other than the back edges of a loop that it heads."""
        loop = self.innermost.get(block)
        return [edge for edge in block.incoming if not (loop and edge in loop.back_edges)]

    def _discover(self, loop: Loop, dominators: Dominators) -> None:
        self.loops.append(loop)
        self.innermost[loop.header] = loop
        pending = [edge.source for edge in loop.back_edges]
        while pending:
            block = pending.pop()
            if block in self.innermost:
                inner = self.innermost[block].outermost()
                if inner is not loop:
                    inner.parent = loop
                    pending += inner.header.predecessors()
            elif block in dominators.number:
                self.innermost[block] = loop
                pending += block.predecessors()
