"""How a body uses its locals and which constants it names: the same for all its instances.

The evaluator and lowering both use this to keep locals out of memory.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from oxidec.mir import body as mir
from oxidec.mir.body import Operand, Place
from oxidec.mir.visit import rvalue_operands

_INDEXING = (mir.Index, mir.ConstantIndex, mir.Subslice)


class Usage:
    """Each set holds locals, and counts only places that lie inside the local itself."""

    def __init__(self, body: mir.Body) -> None:
        self.borrowed: set[int] = set()
        self.mutably_borrowed: set[int] = set()
        self.partly_written: set[int] = set()
        self.indexed: set[int] = set()
        self.inspected: set[int] = set()
        """Those whose variant or length is read."""
        self.has_storage_markers: set[int] = set()
        self.dropped: list[Place] = []
        self.writers: dict[int, list[int]] = {}
        """For each local, the block of each write to it."""
        self.constants: list[mir.ConstItem] = []
        self.functions: list[mir.ZeroSized] = []
        for index, block in enumerate(body.blocks):
            for statement in block.statements:
                if type(statement) is mir.Assign:
                    self._write(statement.place, index)
                    self._rvalue(statement.value)
                elif type(statement) is mir.StorageLive:
                    self.has_storage_markers.add(statement.local)
            self._terminator(block.terminator, index)
        for promoted in body.promoted:
            self.constants += usage_of(promoted).constants

    def _terminator(self, terminator: mir.Terminator, block: int) -> None:
        if type(terminator) is mir.Call:
            self._write(terminator.destination, block)
            self._operands([terminator.callee, *terminator.args])
        elif type(terminator) is mir.SwitchInt:
            self._operands([terminator.operand])
        elif type(terminator) is mir.Assert:
            self._operands([terminator.condition, *terminator.operands])
        elif type(terminator) is mir.Drop and self._visit(terminator.place):
            self.dropped.append(terminator.place)

    def _rvalue(self, value: mir.Rvalue) -> None:
        if isinstance(value, (mir.Borrow, mir.RawBorrow)):
            kind = value.kind if isinstance(value, mir.Borrow) else "raw"
            if kind != "fake" and self._visit(value.place):
                self.borrowed.add(value.place.local)
                if kind != "shared":
                    self.mutably_borrowed.add(value.place.local)
        elif isinstance(value, (mir.Len, mir.Discriminant)):
            if self._visit(value.place):
                self.inspected.add(value.place.local)
        else:
            self._operands(rvalue_operands(value))

    def _operands(self, operands: Sequence[Operand]) -> None:
        for operand in operands:
            if not isinstance(operand, mir.Constant):
                self._visit(operand.place)
            elif type(operand) is mir.ConstItem:
                self.constants.append(operand)
            elif type(operand) is mir.ZeroSized:
                self.functions.append(operand)

    def _write(self, place: Place, block: int) -> None:
        if self._visit(place):
            self.writers.setdefault(place.local, []).append(block)
            if place.projections:
                self.partly_written.add(place.local)

    def _visit(self, place: Place) -> bool:
        """Tells whether the place lies inside its local."""
        for projection in place.projections:
            if type(projection) is mir.Deref:
                return False
            if type(projection) in _INDEXING:
                self.indexed.add(place.local)
        return True


@cache
def usage_of(body: mir.Body) -> Usage:
    return Usage(body)
