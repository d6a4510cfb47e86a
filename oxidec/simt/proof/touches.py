"""The bytes that an op reads and writes, and whether it is a barrier."""

from __future__ import annotations

from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.support.node import Node


class Touch(Node):
    """What an op does to the bytes at one of its operands."""

    address: Value
    size: Value | int
    writes: bool


def is_barrier(op: Op) -> bool:
    """Whether it waits for the whole block. A cluster's is not trusted to order anything."""
    if isinstance(op, gpu.Instruction):
        return op.spec.ptx.startswith("barrier.cluster")
    return isinstance(op, gpu.Barrier)


def touches(op: Op) -> list[Touch]:
    if isinstance(op, (mir.Load, mir.AtomicLoad)):
        return [Touch(op.address, op.type.size, False)]
    if isinstance(op, (mir.Store, mir.Atomic)):
        return [Touch(op.address, op.operands[-1].type.size, True)]
    if isinstance(op, mir.Copy):
        return [Touch(op.source, op.size, False), Touch(op.destination, op.size, True)]
    return [Touch(op.destination, op.size, True)] if isinstance(op, mir.Fill) else []
