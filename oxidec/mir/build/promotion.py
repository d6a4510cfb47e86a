"""Constant promotion: a borrowed constant expression becomes a `'static` constant of its own.

A value is promoted only if nobody could tell but by its lifetime: computing it cannot fail or have
effects, it has nothing to drop, and it cannot be changed through a shared reference.

The same mechanism keeps tables in read-only memory rather than rebuilding them at each use.
"""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.mir import body as mir
from oxidec.mir.build import operands, places
from oxidec.mir.build.builder import Builder
from oxidec.mir.constant_patterns import constant_value
from oxidec.mir.qualifs import HAS_INTERIOR_MUTABILITY, NEEDS_DROP, expr_has
from oxidec.mir.thir_walk import bindings_of, subexpressions
from oxidec.mir.types import is_union
from oxidec.resolve.defs import DefKind
from oxidec.typeck import thir
from oxidec.typeck.ty import Closure, Float, FnDef, FnPtr, Int, Primitive, RawPtr, Ref, ref

_TABLE_LENGTH = 64
"""From this length on, an array of constants is copied from memory instead of being built."""

_TRANSPARENT_EXPRS = frozenset(
    [thir.TupleExpr, thir.ArrayExpr, thir.Repeat, thir.AdtExpr, thir.Unary, thir.Ascribe]
)


def promote_borrowed(b: Builder, borrow: thir.Borrow) -> None:
    """Arranges for the value under `borrow` to be promoted, if it may be, when it is lowered."""
    if not borrow.is_mutable:
        promote_root(b, borrow.place)
    elif places.known_length(borrow.place.ty) == 0 and _may_promote(b, borrow.place):
        b.promotions[borrow.place] = True


def promote_root(b: Builder, place: thir.Expr) -> None:
    root = _root_of(place)
    if _may_promote(b, root):
        b.promotions[root] = False


def share_indexed_constant(b: Builder, place: thir.Expr) -> None:
    """Reads `TABLE[i]` in place, without a copy of the table."""
    element = place
    while type(element) is thir.Field:
        element = element.base
    if type(element) is thir.Index and not b.is_constant and b.is_copy(place.ty):
        promote_root(b, element)


def promote_scrutinee(b: Builder, value: thir.Expr, patterns: Sequence[thir.Pat]) -> None:
    if not _may_promote(b, _root_of(value)):
        return
    bound = [binding for pattern in patterns for binding in bindings_of(pattern)]
    if any(each.by_ref or (each.by_ref is None and not b.is_copy(each.ty)) for each in bound):
        return
    if any(each.by_ref is not None for each in bound):
        promote_root(b, value)
    else:
        share_indexed_constant(b, value)


def is_table(b: Builder, array: thir.ArrayExpr) -> bool:
    return (
        len(array.elements) >= _TABLE_LENGTH
        and not b.is_constant
        and b.is_copy(array.ty)
        and not any(type(part) is Ref for part in array.ty.walk())
        and _may_promote(b, array)
    )


def promoted_place(b: Builder, value: thir.Expr, is_mutable: bool = False) -> mir.Place:
    ty, span = ref(value.ty, is_mutable), value.span
    inner = Builder(b.definition, span, ty)
    inner.is_promoted = True
    borrow = mir.Borrow("mutable" if is_mutable else "shared", places.as_place(inner, value))
    inner.cfg.assign(span, inner.result, borrow)
    b.promoted.append(inner.finish(0))
    address = b.cfg.compute(ty, span, mir.Use(mir.Promoted(ty, span, len(b.promoted) - 1)))
    return address.place.project(mir.Deref(value.ty))


def _root_of(place: thir.Expr) -> thir.Expr:
    while type(place) is thir.Field or type(place) is thir.Index:
        place = place.base
    return place


def _may_promote(b: Builder, value: thir.Expr) -> bool:
    if b.is_promoted or type(value) in places.PLACE_EXPRS:
        return False
    if value in b.extended and b.extended[value] is None:
        return False
    return _is_constant(b, value) and _is_shareable(b, value)


def _is_shareable(b: Builder, value: thir.Expr) -> bool:
    return not any(expr_has(each, value, b.env) for each in (NEEDS_DROP, HAS_INTERIOR_MUTABILITY))


def _is_constant(b: Builder, expr: thir.Expr) -> bool:
    if type(expr) in operands.CONSTANT_EXPRS:
        return True
    if type(expr) is thir.Borrow:
        return _is_constant_borrow(b, expr)
    if type(expr) is thir.RawBorrow and type(target := expr.place) is thir.Deref:
        return type(target.base.ty) is Ref and _is_constant(b, target.base)
    is_place = type(expr) in places.PLACE_EXPRS
    return _is_constant_step(b, expr) and all(
        _is_constant(b, part) and (is_place or not _moves_element(b, part))
        for part in subexpressions(expr)
    )


def _moves_element(b: Builder, operand: thir.Expr) -> bool:
    """That is an error, which the borrow checker finds only outside a promoted value."""
    return type(operand) is thir.Index and not b.is_copy(operand.ty)


def _is_constant_borrow(b: Builder, borrow: thir.Borrow) -> bool:
    target = borrow.place
    if type(target) is thir.Deref and type(target.base.ty) is Ref:
        return _is_constant(b, target.base)
    if type(target) is thir.StaticRef:
        return b.definition.kind is DefKind.STATIC and not borrow.is_mutable
    if borrow.is_mutable and places.known_length(target.ty) != 0:
        return False
    return _is_constant(b, target) and _is_shareable(b, _root_of(target))


def _is_constant_step(b: Builder, expr: thir.Expr) -> bool:
    """Whether `expr` is promotable if its operands are."""
    match expr:
        case thir.Binary(op=op, left=left, right=right):
            if op in ("/", "%") and type(left.ty) is Int:
                return _is_safe_division(b, left, right)
            return type(left.ty) in (Int, Float, Primitive)
        case thir.Cast(operand=operand):
            return type(operand.ty) not in (RawPtr, FnPtr, FnDef) or type(expr.ty) is not Int
        case thir.Coerce(kind=kind):
            return kind != "never"
        case thir.Field(base=base):
            return not is_union(base.ty) and _is_shareable(b, _root_of(base))
        case thir.Index(base=base, index=thir.Literal(value=int(position))):
            is_inside = position < (places.known_length(base.ty) or 0)
            return is_inside and _is_shareable(b, _root_of(base))
        case thir.Block(statements=statements, tail=tail, target=target):
            return not statements and tail is not None and target is None
        case thir.ClosureExpr(ty=Closure() as closure):
            return not closure.upvars.args
        case thir.Call(callee=thir.FnItem(ty=FnDef(definition=function))):
            if b.is_constant and function.node.sig.is_const:
                return True
            return function.crate.is_library and function.attribute("promotable") is not None
    return type(expr) in _TRANSPARENT_EXPRS


def _is_safe_division(b: Builder, left: thir.Expr, right: thir.Expr) -> bool:
    divisor = _known_integer(b, right)
    if divisor == -1:
        assert type(left.ty) is Int
        dividend = _known_integer(b, left)
        return isinstance(dividend, int) and dividend != left.ty.min
    return isinstance(divisor, int) and divisor != 0


def _known_integer(b: Builder, expr: thir.Expr) -> object:
    if type(expr) is thir.NamedConst:
        return constant_value(expr.definition, expr.args, expr.ty, b.env)
    return expr.value if type(expr) is thir.Literal else None
