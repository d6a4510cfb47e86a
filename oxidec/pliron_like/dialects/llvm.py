"""LLVM's instructions and globals, with `cf` for control flow. Symbols are named as by a linker."""

from __future__ import annotations

from collections.abc import Sequence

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
from oxidec.pliron_like.core.ir import Op, Region, Symbol
from oxidec.pliron_like.core.types import I1, I64, PTR, Type
from oxidec.pliron_like.core.values import Value


class Function(Symbol, name="llvm.func"):
    """Returns at most one value. The text attributes are in LLVM's own words."""

    parameters: tuple[Type, ...] = attribute()
    returns: tuple[Type, ...] = attribute(default=())
    linkage: str = attribute(default="")
    attributes: str = attribute(default="")
    parameter_attributes: tuple[str, ...] = attribute(default=())
    body: Region = region()


class Pointer(Record):
    """A generic pointer to `addend` bytes past a symbol."""

    target: str
    addend: int = 0


class Global(Symbol, name="llvm.global"):
    """`pieces` make up its first bytes, and zeros the rest. With `None` it is unwritten."""

    size: int = attribute()
    align: int = attribute()
    pieces: tuple[bytes | Pointer, ...] | None = attribute(default=None)
    linkage: str = attribute(default="")
    address_space: int = attribute(default=0)
    qualifiers: str = attribute(default="global")


class AddressOf(Op, name="llvm.address_of", traits=PURE):
    symbol: str = attribute()
    address: Value = result(PTR)


class Binary(Op, name="llvm.binary", traits=PURE):
    opcode: str = attribute()
    """With its flags, as in `add nuw`."""
    lhs: Value = operand()
    rhs: Value = operand(like="lhs")
    value: Value = result(like="lhs")


class Negate(Op, name="llvm.fneg", traits=PURE):
    source: Value = operand("float")
    value: Value = result(like="source")


class Freeze(Op, name="llvm.freeze", traits=PURE):
    source: Value = operand()
    value: Value = result(like="source")


class Compare(Op, name="llvm.compare", traits=PURE):
    opcode: str = attribute()
    lhs: Value = operand()
    rhs: Value = operand(like="lhs")
    value: Value = result(I1)


class Cast(Op, name="llvm.cast", traits=PURE):
    opcode: str = attribute()
    source: Value = operand()
    type: Type = attribute()
    value: Value = result(like="type")


class Select(Op, name="llvm.select", traits=PURE):
    condition: Value = operand(I1)
    if_true: Value = operand()
    if_false: Value = operand(like="if_true")
    value: Value = result(like="if_true")


class ExtractValue(Op, name="llvm.extractvalue", traits=PURE):
    """Of a struct or a vector."""

    aggregate: Value = operand()
    index: int = attribute()
    type: Type = attribute()
    value: Value = result(like="type")


class InsertValue(Op, name="llvm.insertvalue", traits=PURE):
    aggregate: Value = operand()
    element: Value = operand()
    index: int = attribute()
    value: Value = result(like="aggregate")


class Alloca(Op, name="llvm.alloca"):
    size: int = attribute()
    align: int = attribute()
    address: Value = result(PTR)


class GetElementPtr(Op, name="llvm.getelementptr", traits=PURE):
    base: Value = operand(PTR)
    index: Value = operand(I64)
    scale: int = attribute()
    flags: str = attribute(default="")
    address: Value = result(PTR)


class Load(Op, name="llvm.load"):
    """`mode` is empty, `volatile` or `atomic`. An `ordering` starts with its scope, if any."""

    type: Type = attribute()
    address: Value = operand(PTR)
    align: int = attribute()
    mode: str = attribute(default="")
    ordering: str = attribute(default="")
    value: Value = result(like="type")


class Store(Op, name="llvm.store"):
    address: Value = operand(PTR)
    value: Value = operand()
    align: int = attribute()
    mode: str = attribute(default="")
    ordering: str = attribute(default="")


class AtomicRmw(Op, name="llvm.atomicrmw"):
    opcode: str = attribute()
    address: Value = operand(PTR)
    value: Value = operand()
    ordering: str = attribute()
    old: Value = result(like="value")


class CmpXchg(Op, name="llvm.cmpxchg"):
    address: Value = operand(PTR)
    expected: Value = operand()
    replacement: Value = operand(like="expected")
    orderings: str = attribute()
    type: Type = attribute()
    outcome: Value = result(like="type")


class Fence(Op, name="llvm.fence"):
    ordering: str = attribute()


class Invocation(Op):
    """Yields at most one value. The first arguments may have attributes, such as `align 4`."""

    arguments: Sequence[Value] = operands()
    types: tuple[Type, ...] = attribute()
    values: Sequence[Value] = results(like="types")


class Call(Invocation, name="llvm.call"):
    """A callee that the module lacks is declared. A variadic one has `fixed_count` parameters."""

    callee: str = attribute()
    argument_attributes: tuple[str, ...] = attribute(default=())
    fixed_count: int | None = attribute(default=None)


class CallIndirect(Invocation, name="llvm.call_indirect"):
    """Calls its first argument with the rest."""

    attributes: str = attribute(default="")


class InlineAsm(Invocation, name="llvm.inline_asm"):
    text: str = attribute()
    constraints: str = attribute()
    has_effects: bool = attribute(default=True)
    attributes: str = attribute(default="")


class LoopProperty(Op, name="llvm.loop_property"):
    """Stands in a loop's only latch, whose terminator gets this metadata."""

    metadata: str = attribute()
