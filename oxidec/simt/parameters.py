"""What kind of thing each parameter of a kernel is, and which kinds are allowed."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.bundle.manifest import Contract, ParameterKind
from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def
from oxidec.simt import errors, requires
from oxidec.support.node import Node
from oxidec.typeck import ty as types
from oxidec.typeck.collect import fn_sig
from oxidec.typeck.printing import show
from oxidec.typeck.traits import is_copy, normalize, param_env, select
from oxidec.typeck.ty import Ty


class KernelParameter(Node):
    name: str
    span: Span
    """Of its type."""
    ty: Ty

    @property
    def kind(self) -> ParameterKind:
        ty = self.ty
        if type(ty) is types.Ref and type(ty.pointee) is types.Slice:
            return "mut_slice" if ty.is_mutable else "slice"
        if isinstance(ty, types.Pointer):
            return "pointer"
        return "disjoint_slice" if is_lang_type(ty, "disjoint_slice") else "value"

    @property
    def payload(self) -> Ty:
        """The element, pointee or value: what the host's data must match."""
        ty = self.ty
        if isinstance(ty, types.Pointer):
            return ty.pointee.element if type(ty.pointee) is types.Slice else ty.pointee
        if is_lang_type(ty, "disjoint_slice"):
            return ty.args[1]
        return ty.args[0] if is_lang_type(ty, "uniform") else ty

    @property
    def index_space(self) -> Ty | None:
        return self.ty.args[2] if self.kind == "disjoint_slice" else None

    @property
    def role_in_requires(self) -> str:
        if self.kind.endswith("slice"):
            return requires.SLICE
        payload = self.payload
        is_unsigned = type(payload) is types.Int and not payload.is_signed and payload.bits <= 64
        return requires.UNSIGNED if self.kind == "value" and is_unsigned else requires.OTHER


def is_lang_type(ty: Ty, name: str) -> bool:
    return type(ty) is types.Adt and ty.definition.lang == name


def parameters_of(function: Def) -> list[KernelParameter]:
    inputs = normalize(fn_sig(function), param_env(function)).inputs
    declared: list[ast.Param] = function.node.sig.params
    names = [p.pat.ident.name if type(p.pat) is ast.IdentPat else "" for p in declared]
    parameters = []
    for position, (param, name, ty) in enumerate(zip(declared, names, inputs, strict=True)):
        if not name:
            name = f"argument_{position}"
            while name in names:
                name += "_"
        parameters.append(KernelParameter(name, (param.ty or param).span, ty))
    return parameters


def parameter_errors(
    function: Def, parameter: KernelParameter, contract: Contract | None, *, is_in_module: bool
) -> Iterator[Diagnostic]:
    """Outside a `#[cuda_module]` upstream takes any type, so such a kernel is merely unsafe."""
    ty, span = parameter.ty, parameter.span
    if ty.flags & types.HAS_ERROR:
        return
    if parameter.kind == "pointer" and isinstance(ty, types.Pointer):
        is_wide = ty.pointee is types.STR or type(ty.pointee) in (types.Slice, types.Dynamic)
        if is_wide or (type(ty) is types.Ref and is_in_module):
            yield errors.reference_parameter(show(ty), span)
    if not is_in_module:
        return
    is_plain = parameter.kind == "value" and not ty.flags & types.HAS_PARAM
    if is_plain and not is_copy(ty, param_env(function)):
        yield errors.uncopyable_parameter(show(ty), span)
    if contract and parameter.kind == "mut_slice":
        yield errors.shared_mutable_slice(show(parameter.payload), span)


def domain_error(
    function: Def, parameter: KernelParameter, contract: Contract
) -> Diagnostic | None:
    space = parameter.index_space
    suits = _domains_of(space, function) if space and not space.flags & types.HAS_ERROR else ()
    if not space or not suits or contract.domain in suits:
        return None
    return errors.space_outside_domain(show(space), list(suits), contract.domain, parameter.span)


def _domains_of(space: Ty, function: Def) -> list[int]:
    bound = types.TraitRef.make(function.crate.lang("space_layout"), (space,))
    selection = select(bound, param_env(function))
    attribute = selection and selection.impl and selection.impl.attribute("domains")
    return [item.value.value for item in attribute.items()] if attribute else []
