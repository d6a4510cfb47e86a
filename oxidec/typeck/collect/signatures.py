"""The types of items: what a definition is, takes, returns or implements."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import error, unsupported
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind, SelfType
from oxidec.support.node import Node
from oxidec.typeck.collect import adt, errors
from oxidec.typeck.collect.generics import GenericParam, generics_of
from oxidec.typeck.collect.lowerer import Elision, TypeLowerer
from oxidec.typeck.collect.syntax import parent_of, plain_res, resolved_def
from oxidec.typeck.query import QueryCycle, query
from oxidec.typeck.ty import (
    ERROR,
    PRIMITIVES,
    STATIC,
    UNIT,
    Adt,
    FnDef,
    FnPtr,
    Opaque,
    Param,
    Ref,
    RegionParam,
    Term,
    TraitRef,
    Ty,
    fn_ptr,
)


class ItemLowerer(TypeLowerer):
    """For signatures. It notes the types that it meets, so that each is checked where it stands."""

    def record_type(self, node: ast.Type, ty: Ty) -> None:
        if ty.args:
            written_types(self.owner).setdefault(ty, node.span)


@query
def written_types(definition: Def) -> dict[Ty, Span]:
    """The compound types lowered so far for a definition's signature, inner ones first."""
    return {}


class BoundLowerer(ItemLowerer):
    """For bounds and an impl's associated types, where rustc words elision differently."""

    def elide(self, site: object, position: int, span: Span) -> Term:
        if self.elision or type(site) is ast.PathSegment or (site, 0) in self.generics.by_source:
            return super().elide(site, position, span)
        if type(site) is ast.RefType and self.owner.kind is DefKind.ASSOC_TYPE:
            return self.fail(errors.elision_in_associated_type(span))
        return self.fail(errors.elision_not_allowed(type(site) is ast.Lifetime, span))


class _ImplHeaderLowerer(ItemLowerer):
    def elide(self, site: object, position: int, span: Span) -> Term:
        if type(site) is ast.PathSegment and self.elision is None:
            diagnostic = error("E0726", "implicit elided lifetime not allowed here", site.span)
            self.emit(diagnostic.help("write the anonymous lifetime: `<'_>`"))
        return super().elide(site, position, span)


class _ConstLowerer(ItemLowerer):
    def elided_region(self, span: Span) -> Term:
        if any(param.kind == "lifetime" for param in self.generics.params):
            message = "a lifetime cannot be left out here, where the impl or trait has one"
            self.emit(error("elided_lifetimes_in_associated_constant", message, span))
        return STATIC


def item_lowerer(definition: Def) -> type[TypeLowerer]:
    """The rules for lifetimes left out of the type that a definition states."""
    if definition.kind is DefKind.IMPL:
        return _ImplHeaderLowerer
    if definition.kind in (DefKind.CONST, DefKind.STATIC, DefKind.ASSOC_CONST):
        return _ConstLowerer
    return ItemLowerer if definition.kind is DefKind.TYPE_ALIAS else BoundLowerer


@query
def type_of(definition: Def) -> Ty:
    kind, node = definition.kind, definition.node
    if kind in (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION):
        return Adt.make(definition, generics_of(definition).identity)
    if kind is DefKind.VARIANT:
        return type_of(parent_of(definition))
    if kind is DefKind.FN or kind is DefKind.ASSOC_FN:
        return FnDef.make(definition, generics_of(definition).identity)
    if kind is DefKind.OPAQUE:
        return Opaque.make(definition, generics_of(definition).identity)
    if kind is DefKind.ANON_CONST:
        return _anon_const_type(definition)
    written = node.self_ty if kind is DefKind.IMPL else node.ty
    return ERROR if written is None else item_lowerer(definition)(definition).lower_type(written)


