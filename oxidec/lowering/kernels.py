"""How a kernel takes its parameters.

A slice is an address and a count. A struct marked `#[kernel_abi = "flatten"]` is its scalar
fields, in the order declared. Any other aggregate is one parameter, and a value without a size
is none.
"""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.lowering import values
from oxidec.lowering.frame import Frame
from oxidec.lowering.options import Entry
from oxidec.lowering.shapes import Shape, scalar_type
from oxidec.lowering.symbols import TRAIT_OBJECTS, body_shapes, refusal
from oxidec.lowering.values import Memory, Scalars
from oxidec.mir.instance import instance_body
from oxidec.mir.layout import Layout, concrete_env, layout_of
from oxidec.pliron_like.core.types import PTR, Type
from oxidec.pliron_like.dialects import gpu
from oxidec.typeck import ty as types
from oxidec.typeck.collect import adt_def
from oxidec.typeck.traits import is_freeze

_Parameters = Iterator[tuple[Type, gpu.Parameter]]


def declare_kernel(entry: Entry) -> gpu.Kernel:
    if entry.instance.definition.is_tile_entry:
        from oxidec.lowering import tile_kernels

        return tile_kernels.declare_kernel(entry)
    definition, body = entry.instance.definition, instance_body(entry.instance)
    inputs, output = body_shapes(entry.instance)
    if output.layout.size:
        raise refusal("kernels that return a value", definition.span)
    parameters: list[tuple[Type, gpu.Parameter]] = []
    for position, (shape, decl) in enumerate(zip(inputs, body.locals[1:], strict=False)):
        if shape.types == (PTR, PTR) and isinstance(shape.ty, types.Pointer):
            raise refusal(TRAIT_OBJECTS, decl.span)
        name = decl.variable.name if decl.variable else f"parameter_{position}"
        parameters += _parameters(shape, name, False)
    kernel = gpu.Kernel(entry.name, tuple(type for type, _ in parameters))
    kernel.descriptions = tuple(description for _, description in parameters)
    kernel.location = definition.span
    return kernel


def bind_parameters(frame: Frame) -> None:
    if frame.instance.definition.is_tile_entry:
        from oxidec.lowering import tile_kernels

        tile_kernels.bind_parameters(frame)
        return
    parameters = iter(frame.builder.block.arguments)
    for local, shape in enumerate(body_shapes(frame.instance)[0], 1):
        if _is_flat(shape):
            frame.bind(local, Scalars(shape, [next(parameters) for _ in shape.types]))
            continue
        memory = Memory(shape, next(parameters), shape.layout.align)
        is_kept = shape.in_memory
        frame.bind(
            local, memory if is_kept else Scalars(shape, values.leaves_of(frame.builder, memory))
        )


def _is_flat(shape: Shape) -> bool:
    """Whether each of its leaves is a parameter."""
    ty = shape.ty
    if not shape.layout.size or scalar_type(ty) or isinstance(ty, types.Pointer):
        return True
    attribute = ty.definition.attribute("kernel_abi") if isinstance(ty, types.Adt) else None
    return attribute is not None and attribute.string() == "flatten" and shape.offsets is not None


def _parameters(shape: Shape, name: str, is_field: bool) -> _Parameters:
    ty, layout = shape.ty, shape.layout
    if isinstance(ty, types.Pointer):
        kind = "exclusive" if is_field and ty.is_mutable else _pointer_kind(ty)
        pointee = layout_of(ty.pointee)
        yield PTR, gpu.Parameter(name, kind, pointee.align, 0, _holds_pointers(pointee))
        if len(shape.types) == 2:
            yield shape.types[1], gpu.Parameter(f"{name}_len")
    elif not (is_field or _is_flat(shape)):
        yield (
            PTR,
            gpu.Parameter(name, "aggregate", layout.align, layout.size, _holds_pointers(layout)),
        )
    elif isinstance(ty, types.Adt) and shape.types and not layout.is_union:
        for field in adt_def(ty.definition).variants[layout.only_variant].fields:
            inner = shape.field(field.index, layout.only_variant)
            is_main = shape.starts[layout.only_variant][field.index] == 0
            yield from _parameters(inner, name if is_main else f"{name}_{field.name}", True)
    else:
        yield from ((type, gpu.Parameter(name)) for type in shape.types)


def _pointer_kind(ty: types.Pointer) -> gpu.ParameterKind:
    if type(ty) is types.RawPtr:
        return "raw"
    if ty.is_mutable:
        return "exclusive"
    return "shared" if is_freeze(ty.pointee, concrete_env()) else "interior"


def _holds_pointers(layout: Layout) -> bool:
    if isinstance(layout.ty, types.Pointer):
        return True
    parts = (layout.element,) if layout.element else layout.variants or layout.fields
    return any(_holds_pointers(part) for part in parts)
