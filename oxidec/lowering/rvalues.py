"""Assignments: each kind of rvalue, computed into its destination."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from oxidec.lowering import arithmetic, unsized, values
from oxidec.lowering.frame import Frame
from oxidec.lowering.shapes import Shape, shape_of
from oxidec.lowering.symbols import TRAIT_OBJECTS
from oxidec.lowering.values import Data, Leaves, Memory, Scalars
from oxidec.mir import body as mir
from oxidec.mir.body import Place
from oxidec.mir.consteval.memory import function_pointer
from oxidec.mir.consteval.values import vtable_for
from oxidec.mir.instance import closure_as_function, reify, vtables
from oxidec.mir.layout import layout_of
from oxidec.pliron_like.core.ir import Edge
from oxidec.pliron_like.core.types import I8, I64, PTR
from oxidec.pliron_like.core.values import Constant, Undefined, Value, constant
from oxidec.pliron_like.dialects import cf
from oxidec.pliron_like.dialects import mir as ops
from oxidec.typeck import ty as types

_MOST_UNROLLED_COPIES = 32


def assign(frame: Frame, place: Place, value: mir.Rvalue) -> None:
    if type(value) is mir.Use:
        operand = value.operand
        if isinstance(operand, mir.Constant):
            frame.write(place, frame.operand(operand))
        else:
            frame.write(place, frame.peek(operand.place))
        return
    if type(value) is mir.Borrow and value.kind == "fake":
        return
    shape = shape_of(frame.type_of(place))
    if not shape.in_memory:
        frame.write(place, Scalars(shape, _LEAVES[type(value)](frame, value, shape)))
    elif isinstance(value, mir.Aggregate):
        fields = [frame.operand(operand) for operand in value.operands]
        build_in(frame, frame.memory(place), value.variant, fields)
    elif isinstance(value, mir.Repeat):
        element = frame.operand(value.operand)
        _repeat_in(frame, frame.memory(place), element)
    else:
        raise frame.refusal("unsizing a pointer inside a large struct")


def build(frame: Frame, shape: Shape, variant: int, fields: Sequence[Data]) -> Leaves:
    """A value that is not in memory, from the fields of one variant, or a union's one field."""
    layout = shape.layout
    given = [leaf for field in fields for leaf in values.leaves_of(frame.builder, field)]
    if layout.tag is None and len(given) == len(shape.types):
        return given
    leaves = values.undefined_leaves(shape)
    if layout.tag is not None:
        leaves[0] = constant(shape.types[0], shape.selector_bits(variant))
        start = shape.starts[variant][0]
        leaves[start : start + len(given)] = given
    return leaves


def build_in(frame: Frame, destination: Memory, variant: int, fields: Sequence[Data]) -> None:
    builder, layout = frame.builder, destination.shape.layout
    offsets: Sequence[int] = (0,) if layout.is_union else layout.variant(variant).offsets
    if layout.element is not None:
        offsets = range(0, layout.size, layout.element.size)
    for field, offset in zip(fields, offsets, strict=True):
        values.store(builder, destination.part(builder, field.shape, offset), field)
    values.store_tag(builder, destination, layout, variant)


def _aggregate(frame: Frame, value: mir.Aggregate, shape: Shape) -> Leaves:
    return build(frame, shape, value.variant, [frame.operand(o) for o in value.operands])


def _repeat(frame: Frame, value: mir.Repeat, shape: Shape) -> Leaves:
    return tuple(frame.leaves(value.operand)) * shape.layout.count if shape.types else ()


def _repeat_in(frame: Frame, array: Memory, element: Data) -> None:
    builder, layout = frame.builder, array.shape.layout
    if isinstance(element, Scalars) and all(type(leaf) is Undefined for leaf in element.leaves):
        return
    byte = _repeated_byte(element)
    if byte is not None:
        builder.emit(ops.Fill(array.address, byte, constant(I64, layout.size), array.align))
    elif layout.count <= _MOST_UNROLLED_COPIES:
        build_in(frame, array, 0, [element] * layout.count)
    else:
        loop, after = builder.new_block([I64]), builder.new_block()
        builder.jump(loop, [constant(I64, 0)])
        builder.block, index = loop, loop.arguments[0]
        values.store(builder, values.element_at(builder, array, index), element)
        following = builder.value(ops.Add(index, constant(I64, 1), "unsigned"))
        more = builder.value(ops.ICmp("ult", following, constant(I64, layout.count)))
        builder.emit(cf.Branch(more, Edge(loop, [following]), Edge(after)))
        builder.block = after


