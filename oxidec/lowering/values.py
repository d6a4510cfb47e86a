"""Rust values in the IR, and moving them between leaves and memory.

Loading an enum reads the fields of every variant, whatever the bytes then mean. Storing one
writes only those of the selected variant, and branches if it has to.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from oxidec.lowering.shapes import Shape, selector_type, shape_of
from oxidec.mir.layout import Layout, Tag
from oxidec.pliron_like.core.types import I1, I8, I32, I64, PTR, Type, integer_type
from oxidec.pliron_like.core.values import Constant, Value, constant, undefined
from oxidec.pliron_like.dialects import mir as ops
from oxidec.pliron_like.dialects.mir import FunctionBuilder
from oxidec.support.node import Node

Leaves = Sequence[Value]
_Writes = list[tuple[int, Value]]


class Scalars(Node):
    shape: Shape
    leaves: Leaves


class Memory(Node):
    """A place. `metadata` is its length or vtable, if it is unsized."""

    shape: Shape
    address: Value
    align: int
    metadata: Value | None = None

    def part(self, builder: FunctionBuilder, shape: Shape, offset: int) -> Memory:
        return Memory(shape, builder.offset(self.address, offset), align_at(self.align, offset))

    def pointer(self) -> Leaves:
        return (self.address,) if self.metadata is None else (self.address, self.metadata)


Data = Scalars | Memory
"""A value. One in memory has not been read yet, so it must be used before anything is written."""


def align_at(align: int, offset: int) -> int:
    """What is known of an address that lies `offset` bytes after an aligned one."""
    return min(align, offset & -offset) if offset else align


def pointee(shape: Shape, pointer: Leaves) -> Memory:
    metadata = None if shape.layout.is_sized else pointer[1]
    return Memory(shape, pointer[0], shape.layout.align, metadata)


def element_at(builder: FunctionBuilder, sequence: Memory, index: Value) -> Memory:
    element = sequence.shape.element
    stride = element.layout.size
    if isinstance(index, Constant):
        return sequence.part(builder, element, index.bits * stride)
    address = builder.value(ops.Offset(sequence.address, index, stride, False))
    return Memory(element, address, align_at(sequence.align, stride))


def field_of(builder: FunctionBuilder, data: Data, index: int) -> Data:
    """Of a struct or tuple."""
    shape = data.shape.field(index)
    if isinstance(data, Memory):
        return data.part(builder, shape, data.shape.layout.offsets[index])
    start = data.shape.starts[0][index]
    return Scalars(shape, data.leaves[start : start + len(shape.types)])


def temporary(builder: FunctionBuilder, shape: Shape) -> Memory:
    layout = shape.layout
    if layout.size == 0:
        return Memory(shape, constant(PTR, layout.align), layout.align)
    return Memory(shape, builder.slot(layout.size, layout.align), layout.align)


def undefined_leaves(shape: Shape) -> list[Value]:
    return [undefined(type) for type in shape.types]


def spill(builder: FunctionBuilder, data: Data) -> Memory:
    """The value in memory: where it is, if it is there already."""
    if isinstance(data, Memory):
        return data
    memory = temporary(builder, data.shape)
    store(builder, memory, data)
    return memory


def leaves_of(builder: FunctionBuilder, data: Data) -> Leaves:
    if isinstance(data, Scalars):
        return data.leaves
    return _load(builder, data, data.shape, 0, False)


def store(builder: FunctionBuilder, destination: Memory, data: Data) -> None:
    if isinstance(data, Memory) and data.shape.offsets is None:
        align = min(destination.align, data.align)
        builder.copy(destination.address, data.address, data.shape.layout.size, align)
    else:
        _store(builder, destination, data.shape, leaves_of(builder, data), 0)


def load_scalar(builder: FunctionBuilder, place: Memory, type: Type, offset: int) -> Value:
    return builder.load(type, builder.offset(place.address, offset), align_at(place.align, offset))


def store_scalar(builder: FunctionBuilder, place: Memory, value: Value, offset: int) -> None:
    builder.store(builder.offset(place.address, offset), value, align_at(place.align, offset))


def parts_of(shape: Shape, variant: int) -> Iterator[tuple[Shape, int, int]]:
    """The shape, offset and first leaf of each field or element that has leaves."""
    layout = shape.layout
    if layout.element is not None:
        element = shape.element
        for index in range(layout.count if shape.types else 0):
            yield element, index * layout.element.size, index * len(element.types)
        return
    fields = layout.variant(variant)
    for index, offset in enumerate(fields.offsets):
        field = shape_of(fields.fields[index].ty)
        if field.types:
            yield field, offset, shape.starts[variant][index]


def _variants(layout: Layout) -> range:
    return range(1 if layout.variants is None else len(layout.variants))


def _load(
    builder: FunctionBuilder, place: Memory, shape: Shape, offset: int, is_guess: bool
) -> list[Value]:
    """With `is_guess` the bytes may be another variant's, and so no valid `bool`."""
    if shape.offsets is not None:
        return [
            builder.resize(load_scalar(builder, place, I8, offset + at), I1)
            if type is I1 and is_guess
            else load_scalar(builder, place, type, offset + at)
            for type, at in zip(shape.types, shape.offsets, strict=True)
        ]
    layout = shape.layout
    leaves = [load_selector(builder, place, layout, offset)] if layout.tag else []
    for variant in _variants(layout):
        for part, at, _ in parts_of(shape, variant):
            leaves += _load(builder, place, part, offset + at, is_guess or layout.tag is not None)
    return leaves


