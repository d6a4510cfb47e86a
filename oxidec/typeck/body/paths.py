"""Paths in expressions and patterns: what they name, and with which generic arguments."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind, Local, SelfType, Unresolved
from oxidec.support.node import Node
from oxidec.typeck import thir
from oxidec.typeck.body.blame import register_bounds
from oxidec.typeck.body.context import FnCtxt
from oxidec.typeck.body.errors import exprs as errors
from oxidec.typeck.body.errors.patterns import not_a_constant
from oxidec.typeck.body.expectation import Expectation
from oxidec.typeck.body.lookup import lookup_associated_item
from oxidec.typeck.body.probe import container_args
from oxidec.typeck.collect import VariantDef, adt_def, generics_of, type_of
from oxidec.typeck.ty import (
    ERROR,
    HAS_REGION,
    Adt,
    FnDef,
    GenericArgs,
    Param,
    RegionParam,
    Term,
    Ty,
    substitute,
)


class ValuePath(Node):
    definition: Def
    args: GenericArgs
    written_args: GenericArgs | None
    """The same with the user's regions, if there are any."""


def ascribe(expr: thir.Expr, written: Ty) -> thir.Expr:
    """Keeps the regions of a written type for the borrow checker."""
    return thir.Ascribe(expr.span, expr.ty, expr, written) if written.flags & HAS_REGION else expr


def check_path(
    fcx: FnCtxt, expr: ast.PathExpr, expected: Expectation, call_args: Sequence[ast.Expr] = ()
) -> thir.Expr:
    variable = expr.path.res
    if type(variable) is not Local:
        path = resolve_value_path(fcx, expr.path, call_args)
        return value_of(fcx, path, expr.span) if path else fcx.error_expr(expr.span)
    binding = fcx.bindings.get(variable)
    if binding is None:
        return fcx.error_expr(expr.span)
    if variable.owner is not fcx.frame.definition:
        fcx.frame.mentioned[variable] = None
    if expr.path.segments[0].args is not None:
        fcx.lower(fcx.lowerer.prohibit_generic_args, expr.path.segments, "local variables")
    return thir.VarRef(expr.span, fcx.shallow(binding.variable_ty), variable)


def value_of(fcx: FnCtxt, path: ValuePath, span: Span) -> thir.Expr:
    definition, args = path.definition, path.args
    kind = definition.kind
    if kind is DefKind.STRUCT or kind is DefKind.VARIANT:
        variant = adt_def(definition).variant_of(definition)
        if variant.shape == "named":
            return fcx.error_expr(span, errors.struct_variant_as_value(definition, span))
        if variant.shape == "unit":
            adt = type_of(definition).head
            value = thir.AdtExpr(span, Adt.make(adt, args), variant.index, [])
            return ascribe(value, Adt.make(adt, path.written_args or args))
    elif kind is not DefKind.FN and kind is not DefKind.ASSOC_FN:
        return _constant_value(fcx, path, span)
    return thir.FnItem(span, FnDef.make(definition, args), path.written_args)


def _constant_value(fcx: FnCtxt, path: ValuePath, span: Span) -> thir.Expr:
    definition = path.definition
    if definition.kind is DefKind.CONST_PARAM:
        params = generics_of(fcx.owner).params
        term = next((param.term for param in params if param.definition is definition), None)
        ty = fcx.normalize(type_of(definition), span)
        return thir.ConstParam(span, ty, term) if term else fcx.error_expr(span)
    ty = fcx.normalize(substitute(type_of(definition), path.args), span)
    if definition.kind is DefKind.STATIC:
        return thir.StaticRef(span, ty, definition)
    constant = thir.NamedConst(span, ty, definition, path.args)
    if path.written_args is None:
        return constant
    return ascribe(constant, substitute(type_of(definition), path.written_args))


