"""Puts ops in place, each with the current location."""

from __future__ import annotations

from typing import Self, TypeVar

from oxidec.diagnostics.span import NO_SPAN
from oxidec.pliron_like.core.ir import Block, Op
from oxidec.pliron_like.core.location import Location
from oxidec.pliron_like.core.values import Value

AnyOp = TypeVar("AnyOp", bound=Op)


class Builder:
    """Appends to `block`, unless made by `before`. Assign `block` and `location` freely."""

    def __init__(self, block: Block, location: Location = NO_SPAN) -> None:
        self.block = block
        self.location = location
        self._anchor: Op | None = None

    @classmethod
    def before(cls, op: Op) -> Self:
        assert op.block is not None
        builder = cls(op.block, op.location)
        builder._anchor = op
        return builder

    def emit(self, op: AnyOp) -> AnyOp:
        op.location = self.location
        self.block.insert(op, self._anchor)
        return op

    def value(self, op: Op) -> Value:
        """Emits an op that has one result, and gives that result."""
        op.location = self.location
        self.block.insert(op, self._anchor)
        return op.results[0]