def _tag_type(tag: Tag) -> Type:
    return PTR if tag.is_pointer else integer_type(8 * tag.size)


def _tagged_range(tag: Tag) -> tuple[int, int, int]:
    """The first and last variant that are stored in a niche, and the bits of the first."""
    tagged = [(variant, bits) for variant, bits in enumerate(tag.values) if bits is not None]
    return tagged[0][0], tagged[-1][0], tagged[0][1]


def load_selector(
    builder: FunctionBuilder, place: Memory, layout: Layout, offset: int = 0
) -> Value:
    tag, type = layout.tag, selector_type(layout)
    assert tag is not None
    if tag.untagged is not None and all(bits is None for bits in tag.values):
        return constant(type, tag.untagged)
    stored = load_scalar(builder, place, _tag_type(tag), offset + tag.offset)
    if tag.untagged is None:
        return builder.resize(stored, type)
    first, last, bits = _tagged_range(tag)
    if type is I1:
        return builder.value(ops.ICmp("eq" if first else "ne", stored, constant(stored.type, bits)))
    stored = builder.bitcast(stored, I64) if tag.is_pointer else stored
    position = builder.value(ops.Sub(stored, constant(stored.type, bits), ""))
    is_tagged = builder.value(ops.ICmp("ule", position, constant(stored.type, last - first)))
    variant = builder.value(ops.Add(builder.resize(position, I32), constant(I32, first), ""))
    return builder.value(ops.Select(is_tagged, variant, constant(I32, tag.untagged)))


def store_tag(builder: FunctionBuilder, place: Memory, layout: Layout, variant: int) -> None:
    for offset, value in _tag_writes(layout, variant, 0):
        store_scalar(builder, place, value, offset)


def _tag_writes(layout: Layout, variant: int, offset: int) -> _Writes:
    tag = layout.tag
    bits = tag.values[variant] if tag else None
    if tag is None or bits is None:
        return []
    return [(offset + tag.offset, constant(_tag_type(tag), bits))]


def _store(
    builder: FunctionBuilder, place: Memory, shape: Shape, leaves: Leaves, offset: int
) -> None:
    layout = shape.layout
    if shape.offsets is not None or _is_mergeable(shape):
        for at, value in _writes(builder, shape, leaves, offset):
            store_scalar(builder, place, value, at)
    elif layout.tag is None:
        _store_variant(builder, place, shape, leaves, offset, layout.only_variant)
    elif isinstance(leaves[0], Constant):
        _store_variant(builder, place, shape, leaves, offset, _variant_of(shape, leaves[0]))
    else:
        after = builder.new_block()
        variants = [v for v in _variants(layout) if not layout.variant(v).is_uninhabited]
        blocks = [builder.new_block() for _ in variants]
        cases = [(shape.selector_bits(v), block) for v, block in zip(variants, blocks, strict=True)]
        builder.switch(leaves[0], cases[:-1], blocks[-1] if blocks else after)
        for variant, builder.block in zip(variants, blocks, strict=True):
            _store_variant(builder, place, shape, leaves, offset, variant)
            builder.jump(after)
        builder.block = after