def resolve_value_path(
    fcx: FnCtxt, path: ast.Path, call_args: Sequence[ast.Expr] = ()
) -> ValuePath | None:
    """`None` once an error has been reported. Requires the item's bounds."""
    found = _written_path(fcx, path)
    if found is None:
        fcx.has_errors = True
        return None
    definition, written = found
    if definition.parent is not None and definition.parent.lang == "drop":
        fcx.emit(errors.explicit_destructor_call(path.span))
    args = tuple([fcx.adopt(arg, path.span) for arg in written])
    self_span = path.qself.ty.span if path.qself else path.span if path.unresolved else None
    register_bounds(fcx, definition, args, path.span, path.segments[-1], call_args, self_span)
    has_regions = any(arg.flags & HAS_REGION for arg in written)
    return ValuePath(definition, args, written if has_regions else None)


def _written_path(fcx: FnCtxt, path: ast.Path) -> tuple[Def, GenericArgs] | None:
    res, segments = path.res, path.segments
    if type(res) is Unresolved:
        return None
    if path.unresolved:
        return _type_relative(fcx, path)
    if type(res) is SelfType:
        return _self_constructor(fcx, res.owner, path)
    if type(res) is Local:
        fcx.emit(not_a_constant(None, path.span))
        return None
    if res.kind is DefKind.CONST_PARAM:
        return res, ()
    if res.kind is DefKind.VARIANT:
        return res, _variant_args(fcx, res, path)
    parent_args: GenericArgs = ()
    own_segments = 1
    if res.kind is DefKind.ASSOC_FN or res.kind is DefKind.ASSOC_CONST:
        lower_type = fcx.lowerer.lower_type
        self_ty = (
            fcx.lower(lower_type, path.qself.ty) if path.qself else fcx.infcx.new_var(path.span)
        )
        trait_segment = segments[-2] if len(segments) > 1 else None
        parent_args = lower_args(fcx, res.parent, trait_segment, (), path.span, self_ty)
        own_segments = 2
    if len(segments) > own_segments:
        fcx.lower(fcx.lowerer.prohibit_generic_args, segments[:-own_segments], "modules")
    return res, lower_args(fcx, res, segments[-1], parent_args, path.span)


def lower_args(
    fcx: FnCtxt,
    definition: Def,
    segment: ast.PathSegment | None,
    parent_args: GenericArgs,
    span: Span,
    self_ty: Ty | None = None,
) -> GenericArgs:
    if segment is None or segment.args is None:
        return fcx.infcx.fresh_args(definition, span, (self_ty,) if self_ty else parent_args)
    lower = fcx.lowerer.lower_generic_args
    args: GenericArgs = fcx.lower(
        lower, definition, segment, parent_args, self_ty=self_ty, infer=True, span=span
    )
    return args


def _variant_args(fcx: FnCtxt, variant: Def, path: ast.Path) -> GenericArgs:
    """They may follow the enum's name or the variant's, but not both."""
    assert variant.parent is not None
    segments = path.segments
    holder = segments[-1]
    if len(segments) > 1 and segments[-2].args is not None:
        fcx.lower(fcx.lowerer.prohibit_generic_args, [holder], "this variant")
        holder = segments[-2]
    return lower_args(fcx, variant.parent, holder, (), path.span)


def _self_constructor(fcx: FnCtxt, owner: Def, path: ast.Path) -> tuple[Def, GenericArgs] | None:
    written = type_of(owner) if owner.kind is DefKind.IMPL else None
    ty = written and fcx.normalize(written, path.span)
    if type(ty) is Adt and adt_def(ty.head).is_struct:
        variant = adt_def(ty.head).variants[0]
        if variant.shape != "named":
            if not all(fcx.owner.can_see(field.visibility) for field in variant.fields):
                fcx.emit(errors.private_constructor(variant.name, path.span))
            return ty.head, written.args if type(written) is Adt else ty.args
    if ty is not ERROR:
        fcx.emit(errors.self_is_no_constructor(path.span))
    return None


def _self_type(fcx: FnCtxt, path: ast.Path, drop_last: int) -> tuple[Ty, Ty]:
    written: Ty = fcx.lower(fcx.lowerer.lower_path, path, drop_last, True)
    return fcx.known(fcx.adopt(written, path.span)), written