def _anon_const_type(definition: Def) -> Ty:
    """Lowering records the type of every constant that it meets, so this one is yet to be met."""
    if definition.primitive_type is not None:
        return PRIMITIVES[definition.primitive_type]
    owner = parent_of(definition)
    if owner.kind is DefKind.VARIANT or owner.kind is DefKind.ENUM:
        enum = adt.adt_def(owner)
        if any(v.definition.node.discriminant is definition.node for v in enum.variants):
            return enum.discriminant_type
    return ERROR


@query
def _param_default(param: Def) -> Term:
    lowerer = ItemLowerer(param)
    written = param.node.default
    if param.kind is DefKind.CONST_PARAM:
        default = lowerer.lower_const(written, type_of(param))
    else:
        default = lowerer.lower_type(written)
    index = lowerer.generics.by_source[param].index
    if any(type(part) in (Param, RegionParam) and part.head[0] >= index for part in default.walk()):
        return ERROR  # The resolver has refused the forward reference.
    return default


def param_default(param: GenericParam) -> Term:
    assert param.definition is not None
    try:
        return _param_default(param.definition)
    except QueryCycle:
        diagnostic = errors.cycle(f"computing the default of `{param.name}`", param.span)
        param.definition.crate.sink.emit(diagnostic)
        return ERROR


@query
def impl_trait_ref(impl: Def) -> TraitRef | None:
    """`None` for an inherent impl, and for one whose trait is unknown."""
    path = impl.node.trait_ref
    trait = None if path is None else resolved_def(path, DefKind.TRAIT)
    if trait is None:
        return None
    lowerer = _ImplHeaderLowerer(impl)
    args = lowerer.lower_generic_args(trait, path.segments[-1], self_ty=type_of(impl))
    return TraitRef.make(trait, args)


class _Signature(Node):
    ty: FnPtr
    output_elision: Elision


@query
def fn_sig(definition: Def) -> FnPtr:
    if definition.kind is DefKind.STRUCT or definition.kind is DefKind.VARIANT:
        fields = adt.adt_def(definition).variant_of(definition).fields
        return fn_ptr([field.ty for field in fields], type_of(definition))
    return _signature(definition).ty


def output_elision(function: Def) -> Elision:
    return _signature(function).output_elision


@query
def _signature(function: Def) -> _Signature:
    sig: ast.FnSig = function.node.sig
    lowerer = ItemLowerer(function)
    written = [param.ty or ast.ErrorType(param.span) for param in sig.params]
    inputs, regions = lowerer.lower_inputs(written)
    elision = lowerer.output_elision(written, regions)
    if sig.has_self:
        borrowed = _self_regions(function, written[0], inputs[0])
        if borrowed:
            elision = lowerer.output_elision(written[:1], [borrowed])
        else:
            elision = lowerer.output_elision(written[1:], regions[1:])
    lowerer.elision, lowerer.allows_opaque = elision, True
    output = UNIT if sig.output is None else lowerer.lower_type(sig.output)
    if sig.is_async:
        output = lowerer.fail(unsupported("`async` functions", sig.span))
    return _Signature(fn_ptr(inputs, output, sig.is_unsafe, sig.abi or "Rust"), elision)


def _self_regions(method: Def, written: ast.Type, receiver: Ty) -> list[Term]:
    """The lifetimes of the references through which a receiver holds `Self`."""
    if type(written) is ast.RefType and type(plain_res(written.ty)) is SelfType:
        return [receiver.args[0]]
    container = parent_of(method)
    if container.kind is DefKind.IMPL:
        self_ty = type_of(container)
    elif container.kind is DefKind.TRAIT:
        self_ty = generics_of(container).identity[0]
    else:
        return []
    return [
        part.region
        for part in receiver.walk()
        if type(part) is Ref
        and any(type(t) is type(self_ty) and t.head == self_ty.head for t in part.pointee.walk())
    ]


def opaques_of(function: Def) -> tuple[Def, ...]:
    """The `impl Trait`s in a function's return type."""
    return tuple(child for child in function.children if child.kind is DefKind.OPAQUE)


def opaque_owner(opaque: Def) -> Def:
    return next(owner for owner in opaque.ancestors() if owner.kind is not DefKind.OPAQUE)
