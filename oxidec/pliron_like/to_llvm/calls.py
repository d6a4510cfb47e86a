"""LLVM returns one value, so several travel as a struct."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.pliron_like.core.builder import Builder
from oxidec.pliron_like.core.types import Type, struct_type
from oxidec.pliron_like.core.values import Value, undefined
from oxidec.pliron_like.dialects import llvm


def packed_types(types: Sequence[Type]) -> tuple[Type, ...]:
    return (struct_type(types),) if len(types) > 1 else tuple(types)


def pack(builder: Builder, values: Sequence[Value]) -> Value:
    packed: Value = undefined(struct_type([value.type for value in values]))
    for index, value in enumerate(values):
        packed = builder.value(llvm.InsertValue(packed, value, index))
    return packed


def unpack(builder: Builder, values: Sequence[Value]) -> Sequence[Value]:
    if not values or values[0].type.kind != "struct":
        return values
    fields = enumerate(values[0].type.fields)
    return [builder.value(llvm.ExtractValue(values[0], index, type)) for index, type in fields]


def call(
    builder: Builder, name: str, arguments: Sequence[Value], types: Sequence[Type] = ()
) -> Sequence[Value]:
    return unpack(builder, builder.emit(llvm.Call(arguments, packed_types(types), name)).results)