def _variant_of(shape: Shape, selector: Constant) -> int:
    variants = _variants(shape.layout)
    return next((v for v in variants if shape.selector_bits(v) == selector.bits), 0)


def _store_variant(
    builder: FunctionBuilder, place: Memory, shape: Shape, leaves: Leaves, offset: int, variant: int
) -> None:
    for part, at, start in parts_of(shape, variant):
        _store(builder, place, part, leaves[start : start + len(part.types)], offset + at)
    for at, value in _tag_writes(shape.layout, variant, offset):
        store_scalar(builder, place, value, at)


def _variants_with_leaves(shape: Shape) -> list[int]:
    return [variant for variant, bounds in enumerate(shape.starts) if bounds[0] != bounds[-1]]


def _is_mergeable(shape: Shape) -> bool:
    """Whether one set of writes suits all variants, which is so if only one has any fields."""
    if shape.offsets is not None:
        return True
    tag = shape.layout.tag
    filled = _variants_with_leaves(shape) if tag else [shape.layout.only_variant]
    if len(filled) > 1 or (tag and tag.untagged is not None and filled != [tag.untagged]):
        return False
    return all(_is_mergeable(part) for v in filled for part, _, _ in parts_of(shape, v))


def _writes(builder: FunctionBuilder, shape: Shape, leaves: Leaves, offset: int) -> _Writes:
    if shape.offsets is not None:
        return [(offset + at, leaf) for at, leaf in zip(shape.offsets, leaves, strict=True)]
    tag = shape.layout.tag
    writes = []
    for variant in _variants_with_leaves(shape) if tag else [shape.layout.only_variant]:
        for part, at, start in parts_of(shape, variant):
            writes += _writes(builder, part, leaves[start : start + len(part.types)], offset + at)
    if tag is None:
        return writes
    if tag.untagged is None:
        return [(offset + tag.offset, builder.resize(leaves[0], _tag_type(tag))), *writes]
    return [
        (at, _with_niche(builder, tag, leaves[0], value) if at == offset + tag.offset else value)
        for at, value in writes
    ]


def _with_niche(builder: FunctionBuilder, tag: Tag, selector: Value, field: Value) -> Value:
    """What goes into the niche: the field that owns it, or the tag of another variant."""
    if all(bits is None for bits in tag.values):
        return field
    assert tag.untagged is not None
    first, last, bits = _tagged_range(tag)
    type = I8 if field.type is I1 else field.type
    encoded: Value = constant(type, bits)
    if first != last:
        width = integer_type(type.bits)
        total = ops.Add(builder.resize(selector, width), constant(width, bits - first), "")
        encoded = builder.bitcast(builder.value(total), type)
    is_untagged = builder.value(ops.ICmp("eq", selector, constant(selector.type, tag.untagged)))
    return builder.value(ops.Select(is_untagged, builder.resize(field, type), encoded))


def transmute(builder: FunctionBuilder, data: Data, target: Shape) -> Data:
    source = data.shape
    if source is target:
        return data
    sizes = [type.size for type in source.types]
    if (
        source.offsets is not None
        and source.offsets == target.offsets
        and sizes == [type.size for type in target.types]
    ):
        pairs = zip(leaves_of(builder, data), target.types, strict=True)
        return Scalars(target, [_same_bits(builder, leaf, type) for leaf, type in pairs])
    if isinstance(data, Memory):
        return Memory(target, data.address, data.align)
    size = max(source.layout.size, target.layout.size, 1)
    align = max(source.layout.align, target.layout.align)
    address = builder.slot(size, align)
    store(builder, Memory(source, address, align), data)
    return Memory(target, address, align)


def _same_bits(builder: FunctionBuilder, value: Value, type: Type) -> Value:
    if value.type.bits == type.bits:
        return builder.bitcast(value, type)
    return builder.resize(value, type)
