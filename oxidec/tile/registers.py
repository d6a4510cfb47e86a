"""Gives a thread's registers for any tile in any layout, at any point that the tile dominates."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.pliron_like.analysis.loops import LoopForest
from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.ir import Block, Edge, Op
from oxidec.pliron_like.core.types import F16
from oxidec.pliron_like.core.values import BlockArgument, Undefined, Value, constant
from oxidec.pliron_like.dialects import cf, gpu, mir, tile
from oxidec.tile import views
from oxidec.tile.access import filled
from oxidec.tile.emit.machine import Machine
from oxidec.tile.exchange import convert
from oxidec.tile.layout import Fragment, Layout, apply, register_mask, rename, subsets
from oxidec.tile.prepare import function_at

_LONGEST_COPIED_FUNCTION = 6
"""A longer one is called for each element, and left for LLVM to inline."""


class Registers:
    """Lowering splits blocks, so the blocks named here are those from before it began."""

    def __init__(self, m: Machine, kernel: gpu.Kernel) -> None:
        self._m = m
        self.dominators = Dominators(kernel.body)
        self._loops = LoopForest(self.dominators)
        self._ends = {block: block.terminator for block in self.dominators.order}
        self._defined_in = {op: block for block in self.dominators.order for op in block}
        self._derived: dict[tuple[Value, Layout], list[tuple[Block, Fragment]]] = {}
        self.made: dict[Value, Fragment] = {}
        self.block = kernel.body.entry

    def of(self, value: Value, layout: Layout) -> Fragment:
        made = self.made.get(value)
        if made and made.layout == layout:
            return made
        if isinstance(value, Undefined):
            type = tile.type_of(value)
            return filled(layout, register_mask(layout, type.count), constant(type.element, 0))
        known = self._derived.setdefault((value, layout), [])
        for block, fragment in known:
            if self.dominators.dominates(block, self.block):
                return fragment
        here, place = self.block, self._outside_loops(value)
        if place is here:
            fragment = self._derive(value, layout)
        else:
            with self._m.visiting(self._ends[place]):
                self.block = place
                fragment = self._derive(value, layout)
                self.block = here
        known.append((place, fragment))
        return fragment

    def is_invariant(self, value: Value) -> bool:
        return not isinstance(value, Undefined) and self._outside_loops(value) is not self.block

    def _outside_loops(self, value: Value) -> Block:
        """The current block, or the one ahead of the loops in which `value` does not change."""
        home = value.block if isinstance(value, BlockArgument) else None
        home = self._defined_in[value.producer] if value.producer else home
        place, loop = self.block, self._loops.innermost.get(self.block)
        while loop is not None and home not in loop.blocks:
            place, loop = self.dominators.parent(loop.header) or place, loop.parent
        return place

    def _derive(self, value: Value, layout: Layout) -> Fragment:
        if value in self.made:
            return convert(self._m, self.made[value], layout)
        assert value.producer is not None
        return self.compute(value.producer, layout)

    def compute(self, op: Op, layout: Layout) -> Fragment:
        """For an op that needs nothing from another thread."""
        m, type = self._m, tile.type_of(op.results[0])
        offsets = subsets(register_mask(layout, type.count))
        if isinstance(op, tile.Splat):
            values = [m.reinterpret(op.scalar, type.element)] * len(offsets)
        elif isinstance(op, tile.Iota):
            own = m.spread(m.team.thread, layout)
            values = [m.resize(m.add(own, offset), type.element) for offset in offsets]
        elif isinstance(op, views.View):
            values = self._viewed(op, layout, offsets)
        else:
            rows = zip(*(self._each(value, layout, offsets) for value in op.operands), strict=True)
            if isinstance(op, mir.Select):
                values = [m.select(*row) for row in rows]
            else:
                values = [m.reinterpret(call(m, row[0], row[1:]), type.element) for row in rows]
                if type.element is F16 and _is_computed_with(op.results[0]):
                    values = m.paired(values)
        return Fragment(layout, dict(zip(offsets, values, strict=True)))

    def _each(self, value: Value, layout: Layout, offsets: Sequence[int]) -> list[Value]:
        if not tile.is_tile(value):
            return [value] * len(offsets)
        values = self.of(value, layout).values
        return [values[offset] for offset in offsets]

    def _viewed(self, op: views.View, layout: Layout, offsets: Sequence[int]) -> list[Value]:
        bits = views.source_bits(op)
        sources = [apply(bits, offset) for offset in offsets]
        first = self._each(op.operands[0], rename(bits, layout), sources)
        if not isinstance(op, tile.Concatenate):
            return first
        second = self._each(op.rhs, rename(bits, layout), sources)
        m, seam = self._m, op.type.count - 1 - sum(bits)
        own = m.spread(m.team.thread, [bit & seam for bit in layout])
        is_second = (m.has_bit(m.add(own, offset & seam), seam) for offset in offsets)
        return list(map(m.select, is_second, second, first))


def _is_computed_with(value: Value) -> bool:
    return any(isinstance(user, (tile.Map, tile.Combining, Edge)) for user in value.users)


def call(m: Machine, address: Value, arguments: Sequence[Value]) -> Value:
    """Calls once for the same arguments, which a broadcast gives many elements."""
    function = function_at(address)
    assert function is not None
    passed = list(map(m.reinterpret, arguments, function.parameters))
    return m.once((function, *passed), lambda: _expand(m, function, passed))


def _expand(m: Machine, function: mir.Function, arguments: Sequence[Value]) -> Value:
    ops = list(function.body.entry) if len(function.body.blocks) == 1 else []
    is_simple = all(op.is_removable() and not isinstance(op, mir.Slot) for op in ops[:-1])
    if not 0 < len(ops) <= _LONGEST_COPIED_FUNCTION or not (
        is_simple and isinstance(ops[-1], cf.Return)
    ):
        return m.call(function, arguments)[0]
    values: dict[Value, Value] = dict(zip(function.body.entry.arguments, arguments, strict=True))
    for op in ops[:-1]:
        copy = m.emit(op.copy([values.get(value, value) for value in op.operands]))
        values.update(zip(op.results, copy.results, strict=True))
    return values.get(ops[-1].operands[0], ops[-1].operands[0])
