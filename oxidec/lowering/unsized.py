"""Sizes, alignments and offsets that depend on a pointer's length or vtable."""

from __future__ import annotations

from oxidec.lowering.shapes import Shape
from oxidec.lowering.values import Memory
from oxidec.mir.instance import vtables
from oxidec.mir.layout import POINTER_BYTES, Layout
from oxidec.pliron_like.core.types import I64, Type
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import mir as ops
from oxidec.pliron_like.dialects.mir import FunctionBuilder


def vtable_entry(builder: FunctionBuilder, vtable: Value, slot: int, type: Type) -> Value:
    return builder.load(type, builder.offset(vtable, slot * POINTER_BYTES))


def alignment(builder: FunctionBuilder, layout: Layout, metadata: Value | None) -> Value:
    if metadata is None or metadata.type is I64:
        return constant(I64, layout.align)
    if not layout.fields:
        return vtable_entry(builder, metadata, vtables.ALIGN_SLOT, I64)
    tail = _tail_alignment(builder, layout, metadata)
    return builder.value(ops.UMax(constant(I64, layout.align), tail))


def size(builder: FunctionBuilder, layout: Layout, metadata: Value | None) -> Value:
    if metadata is None:
        return constant(I64, layout.size)
    if layout.element is not None:
        return builder.value(ops.Mul(metadata, constant(I64, layout.element.size), "unsigned"))
    if not layout.fields:
        return vtable_entry(builder, metadata, vtables.SIZE_SLOT, I64)
    tail = size(builder, layout.fields[-1], metadata)
    end = builder.value(ops.Add(_tail_offset(builder, layout, metadata), tail, "unsigned"))
    return _align_up(builder, end, alignment(builder, layout, metadata))


def tail_field(builder: FunctionBuilder, base: Memory, field: Shape) -> Memory:
    layout, metadata = base.shape.layout, base.metadata
    assert metadata is not None
    offset = _tail_offset(builder, layout, metadata)
    address = builder.value(ops.Offset(base.address, offset, 1, False))
    return Memory(field, address, min(base.align, field.layout.align), metadata)


def _tail_alignment(builder: FunctionBuilder, layout: Layout, metadata: Value) -> Value:
    align = alignment(builder, layout.fields[-1], metadata)
    return builder.value(ops.UMin(align, constant(I64, layout.pack))) if layout.pack else align


def _tail_offset(builder: FunctionBuilder, layout: Layout, metadata: Value) -> Value:
    offset = constant(I64, layout.offsets[-1])
    if metadata.type is I64:
        return offset
    return _align_up(builder, offset, _tail_alignment(builder, layout, metadata))


def _align_up(builder: FunctionBuilder, offset: Value, align: Value) -> Value:
    slack = builder.value(ops.Sub(align, constant(I64, 1), ""))
    mask = builder.value(ops.Xor(slack, constant(I64, -1)))
    return builder.value(ops.And(builder.value(ops.Add(offset, slack, "")), mask))
