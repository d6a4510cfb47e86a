"""How a value travels in the IR: as a few scalars, its *leaves*, or else in memory.

Leaves follow the type and not its bytes. An enum is a selector, then the fields of each variant
in turn, of which only the selected variant's mean anything. So `Option<&T>` is a flag and a
pointer, and later passes follow both without knowing of niches; those appear only in memory.
"""

from __future__ import annotations

from functools import cache

from oxidec.mir.layout import POINTER_BYTES, Layout, concrete_env, layout_of
from oxidec.pliron_like.core.types import F16, F32, F64, I1, I32, I64, PTR, Type, integer_type
from oxidec.support.node import Node
from oxidec.typeck import ty as types
from oxidec.typeck.traits import struct_tail
from oxidec.typeck.ty import Ty

MOST_LEAVES = 16

_FLOATS = {16: F16, 32: F32, 64: F64}


class Shape(Node):
    layout: Layout
    types: tuple[Type, ...] = ()
    offsets: tuple[int, ...] | None = None
    """Where each leaf lies in memory; `None` if there is a selector among them."""
    starts: tuple[tuple[int, ...], ...] = ()
    """For each variant, the first leaf of each field, and then the end of the last."""
    in_memory: bool = False

    @property
    def ty(self) -> Ty:
        return self.layout.ty

    def field(self, index: int, variant: int | None = None) -> Shape:
        return shape_of(self.layout.variant(variant).fields[index].ty)

    @property
    def element(self) -> Shape:
        assert self.layout.element is not None
        return shape_of(self.layout.element.ty)

    def selector_bits(self, variant: int) -> int:
        """The selector is the declared discriminant, in as few bits as suits the tag."""
        return self.layout.discriminants[variant] & self.types[0].mask


def scalar_type(ty: Ty) -> Type | None:
    """For a number, `bool`, `char` or function pointer."""
    if isinstance(ty, types.Int):
        return integer_type(ty.bits)
    if isinstance(ty, types.Float):
        return _FLOATS[ty.bits]
    if isinstance(ty, types.FnPtr):
        return PTR
    return I1 if ty is types.BOOL else I32 if ty is types.CHAR else None


def is_signed(ty: Ty) -> bool:
    return isinstance(ty, types.Int) and ty.is_signed


def selector_type(layout: Layout) -> Type:
    assert layout.tag is not None
    if layout.discriminants == (0, 1):
        return I1
    return integer_type(8 * layout.tag.size) if layout.tag.untagged is None else I32


@cache
def shape_of(ty: Ty) -> Shape:
    layout = layout_of(ty)
    scalar = scalar_type(ty)
    if scalar is not None:
        return Shape(layout, (scalar,), (0,))
    if isinstance(ty, types.Pointer):
        if layout.size == POINTER_BYTES:
            return Shape(layout, (PTR,), (0,))
        is_object = type(struct_tail(ty.pointee, concrete_env())) is types.Dynamic
        return Shape(layout, (PTR, PTR if is_object else I64), (0, POINTER_BYTES))
    if not layout.is_sized:
        shape = None
    elif layout.element is not None:
        shape = _array_shape(layout, shape_of(layout.element.ty))
    else:
        shape = _union_shape(layout) if layout.is_union else _fields_shape(layout)
    if shape is None or len(shape.types) > MOST_LEAVES:
        return Shape(layout, in_memory=True)
    return shape


def _array_shape(layout: Layout, element: Shape) -> Shape | None:
    if layout.size == 0:
        return Shape(layout, (), ())
    if element.in_memory or layout.count > MOST_LEAVES:
        return None
    offsets = None
    if element.offsets is not None:
        starts = range(0, layout.size, element.layout.size)
        offsets = tuple([start + offset for start in starts for offset in element.offsets])
    return Shape(layout, element.types * layout.count, offsets)


def _union_shape(layout: Layout) -> Shape | None:
    """Leaves can hold a union such as `MaybeUninit<f32>`, if they take any bit pattern."""
    solid = [shape_of(field.ty) for field in layout.fields if field.size]
    starts = ((0,) * len(layout.fields),)
    if not solid:
        return Shape(layout, (), (), starts)
    only = solid[0]
    if len(solid) > 1 or only.offsets is None or I1 in only.types:
        return None
    return Shape(layout, only.types, only.offsets, starts)


def _fields_shape(layout: Layout) -> Shape | None:
    leaves = [selector_type(layout)] if layout.tag else []
    offsets: list[int] | None = None if layout.tag else []
    starts = []
    for variant in (layout,) if layout.variants is None else layout.variants:
        bounds = [len(leaves)]
        for field_layout, field_offset in zip(variant.fields, variant.offsets, strict=True):
            field = shape_of(field_layout.ty)
            if field.in_memory:
                return None
            leaves += field.types
            bounds.append(len(leaves))
            if offsets is None or field.offsets is None:
                offsets = None
            else:
                offsets += [field_offset + offset for offset in field.offsets]
        starts.append(tuple(bounds))
    return Shape(layout, tuple(leaves), None if offsets is None else tuple(offsets), tuple(starts))


def flat_scalars(layout: Layout, offset: int = 0) -> list[tuple[int, Type]] | None:
    """The scalars of a value of any size in order, with their offsets; `None` if it has an enum."""
    shape = shape_of(layout.ty)
    if shape.offsets is not None:
        return [(offset + at, type) for at, type in zip(shape.offsets, shape.types, strict=True)]
    if layout.variants is not None or layout.is_union:
        return None
    parts = list(zip(layout.fields, layout.offsets, strict=True))
    if layout.element is not None:
        parts = [(layout.element, index * layout.element.size) for index in range(layout.count)]
    scalars = []
    for part, at in parts:
        inside = flat_scalars(part, offset + at)
        if inside is None:
            return None
        scalars += inside
    return scalars
