"""The types of values. They are interned, so `is` compares them.

Integers have no sign: ops do. Pointers are opaque and 64 bits wide. Only the `llvm` dialect has
structs, vectors, and pointers into a particular address space.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

Kind = Literal["integer", "float", "pointer", "struct", "vector"]

_BY_NAME: dict[str, Type] = {}


class Type:
    __slots__ = ("bits", "fields", "kind", "mask", "name", "size")

    def __init__(self, name: str, kind: Kind, bits: int, fields: tuple[Type, ...] = ()) -> None:
        self.name = name
        self.kind = kind
        self.bits = bits
        self.fields = fields
        self.size = (bits + 7) // 8
        """Bytes in memory. An `i1` is stored as a byte that holds 0 or 1."""
        self.mask = (1 << bits) - 1
        _BY_NAME[name] = self

    def __repr__(self) -> str:
        return self.name


def integer_type(bits: int) -> Type:
    name = f"i{bits}"
    return _BY_NAME.get(name) or Type(name, "integer", bits)


def pointer_type(address_space: int) -> Type:
    name = f"ptr{address_space or ''}"
    return _BY_NAME.get(name) or Type(name, "pointer", 64)


def struct_type(fields: Sequence[Type]) -> Type:
    name = f"<{', '.join(field.name for field in fields)}>"
    return _BY_NAME.get(name) or Type(name, "struct", 0, tuple(fields))


def vector_type(element: Type, count: int) -> Type:
    name = f"{element.name}x{count}"
    return _BY_NAME.get(name) or Type(name, "vector", count * element.bits, (element,) * count)


def type_named(name: str) -> Type | None:
    if name[:1] == "i" and name[1:].isdigit():
        return integer_type(int(name[1:]))
    if name[:3] == "ptr" and name[3:].isdigit():
        return pointer_type(int(name[3:]))
    return _BY_NAME.get(name)


I1 = integer_type(1)
I8 = integer_type(8)
I16 = integer_type(16)
I32 = integer_type(32)
I64 = integer_type(64)
I128 = integer_type(128)
F16 = Type("f16", "float", 16)
BF16 = Type("bf16", "float", 16)
F32 = Type("f32", "float", 32)
F64 = Type("f64", "float", 64)
PTR = pointer_type(0)
