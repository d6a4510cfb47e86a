"""The steps that a tile kernel takes between lowering and code generation, and its records.

It is imported only for a source that uses tiles.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from oxidec.bundle import manifest
from oxidec.driver.device import LoweredKernel
from oxidec.driver.host_layout import host_layout
from oxidec.driver.session import Session
from oxidec.lowering.intrinsics.tile.call import role_of
from oxidec.lowering.tile_kernels import is_output, tensor_in
from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.core.ir import Module
from oxidec.simt.instances import KernelInstance
from oxidec.simt.kernels import Kernel
from oxidec.simt.parameters import KernelParameter
from oxidec.tile import lower as back_end
from oxidec.tile import variants
from oxidec.tile.front.entries import TileKernel
from oxidec.tile.front.settle import refuse_tile_ops, settle
from oxidec.tile.front.writes import written_parameters
from oxidec.typeck import ty as types
from oxidec.typeck.printing import show
from oxidec.typeck.ty import Term, Ty


def check_kernels(session: Session, kernels: Iterable[LoweredKernel]) -> bool:
    """Says whether they are all sound."""
    sink, errors_at_first = session.sink, session.sink.error_count
    for lowered in kernels:
        kernel, errors_before = lowered.instance.kernel, sink.error_count
        session.enter("checking tile shapes", kernel.definition.span)
        if isinstance(kernel, TileKernel):
            for problem in settle(lowered.entry, kernel.settings, sink):
                sink.emit(lowered.instance.noted_in(problem))
            if sink.error_count == errors_before:
                back_end.check_kernel(lowered.entry, sink)
        else:
            for function in CallGraph([lowered.entry]).functions():
                refuse_tile_ops(function, sink)
    return sink.error_count == errors_at_first


def lower_variants(
    module: Module, lowered: LoweredKernel, target: str, unit_axes: Sequence[int] = ()
) -> list[manifest.Entry]:
    """Adds the entries to `module`. `unit_axes` is as `Parameter.unit_axis`, for each parameter."""
    parameters, unit_strides = lowered.instance.parameters, []
    axes = unit_axes or [-1] * len(parameters)
    for parameter, start, axis in zip(parameters, _starts(parameters), axes, strict=True):
        if rank := _rank(parameter):
            unit_strides.append(start + 1 + rank + axis % rank)
    found = back_end.lower_kernel(module, lowered.entry, target, unit_strides)
    return [_describe_variant(each, target, each is found[-1]) for each in found]


def _rank(parameter: KernelParameter) -> int:
    tensor = tensor_in(parameter.ty)
    return len(tensor.args[1].args) if tensor else 0


def _starts(parameters: Sequence[KernelParameter]) -> list[int]:
    """The position of each among the entry's parameters."""
    widths = [1 + 2 * _rank(parameter) for parameter in parameters]
    return [sum(widths[:position]) for position in range(len(widths))]


def _describe_variant(variant: variants.Variant, target: str, is_general: bool) -> manifest.Entry:
    def quantities(each: Iterable[variants.Quantity]) -> tuple[manifest.Quantity, ...]:
        return tuple(manifest.Quantity(q.parameter, q.scale) for q in each)

    maps = tuple(
        manifest.TensorMap(
            m.address,
            m.element_bytes,
            quantities(m.extents),
            quantities(m.strides),
            m.box,
            m.swizzle_bytes,
        )
        for m in variant.tensor_maps
    )
    conditions = tuple(
        manifest.Condition(c.parameter, c.relation, c.value) for c in variant.conditions
    )
    sizes = variant.threads, variant.shared_bytes, variant.merged_blocks
    launch = manifest.TileLaunch(*sizes, conditions, maps, variant.paired_axis)
    name = variant.entry.name
    return manifest.Entry(
        name, target, 0, "" if is_general else name.rpartition("__")[2], tile=launch
    )


def complete_description(described: manifest.Kernel, kernel: Kernel) -> None:
    assert isinstance(kernel, TileKernel)
    described.kind, described.preconditions = "tile", kernel.settings.preconditions
    described.parameters = tuple(map(_describe_parameter, kernel.parameters))


def _element(ty: Ty) -> Ty:
    tensor = tensor_in(ty)
    return tensor.args[0] if tensor else ty.pointee if isinstance(ty, types.RawPtr) else ty


def _extents(shape: Term) -> tuple[int | str, ...]:
    return tuple(e.head if type(e) is types.Value else show(e) for e in shape.args)


def _describe_parameter(parameter: KernelParameter) -> manifest.Parameter:
    ty, tensor, element = parameter.ty, tensor_in(parameter.ty), _element(parameter.ty)
    described = manifest.Parameter(parameter.name, show(ty), "tensor" if tensor else parameter.kind)
    if type(element) is types.Param:
        described.generic = element.name
    elif not element.flags & (types.HAS_PARAM | types.HAS_ALIAS):
        described.layout = host_layout(element)
    if tensor:
        described.extents, described.is_partition = _extents(tensor.args[1]), is_output(ty)
        described.map_extents = _extents(tensor.args[2]) if role_of(tensor) == "mapped" else ()
    return described


def describe_instance(
    lowered: LoweredKernel, entries: Iterable[manifest.Entry]
) -> manifest.Instance:
    instance: KernelInstance = lowered.instance
    parameters, written, arguments = instance.parameters, written_parameters(lowered.entry), []
    for parameter, start in zip(parameters, _starts(parameters), strict=True):
        known = _describe_parameter(parameter)
        argument = manifest.Argument(known.layout, known.is_partition or start in written)
        argument.shape = tuple(map(int, known.extents))
        argument.map_shape = tuple(map(int, known.map_extents))
        arguments.append(argument)
    return manifest.Instance(instance.generic_args, tuple(arguments), tuple(entries))
