"""How a tile kernel takes its parameters.

A tensor is its address, then its extents and its strides in elements, each an `i64`. Anything
else is one scalar.
"""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.lowering import values
from oxidec.lowering.frame import Frame
from oxidec.lowering.intrinsics.tile.call import DYNAMIC, role_of
from oxidec.lowering.intrinsics.tile.tensors import view_leaves
from oxidec.lowering.options import Entry
from oxidec.lowering.shapes import shape_of
from oxidec.lowering.symbols import body_shapes
from oxidec.lowering.values import Scalars
from oxidec.mir.instance import instance_body
from oxidec.mir.layout import layout_of
from oxidec.pliron_like.core.types import I1, I64, PTR, Type
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import gpu
from oxidec.typeck import ty as types
from oxidec.typeck.ty import Ty


def tensor_in(parameter: Ty) -> Ty | None:
    """The `Tensor` behind a reference, or a mapped output."""
    if isinstance(parameter, types.Ref):
        return parameter.pointee if role_of(parameter.pointee) == "tensor" else None
    return parameter if role_of(parameter) == "mapped" else None


def is_output(parameter: Ty) -> bool:
    return not isinstance(parameter, types.Ref) or parameter.is_mutable


def declare_kernel(entry: Entry) -> gpu.Kernel:
    parameters: list[tuple[Type, gpu.Parameter]] = []
    decls = instance_body(entry.instance).locals[1:]
    for position, shape in enumerate(body_shapes(entry.instance)[0]):
        variable, ty = decls[position].variable, shape.ty
        name = variable.name if variable else f"parameter_{position}"
        if tensor := tensor_in(ty):
            kind: gpu.ParameterKind = "exclusive" if is_output(ty) else "shared"
            parameters.append((PTR, gpu.Parameter(name, kind, layout_of(tensor.args[0]).align)))
            parameters += [
                (I64, gpu.Parameter(f"{name}_{what}_{axis}"))
                for what in ("extent", "stride")
                for axis in range(len(tensor.args[1].args))
            ]
        elif isinstance(ty, types.RawPtr):
            parameters.append((PTR, gpu.Parameter(name, "raw", layout_of(ty.pointee).align)))
        else:
            parameters.append((shape.types[0], gpu.Parameter(name)))
    kernel = gpu.Kernel(entry.name, tuple(type for type, _ in parameters))
    kernel.descriptions = tuple(description for _, description in parameters)
    kernel.location = entry.instance.definition.span
    return kernel


def bind_parameters(frame: Frame) -> None:
    parameters: Iterator[Value] = iter(frame.builder.block.arguments)
    for local, shape in enumerate(body_shapes(frame.instance)[0], 1):
        leaves, tensor = [next(parameters)], tensor_in(shape.ty)
        if tensor is not None:
            declared, is_whole = tensor.args[1].args, not is_output(shape.ty)
            extents, strides = ([next(parameters) for _ in declared] for _ in range(2))
            for axis, extent in enumerate(declared):
                if is_whole and extent.head != DYNAMIC:
                    extents[axis] = constant(I64, extent.head)
            leaves = view_leaves(leaves[0], extents, strides)
            if tensor is not shape.ty:
                held = Scalars(shape_of(tensor), [*leaves, constant(I1, not is_whole)])
                leaves = [values.spill(frame.builder, held).address]
        frame.bind(local, Scalars(shape, leaves))
