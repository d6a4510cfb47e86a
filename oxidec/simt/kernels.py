"""Finds a crate's kernels, and checks the rules that need no instance."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import prod

from oxidec.bundle.manifest import Contract
from oxidec.diagnostics.diagnostic import Diagnostic, DiagnosticSink, FatalError
from oxidec.parser import ast
from oxidec.parser.tokens import TokenTree, name_of, span_of, unwrapped
from oxidec.resolve.defs import Def, DefKind
from oxidec.resolve.device import constant_arguments
from oxidec.simt import errors
from oxidec.simt.contract import Extents, check_extents, read_cluster, read_contract
from oxidec.simt.parameters import KernelParameter, domain_error, parameter_errors, parameters_of
from oxidec.support.node import Node
from oxidec.typeck import ty as types
from oxidec.typeck.collect import GenericParam, fn_sig, generics_of
from oxidec.typeck.printing import show
from oxidec.typeck.traits import normalize, param_env

MOST_THREADS = 1024
_CLUSTER_CAPABILITY = (9, 0)
_LAUNCH_ATTRIBUTES = ("launch_bounds", "launch_contract", "cluster_launch", "cooperative_launch")
_KERNEL_KEYS = ("launch_context", "unchecked_indexing")


class Kernel(Node):
    definition: Def
    parameters: list[KernelParameter]
    listed_types: list[list[TokenTree]]
    """The instances that the older `#[kernel(f32, u32)]` asks for."""
    contract: Contract | None = None
    cluster: Extents | None = None
    has_unchecked_indexing: bool = False

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def is_tile(self) -> bool:
        return self.definition.is_tile_entry

    @property
    def unsuited_slices(self) -> dict[str, Diagnostic]:
        """By name, those whose index space is for another domain: they need plain indexing."""
        if self.contract is None or not _is_in_module(self.definition):
            return {}
        found = ((p.name, domain_error(self.definition, p, self.contract)) for p in self.parameters)
        return {name: problem for name, problem in found if problem}

    @property
    def generics(self) -> list[GenericParam]:
        return [p for p in generics_of(self.definition).params if p.kind != "lifetime"]

    @property
    def is_cooperative(self) -> bool:
        return self.definition.attribute("cooperative_launch") is not None

    def grouped(self, generic_args: Sequence[str]) -> list[str]:
        """What was given for an instance, as one argument for each generic parameter."""
        return list(generic_args)

    def instance_errors(self, parameters: Sequence[KernelParameter]) -> Iterable[Diagnostic]:
        """The faults that show only in the `parameters` of an instance."""
        return ()


def is_kernel(definition: Def) -> bool:
    return definition.kind is DefKind.FN and definition.attribute("kernel") is not None


def is_device_export(definition: Def) -> bool:
    """A `#[device]` function that is emitted under its own name, called or not."""
    return (
        definition.kind is DefKind.FN
        and definition.attribute("device") is not None
        and definition.node.body is not None
        and not generics_of(definition).requires_monomorphization
    )


def collect_kernels(definitions: Iterable[Def], sink: DiagnosticSink) -> list[Kernel]:
    """The kernels among `definitions`. One that breaks a rule is reported, and kept."""
    kernels: dict[str, Kernel] = {}
    for definition in definitions:
        if not is_kernel(definition):
            problems = list(_misplaced_attributes(definition))
        elif first := kernels.get(definition.name):
            problems = [errors.duplicate_kernel(first.name, definition.span, first.definition.span)]
        else:
            kernel = kernels[definition.name] = Kernel(definition, parameters_of(definition), [])
            problems = [*_read_attributes(kernel), *_signature_errors(kernel)]
        for problem in problems:
            sink.emit(problem)
    return list(kernels.values())


def _misplaced_attributes(definition: Def) -> Iterator[Diagnostic]:
    if definition.kind is DefKind.FN:
        return
    for attribute in getattr(definition.node, "attrs", ()):
        if attribute.name == "kernel" or attribute.name in _LAUNCH_ATTRIBUTES:
            message = f"`#[{attribute.name}]` goes on a free function"
            yield errors.bad_signature(message, attribute.span)
        elif attribute.name == "cuda_module" and definition.kind is not DefKind.MODULE:
            yield errors.bad_attribute("`#[cuda_module]` goes on a module", attribute.span)


def _read_attributes(kernel: Kernel) -> Iterator[Diagnostic]:
    seen: dict[str, ast.Attribute] = {}
    for attribute in kernel.definition.node.attrs:
        if attribute.name == "kernel" or attribute.name in _LAUNCH_ATTRIBUTES:
            first = seen.setdefault(attribute.name, attribute)
            if first is not attribute:
                yield errors.repeated(f"`#[{attribute.name}]`", attribute.span, first.span)
    for name, read in _READERS.items():
        try:
            if name in seen:
                read(kernel, seen[name])
        except FatalError as failure:
            yield failure.diagnostic


def _read_kernel(kernel: Kernel, attribute: ast.Attribute) -> None:
    seen: dict[str, TokenTree] = {}
    for entry in _kernel_arguments(attribute):
        key, span = name_of(entry[0]) or "", span_of(entry)
        is_setting = len(entry) > 1 and entry[1].kind == "="
        if key not in _KERNEL_KEYS:
            if is_setting or [p.kind for p in kernel.generics] != ["type"]:
                problem = errors.unknown_key("kernel", key, _KERNEL_KEYS, span)
                raise FatalError(problem.note("a list of types needs exactly one type parameter"))
            kernel.listed_types.append(entry)
        elif seen.setdefault(key, entry[0]) is not entry[0]:
            raise FatalError(errors.repeated(f"`{key}`", span, seen[key].span))
        elif key == "launch_context":
            _check_context_name(kernel, entry)
        elif len(entry) > 1:
            raise FatalError(errors.bad_attribute("`unchecked_indexing` takes no value", span))
    kernel.has_unchecked_indexing = "unchecked_indexing" in seen


def _kernel_arguments(attribute: ast.Attribute) -> list[list[TokenTree]]:
    """Splits at the commas outside any `<..>`."""
    entries: list[list[TokenTree]] = [[]]
    depth = 0
    for tree in unwrapped(attribute.meta().tokens):
        depth += {"<": 1, "<<": 2, ">": -1, ">>": -2}.get(tree.kind, 0)
        if tree.kind == "," and not depth:
            entries.append([])
        else:
            entries[-1].append(tree)
    return [entry for entry in entries if entry]


def _check_context_name(kernel: Kernel, entry: list[TokenTree]) -> None:
    name = name_of(entry[2]) if len(entry) == 3 and entry[1].kind == "=" else None
    if name is None:
        raise FatalError(errors.bad_attribute("expected `launch_context = NAME`", span_of(entry)))
    if any(parameter.name == name for parameter in kernel.parameters):
        message = f"`{name}` names both the launch context and a parameter"
        raise FatalError(errors.bad_attribute(message, entry[2].span))


def _read_bounds(kernel: Kernel, attribute: ast.Attribute) -> None:
    if len(constant_arguments(attribute)) not in (1, 2):
        message = "`#[launch_bounds]` takes the most threads, and optionally the fewest blocks"
        raise FatalError(errors.bad_attribute(message, attribute.span))


def _read_contract(kernel: Kernel, attribute: ast.Attribute) -> None:
    roles = {parameter.name: parameter.role_in_requires for parameter in kernel.parameters}
    kernel.contract = contract = read_contract(attribute, roles)
    if contract.block and prod(contract.block) > MOST_THREADS:
        threads = prod(contract.block)
        raise FatalError(errors.block_too_large(threads, MOST_THREADS, attribute.span, None))
    is_bounded = contract.block or kernel.definition.attribute("launch_bounds")
    if not is_bounded and _is_in_module(kernel.definition):
        raise FatalError(errors.unbounded_block(attribute.span))


def _read_cluster(kernel: Kernel, attribute: ast.Attribute) -> None:
    kernel.cluster, contract = read_cluster(attribute), kernel.contract
    check_extents("cluster", kernel.cluster, contract.domain if contract else 3, attribute.span)
    if contract:
        contract.min_compute_capability = max(contract.min_compute_capability, _CLUSTER_CAPABILITY)


def _read_cooperative(kernel: Kernel, attribute: ast.Attribute) -> None:
    if attribute.meta().tokens:
        message = "`#[cooperative_launch]` takes no arguments"
        raise FatalError(errors.bad_attribute(message, attribute.span))


_READERS = {
    "kernel": _read_kernel,
    "launch_bounds": _read_bounds,
    "launch_contract": _read_contract,
    "cluster_launch": _read_cluster,
    "cooperative_launch": _read_cooperative,
}


def _is_in_module(function: Def) -> bool:
    return any(outer.attribute("cuda_module") for outer in function.ancestors())


def _signature_errors(kernel: Kernel) -> Iterator[Diagnostic]:
    function = kernel.definition
    output = normalize(fn_sig(function).output, param_env(function))
    if output is not types.UNIT and not output.flags & types.HAS_ERROR:
        yield errors.returns_a_value(kernel.name, show(output), function.node.sig.output.span)
    if function.node.body is None:
        yield errors.bad_signature("a kernel needs a body", function.span)
    for generic in kernel.generics:
        if generic.is_synthetic:
            problem = errors.bad_signature("a kernel cannot take `impl Trait`", generic.span)
            yield problem.help("name the type with a generic parameter")
    for parameter in kernel.parameters:
        yield from parameter_errors(
            function, parameter, kernel.contract, is_in_module=_is_in_module(function)
        )
