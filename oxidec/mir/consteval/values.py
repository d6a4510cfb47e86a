"""Typed values, and how each kind is read from and written to memory.

A value is an `int` (an integer with its sign, a `bool`, a `char` or a float's bits), a `Pointer`,
or for anything else an `Allocation` with its bytes, which is never changed.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from oxidec.mir.consteval.errors import EvalError
from oxidec.mir.consteval.memory import (
    PLAIN,
    Allocation,
    Pointer,
    VTableOf,
    finished,
    function_pointer,
)
from oxidec.mir.instance import drop_glue, vtables
from oxidec.mir.layout import POINTER_BYTES, Layout, align_up, concrete_env, layout_of
from oxidec.typeck import ty as types
from oxidec.typeck.traits import struct_tail
from oxidec.typeck.ty import TraitRef, Ty

Value = Any
Reader = Callable[[Allocation, int], Value]
Writer = Callable[[Allocation, int, Value], None]

NOTHING = finished(Allocation(0))
"""The value of every type without a size."""


def is_number(ty: Ty) -> bool:
    return isinstance(ty, (types.Int, types.Float)) or ty is types.BOOL or ty is types.CHAR


def is_pointer(ty: Ty) -> bool:
    return isinstance(ty, (types.Pointer, types.FnPtr))


def is_object(pointee: Ty) -> bool:
    """Whether a pointer to it carries a vtable."""
    return type(struct_tail(pointee, concrete_env())) is types.Dynamic


@cache
def reader(ty: Ty) -> Reader:
    layout = layout_of(ty)
    if is_number(ty):
        return _number_reader(layout.size, isinstance(ty, types.Int) and ty.is_signed)
    if is_pointer(ty):
        return Allocation.read_pointer if layout.size == POINTER_BYTES else _wide_reader(ty)

    def read(memory: Allocation, offset: int) -> Value:
        value = Allocation(layout.size, layout.align)
        value.copy_from(0, memory, offset, layout.size)
        return value

    return read if layout.size else lambda memory, offset: NOTHING


@cache
def writer(ty: Ty) -> Writer:
    size = layout_of(ty).size
    if is_number(ty):
        return _number_writer(size)
    if is_pointer(ty):
        return Allocation.write_pointer if size == POINTER_BYTES else _write_wide
    return lambda memory, offset, value: memory.copy_from(offset, value, 0, size)


def _number_reader(size: int, signed: bool) -> Reader:
    plain, from_bytes = bytes([PLAIN]) * size, int.from_bytes

    def read(memory: Allocation, offset: int) -> int:
        end = offset + size
        if end > memory.limit or memory.states[offset:end] != plain:
            return from_bytes(memory.read_bytes(offset, size), "little", signed=signed)
        return from_bytes(memory.data[offset:end], "little", signed=signed)

    return read


def _number_writer(size: int) -> Writer:
    plain, mask = bytes([PLAIN]) * size, (1 << 8 * size) - 1

    def write(memory: Allocation, offset: int, value: int) -> None:
        end = offset + size
        if end > memory.limit or memory.is_final:
            memory.check_write(offset, size)
        memory.data[offset:end] = (value & mask).to_bytes(size, "little")
        memory.states[offset:end] = plain

    return write


def _wide_reader(ty: Ty) -> Reader:
    read_metadata = Allocation.read_pointer if is_object(ty.args[-1]) else reader(types.USIZE)

    def read(memory: Allocation, offset: int) -> Pointer:
        pointer = memory.read_pointer(offset)
        pointer.metadata = read_metadata(memory, offset + POINTER_BYTES)
        return pointer

    return read


def _write_wide(memory: Allocation, offset: int, pointer: Pointer) -> None:
    memory.write_pointer(offset, pointer)
    if isinstance(pointer.metadata, Pointer):
        memory.write_pointer(offset + POINTER_BYTES, pointer.metadata)
    else:
        memory.write_unsigned(offset + POINTER_BYTES, POINTER_BYTES, pointer.length)


def load(place: Pointer, ty: Ty) -> Value:
    return reader(ty)(place.target, place.offset)


def in_memory(value: Value, ty: Ty) -> Allocation:
    """A new allocation that holds the value."""
    layout = layout_of(ty)
    memory = Allocation(layout.size, layout.align)
    writer(ty)(memory, 0, value)
    return memory


def transmute(value: Value, source: Ty, target: Ty) -> Value:
    return reader(target)(in_memory(value, source), 0)


def read_variant(layout: Layout, memory: Allocation, offset: int) -> int:
    tag = layout.tag
    if tag is None:
        return layout.only_variant
    if tag.untagged is not None and tag.is_pointer and memory.holds_pointer(offset + tag.offset):
        return tag.untagged
    bits = memory.read_unsigned(offset + tag.offset, tag.size)
    variant = _variants_by_tag(layout).get(bits, tag.untagged)
    if variant is None:
        raise EvalError(f"enum value has invalid tag: {bits:#x}")
    return variant


@cache
def _variants_by_tag(layout: Layout) -> dict[int | None, int]:
    assert layout.tag is not None
    return {bits: variant for variant, bits in enumerate(layout.tag.values)}


def aggregate_builder(ty: Ty, variant: int) -> Callable[[list[Value]], Allocation]:
    """Makes a `ty` from the fields of that variant; for a union, from that one field."""
    layout = layout_of(ty)
    if layout.element is not None:
        write_element = writer(layout.element.ty)
        parts = [(write_element, index * layout.element.size) for index in range(layout.count)]
    else:
        shape = layout.variant(variant)
        parts = [(writer(f.ty), at) for f, at in zip(shape.fields, shape.offsets, strict=True)]
    if layout.is_union:
        parts = [parts[variant]]
    tag = layout.tag
    bits = tag.values[variant] if tag else None

    def build(fields: list[Value]) -> Allocation:
        memory = Allocation(layout.size, layout.align)
        for (write, offset), field in zip(parts, fields, strict=True):
            write(memory, offset, field)
        if tag is not None and bits is not None:
            memory.write_unsigned(tag.offset, tag.size, bits)
        return memory

    return build


def vtable_origin(vtable: Pointer) -> VTableOf:
    origin = vtable.target.origin
    if not isinstance(origin, VTableOf) or vtable.offset:
        raise EvalError("using a pointer as a vtable, but it does not point to one")
    return origin


def size_and_align(layout: Layout, place: Pointer) -> tuple[int, int]:
    """Of the value at `place`, whose type may be unsized."""
    if layout.is_sized:
        return layout.size, layout.align
    if layout.element is not None:
        return layout.element.size * place.length, layout.align
    if not layout.fields:
        concrete = layout_of(vtable_origin(place.vtable).ty)
        return concrete.size, concrete.align
    size, align = size_and_align(layout.fields[-1], place)
    align = min(align, layout.pack or align)
    whole_align = max(align, layout.align)
    return align_up(align_up(layout.offsets[-1], align) + size, whole_align), whole_align


def unsized_tail(layout: Layout, place: Pointer) -> Pointer:
    """The last field of the unsized struct at `place`."""
    _, align = size_and_align(layout.fields[-1], place)
    offset = align_up(layout.offsets[-1], min(align, layout.pack or align))
    return place.moved(offset, place.metadata)


@cache
def vtable_for(ty: Ty, principal: TraitRef | None) -> Pointer:
    layout = layout_of(ty)
    glue = drop_glue(ty)
    words: list[Pointer | int] = [function_pointer(glue) if glue else 0, layout.size, layout.align]
    for slot in vtables.slots_of(principal):
        if slot.method is None:
            words.append(vtable_for(ty, slot.trait_ref))
        else:
            method = vtables.method_in_slot(slot.trait_ref, slot.method)
            words.append(function_pointer(method) if method else 0)
    table = Allocation(len(words) * POINTER_BYTES, POINTER_BYTES)
    for index, word in enumerate(words):
        if isinstance(word, Pointer):
            table.write_pointer(index * POINTER_BYTES, word)
        else:
            table.write_unsigned(index * POINTER_BYTES, POINTER_BYTES, word)
    return Pointer(finished(table, VTableOf(ty, principal)), 0)
