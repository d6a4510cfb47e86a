"""Matches the generic arguments written on a path's segment with a definition's parameters."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect import consts, errors, shapes, signatures
from oxidec.typeck.collect.generics import SELF_PARAM, GenericParam, generics_of
from oxidec.typeck.collect.syntax import declared_generics, plain_res
from oxidec.typeck.ty import ERASED, ERROR, GenericArgs, Infer, Term, ValueArray, substitute

if TYPE_CHECKING:
    from oxidec.typeck.collect.lowerer import TypeLowerer

OBJECT_SELF = Infer.make(("type", "object"))
"""Stands for `Self` while the bounds of a trait object are lowered."""


def lower_args(
    lowerer: TypeLowerer,
    definition: Def,
    segment: ast.PathSegment | None,
    known: GenericArgs,
    infer: bool,
    span: Span | None = None,
) -> GenericArgs:
    """Extends the arguments `known` to all of the definition's."""
    params = generics_of(definition).params[len(known) :]
    written = segment.args if segment is not None else None
    if not params and written is None:
        return known
    place = segment.ident.span if segment is not None else span or definition.span
    if written is not None and written.is_parenthesized:
        lowerer.emit(errors.parenthesized_args(segment.span if segment else place))
        return (*known, *[ERASED if p.kind == "lifetime" else ERROR for p in params])
    lifetimes, others = _split(lowerer, written)
    lifetimes_fit = _check_lifetime_count(lowerer, definition, params, lifetimes, infer, place)
    infers_all = infer and not others
    others_fit = infers_all or _check_count(lowerer, definition, params, len(others), place)

    args = list(known)
    next_lifetime, next_other = iter(lifetimes), iter(others)
    for param in params:
        if param.kind == "lifetime":
            lifetime = None if param.is_late_bound else next(next_lifetime, None)
            if lifetime is not None:
                args.append(lowerer.lower_region(lifetime, lifetime.span))
            else:
                position = len(args) - len(known)
                args.append(lowerer.elide(segment, position, place) if lifetimes_fit else ERROR)
        elif not param.is_synthetic and (arg := next(next_other, None)) is not None:
            args.append(_lower_arg(lowerer, definition, param, arg, args))
        elif not others_fit:
            args.append(ERROR)
        elif infers_all or param.is_synthetic or not param.has_default:
            hook = lowerer.infer_type if param.kind == "type" else lowerer.infer_const
            if param.rank is None:
                args.append(hook(span or place))
            else:
                extents = [hook(span or place) for _ in range(param.rank)]
                args.append(ValueArray.make(None, tuple(extents)))
        else:
            args.append(_default(lowerer, param, args, place))
    return tuple(args)


def _split(
    lowerer: TypeLowerer, written: ast.GenericArgs | None
) -> tuple[list[ast.Lifetime], list[ast.Type | ast.AnonConst]]:
    lifetimes: list[ast.Lifetime] = []
    others: list[ast.Type | ast.AnonConst] = []
    for arg in written.args if written is not None else ():
        if not isinstance(arg, ast.Lifetime):
            others.append(arg)
            continue
        if others and not lifetimes:
            message = "lifetime arguments must come before types and constants"
            lowerer.emit(error("E0747", message, others[0].span))
        lifetimes.append(arg)
    return lifetimes, others


def _check_lifetime_count(
    lowerer: TypeLowerer,
    definition: Def,
    params: tuple[GenericParam, ...],
    lifetimes: list[ast.Lifetime],
    infer: bool,
    span: Span,
) -> bool:
    if not lifetimes and (infer or definition.kind is not DefKind.ASSOC_TYPE):
        return True
    expected = sum(param.kind == "lifetime" and not param.is_late_bound for param in params)
    if len(lifetimes) == expected:
        return True
    if any(param.is_late_bound for param in params):
        lowerer.emit(errors.late_bound_lifetime_given(lifetimes[0].span))
    else:
        counts = (expected, expected, len(lifetimes))
        lowerer.emit(errors.wrong_argument_count(definition, "lifetime", counts, span))
    return False


def _check_count(
    lowerer: TypeLowerer, definition: Def, params: tuple[GenericParam, ...], given: int, span: Span
) -> bool:
    explicit = [param for param in params if param.kind != "lifetime" and not param.is_synthetic]
    required = sum(not param.has_default for param in explicit)
    if required <= given <= len(explicit):
        return True
    counts = (required, len(explicit), given)
    lowerer.emit(errors.wrong_argument_count(definition, "generic", counts, span))
    return False


def _lower_arg(
    lowerer: TypeLowerer,
    definition: Def,
    param: GenericParam,
    arg: ast.Type | ast.AnonConst,
    earlier: list[Term],
) -> Term:
    if param.kind == "const":
        assert param.definition is not None
        ty = signatures.type_of(param.definition)
        if ty.flags:
            ty = substitute(ty, [*earlier, *generics_of(definition).identity[len(earlier) :]])
        if definition.lang == "iota" and shapes.is_extent(arg):
            return shapes.lower_line(lowerer, arg)
        if ty is shapes.ANY_RANK or param.rank is not None:
            return shapes.lower_shape(lowerer, arg, ty)
        return consts.lower_const_arg(lowerer, arg, ty)
    if isinstance(arg, ast.AnonConst) or consts.names_value(arg):
        return lowerer.fail(error("E0747", "constant provided when a type was expected", arg.span))
    if type(arg) is ast.TraitObjectType:
        return lowerer.lower_type(arg, _object_region(definition, param, earlier))
    return lowerer.lower_type(arg)


def _object_region(definition: Def, param: GenericParam, earlier: list[Term]) -> Term | None:
    """The argument for `'a`, where the parameter is declared `T: 'a`; `ERROR` for several."""
    declared = declared_generics(definition)
    if declared is None or param.definition is None:
        return None
    bounds = list(param.definition.node.bounds)
    for predicate in declared.predicates:
        if type(predicate) is ast.BoundPredicate and plain_res(predicate.ty) is param.definition:
            bounds += predicate.bounds
    sources = generics_of(definition).by_source
    regions = [sources[b.res] for b in bounds if type(b) is ast.Lifetime and b.res in sources]
    if len(regions) > 1:
        return ERROR
    return earlier[regions[0].index] if regions else None


def _default(lowerer: TypeLowerer, param: GenericParam, earlier: list[Term], span: Span) -> Term:
    default = signatures.param_default(param)
    if earlier and earlier[0] is OBJECT_SELF and SELF_PARAM in default.walk():
        message = f"the type parameter `{param.name}` must be explicitly specified"
        return lowerer.fail(error("E0393", message, span, "its default mentions `Self`"))
    return substitute(default, earlier)


def prohibit_constraints(lowerer: TypeLowerer, written: ast.GenericArgs) -> None:
    if written.constraints and not written.is_parenthesized:
        lowerer.emit(errors.misplaced_constraint(written.constraints[0].span))


def prohibit_args(lowerer: TypeLowerer, written: ast.GenericArgs, what: str) -> None:
    if written.is_parenthesized:
        lowerer.emit(errors.parenthesized_args(written.span))
    elif written.args:
        first = written.args[0]
        kind = {ast.Lifetime: "lifetime", ast.AnonConst: "const"}.get(type(first), "type")
        message = f"{kind} arguments are not allowed on {what}"
        lowerer.emit(error("E0109", message, first.span, f"{kind} argument not allowed"))
    elif written.constraints:
        lowerer.emit(errors.misplaced_constraint(written.constraints[0].span))
