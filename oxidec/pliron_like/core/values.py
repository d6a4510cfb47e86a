"""SSA values and their uses.

Invariant: `value.users` counts exactly the operands that name the value, among ops that stand in
a block and their edges. Constants belong to no function, are interned, and keep no users.
"""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING

from oxidec.pliron_like.core.types import F16, F32, F64, I1, Type

if TYPE_CHECKING:
    from oxidec.pliron_like.core.ir import Block, Op


class Value:
    """An op's result, if it has a `producer`; else one of the subclasses."""

    __slots__ = ("producer", "type", "users")

    def __init__(self, type: Type, producer: Op | None = None) -> None:
        self.type = type
        self.producer = producer
        self.users: dict[User, int] = {}

    def replace_with(self, other: Value) -> None:
        """Makes every user take `other` instead."""
        if other is self:
            return
        is_tracked = not isinstance(other, (Constant, Undefined))
        for user, count in self.users.items():
            user.operands = [other if value is self else value for value in user.operands]
            if is_tracked:
                other.users[user] = other.users.get(user, 0) + count
        self.users = {}


class BlockArgument(Value):
    __slots__ = ("block",)

    def __init__(self, type: Type, block: Block) -> None:
        super().__init__(type)
        self.block = block

    def passed(self) -> list[Value]:
        """What each edge into its block gives it."""
        position = self.block.arguments.index(self)
        return [edge.operands[position] for edge in self.block.incoming]


class Constant(Value):
    """A number or an address, as unsigned `bits`. Made by `constant`."""

    __slots__ = ("bits",)

    def __init__(self, type: Type, bits: int) -> None:
        super().__init__(type)
        self.bits = bits

    @property
    def signed(self) -> int:
        return self.bits - (self.bits >> (self.type.bits - 1) << self.type.bits)


class Undefined(Value):
    """What unwritten memory holds: safe to copy, and to nothing else. Made by `undefined`."""

    __slots__ = ()


class User:
    """What has operands: an op, or an edge."""

    __slots__ = ("operands",)
    operands: list[Value]

    def set_operands(self, operands: list[Value]) -> None:
        self.release_operands()
        self.operands = operands
        self.hold_operands()

    def set_operand(self, position: int, value: Value) -> None:
        self._release(self.operands[position])
        self.operands[position] = value
        self._hold(value)

    def append_operand(self, value: Value) -> None:
        self.operands.append(value)
        self._hold(value)

    def hold_operands(self) -> None:
        for value in self.operands:
            self._hold(value)

    def release_operands(self) -> None:
        for value in self.operands:
            value.users.pop(self, None)

    def _hold(self, value: Value) -> None:
        if type(value) is not Constant and type(value) is not Undefined:
            value.users[self] = value.users.get(self, 0) + 1

    def _release(self, value: Value) -> None:
        count = value.users.get(self, 0)
        if count > 1:
            value.users[self] = count - 1
        elif count:
            del value.users[self]


_CONSTANTS: dict[tuple[Type, int], Constant] = {}
_UNDEFINED: dict[Type, Undefined] = {}
FLOAT_FORMATS = {F16: "<e", F32: "<f", F64: "<d"}


def constant(type: Type, bits: int) -> Constant:
    """The value of any scalar type with these bits. Negative numbers wrap."""
    key = type, bits & type.mask
    found = _CONSTANTS.get(key)
    if found is None:
        found = _CONSTANTS[key] = Constant(*key)
    return found


def float_constant(type: Type, number: float) -> Constant:
    """`number`, which `type` must be able to hold. For a `bf16`, pass bits to `constant`."""
    return constant(type, int.from_bytes(struct.pack(FLOAT_FORMATS[type], number), "little"))


def undefined(type: Type) -> Undefined:
    return _UNDEFINED.get(type) or _UNDEFINED.setdefault(type, Undefined(type))


FALSE = constant(I1, 0)
TRUE = constant(I1, 1)
