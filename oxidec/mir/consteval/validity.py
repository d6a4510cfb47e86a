"""Checks that a finished constant is a valid value of its type, and so is all it refers to."""

from __future__ import annotations

from functools import cache

from oxidec.mir.consteval.errors import EvalError
from oxidec.mir.consteval.memory import NOWHERE, Allocation, Pointer
from oxidec.mir.consteval.values import is_number, load, read_variant, size_and_align, unsized_tail
from oxidec.mir.instance import Instance
from oxidec.mir.layout import Layout, layout_of
from oxidec.resolve.defs import Def
from oxidec.typeck import ty as types
from oxidec.typeck.printing import show

_SURROGATES = range(0xD800, 0xE000)


def validate(memory: Allocation, layout: Layout) -> None:
    try:
        _Validator().visit(Pointer(memory, 0), layout)
    except EvalError as failure:
        raise EvalError(f"constructing invalid value: {failure.message}") from None


@cache
def _is_plain(layout: Layout) -> bool:
    """Whether any initialised bytes are a valid value, and all of them have to be initialised."""
    if layout.element is not None:
        return _is_plain(layout.element)
    return isinstance(layout.ty, (types.Int, types.Float))


class _Validator:
    def __init__(self) -> None:
        self._seen: set[tuple[object, ...]] = set()

    def visit(self, place: Pointer, layout: Layout) -> None:
        ty = layout.ty
        if layout.is_uninhabited:
            raise EvalError(f"encountered a value of uninhabited type `{show(ty)}`")
        if layout.is_zero_sized or layout.is_union or isinstance(ty, types.Dynamic):
            return
        if _is_plain(layout):
            place.target.read_bytes(place.offset, size_and_align(layout, place)[0])
        elif is_number(ty):
            _check_scalar(load(place, ty), layout)
        elif isinstance(ty, (types.Pointer, types.FnPtr)):
            self._pointer(load(place, ty), ty)
        elif layout.element is not None:
            self._elements(place, layout.element, layout.count if layout.is_sized else place.length)
        elif layout.variants is not None:
            self._fields(place, layout.variants[read_variant(layout, place.target, place.offset)])
        else:
            self._fields(place, layout)
            _check_niche(place, layout)

    def _elements(self, place: Pointer, element: Layout, count: int) -> None:
        """Tables repeat themselves, so equal elements without pointers are checked once."""
        memory, size = place.target, element.size
        checked = set()
        for index in range(count if size else min(count, 1)):
            start = place.offset + index * size
            contents = bytes(
                memory.data[start : start + size] + memory.states[start : start + size]
            )
            if contents not in checked or any(
                True for _ in memory.pointer_offsets(start, start + size)
            ):
                checked.add(contents)
                self.visit(Pointer(memory, start), element)

    def _fields(self, place: Pointer, layout: Layout) -> None:
        for field, offset in zip(layout.fields, layout.offsets, strict=True):
            self.visit(
                place.moved(offset) if field.is_sized else unsized_tail(layout, place), field
            )

    def _pointer(self, pointer: Pointer, ty: types.Pointer | types.FnPtr) -> None:
        if isinstance(ty, types.FnPtr):
            if not isinstance(pointer.target.origin, Instance):
                raise EvalError("encountered a function pointer that points to no function")
        elif isinstance(ty, types.Ref):
            self._reference(pointer, layout_of(ty.pointee))

    def _reference(self, pointer: Pointer, pointee: Layout) -> None:
        target = pointer.target
        if pointer.is_null:
            raise EvalError("encountered a null reference")
        if isinstance(target.origin, Def):
            return  # A static is checked on its own, and may be the one being evaluated.
        size, align = size_and_align(pointee, pointer)
        if size and (target is NOWHERE or pointer.offset + size > target.limit):
            raise EvalError("encountered a dangling reference")
        if not pointer.is_aligned(align):
            raise EvalError(f"encountered a reference that is not aligned to {align} bytes")
        key = (target, pointer.offset, size, pointee)
        if key not in self._seen:
            self._seen.add(key)
            self.visit(pointer, pointee)


def _check_scalar(value: int, layout: Layout) -> None:
    assert layout.niche is not None
    if not layout.niche.admits(value) or value in _SURROGATES:
        expected = "a boolean" if layout.ty is types.BOOL else "a valid unicode scalar value"
        raise EvalError(f"encountered {value:#04x}, but expected {expected}")


def _check_niche(place: Pointer, layout: Layout) -> None:
    ty, niche = layout.ty, layout.niche
    if not isinstance(ty, types.Adt) or ty.definition.lang not in ("non_zero", "non_null"):
        return
    assert niche is not None
    if niche.is_pointer and place.target.holds_pointer(place.offset):
        return
    if not niche.admits(place.target.read_unsigned(place.offset, niche.size)):
        raise EvalError("encountered 0, but expected something greater or equal to 1")