def _variant_named(ty: Ty, segment: ast.PathSegment) -> Def | None:
    if type(ty) is Adt and ty.head.kind is DefKind.ENUM:
        return ty.definition.child(segment.ident.name, DefKind.VARIANT)
    return None


def names_variant_of_type(fcx: FnCtxt, path: ast.Path) -> bool:
    """Whether it is a `Self::Variant` or an `Alias::Variant`. It leaves no trace on inference."""
    owner = path.res.owner if type(path.res) is SelfType else path.res
    is_alias = type(owner) is Def and owner.kind in (DefKind.IMPL, DefKind.TYPE_ALIAS)
    return is_alias and _variant_named(type_of(owner), path.segments[-1]) is not None


def _type_relative(fcx: FnCtxt, path: ast.Path) -> tuple[Def, GenericArgs] | None:
    segment = path.segments[-1]
    ty, written = _self_type(fcx, path, 1)
    if fcx.is_erroneous(ty):
        return None
    variant = _variant_named(ty, segment)
    if variant is not None:
        if segment.args is not None:
            fcx.lower(fcx.lowerer.prohibit_generic_args, [segment], "this variant")
        return variant, written.args if type(written) is Adt else ty.args
    candidate = lookup_associated_item(fcx, ty, segment)
    if candidate is None:
        return None
    item = candidate.item
    assert item.parent is not None
    parent_args = list(container_args(fcx, candidate, path.span))
    if item.parent.kind is DefKind.TRAIT:
        fcx.unify(parent_args[0], ty)
        parent_args[0] = written if written.flags & HAS_REGION else ty
    else:
        impl_ty = type_of(item.parent)
        fcx.unify(fcx.normalize(substitute(impl_ty, parent_args), path.span), ty)
        _recover_regions(impl_ty, written, parent_args)
    return item, lower_args(fcx, item, segment, tuple(parent_args), path.span)


def _recover_regions(pattern: Term, written: Term, args: list[Term]) -> None:
    """Copies into an impl's `args` the parts of the written self type that have regions."""
    if not written.flags & HAS_REGION:
        return
    if isinstance(pattern, Param | RegionParam):
        args[pattern.head[0]] = written
    elif type(pattern) is type(written) and pattern.head == written.head:
        for inner_pattern, inner in zip(pattern.args, written.args, strict=False):
            _recover_regions(inner_pattern, inner, args)


def may_gain_fields(fcx: FnCtxt, variant: VariantDef) -> bool:
    """Whether `#[non_exhaustive]` forbids this crate to rely on the list of fields."""
    definition = variant.definition
    return definition.crate is not fcx.crate and bool(definition.attribute("non_exhaustive"))


def resolve_struct_path(fcx: FnCtxt, path: ast.Path) -> tuple[VariantDef, Ty, Ty] | None:
    """The variant that a struct literal or pattern names, its type, and its type as written."""
    res = path.res
    if type(res) is Unresolved:
        fcx.has_errors = True
        return None
    if type(res) is Def and res.kind is DefKind.VARIANT and not path.unresolved:
        written = Adt.make(res.parent, _variant_args(fcx, res, path))
        return adt_def(res).variant_of(res), fcx.adopt(written, path.span), written
    if path.unresolved:
        ty, prefix = _self_type(fcx, path, 1)
        if fcx.is_erroneous(ty):
            return None
        if variant := _variant_named(ty, path.segments[-1]):
            return adt_def(variant).variant_of(variant), ty, prefix
        if type(ty) is Adt and ty.head.kind is DefKind.ENUM and type(res) is not SelfType:
            fcx.emit(errors.no_such_variant(ty.head, path.segments[-1].ident))
            return None
    ty, whole = _self_type(fcx, path, 0)
    if type(ty) is Adt and ty.head.kind is not DefKind.ENUM:
        return adt_def(ty.head).variants[0], ty, whole
    if not fcx.is_erroneous(ty):
        fcx.emit(errors.not_a_struct(fcx.resolve(ty), path.span))
    return None
