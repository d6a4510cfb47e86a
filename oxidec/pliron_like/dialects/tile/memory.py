"""Ops that move tiles to and from global memory. Those of one block take effect in order."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from oxidec.pliron_like.core.fields import READS, attribute, operand, operands, result
from oxidec.pliron_like.core.types import PTR
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import mir
from oxidec.pliron_like.dialects.tile.types import TileType
from oxidec.pliron_like.dialects.tile.values import TileOp

AccessOrdering = Literal["weak", "relaxed", "acquire", "release", "acq_rel", "seq_cst"]


class Access(TileOp):
    """Each element is accessed atomically, unless the ordering is `weak`."""

    if TYPE_CHECKING:
        # Each op declares these last, after its own fields.
        @property
        def ordering(self) -> AccessOrdering: ...

        @property
        def scope(self) -> mir.Scope: ...

    def is_removable(self) -> bool:
        return bool(self.traits & READS) and self.ordering == "weak"


class ViewAccess(Access):
    """Reaches one tile of a strided tensor, and never an element outside its extents.

    `geometry` is the tensor's extents, its strides in elements, and the tile's index, which counts
    tiles: one signed integer of any width for each axis of the tile.
    """

    if TYPE_CHECKING:

        @property
        def base(self) -> Value: ...

        @property
        def geometry(self) -> Sequence[Value]: ...

    @property
    def extents(self) -> Sequence[Value]:
        return self.geometry[: len(self.geometry) // 3]

    @property
    def strides(self) -> Sequence[Value]:
        rank = len(self.geometry) // 3
        return self.geometry[rank : 2 * rank]

    @property
    def indices(self) -> Sequence[Value]:
        return self.geometry[len(self.geometry) // 3 * 2 :]


class Load(ViewAccess, name="tile.load", traits=READS):
    """An element outside the tensor has the bits `padding`."""

    type: TileType = attribute()
    base: Value = operand(PTR)
    geometry: Sequence[Value] = operands()
    padding: int = attribute(default=0)
    ordering: AccessOrdering = attribute(default="weak")
    scope: mir.Scope = attribute(default="device")
    value: Value = result(like="type")


class Store(ViewAccess, name="tile.store"):
    value: Value = operand()
    base: Value = operand(PTR)
    geometry: Sequence[Value] = operands()
    ordering: AccessOrdering = attribute(default="weak")
    scope: mir.Scope = attribute(default="device")


class PointerAccess(Access):
    """Reaches a tile of addresses, `ptr` or `i64`, wherever a tile of `i1` or `i8` is not zero."""

    addresses: Value = operand()
    mask: Value = operand()


class Gather(PointerAccess, name="tile.gather", traits=READS):
    otherwise: Value = operand()
    ordering: AccessOrdering = attribute(default="weak")
    scope: mir.Scope = attribute(default="device")
    value: Value = result(like="otherwise")


class Scatter(PointerAccess, name="tile.scatter"):
    value: Value = operand()
    ordering: AccessOrdering = attribute(default="weak")
    scope: mir.Scope = attribute(default="device")


class AtomicUpdate(PointerAccess, name="tile.atomic_update"):
    """`old` is zero where the mask is. For `fadd`, the elements have a float type."""

    value: Value = operand()
    operation: mir.AtomicOperation = attribute()
    ordering: AccessOrdering = attribute(default="relaxed")
    scope: mir.Scope = attribute(default="device")
    old: Value = result(like="value")


class CompareExchange(PointerAccess, name="tile.compare_exchange"):
    """Compares bits."""

    expected: Value = operand()
    replacement: Value = operand(like="expected")
    ordering: AccessOrdering = attribute(default="relaxed")
    scope: mir.Scope = attribute(default="device")
    old: Value = result(like="expected")
