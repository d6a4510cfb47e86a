"""Questions about a tile kernel that wait until it is one function with its dead branches gone.

None of these ops outlives `tile.front.settle`.
"""

from __future__ import annotations

from oxidec.pliron_like.core.fields import PURE, attribute, operand, result
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import I1, I32, I64
from oxidec.pliron_like.core.values import Value


class Deferred(Op):
    """Any op of this dialect."""


class Check(Deferred, name="deferred.check"):
    """`selector` must be a constant, and picks the error: none, if that is empty.

    `otherwise` is for any other constant, and has a `{}` for it.
    """

    selector: Value = operand()
    code: str = attribute()
    messages: tuple[str, ...] = attribute()
    otherwise: str = attribute(default="")


class InRange(Deferred, name="deferred.in_range", traits=PURE):
    """Whether `0 <= index < count`; but always true in a kernel whose accesses are unchecked."""

    index: Value = operand(I32)
    count: Value = operand(I32)
    axis: int = attribute()
    value: Value = result(I1)


class Padded(Deferred, name="deferred.padded", traits=PURE):
    """`source` comes straight from a `tile.Load`, whose padding is to be the constant `bits`."""

    source: Value = operand()
    bits: Value = operand(I64)
    value: Value = result(like="source")
