"""Chooses the layout in which each tile is made: its *home*.

Products, and then loads, have layouts that suit them, and these flow forwards through the other
ops. What stores and products would like then flows backwards, and a load adopts it if it can still
read whole sectors. A tile that nothing anchors, such as a mask made from `iota`, has no home: it is
made afresh in each layout that is asked for. Any choice is correct, since a use can convert.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from oxidec.pliron_like.core.dominators import reverse_postorder
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import PTR
from oxidec.pliron_like.core.values import BlockArgument, Value
from oxidec.pliron_like.dialects import gpu, mir, tile
from oxidec.support.node import Node
from oxidec.tile import views
from oxidec.tile.assumptions import Assumptions, accessed_type
from oxidec.tile.layout import (
    LANE_BITS,
    VECTOR_BYTES,
    BitMap,
    Layout,
    bits_of,
    coalesced,
    leading_registers,
    log2,
    rename,
)

_ANYWHERE, _LOADED, _COMBINED, _MULTIPLIED = range(4)
_SECTOR_BYTES = 32


class _Preference(Node):
    strength: int
    layout: Layout
    size: int = 0
    """That of the element in memory. The layout for a wider one suits a narrower one too."""
    sector: tuple[int, ...] = ()
    """The bits that run through one sector of memory."""

    def rank(self) -> tuple[int, int]:
        return self.strength, self.size

    def renamed(self, bits: BitMap) -> _Preference:
        layout, sector = rename(bits, self.layout), rename(bits, self.sector)
        return _Preference(self.strength, layout, self.size, sector)

    def tolerates(self, layout: Layout) -> bool:
        """Whether a warp's access would still cover whole sectors, or a thread's a whole vector."""
        vector = len(leading_registers(self.sector, layout, 1 << len(self.sector)))
        is_covered = all(bit in layout[:LANE_BITS] for bit in self.sector[vector:])
        return is_covered or (self.size << vector >= VECTOR_BYTES and self.sector[-1] not in layout)


class Homes:
    def __init__(
        self,
        kernel: gpu.Kernel,
        threads: int,
        assumptions: Assumptions,
        sum_layout: Callable[[tile.Mma], Layout],
    ) -> None:
        self._threads = threads
        self._assumptions = assumptions
        self._sum_layout = sum_layout
        self._blocks = reverse_postorder(kernel.body)
        self._adopted: dict[Value, Layout] = {}
        self._converted_early: dict[Value, Layout] = {}
        """Results that are wider than their operands, which are the cheaper to move."""
        self._found: dict[Value, _Preference] = {}
        self._flow_forwards()
        for block in reversed(self._blocks):
            for op in reversed(list(block)):
                self._make_demands(op)
        self._found = {}
        for block in self._blocks:
            for value in filter(tile.is_tile, block.arguments):
                layout = self._adopted.get(value) or self.plain(value)
                self._found[value] = _Preference(_ANYWHERE, layout)
        self._flow_forwards()

    def of(self, value: Value) -> Layout | None:
        found = self._found.get(value)
        return found.layout if found else None

    def any_for(self, value: Value) -> Layout:
        return self.of(value) or self._adopted.get(value) or self.plain(value)

    def plain(self, value: Value, vector: int = 0) -> Layout:
        type = tile.type_of(value)
        vector = vector or min(4, VECTOR_BYTES // type.element.size)
        return coalesced(bits_of(type.count - 1), vector, log2(self._threads))

    def for_store(self, store: tile.Store | tile.Scatter) -> Layout:
        own, given = self._for_access(store), self._found.get(store.value)
        is_small = tile.type_of(store.value).count <= self._threads
        if given and given.rank() >= own.rank() and (is_small or own.tolerates(given.layout)):
            return given.layout
        return own.layout

    def _for_access(self, op: tile.Access) -> _Preference:
        if isinstance(op, tile.ViewAccess):
            contiguity, size = self._assumptions.contiguity(op), accessed_type(op).element.size
            order, width = contiguity.order, contiguity.width
        else:
            type = tile.type_of(op.operands[2])
            order, width, size = bits_of(type.count - 1), 1, type.element.size
        layout = coalesced(order, width, log2(self._threads))
        return _Preference(_LOADED, layout, size, tuple(order[: log2(_SECTOR_BYTES // size)]))

    def _flow_forwards(self) -> None:
        """A block argument only ever rises in rank, so this ends."""
        is_settled = False
        while not is_settled:
            for block in self._blocks:
                for op in block:
                    if op.results and tile.is_tile(op.results[0]) and (found := self._prefer(op)):
                        self._found[op.results[0]] = found
            is_settled = True
            for block in self._blocks:
                for argument in filter(tile.is_tile, block.arguments):
                    best = self._strongest([argument, *argument.passed()])
                    if best and best is not self._found.get(argument):
                        self._found[argument], is_settled = best, False

    def _strongest(self, values: Iterable[Value]) -> _Preference | None:
        known = (self._found[value] for value in values if value in self._found)
        return max(known, key=_Preference.rank, default=None)

    def _prefer(self, op: Op) -> _Preference | None:
        value = op.results[0]
        if isinstance(op, tile.Mma):
            return _Preference(_MULTIPLIED, self._sum_layout(op))
        if isinstance(op, tile.Access):
            own = self._for_access(op)
            return _Preference(_LOADED, self._adopted.get(value, own.layout), own.size, own.sector)
        if value in self._converted_early:
            return _Preference(_COMBINED, self._converted_early[value])
        best = self._strongest(op.operands)
        if isinstance(op, (tile.Combining, tile.Extract)):
            layout = self.any_for(op.source)
            if not isinstance(op, tile.Scan):
                assert isinstance(op, (tile.Reduce, tile.Extract))
                layout = rename(views.result_bits(op), layout)
            return _Preference(max(best.strength if best else 0, _COMBINED), layout)
        if isinstance(op, views.View):
            is_repeated = isinstance(op, tile.Broadcast) and not views.is_bijection(op)
            return best.renamed(views.result_bits(op)) if best and not is_repeated else None
        if best is None and isinstance(op, tile.Map) and _may_read_memory(op):
            return _Preference(_ANYWHERE, self.any_for(value))
        return best

    def _make_demands(self, op: Op) -> None:
        if isinstance(op, (tile.Store, tile.Scatter)):
            self._demand_all(op.operands, self.for_store(op))
        elif isinstance(op, tile.Mma):
            self._demand(op.addend, self._sum_layout(op))
        elif isinstance(op, (tile.Combining, tile.Extract)):
            self._demand(op.source, self.any_for(op.source))
        elif isinstance(op, (tile.Map, tile.PointerAccess, mir.Select)):
            value = op.results[0]
            if layout := self._adopted.get(value) or self.of(value):
                self._demand_all(op.operands, layout)

    def _demand_all(self, values: Sequence[Value], layout: Layout) -> None:
        for value in filter(tile.is_tile, values):
            self._demand(value, layout)

    def _demand(self, value: Value, layout: Layout) -> None:
        """The first demand that a tile can meet is the one that it adopts."""
        own, op = self._found.get(value), value.producer
        is_firm = own is not None and own.strength > _LOADED
        if value in self._adopted or (is_firm and not isinstance(value, BlockArgument)):
            return
        layout = own.layout if own and is_firm else layout
        if own and tile.type_of(value).count > self._threads and not own.tolerates(layout):
            if isinstance(op, tile.Map) and _widens(op) and len(value.users) == 1:
                self._converted_early[value] = layout
            return
        self._adopted[value] = layout
        if isinstance(value, BlockArgument):
            self._demand_all(value.passed(), layout)
        elif isinstance(op, views.View):
            self._demand_all(op.operands, rename(views.source_bits(op), layout))
        elif isinstance(op, (tile.Map, mir.Select)):
            self._demand_all(op.operands, layout)


def _widens(op: tile.Map) -> bool:
    sizes = (tile.type_of(value).element.size for value in op.arguments if tile.is_tile(value))
    return sum(sizes) < op.type.element.size


def _may_read_memory(op: tile.Map) -> bool:
    """A closure's captures may have changed by the time that the result is used."""
    return any(argument.type is PTR for argument in op.arguments)
