"""The bases of the classes that the bindings generate for Rust's structs and enums.

A class holds no layout. It names its Rust type, and is encoded by the layout of the parameter
that receives it, field by field in declaration order.
"""

from __future__ import annotations

from enum import IntEnum
from typing import Any, ClassVar, dataclass_transform

from oxidec.runtime.dtypes import DType


@dataclass_transform()
class _Record:
    __rust_fields__: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        annotated = cls.__annotations__ if cls.__module__ != __name__ else {}
        cls.__rust_fields__ = cls.__rust_fields__ or tuple(annotated)
        setattr(cls, "__match_args__", cls.__rust_fields__)  # noqa: B010

    def __init__(self, /, *values: Any, **named: Any) -> None:
        names = self.__rust_fields__
        if len(values) > len(names) or set(named) != set(names[len(values) :]):
            raise TypeError(f"{type(self).__qualname__} takes the fields ({', '.join(names)})")
        vars(self).update(zip(names, values, strict=False), **named)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        fields = (f"{name}={getattr(self, name)!r}" for name in self.__rust_fields__)
        return f"{type(self).__qualname__}({', '.join(fields)})"


class Struct(_Record):
    """A Rust struct. `dtype` is the element type of an array that a slice of them takes."""

    dtype: ClassVar[DType]


class Variant(_Record):
    """One variant of a Rust enum that has fields."""


class Enum:
    """A Rust enum that has fields. Its variants are the classes nested in it."""

    dtype: ClassVar[DType]


class PlainEnum(IntEnum):
    """A Rust enum that has no fields. Its values are Rust's discriminants."""

    dtype: ClassVar[DType]


def mark(cls: type, rust: str) -> None:
    """Records which Rust type a class stands for, and numbers the variants nested in it."""
    setattr(cls, "__rust_type__", rust)  # noqa: B010
    nested = (v for v in vars(cls).values() if isinstance(v, type) and issubclass(v, Variant))
    for position, variant in enumerate(nested):
        mark(variant, rust)
        setattr(variant, "__rust_variant__", position)  # noqa: B010


def rust_type_of(value: object) -> str | None:
    """The Rust type of a generated class, or of an instance of one."""
    return getattr(value, "__rust_type__", None)


def variant_position(value: Variant) -> int:
    position: int = getattr(value, "__rust_variant__")  # noqa: B009
    return position


def field_values(record: Struct | Variant) -> list[Any]:
    return [getattr(record, name) for name in record.__rust_fields__]
