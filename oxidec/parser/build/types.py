"""Builders for types, bounds and generics."""

from __future__ import annotations

from typing import Any

from oxidec.diagnostics.diagnostic import DiagnosticSink, error, unsupported
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.parser.build.common import Attrs, reports
from oxidec.parser.tokens import Token

Binder = list[ast.GenericParam] | None


@reports
def generic_args(
    sink: DiagnosticSink, span: Span, opener: Token, entries: list[Any]
) -> ast.GenericArgs:
    result = ast.GenericArgs(span, [], [])
    for entry in entries:
        if type(entry) is ast.AssocConstraint:
            result.constraints.append(entry)
            continue
        if result.constraints:
            sink.emit(error(None, "generic arguments go before any constraint", entry.span))
        result.args.append(entry)
    return result


def parenthesized_args(
    span: Span, inputs: list[ast.Type], output: ast.Type | None
) -> ast.GenericArgs:
    output = output or ast.TupleType(span, [])
    constraint = ast.AssocConstraint(output.span, ast.Ident(span, "Output"), None, output, [])
    return ast.GenericArgs(span, [ast.TupleType(span, inputs)], [constraint], True)


@reports
def equality_constraint(
    sink: DiagnosticSink, span: Span, path: ast.Path, ty: ast.Type
) -> ast.AssocConstraint:
    constraint = bound_constraint(sink, span, path, [])
    constraint.ty = ty
    return constraint


@reports
def bound_constraint(
    sink: DiagnosticSink, span: Span, path: ast.Path, bounds: list[ast.Bound]
) -> ast.AssocConstraint:
    if len(path.segments) > 1 or path.is_global:
        sink.emit(error(None, "expected the plain name of an associated type", path.span))
    segment = path.segments[-1]
    return ast.AssocConstraint(span, segment.ident, segment.args, None, bounds)


@reports
def generic_params(
    sink: DiagnosticSink, span: Span, opener: Token, params: list[ast.GenericParam]
) -> ast.Generics:
    lifetimes = [param for param in params if type(param) is ast.LifetimeParam]
    misplaced = [param for param in lifetimes if param not in params[: len(lifetimes)]]
    if misplaced:
        message = "lifetime parameters go before type and const parameters"
        sink.emit(error(None, message, misplaced[0].span))
        params = [*lifetimes, *(param for param in params if param not in lifetimes)]
    return ast.Generics(span, params, [])


@reports
def binder(
    sink: DiagnosticSink, span: Span, keyword: Token, params: list[ast.GenericParam]
) -> list[ast.GenericParam]:
    for param in params:
        if not isinstance(param, ast.LifetimeParam):
            sink.emit(unsupported("types and constants in `for<...>`", param.span))
        elif param.bounds:
            sink.emit(error(None, "a lifetime in `for<...>` takes no bounds", param.span))
    return [param for param in params if type(param) is ast.LifetimeParam]


@reports
def lifetime_param(
    sink: DiagnosticSink,
    span: Span,
    attrs: Attrs,
    name: ast.Lifetime,
    bounds: list[ast.Bound] | None,
) -> ast.LifetimeParam:
    ident = ast.Ident(name.span, name.name)
    return ast.LifetimeParam(span, attrs or [], ident, _lifetime_bounds(sink, bounds or []))


@reports
def region_predicate(
    sink: DiagnosticSink, span: Span, name: ast.Lifetime, bounds: list[ast.Bound]
) -> ast.RegionPredicate:
    return ast.RegionPredicate(span, name, _lifetime_bounds(sink, bounds))


def _lifetime_bounds(sink: DiagnosticSink, bounds: list[ast.Bound]) -> list[ast.Bound]:
    for bound in bounds:
        if type(bound) is not ast.Lifetime:
            sink.emit(error(None, "only a lifetime can bound a lifetime", bound.span))
    return [bound for bound in bounds if type(bound) is ast.Lifetime]


