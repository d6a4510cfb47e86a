"""Functions and globals, the ops that refer to them, and hints."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from oxidec.pliron_like.core.fields import (
    PURE,
    Record,
    attribute,
    operand,
    operands,
    region,
    result,
    results,
)
from oxidec.pliron_like.core.ir import Block, Op, Region, Symbol
from oxidec.pliron_like.core.types import I1, PTR, Type
from oxidec.pliron_like.core.values import Value

Space = Literal["global", "constant", "shared", "dynamic_shared"]


class Function(Symbol, name="mir.function"):
    """Takes and returns any number of scalars.

    One with no blocks is external: libdevice's if its name starts with `__nv_`. Declare one such
    for each name.
    """

    parameters: tuple[Type, ...] = attribute()
    returns: tuple[Type, ...] = attribute(default=())
    inline: Literal["", "always", "never"] = attribute(default="")
    is_exported: bool = attribute(default=False)
    may_fuse: bool = attribute(default=True)
    """Whether a target may still fuse its multiplies with its adds."""
    body: Region = region()

    def define(self) -> Block:
        """Adds the entry block, whose arguments are the parameters. No edge may lead to it."""
        return self.body.add_block(self.parameters)

    @property
    def is_external(self) -> bool:
        return not self.body.blocks

    def is_root(self) -> bool:
        return self.is_exported

    def problem(self) -> str | None:
        if self.is_external or tuple(a.type for a in self.body.entry.arguments) == self.parameters:
            return None
        return "the entry block does not take the parameters"


class Relocation(Record):
    """The eight bytes at `offset` hold the address of `target`, plus `addend`."""

    offset: int
    target: Symbol
    addend: int = 0


class Global(Symbol, name="mir.global"):
    """Static memory: `data`, then zeros up to `size`.

    Shared memory has no contents, and all `dynamic_shared` globals are one region. The host can
    find an exported global by its name and write to it.
    """

    size: int = attribute()
    align: int = attribute()
    data: bytes = attribute(default=b"")
    relocations: tuple[Relocation, ...] = attribute(default=())
    space: Space = attribute(default="global")
    is_mutable: bool = attribute(default=False)
    is_exported: bool = attribute(default=False)

    @property
    def is_shared(self) -> bool:
        return self.space in ("shared", "dynamic_shared")

    @property
    def never_changes(self) -> bool:
        return self.space == "global" and not (self.is_mutable or self.is_exported)

    def is_root(self) -> bool:
        return self.is_exported


class AddressOf(Op, name="mir.address_of", traits=PURE):
    """A generic pointer to a global or a function."""

    symbol: Symbol = attribute()
    address: Value = result(PTR)


class Call(Op, name="mir.call"):
    callee: Function = attribute()
    arguments: Sequence[Value] = operands()
    values: Sequence[Value] = results(like="types")

    @property
    def types(self) -> tuple[Type, ...]:
        return self.callee.returns

    def problem(self) -> str | None:
        given = tuple(value.type for value in self.arguments)
        if given != self.callee.parameters:
            return f"passes {given} to `{self.callee.name}`, which takes {self.callee.parameters}"
        return None


class CallIndirect(Op, name="mir.call_indirect"):
    callee: Value = operand(PTR)
    arguments: Sequence[Value] = operands()
    types: tuple[Type, ...] = attribute(default=())
    values: Sequence[Value] = results(like="types")


class Assume(Op, name="mir.assume"):
    condition: Value = operand(I1)


class UnrollHint(Op, name="mir.unroll_hint"):
    """Asks that the innermost loop around it be unrolled `count` times, or fully for 0."""

    count: int = attribute(default=0)