def _repeated_byte(element: Data) -> Value | None:
    """The byte with which the whole array can be filled, if there is one."""
    if not isinstance(element, Scalars) or element.shape.offsets is None:
        return None
    leaves = element.leaves
    if all(isinstance(v, Undefined) or (isinstance(v, Constant) and not v.bits) for v in leaves):
        return constant(I8, 0)
    return leaves[0] if [leaf.type for leaf in leaves] == [I8] else None


def _borrow(frame: Frame, value: mir.Borrow | mir.RawBorrow, shape: Shape) -> Leaves:
    return frame.memory(value.place).pointer()


def _length(frame: Frame, value: mir.Len, shape: Shape) -> Leaves:
    layout = layout_of(frame.type_of(value.place))
    if layout.is_sized:
        return (constant(I64, layout.count),)
    return frame.memory(value.place).pointer()[1:]


def discriminant(frame: Frame, enum: Data, result: Shape) -> Value:
    layout, (type,) = enum.shape.layout, result.types
    if layout.tag is None:
        return constant(type, layout.discriminants[layout.only_variant] if layout.variants else 0)
    if isinstance(enum, Memory):
        selector = values.load_selector(frame.builder, enum, layout)
    else:
        selector = enum.leaves[0]
    return arithmetic.resize(frame.builder, selector, type, min(layout.discriminants) < 0)


def _discriminant(frame: Frame, value: mir.Discriminant, shape: Shape) -> Leaves:
    return (discriminant(frame, frame.peek(value.place), shape),)


def _unary(frame: Frame, value: mir.UnaryOp, shape: Shape) -> Leaves:
    return (arithmetic.unary(frame, value.op, shape.ty, frame.leaves(value.operand)[0]),)


def _binary(frame: Frame, value: mir.BinaryOp, shape: Shape) -> Leaves:
    ty = frame.instance.monomorphize(frame.body.operand_type(value.left))
    left, right = frame.leaves(value.left), frame.leaves(value.right)
    if len(left) == 2:
        return (arithmetic.compare_wide_pointers(frame.builder, value.op, left, right),)
    if arithmetic.checks_overflow(frame):
        return (arithmetic.checked_binary(frame, value.op, ty, left[0], right[0]),)
    return (arithmetic.binary(frame.builder, value.op, ty, left[0], right[0]),)


def _cast(frame: Frame, value: mir.Cast, shape: Shape) -> Leaves:
    data = frame.operand(value.operand)
    source, leaves = data.shape.ty, values.leaves_of(frame.builder, data)
    if value.kind == "unsize":
        return _unsize(frame, leaves, data.shape, shape)
    if len(shape.types) == 2 or value.kind == "opaque":
        return leaves
    if isinstance(source, types.FnDef):
        leaves = (frame.address_of(function_pointer(reify(source))),)
    elif isinstance(source, types.Closure):
        leaves = (frame.address_of(function_pointer(closure_as_function(source))),)
    return (arithmetic.convert(frame.builder, leaves[0], source, shape),)


def _unsize(frame: Frame, leaves: Leaves, source: Shape, target: Shape) -> Leaves:
    if source is target or not source.types:
        return leaves
    if not isinstance(source.ty, types.Pointer):
        bounds = source.starts[0]
        fields = [leaves[bounds[i] : bounds[i + 1]] for i in range(len(bounds) - 1)]
        return [
            leaf
            for index, field in enumerate(fields)
            for leaf in _unsize(frame, field, source.field(index), target.field(index))
        ]
    tail, wanted = vtables.unsized_tails(source.ty, target.ty)
    if not isinstance(wanted, types.Dynamic):
        return leaves[0], constant(I64, layout_of(tail).count)
    if frame.options.is_device:
        raise frame.refusal(TRAIT_OBJECTS)
    if not isinstance(tail, types.Dynamic):
        return leaves[0], frame.address_of(vtable_for(tail, vtables.principal_for(tail, wanted)))
    slot = vtables.upcast_slot(tail, wanted)
    if slot is None:
        return leaves
    return leaves[0], unsized.vtable_entry(frame.builder, leaves[1], slot, PTR)


_LEAVES: dict[type, Callable[[Frame, Any, Shape], Leaves]] = {
    mir.Aggregate: _aggregate,
    mir.Repeat: _repeat,
    mir.Borrow: _borrow,
    mir.RawBorrow: _borrow,
    mir.Len: _length,
    mir.Discriminant: _discriminant,
    mir.UnaryOp: _unary,
    mir.BinaryOp: _binary,
    mir.Cast: _cast,
}
