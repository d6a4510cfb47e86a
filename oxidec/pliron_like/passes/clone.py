"""Copies ops, regions and whole modules."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.core.dominators import reverse_postorder
from oxidec.pliron_like.core.ir import Block, Edge, Module, Op, Region, Symbol
from oxidec.pliron_like.core.location import Location, inlined
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu, mir

F = TypeVar("F", bound=mir.Function)


def clone_module(roots: Iterable[Symbol]) -> Module:
    """A module of its own for all that `roots` reach, with callees first."""
    module = Module()
    copies: dict[Symbol, Symbol] = {}
    for symbol in CallGraph(roots).bottom_up:
        copy = symbol.copy([])
        assert isinstance(copy, Symbol)
        copies[symbol] = module.add(copy)
    for symbol, copy in copies.items():
        if isinstance(copy, mir.Global):
            copy.relocations = tuple(
                mir.Relocation(r.offset, copies[r.target], r.addend) for r in copy.relocations
            )
        elif symbol.regions[0].blocks:
            Cloner(copy.regions[0]).clone_region(symbol.regions[0])
            for op in copy.regions[0].ops():
                if isinstance(op, (mir.Call, mir.AddressOf)):
                    field = "callee" if isinstance(op, mir.Call) else "symbol"
                    setattr(op, field, copies[getattr(op, field)])
    return module


def clone_function(function: F) -> F:
    """A copy that is in no module, and refers to the same symbols."""
    copy = function.copy([])
    assert isinstance(copy, type(function))
    Cloner(copy.body).clone_region(function.body)
    return copy


def can_repeat(op: Op) -> bool:
    """Inline PTX may declare a name, and outside braces it can do that only once."""
    text = op.spec.ptx.strip() if isinstance(op, gpu.Instruction) else ""
    declares = ":" in text.replace("::", "") or any(word[0] == "." for word in text.split())
    return text.startswith("{") or not declares


class Cloner:
    """Copies ops into `region`, as if inlined at `call_site`. Slots go to the entry block."""

    def __init__(self, region: Region, call_site: Location | None = None) -> None:
        self.values: dict[Value, Value] = {}
        self.blocks: dict[Block, Block] = {}
        self._region = region
        self._call_site = call_site

    def mapped(self, values: list[Value]) -> list[Value]:
        return [self.values.get(value, value) for value in values]

    def clone_region(self, source: Region) -> None:
        """Fills the region, which must be empty."""
        entry = self._region.add_block(argument.type for argument in source.entry.arguments)
        self.values.update(zip(source.entry.arguments, entry.arguments, strict=True))
        self.clone_blocks(source, entry)

    def clone_blocks(self, source: Region, entry: Block) -> list[Block]:
        """Continues `entry` with the ops of `source`, whose arguments must already be mapped."""
        order = reverse_postorder(source)
        self.blocks[source.entry] = entry
        for block in order[1:]:
            copy = self.blocks[block] = self._region.add_block(a.type for a in block.arguments)
            self.values.update(zip(block.arguments, copy.arguments, strict=True))
        for block in order:
            for op in block:
                self.clone_op(op, self.blocks[block], None)
        return [self.blocks[block] for block in order]

    def clone_op(self, op: Op, block: Block, before: Op | None) -> None:
        edges = [Edge(self.blocks[edge.target], self.mapped(edge.operands)) for edge in op.edges]
        copy = op.copy(self.mapped(op.operands), edges)
        if self._call_site is not None:
            copy.location = inlined(op.location, self._call_site)
        self.values.update(zip(op.results, copy.results, strict=True))
        if type(op) is mir.Slot:
            block, before = self._region.entry, self._region.entry.first
        block.insert(copy, before)
        for original, region in zip(op.regions, copy.regions, strict=True):
            inner = Cloner(region, self._call_site)
            inner.values = self.values
            inner.clone_region(original)
