"""Turns places into Python closures over a frame, which is a list with one entry a local.

A local that is never borrowed or written in part holds its value directly. Any other holds the
`Allocation` in which it lives.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from typing import Any

from oxidec.mir import body as mir
from oxidec.mir.body import Place
from oxidec.mir.consteval.errors import EvalError
from oxidec.mir.consteval.memory import Pointer
from oxidec.mir.consteval.values import Value, reader, unsized_tail, writer
from oxidec.mir.instance import Instance
from oxidec.mir.instance.usage import usage_of
from oxidec.mir.layout import Layout, layout_of
from oxidec.typeck import ty as types
from oxidec.typeck.ty import Ty

Frame = list[Any]
Getter = Callable[[Frame], Value]
Setter = Callable[[Frame, Value], None]
Locator = Callable[[Frame], Pointer]


class PlaceCompiler:
    def __init__(self, instance: Instance, body: mir.Body) -> None:
        self.instance = instance
        self.body = body
        usage = usage_of(body)
        self.in_memory = usage.borrowed | usage.partly_written
        self.in_memory |= {place.local for place in usage.dropped}

    def type_of(self, place: Place) -> Ty:
        return self.instance.monomorphize(self.body.type_of(place))

    def is_direct(self, place: Place) -> bool:
        return not place.projections and place.local not in self.in_memory

    def getter(self, place: Place, ty: Ty | None = None) -> Getter:
        """Reads the place, or what it starts with if another `ty` is given."""
        if ty is None and self.is_direct(place):
            return itemgetter(place.local)
        read, locate = reader(ty or self.type_of(place)), self.locator(place, is_accessed=True)

        def get(frame: Frame) -> Value:
            pointer = locate(frame)
            return read(pointer.target, pointer.offset)

        return get

    def setter(self, place: Place) -> Setter:
        local = place.local
        if self.is_direct(place):
            return lambda frame, value: frame.__setitem__(local, value)
        write, locate = writer(self.type_of(place)), self.locator(place, is_accessed=True)

        def set_(frame: Frame, value: Value) -> None:
            pointer = locate(frame)
            write(pointer.target, pointer.offset, value)

        return set_

    def locator(self, place: Place, *, is_accessed: bool = False) -> Locator:
        """An aggregate that is held directly is an allocation too, so it can be projected."""
        local = place.local
        if not place.projections:
            return lambda frame: Pointer(frame[local], 0)
        base, projection = Place(local, place.projections[:-1]), place.projections[-1]
        if isinstance(projection, mir.Deref):
            return self._deref(base, self.type_of(place), is_accessed)
        locate = self.locator(base, is_accessed=is_accessed)
        layout = layout_of(self.type_of(base))
        if isinstance(projection, mir.Field):
            return _field(locate, layout.variant(projection.variant), projection.index)
        if isinstance(projection, mir.Index):
            return _element(locate, layout, self.getter(Place(projection.local)))
        return _pattern_part(locate, layout, projection)

    def _deref(self, pointer: Place, pointee: Ty, is_accessed: bool) -> Locator:
        ty = self.type_of(pointer)
        if isinstance(ty, types.Adt):
            return self.getter(pointer, types.raw_ptr(pointee))
        get = self.getter(pointer)
        if type(ty) is types.Ref or not is_accessed:
            return get
        align = layout_of(pointee).align
        return lambda frame: require_aligned(get(frame), align)


def require_aligned(pointer: Pointer, align: int) -> Pointer:
    if not pointer.is_aligned(align):
        raise EvalError(f"accessing memory through a pointer that is not aligned to {align} bytes")
    return pointer


def _field(locate: Locator, layout: Layout, index: int) -> Locator:
    if not layout.fields[index].is_sized:
        return lambda frame: unsized_tail(layout, locate(frame))
    offset = layout.offsets[index]

    def field(frame: Frame) -> Pointer:
        base = locate(frame)
        return Pointer(base.target, base.offset + offset)

    return field


def _element(locate: Locator, layout: Layout, get_index: Getter) -> Locator:
    assert layout.element is not None
    stride = layout.element.size

    def element(frame: Frame) -> Pointer:
        base = locate(frame)
        return Pointer(base.target, base.offset + get_index(frame) * stride)

    return element


def _pattern_part(locate: Locator, layout: Layout, projection: mir.Projection) -> Locator:
    assert layout.element is not None
    stride = layout.element.size

    def part(frame: Frame) -> Pointer:
        base = locate(frame)
        length = layout.count if layout.is_sized else base.length
        if isinstance(projection, mir.ConstantIndex):
            index = length - projection.offset if projection.from_end else projection.offset
            return base.moved(index * stride)
        assert isinstance(projection, mir.Subslice)
        rest = None if layout.is_sized else length - projection.start - projection.from_end
        return base.moved(projection.start * stride, rest)

    return part