def type_param(
    span: Span,
    attrs: Attrs,
    ident: ast.Ident,
    bounds: list[ast.Bound] | None,
    default: ast.Type | None,
) -> ast.TypeParam:
    return ast.TypeParam(span, attrs or [], ident, bounds or [], default)


def const_param(
    span: Span, attrs: Attrs, ident: ast.Ident, ty: ast.Type, default: ast.AnonConst | None
) -> ast.ConstParam:
    return ast.ConstParam(span, attrs or [], ident, ty, default)


def trait_bound(span: Span, maybe: Token | None, params: Binder, path: ast.Path) -> ast.TraitBound:
    return ast.TraitBound(span, path, params or [], maybe is not None)


def bound_predicate(
    span: Span, params: Binder, ty: ast.Type, bounds: list[ast.Bound]
) -> ast.BoundPredicate:
    return ast.BoundPredicate(span, params or [], ty, bounds)


def path_type(span: Span, path: ast.Path) -> ast.PathType:
    return ast.PathType(path.span, path)


def ref_type(span: Span, name: ast.Lifetime | None, mut: Token | None, ty: ast.Type) -> ast.RefType:
    return ast.RefType(span, name, mut is not None, ty)


def ptr_type(span: Span, qualifier: Token, ty: ast.Type) -> ast.PtrType:
    return ast.PtrType(span, qualifier.text == "mut", ty)


def impl_trait_type(span: Span, bound: ast.Bound) -> ast.ImplTraitType:
    return ast.ImplTraitType(span, [bound])


def trait_object_type(span: Span, bound: ast.Bound) -> ast.TraitObjectType:
    return ast.TraitObjectType(span, [bound])


def bare_trait_object(
    span: Span, params: list[ast.GenericParam], path: ast.Path
) -> ast.TraitObjectType:
    return ast.TraitObjectType(span, [ast.TraitBound(span, path, params)], has_dyn=False)


@reports
def type_plus_bound(sink: DiagnosticSink, span: Span, ty: ast.Type, bound: ast.Bound) -> ast.Type:
    if isinstance(ty, ast.ImplTraitType | ast.TraitObjectType):
        ty.span = span
        ty.bounds.append(bound)
        return ty
    if isinstance(ty, ast.PathType) and ty.path.qself is None:
        first = ast.TraitBound(ty.span, ty.path, [])
        return ast.TraitObjectType(span, [first, bound], has_dyn=False)
    if not isinstance(ty, ast.ErrorType):
        pointee = ty.ty if isinstance(ty, ast.RefType | ast.PtrType) else None
        code = None if isinstance(pointee, ast.ImplTraitType | ast.TraitObjectType) else "E0178"
        diagnostic = error(code, "this type cannot take a bound with `+`", ty.span)
        sink.emit(diagnostic.help("behind `&`, bounds need parentheses: `&(dyn A + B)`"))
    return ast.ErrorType(span)


def fn_pointer(
    span: Span,
    unsafe: Token | None,
    abi_name: str | None,
    params: list[ast.Type | Token],
    output: ast.Type | None,
) -> ast.FnPtrType:
    inputs = [param for param in params if isinstance(param, ast.Type)]
    is_variadic = len(inputs) < len(params)
    return ast.FnPtrType(span, [], unsafe is not None, abi_name, inputs, output, is_variadic)


def fn_pointer_param(
    span: Span, attrs: Attrs, name: object, ty: ast.Type | Token
) -> ast.Type | Token:
    return ty


def bound_fn_pointer(
    span: Span, params: list[ast.GenericParam], ty: ast.FnPtrType
) -> ast.FnPtrType:
    ty.span = span
    ty.bound_params = params
    return ty


@reports
def abi(sink: DiagnosticSink, span: Span, name: ast.Expr | None) -> str:
    match name:
        case ast.LitExpr(lit=ast.Lit(kind="str", value=str(text))):
            return text
        case ast.LitExpr() | ast.UnaryExpr():
            sink.emit(error(None, 'an ABI is a string, such as `"C"`', name.span))
    return "C"
