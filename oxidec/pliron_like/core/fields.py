"""How an op is declared. Its constructor, accessors, text form and checks all follow from this.

    class Select(Op, name="mir.select", traits=PURE):
        condition: Value = operand(I1)
        if_true: Value = operand()
        if_false: Value = operand(like="if_true")
        value: Value = result(like="if_true")

The constructor takes the operands, attributes and edges in the order declared. A variadic operand
or edge comes after the others of its kind.
"""

from __future__ import annotations

from typing import Any, Literal

from oxidec.pliron_like.core.types import Kind, Type
from oxidec.support.node import Node

Role = Literal["operand", "attribute", "edge", "result", "region"]

PURE = 1
"""Depends on its operands alone and has no effect, though it may be unsafe to hoist."""
READS = 2
"""Has no effect but to read memory. An op with neither trait may do anything."""
TERMINATOR = 4
CONVERGENT = 8
"""Meets other threads, so the set of threads that reach it together must not change."""
COMMUTATIVE = 16

REQUIRED: Any = object()


class Field:
    """A part of an op. `like` names the field that gives its type; `accepts` is a type or kind."""

    __slots__ = ("accepts", "default", "is_variadic", "like", "name", "role")

    def __init__(
        self,
        role: Role,
        accepts: Type | Kind | None = None,
        like: str | None = None,
        default: Any = REQUIRED,
        is_variadic: bool = False,
    ) -> None:
        self.name = ""
        self.role = role
        self.accepts = accepts
        self.like = like
        self.default = default
        self.is_variadic = is_variadic


class Record(Node):
    """A base for structured attributes. The text form spells one as `Name(field = value)`."""


def operand(accepts: Type | Kind | None = None, *, like: str | None = None) -> Any:
    return Field("operand", accepts, like)


def operands() -> Any:
    return Field("operand", is_variadic=True)


def attribute(*, default: Any = REQUIRED) -> Any:
    """A number, string, bytes, type, symbol or `Record`, or a tuple of them."""
    return Field("attribute", default=default)


def edge() -> Any:
    return Field("edge")


def edges() -> Any:
    return Field("edge", is_variadic=True)


def result(
    accepts: Type | Kind | None = None, *, like: str | None = None, init: Literal[False] = False
) -> Any:
    """`like` names an operand, or an attribute that is a type."""
    return Field("result", accepts, like)


def results(*, like: str, init: Literal[False] = False) -> Any:
    """`like` names an attribute or property that is a tuple of types."""
    return Field("result", like=like, is_variadic=True)


def region(*, init: Literal[False] = False) -> Any:
    return Field("region")
