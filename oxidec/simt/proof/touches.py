"""The bytes that an op reads and writes."""

from __future__ import annotations

from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import mir
from oxidec.support.node import Node


class Touch(Node):
    """What an op does to the bytes at one of its operands."""

    address: Value
    size: Value | int
    writes: bool


def touches(op: Op) -> list[Touch]:
    if isinstance(op, (mir.Load, mir.AtomicLoad)):
        return [Touch(op.address, op.type.size, False)]
    if isinstance(op, (mir.Store, mir.Atomic)):
        return [Touch(op.address, op.operands[-1].type.size, True)]
    if isinstance(op, mir.Copy):
        return [Touch(op.source, op.size, False), Touch(op.destination, op.size, True)]
    return [Touch(op.destination, op.size, True)] if isinstance(op, mir.Fill) else []
