"""Control flow: the terminators that the other dialects share."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.pliron_like.core.fields import TERMINATOR, attribute, edge, edges, operand, operands
from oxidec.pliron_like.core.ir import Edge, Op
from oxidec.pliron_like.core.types import I1
from oxidec.pliron_like.core.values import Value


class Jump(Op, name="cf.jump", traits=TERMINATOR):
    to: Edge = edge()


class Branch(Op, name="cf.branch", traits=TERMINATOR):
    condition: Value = operand(I1)
    if_true: Edge = edge()
    if_false: Edge = edge()


class Switch(Op, name="cf.switch", traits=TERMINATOR):
    """Takes the case whose key, as unsigned bits, equals `selector`."""

    selector: Value = operand("integer")
    keys: tuple[int, ...] = attribute()
    otherwise: Edge = edge()
    cases: Sequence[Edge] = edges()

    def problem(self) -> str | None:
        if len(set(self.keys)) != len(self.cases) or len(self.keys) != len(self.cases):
            return "each case needs a key of its own"
        if any(key & self.selector.type.mask != key for key in self.keys):
            return "a key does not fit the selector"
        return None


class Return(Op, name="cf.return", traits=TERMINATOR):
    values: Sequence[Value] = operands()

    def problem(self) -> str | None:
        assert self.block is not None
        wanted = getattr(self.block.region.owner, "returns", ())
        given = tuple(value.type for value in self.values)
        return None if given == tuple(wanted) else f"returns {given}, not {wanted}"


class Unreachable(Op, name="cf.unreachable", traits=TERMINATOR):
    """No execution gets here."""
