"""A kernel with its generic arguments chosen: its entry's name, and its launch bounds."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from oxidec.diagnostics.diagnostic import Diagnostic, DiagnosticSink
from oxidec.diagnostics.span import Span
from oxidec.lowering.entry_names import entry_name, spell_arguments, symbol_name
from oxidec.mir.instance import Instance
from oxidec.pliron_like.dialects import gpu
from oxidec.resolve.defs import Def
from oxidec.simt import errors
from oxidec.simt.kernels import Kernel
from oxidec.simt.parameters import KernelParameter
from oxidec.support.node import Node
from oxidec.typeck import ty as types
from oxidec.typeck.collect import TypeLowerer, generics_of
from oxidec.typeck.infer import InferCtxt
from oxidec.typeck.printing import show
from oxidec.typeck.traits import FulfillmentContext, normalize, report_errors, reveal_all_env
from oxidec.typeck.ty import GenericArgs, Term


class KernelInstance(Node):
    kernel: Kernel
    instance: Instance
    generic_args: tuple[str, ...]
    """As Rust source."""
    entry_name: str
    max_threads: int | None = None
    min_blocks: int = 0

    @property
    def parameters(self) -> list[KernelParameter]:
        return [
            KernelParameter(
                parameter.name, parameter.span, self.instance.monomorphize(parameter.ty)
            )
            for parameter in self.kernel.parameters
        ]

    def noted_in(self, diagnostic: Diagnostic) -> Diagnostic:
        """Says which instance it is about, if the kernel has several."""
        pairs = zip(self.kernel.generics, self.generic_args, strict=True)
        chosen = ", ".join(f"{generic.name} = {argument}" for generic, argument in pairs)
        return diagnostic.note(f"in `{self.kernel.name}` with {chosen}") if chosen else diagnostic

    def annotate(self, entry: gpu.Kernel) -> None:
        """Tells the IR what every admitted launch looks like."""
        entry.max_threads, entry.min_blocks = self.max_threads or 0, self.min_blocks
        entry.cluster_shape = self.kernel.cluster
        if contract := self.kernel.contract:
            entry.block_shape, entry.domain = contract.block, contract.domain
            entry.dynamic_shared_align = contract.dynamic_shared_alignment


class _ArgumentLowerer(TypeLowerer):
    def elided_region(self, span: Span) -> Term:
        return types.ERASED


def own_instances(kernel: Kernel, sink: DiagnosticSink) -> list[KernelInstance]:
    """Those that the source alone asks for."""
    if not kernel.generics:
        return _checked(kernel, _fill(kernel.definition, []), (), symbol_name(kernel.name), sink)
    instances = []
    for trees in kernel.listed_types:
        from oxidec.resolve.instances import resolve_type_tokens

        node = resolve_type_tokens(kernel.definition, trees)
        ty = _ArgumentLowerer(kernel.definition).lower_type(node)
        suffix = "".join(c if c.isalnum() else "_" for c in show(ty))
        args, name = _fill(kernel.definition, [ty]), symbol_name(f"{kernel.name}_{suffix}")
        instances += _checked(kernel, args, (show(ty),), name, sink, node.span)
    return instances


def requested_instance(
    kernel: Kernel, generic_args: Sequence[str], sink: DiagnosticSink
) -> list[KernelInstance]:
    """The instance with these arguments, or none once the reason is reported."""
    from oxidec.resolve.instances import resolve_generic_args

    generic_args = kernel.grouped(generic_args)
    function, listed = kernel.definition, ", ".join(generic_args)
    if len(generic_args) != len(kernel.generics):
        names = ", ".join(generic.name for generic in kernel.generics)
        problem = (
            f"the kernel is `{kernel.name}<{names}>`" if names else "the kernel is not generic"
        )
        sink.emit(errors.bad_instance(f"{kernel.name}<{listed}>", problem))
        return []
    segment = resolve_generic_args(function, f"<{listed}>", f"instance of {kernel.name}")
    args = _ArgumentLowerer(function).lower_generic_args(function, segment)
    name = entry_name(function, generic_args)
    return _checked(kernel, args, tuple(generic_args), name, sink, segment.span)


def launched_instance(
    kernel: Kernel, args: GenericArgs, sink: DiagnosticSink
) -> list[KernelInstance]:
    """The instance that host code names."""
    function, spelled = kernel.definition, spell_arguments(kernel.definition, args)
    args = _fill(function, [arg for arg in args if not isinstance(arg, types.Region)])
    return _checked(kernel, args, spelled, entry_name(function, spelled), sink)


def _fill(function: Def, chosen: list[Term]) -> GenericArgs:
    given = iter(chosen)
    params = generics_of(function).params
    return tuple(types.ERASED if param.kind == "lifetime" else next(given) for param in params)


def _checked(
    kernel: Kernel,
    args: GenericArgs,
    spelled: tuple[str, ...],
    name: str,
    sink: DiagnosticSink,
    span: Span | None = None,
) -> list[KernelInstance]:
    function, errors_before = kernel.definition, sink.error_count
    env, infcx = reveal_all_env(function.crate), InferCtxt()
    args = tuple(normalize(arg, env) for arg in args)
    if any(arg.flags & types.HAS_ERROR for arg in args):
        return []
    if any(arg.flags & types.HAS_PARAM for arg in args):
        text = f"{kernel.name}<{', '.join(spelled)}>"
        sink.emit(errors.bad_instance(text, "its arguments are still generic"))
        return []
    obligations = FulfillmentContext(infcx, env)
    obligations.register_predicates(function, args, span or function.span)
    report_errors(obligations.select_all(), infcx, env, sink)
    instance = KernelInstance(kernel, Instance.of(function, args), spelled, name)
    if sink.error_count == errors_before:
        _read_bounds(instance, sink)
        for problem in kernel.instance_errors(instance.parameters) if spelled else ():
            sink.emit(instance.noted_in(problem))
    return [instance] if sink.error_count == errors_before else []


def _read_bounds(instance: KernelInstance, sink: DiagnosticSink) -> None:
    function, contract = instance.kernel.definition, instance.kernel.contract
    attribute = function.attribute("launch_bounds")
    if attribute is None:
        return
    constants = [constant.definition for constant in attribute.consts]
    terms = [types.Unevaluated.make(each, generics_of(each).identity) for each in constants]
    values: list[Term] = [instance.instance.monomorphize(term) for term in terms]
    if not values or any(type(value) is not types.Value for value in values):
        return
    most, instance.min_blocks, *_ = [value.head for value in values] + [0]
    instance.max_threads = most
    if most == 0:
        sink.emit(errors.zero_launch_bound(attribute.span))
    elif contract and contract.block and prod(contract.block) > most:
        stated = function.attribute("launch_contract").span
        sink.emit(errors.block_too_large(prod(contract.block), most, stated, attribute.span))
