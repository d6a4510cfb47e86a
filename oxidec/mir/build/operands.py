"""Lowers expressions to operands.

rustc reads every operand into a temporary. Here an operand names its place directly wherever
nobody could tell: neither the program, which may change the place before the operand is used, nor
the borrow checker, for which a later read of `*r` keeps the loans in `r` alive for longer.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from oxidec.mir import body as mir
from oxidec.mir.build import exprs, places, promotion
from oxidec.mir.build.builder import Builder
from oxidec.mir.thir_walk import subexpressions
from oxidec.typeck import thir
from oxidec.typeck.traits import is_sized
from oxidec.typeck.ty import UNIT

_READ_DEPTH = 4
"""How far `only_reads` looks, so that asking at every level of an expression stays linear."""


def _literal(expr: thir.Literal) -> mir.Constant:
    if isinstance(expr.value, bytes):
        return mir.Bytes(expr.ty, expr.span, expr.value)
    return mir.Scalar(expr.ty, expr.span, expr.value)


_CONSTANTS: dict[type, Callable[[Any], mir.Constant]] = {
    thir.Literal: _literal,
    thir.FnItem: lambda e: mir.ZeroSized(e.ty, e.span, e.written_args),
    thir.NamedConst: lambda e: mir.ConstItem(e.ty, e.span, e.definition, e.args),
    thir.InlineConst: lambda e: mir.ConstItem(e.ty, e.span, e.definition, e.args),
    thir.ConstParam: lambda e: mir.ConstParam(e.ty, e.span, e.param),
    thir.OffsetOf: lambda e: mir.OffsetOf(e.ty, e.span, e.container, e.fields),
}
CONSTANT_EXPRS = frozenset(_CONSTANTS)
_READING_EXPRS = frozenset(
    [thir.Field, thir.Index, thir.Deref, thir.Unary, thir.Binary, thir.Cast, thir.Coerce]
)


def as_operand(b: Builder, expr: thir.Expr) -> mir.Operand:
    """An operand that must be used at once, by a statement that writes only to a fresh place."""
    kind = type(expr)
    if kind in _CONSTANTS:
        return _CONSTANTS[kind](expr)
    if kind in places.PLACE_EXPRS:
        if kind is not thir.VarRef:
            promotion.share_indexed_constant(b, expr)
        return b.consume(places.as_place(b, expr), expr.ty, expr.span)
    if type(expr) is thir.TupleExpr and not expr.fields:
        return mir.ZeroSized(UNIT, expr.span)
    return as_held_operand(b, expr)


def as_held_operand(b: Builder, expr: thir.Expr) -> mir.Operand:
    """An operand whose value is settled now, whatever runs before it is used."""
    if type(expr) in _CONSTANTS and not b.needs_drop(expr.ty):
        return _CONSTANTS[type(expr)](expr)
    return b.consume(as_temp(b, expr), expr.ty, expr.span)


def as_temp(b: Builder, expr: thir.Expr) -> mir.Place:
    """A temporary that is never borrowed, and that the caller must move or drop."""
    place = b.cfg.new_temp(expr.ty, expr.span)
    exprs.lower_into(b, place, expr)
    return place


def as_operands(
    b: Builder,
    parts: Sequence[thir.Expr],
    hold_all: bool = False,
    then: Callable[[], None] | None = None,
) -> list[mir.Operand]:
    """Evaluates `parts` in order, and runs `then`, for one statement that consumes them all.

    Should a later part leave early, the values so far are dropped.
    """
    last_effect = last_read = len(parts)
    if then is None:
        last_read -= 1
        while last_read >= 0 and type(parts[last_read]) in _CONSTANTS:
            last_read -= 1
        last_effect = last_read
        while last_effect > 0 and only_reads(b, parts[last_effect]):
            last_effect -= 1
    held = None
    result = []
    for position, part in enumerate(parts):
        can_wait = position >= last_read or (position >= last_effect and is_plain_variable(b, part))
        if (can_wait and not hold_all) or _is_unsized_place(b, part):
            operand = as_operand(b, part)
        else:
            operand = as_held_operand(b, part)
            if position < last_effect and type(operand) is mir.Move and b.needs_drop(part.ty):
                held = held or b.scopes.enter(part.span, ends_temporaries=False)
                b.schedule_drop(operand.place.local, held)
        result.append(operand)
    if then is not None:
        then()
    if held is not None:
        b.scopes.discard()
    return result


def _is_unsized_place(b: Builder, expr: thir.Expr) -> bool:
    """The receiver of a boxed `FnOnce`, which no temporary can hold."""
    return type(expr) is thir.Deref and not is_sized(expr.ty, b.env)


def is_plain_variable(b: Builder, expr: thir.Expr) -> bool:
    """Whether `expr` copies a whole local, which then holds the same loans as a temporary would."""
    if type(expr) is not thir.VarRef:
        return False
    return not places.variable_place(b, expr.variable).projections and b.is_copy(expr.ty)


def only_reads(b: Builder, expr: thir.Expr, depth: int = _READ_DEPTH) -> bool:
    """Whether `expr` certainly writes nothing, moves nothing and, unless it panics, finishes."""
    return _place_only_reads(b, expr, depth) and (
        type(expr) not in places.PLACE_EXPRS or b.is_copy(expr.ty)
    )


def _place_only_reads(b: Builder, expr: thir.Expr, depth: int) -> bool:
    kind = type(expr)
    if kind is thir.VarRef or kind is thir.StaticRef or kind in _CONSTANTS:
        return True
    if depth == 0:
        return False
    if type(expr) is thir.Borrow:
        return not expr.is_mutable and _place_only_reads(b, expr.place, depth - 1)
    if kind not in _READING_EXPRS:
        return False
    check = _place_only_reads if kind in places.PLACE_EXPRS else only_reads
    return all(check(b, part, depth - 1) for part in subexpressions(expr))
