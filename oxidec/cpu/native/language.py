"""The subset of Python in which native code is written.

Every value is a signed 64-bit word that wraps: a number, a truth value or an address. There are
assignments, `if`, `while`, `for` over a `range`, and calls by position. `and` and `or` give 0 or 1,
and division is of non-negative numbers. A global name is a number, a function, or a `Struct`.
"""

from __future__ import annotations

import ctypes
from typing import Any, ClassVar, NoReturn, TypeVar

WORD = 8
NULL: Any = 0

OFFSETS: dict[str, int] = {}
"""Of every field. Native code has no types, so a name has one offset in all structs."""


def _field(offset: int) -> property:
    def get(struct: Struct) -> int:
        return ctypes.c_int64.from_address(struct.address + offset).value

    def set(struct: Struct, value: int | Struct | Words) -> None:
        word = value if isinstance(value, int) else value.address
        ctypes.c_int64.from_address(struct.address + offset).value = word

    return property(get, set)


class Struct:
    """A word for each annotation. Ordinary Python can use one too, but reads only numbers."""

    SIZE: ClassVar[int] = 0

    def __init__(self, address: int) -> None:
        self.address = address

    def word(self, field: str) -> int:
        """For ordinary Python, the address that a field holds."""
        return int(getattr(self, field))

    def __init_subclass__(cls) -> None:
        for name in cls.__annotations__:
            if OFFSETS.setdefault(name, cls.SIZE) != cls.SIZE:
                raise TypeError(f"another struct has `{name}` at another offset")
            setattr(cls, name, _field(cls.SIZE))
            cls.SIZE += WORD


class Words:
    """An array. Like a `Struct`, it is made from an address and gives it back as `address`."""

    def __init__(self, address: int) -> None:
        self.address = address

    def __getitem__(self, index: int) -> int:
        return ctypes.c_int64.from_address(self.address + WORD * index).value

    def __setitem__(self, index: int, value: int) -> None:
        ctypes.c_int64.from_address(self.address + WORD * index).value = value


S = TypeVar("S", bound=Struct)


def element(kind: type[S], first: S, index: int) -> S:
    return kind(first.address + index * kind.SIZE)


def _only_native() -> NoReturn:
    raise TypeError("only native code can do this")


def fetch_add(address: int, amount: int) -> int:
    _only_native()


def exchange_if_zero(address: int, value: int) -> bool:
    _only_native()


def copy_bytes(destination: int, source: int, count: int) -> None:
    _only_native()


def zero_bytes(destination: int, count: int) -> None:
    _only_native()


def call_address(function: int, argument: Struct) -> None:
    _only_native()


def switch_stacks(saved: Struct, resumed: Struct) -> None:
    """Saves this fibre in one `Context` and resumes another. A new one gets itself as argument."""
    _only_native()
