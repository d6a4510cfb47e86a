"""Control flow and SSA form for one body, built while its blocks are lowered.

Blocks are visited in reverse postorder, so when one starts, all edges into it are known but
those that close a loop. A block that no edge has reached is skipped, which prunes branches on
constants. A local gets a block argument only where two different values meet, or at the header
of a loop that writes it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from oxidec.lowering.graph import ENTRY, graph_of
from oxidec.mir.body import Body
from oxidec.pliron_like.core.ir import Block, Edge
from oxidec.pliron_like.core.location import Location
from oxidec.pliron_like.core.types import Type
from oxidec.pliron_like.core.values import Value, undefined
from oxidec.pliron_like.dialects import cf
from oxidec.pliron_like.dialects.mir import FunctionBuilder


class Flow:
    def __init__(self, builder: FunctionBuilder, body: Body) -> None:
        self._builder = builder
        self._graph = graph_of(body)
        self._current = ENTRY
        self._blocks: dict[int, Block] = {}
        self._open_ends: dict[int, list[tuple[int, Block, Location]]] = {}
        """Jumps that are not written yet: the target may simply continue in the same block."""
        self._forward: dict[int, list[tuple[int, Edge | None]]] = {}
        self._backward: dict[int, list[tuple[int, Edge]]] = {}
        self._started: set[int] = set()
        self._only_values: dict[int, Sequence[Value]] = {}
        self._values: dict[tuple[int, int], Sequence[Value]] = {}
        self._loop_arguments: list[tuple[int, int, Sequence[Type]]] = []

    def blocks(self) -> Iterator[int]:
        """Each block that is reached, with the builder placed at its start."""
        self.goto(0)
        for index in self._graph.order:
            if index in self._forward or index in self._open_ends:
                self._start(index)
                yield index
        for header, local, types in self._loop_arguments:
            for source, edge in self._backward.get(header, ()):
                for value in self._value_in(source, local, types):
                    edge.append_operand(value)

    def _start(self, index: int) -> None:
        builder = self._builder
        ends = self._open_ends.pop(index, [])
        if len(ends) == 1 and index not in self._forward and index not in self._graph.loop_headers:
            source, builder.block, _ = ends[0]
            self._forward[index] = [(source, None)]
        else:
            for self._current, builder.block, builder.location in ends:
                builder.emit(cf.Jump(self.edge(index)))
            builder.block = self._blocks[index]
        self._current = index
        self._started.add(index)

    def edge(self, target: int) -> Edge:
        """For the terminator of the current block."""
        if target not in self._blocks:
            self._blocks[target] = self._builder.new_block()
        edge = Edge(self._blocks[target])
        if target in self._started:
            self._backward.setdefault(target, []).append((self._current, edge))
        else:
            self._forward.setdefault(target, []).append((self._current, edge))
        return edge

    def goto(self, target: int) -> None:
        builder = self._builder
        if target in self._started:
            builder.emit(cf.Jump(self.edge(target)))
        else:
            end = self._current, builder.block, builder.location
            self._open_ends.setdefault(target, []).append(end)

    def write(self, local: int, leaves: Sequence[Value]) -> None:
        if local in self._graph.rewritten:
            self._values[self._current, local] = leaves
        else:
            self._only_values[local] = leaves

    def read(self, local: int, types: Sequence[Type]) -> Sequence[Value]:
        if types and local in self._graph.rewritten:
            return self._value_in(self._current, local, types)
        return self._only_values.get(local) or [undefined(type) for type in types]

    def _value_in(self, block: int, local: int, types: Sequence[Type]) -> Sequence[Value]:
        """The local's latest value in a block that has been started."""
        known = self._values.get((block, local))
        if known is None:
            known = self._values[block, local] = self._value_on_entry(block, local, types)
        return known

    def _value_on_entry(self, block: int, local: int, types: Sequence[Type]) -> Sequence[Value]:
        if block == ENTRY:
            return [undefined(type) for type in types]
        changes = self._graph.changes(local)
        if block in changes.merges:
            return self._merge(block, local, types)
        return self._value_in(changes.nearest(self._graph.dominator[block]), local, types)

    def _merge(self, block: int, local: int, types: Sequence[Type]) -> Sequence[Value]:
        incoming, is_header = self._forward[block], block in self._graph.loop_headers
        candidates = [self._value_in(source, local, types) for source, _ in incoming]
        leaves: list[Value] = []
        for type, values in zip(types, zip(*candidates, strict=True), strict=True):
            if not is_header and all(value is values[0] for value in values):
                leaves.append(values[0])
                continue
            leaves.append(self._blocks[block].add_argument(type))
            for (_, edge), value in zip(incoming, values, strict=True):
                assert edge is not None
                edge.append_operand(value)
        if is_header:
            self._loop_arguments.append((block, local, types))
        return leaves
