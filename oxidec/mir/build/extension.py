"""Temporary lifetime extension: which temporaries of an initialiser outlive its statement.

The rule is syntactic, so coercions, auto-borrows and overloaded dereferences are looked through.
"""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.mir.thir_walk import subpatterns
from oxidec.typeck import thir
from oxidec.typeck.ty import FnDef


def extended_temporaries(value: thir.Expr, pattern: thir.Pat | None) -> Iterator[thir.Expr]:
    """The expressions whose temporaries, if they need any, last as long as the variables."""
    if pattern is not None and _binds_by_reference(pattern):
        yield from _place_and_bases(value)
    pending = [value]
    while pending:
        expr = pending.pop()
        if isinstance(expr, (thir.Borrow, thir.RawBorrow)):
            if _is_implicit(expr):
                pending.append(_before_adjustments(expr.place))
                continue
            yield from _place_and_bases(expr.place)
        pending += _extending_operands(expr)


def _extending_operands(expr: thir.Expr) -> list[thir.Expr]:
    match expr:
        case thir.Borrow(place=place) | thir.RawBorrow(place=place):
            return [place]
        case thir.Cast(operand=inner) | thir.Coerce(operand=inner) | thir.Ascribe(operand=inner):
            return [inner]
        case thir.TupleExpr(fields=parts) | thir.ArrayExpr(elements=parts):
            return [part for part in parts if type(part) is not thir.Literal]
        case thir.AdtExpr(fields=fields):
            return [field for _, field in fields]
        case thir.Block(tail=thir.Expr() as tail):
            return [tail]
        case thir.If(then=then, otherwise=otherwise):
            return [then] if otherwise is None else [then, otherwise]
        case thir.Match(arms=arms, origin="match"):
            return [arm.body for arm in arms]
        case thir.Call(callee=thir.FnItem(ty=FnDef() as callee), args=[_, values]):
            return _format_operands(values) if callee.definition.lang == "format_args" else []
    return []


def _format_operands(values: thir.Expr) -> list[thir.Expr]:
    """`format_args!` keeps alive its list, and the arguments that it matches on to make that."""
    inner = [expr for expr in _place_and_bases(values) if type(expr) is thir.Match]
    return [values, *(expr.scrutinee for expr in inner)]


def _is_implicit(borrow: thir.Borrow | thir.RawBorrow) -> bool:
    if isinstance(borrow, thir.Borrow):
        return borrow.is_implicit
    return borrow.span.lo == borrow.place.span.lo and borrow.span.hi == borrow.place.span.hi


def _before_adjustments(expr: thir.Expr) -> thir.Expr:
    while True:
        if type(expr) is thir.Deref:
            expr = _dereferenced(expr)
        elif type(expr) is thir.Borrow and expr.is_implicit:
            expr = expr.place
        else:
            return expr


def _dereferenced(expr: thir.Deref) -> thir.Expr:
    if expr.overloaded and type(expr.base) is thir.Call:
        return expr.base.args[0]
    return expr.base


def _place_and_bases(expr: thir.Expr) -> Iterator[thir.Expr]:
    while True:
        yield expr
        if type(expr) is thir.Deref:
            expr = _dereferenced(expr)
        elif isinstance(expr, (thir.Field, thir.Index)):
            expr = expr.base
        elif isinstance(expr, (thir.Borrow, thir.RawBorrow)):
            expr = expr.place
        elif isinstance(expr, (thir.Coerce, thir.Ascribe)):
            expr = expr.operand
        else:
            return


def _binds_by_reference(pattern: thir.Pat) -> bool:
    """A binding under a `&`, written or implied, borrows from elsewhere and does not count."""
    match pattern:
        case thir.BindingPat(by_ref=by_ref):
            return by_ref is not None
        case thir.FieldsPat() | thir.SlicePat() | thir.OrPat():
            return any(map(_binds_by_reference, subpatterns(pattern)))
    return False
