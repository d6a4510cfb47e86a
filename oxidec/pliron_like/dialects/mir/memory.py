"""Ops on memory, which is untyped bytes. Every pointer is generic: it may point into any space."""

from __future__ import annotations

from typing import Literal

from oxidec.pliron_like.core.fields import PURE, READS, attribute, operand, result
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import I1, I8, I64, PTR, Type
from oxidec.pliron_like.core.values import Value

Ordering = Literal["relaxed", "acquire", "release", "acq_rel", "seq_cst"]
Scope = Literal["block", "cluster", "device", "system"]
AtomicOperation = Literal[
    "swap", "add", "sub", "and", "nand", "or", "xor", "smin", "smax", "umin", "umax", "fadd", "fsub"
]


class Slot(Op, name="mir.slot", traits=READS):
    """Unwritten stack memory that lasts as long as the call. It stands in the entry block."""

    size: int = attribute()
    align: int = attribute()
    address: Value = result(PTR)

    def problem(self) -> str | None:
        assert self.block is not None
        return None if self.block is self.block.region.entry else "is outside the entry block"


class Offset(Op, name="mir.offset", traits=PURE):
    """`base + index * scale` bytes. Unless it `wraps`, the result stays in `base`'s allocation."""

    base: Value = operand(PTR)
    index: Value = operand(I64)
    scale: int = attribute(default=1)
    wraps: bool = attribute(default=False)
    address: Value = result(PTR)


class Load(Op, name="mir.load", traits=READS):
    type: Type = attribute()
    address: Value = operand(PTR)
    align: int = attribute()
    volatile: bool = attribute(default=False)
    value: Value = result(like="type")

    def is_removable(self) -> bool:
        return not self.volatile


class Store(Op, name="mir.store"):
    address: Value = operand(PTR)
    value: Value = operand()
    align: int = attribute()
    volatile: bool = attribute(default=False)


class Copy(Op, name="mir.copy"):
    """Copies bytes. Unless they `may_overlap`, the two ranges are disjoint or the very same."""

    destination: Value = operand(PTR)
    source: Value = operand(PTR)
    size: Value = operand(I64)
    align: int = attribute()
    may_overlap: bool = attribute(default=False)


class Fill(Op, name="mir.fill"):
    destination: Value = operand(PTR)
    byte: Value = operand(I8)
    size: Value = operand(I64)
    align: int = attribute()


class Atomic(Op):
    """An indivisible access to a naturally aligned scalar."""

    address: Value = operand(PTR)
    ordering: Ordering = attribute()
    scope: Scope = attribute()


class AtomicLoad(Atomic, name="mir.atomic_load"):
    type: Type = attribute()
    value: Value = result(like="type")


class AtomicStore(Atomic, name="mir.atomic_store"):
    value: Value = operand()


class AtomicUpdate(Atomic, name="mir.atomic_update"):
    operation: AtomicOperation = attribute()
    value: Value = operand()
    old: Value = result(like="value")


class CompareExchange(Atomic, name="mir.compare_exchange"):
    """Never fails spuriously. `ordering` covers both outcomes."""

    expected: Value = operand()
    replacement: Value = operand(like="expected")
    old: Value = result(like="expected")
    succeeded: Value = result(I1)


class Fence(Op, name="mir.fence"):
    ordering: Ordering = attribute()
    scope: Scope = attribute()
