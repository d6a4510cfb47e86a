"""Describes kernels and their instances in the manifest's terms."""

from __future__ import annotations

from collections.abc import Iterable

from oxidec.bundle import manifest
from oxidec.driver.device import DeviceCode, LoweredKernel
from oxidec.driver.host_layout import doc_of, host_layout
from oxidec.mir.consteval.constants import static_type
from oxidec.pliron_like.analysis.effects import KernelEffects, kernel_effects
from oxidec.pliron_like.dialects import gpu
from oxidec.simt.kernels import Kernel
from oxidec.simt.parameters import KernelParameter
from oxidec.typeck import ty as types
from oxidec.typeck.collect import GenericParam, adt_def, type_of
from oxidec.typeck.printing import show
from oxidec.typeck.traits import field_type, param_env


def describe_kernel(kernel: Kernel, instances: Iterable[manifest.Instance]) -> manifest.Kernel:
    function = kernel.definition
    described = manifest.Kernel(
        name=kernel.name,
        path=function.path.partition("::")[2],
        parameters=(),
        instances=tuple(instances),
        generics=tuple(map(_generic, kernel.generics)),
        contract=kernel.contract,
        is_unsafe=function.node.sig.is_unsafe,
        cluster=kernel.cluster,
        is_cooperative=kernel.is_cooperative,
        doc=doc_of(function.node),
    )
    if kernel.is_tile:
        from oxidec.driver import tiles

        tiles.complete_description(described, kernel)
    else:
        described.parameters = tuple(_parameter(kernel, each) for each in kernel.parameters)
    return described


def describe_instance(
    lowered: LoweredKernel, entries: Iterable[manifest.Entry]
) -> manifest.Instance:
    if lowered.instance.kernel.is_tile:
        from oxidec.driver import tiles

        described = tiles.describe_instance(lowered, entries)
        described.statics = lowered.statics
        return described
    instance, effects = lowered.instance, kernel_effects(lowered.entry)
    written = _written_names(lowered.entry, effects)
    arguments = tuple(
        manifest.Argument(
            host_layout(parameter.payload),
            parameter.kind in ("mut_slice", "disjoint_slice") or name in written,
            show(parameter.index_space) if parameter.index_space else "",
        )
        for parameter, name in zip(instance.parameters, _entry_names(lowered), strict=True)
    )
    return manifest.Instance(
        instance.generic_args,
        arguments,
        tuple(entries),
        instance.max_threads,
        instance.min_blocks,
        _infers_grid(lowered, arguments, effects),
        lowered.statics,
    )


def describe_constants(code: DeviceCode) -> tuple[manifest.Constant, ...]:
    constants = []
    for static, variable in code.program.statics.items():
        layout = host_layout(static_type(static).args[0]) if variable.space == "constant" else None
        if layout is not None:
            constants.append(
                manifest.Constant(static.name, variable.name, layout, doc_of(static.node))
            )
    return tuple(constants)


def _entry_names(lowered: LoweredKernel) -> list[str]:
    """What lowering calls each parameter, which for a pattern is its position."""
    known = {description.name for description in lowered.entry.descriptions}
    return [
        parameter.name if parameter.name in known else f"parameter_{position}"
        for position, parameter in enumerate(lowered.instance.kernel.parameters)
    ]


def _written_names(entry: gpu.Kernel, effects: KernelEffects) -> set[str]:
    return {
        description.name
        for position, description in enumerate(entry.descriptions)
        if description.kind == "interior" or position in effects.written
    }


def _infers_grid(
    lowered: LoweredKernel, arguments: tuple[manifest.Argument, ...], effects: KernelEffects
) -> bool:
    kernel = lowered.instance.kernel
    outputs = [argument for argument in arguments if argument.may_write]
    return (
        kernel.contract is not None
        and kernel.contract.domain == 1
        and kernel.contract.block is not None
        and not (effects.cooperates or lowered.picks_any_element or kernel.cluster)
        and bool(outputs)
        and all(output.index_space == "Index1D" for output in outputs)
    )


def _generic(param: GenericParam) -> manifest.Generic:
    if param.kind == "const" and param.definition:
        return manifest.Generic(param.name, "const", show(type_of(param.definition)))
    return manifest.Generic(param.name, "type")


def _parameter(kernel: Kernel, parameter: KernelParameter) -> manifest.Parameter:
    described = manifest.Parameter(parameter.name, show(parameter.ty), parameter.kind)
    ty = parameter.ty
    if parameter.kind == "disjoint_slice" and type(ty) is types.Adt:
        space = adt_def(ty.definition).variants[0].field_named("space")
        env = param_env(kernel.definition)
        described.has_row_width = bool(space and field_type(space, ty.args, env) is types.U32)
    element = parameter.payload
    if not element.flags & (types.HAS_PARAM | types.HAS_ALIAS):
        described.layout = host_layout(element)
        return described
    extents: list[int | str] = []
    while type(element) is types.Array and type(element.length) in (types.Value, types.Param):
        length, element = element.length, element.element
        extents.append(length.name if type(length) is types.Param else length.head)
    if type(element) is types.Param:
        described.generic, described.extents = element.name, tuple(extents)
    return described
