"""Lowers any expression into a destination.

A destination is a whole local that holds no value yet and that the expression does not read.
It is `None` where the value is a `()` that nobody wants, or never arrives.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from oxidec.mir import body as mir
from oxidec.mir.build import blocks, control, matches, operands, places, rvalues
from oxidec.mir.build.builder import Builder
from oxidec.typeck import thir
from oxidec.typeck.exhaustiveness.inhabitedness import is_inhabited
from oxidec.typeck.ty import HAS_REGION, NEVER, UNIT

Destination = mir.Place | None


def lower_into(b: Builder, destination: Destination, expr: thir.Expr) -> None:
    kind = type(expr)
    value: mir.Rvalue
    if kind in rvalues.RVALUES:
        if destination is None and type(expr) is thir.TupleExpr:
            return
        value = rvalues.RVALUES[kind](b, expr)
    elif lower := _LOWERINGS.get(kind):
        if destination is not None and expr.ty is UNIT and kind is not thir.Call:
            lower(b, None, expr)
            value = mir.Use(mir.ZeroSized(UNIT, expr.span))
        else:
            lower(b, destination, expr)
            return
    else:
        value = mir.Use(operands.as_operand(b, expr))
    b.cfg.assign(expr.span, destination or b.cfg.new_temp(expr.ty, expr.span), value)


def lower_in_scope(b: Builder, destination: Destination, expr: thir.Expr) -> None:
    """Lowers `expr`, and then drops its temporaries."""
    b.scopes.enter(expr.span)
    lower_into(b, destination, expr)
    b.scopes.leave()


def lower_and_drop(b: Builder, expr: thir.Expr) -> None:
    if expr.ty is UNIT or expr.ty is NEVER:
        lower_into(b, None, expr)
        return
    value = operands.as_temp(b, expr)
    if b.needs_drop(expr.ty):
        b.cfg.drop(expr.span.last_character(), value)


def _call(b: Builder, destination: Destination, expr: thir.Call) -> None:
    # A two-phase borrow becomes active at the call, so other arguments must be read before it.
    first = expr.args[0] if expr.args else None
    is_two_phase = any(type(arg) is thir.Borrow and arg.is_two_phase for arg in expr.args)
    is_two_phase = is_two_phase or (type(first) is thir.Coerce and expr.origin == "method")
    callee, *args = operands.as_operands(b, [expr.callee, *expr.args], hold_all=is_two_phase)
    if destination is None:
        destination = b.unit_place() if expr.ty is UNIT else b.cfg.new_temp(expr.ty, expr.span)
    returns = is_inhabited(expr.ty, b.definition, b.env)
    target = b.cfg.new_block() if returns else None
    call = mir.Call(expr.span, callee, args, destination, target, expr.origin, expr.name_span)
    b.cfg.terminate(call, target)


def _coerce(b: Builder, destination: Destination, expr: thir.Coerce) -> None:
    if expr.kind == "never":
        lower_into(b, None, expr.operand)
        b.cfg.terminate(mir.Unreachable(expr.span))
        return
    assert destination is not None
    value = mir.Cast(expr.kind, operands.as_operand(b, expr.operand), expr.ty)
    b.cfg.assign(expr.span, destination, value)


def _ascribe(b: Builder, destination: Destination, expr: thir.Ascribe) -> None:
    if destination is None or not expr.annotation.flags & HAS_REGION:
        lower_into(b, destination, expr.operand)
        return
    value = operands.as_temp(b, expr.operand)
    b.cfg.locals[value.local].annotation = expr.annotation
    b.cfg.push(mir.AscribeType(expr.span, value, expr.annotation, True))
    b.cfg.assign(expr.span, destination, mir.Use(b.consume(value, expr.ty, expr.span)))


def _assign(b: Builder, _: Destination, expr: thir.Assign) -> None:
    replaces = b.needs_drop(expr.place.ty)
    value, place = _value_then_place(b, expr, replaces)
    if replaces:
        b.cfg.drop(expr.place.span, place, is_replace=True)
    b.cfg.assign(expr.span, place, mir.Use(value))


def _assign_op(b: Builder, _: Destination, expr: thir.AssignOp) -> None:
    value, place = _value_then_place(b, expr, False)
    old = mir.Copy(place, expr.span)
    new = rvalues.binary_op(b, expr.op, old, value, expr.place.ty, expr.span)
    b.cfg.assign(expr.span, place, new)


def _value_then_place(
    b: Builder, expr: thir.Assign | thir.AssignOp, needs_drop: bool
) -> tuple[mir.Operand, mir.Place]:
    if operands.is_plain_variable(b, expr.value) and operands.only_reads(b, expr.place):
        return operands.as_operand(b, expr.value), places.as_place(b, expr.place)
    if not needs_drop:
        return operands.as_held_operand(b, expr.value), places.as_place(b, expr.place)
    value = operands.as_temp(b, expr.value)
    b.schedule_drop(value.local, b.scopes.enter(expr.span, ends_temporaries=False))
    place = places.as_place(b, expr.place)
    b.scopes.discard()
    return mir.Move(value, expr.value.span), place


_LOWERINGS: dict[type, Callable[[Builder, Destination, Any], None]] = {
    thir.Call: _call,
    thir.Coerce: _coerce,
    thir.Ascribe: _ascribe,
    thir.Assign: _assign,
    thir.AssignOp: _assign_op,
    thir.Block: blocks.lower_block,
    thir.Match: matches.lower_match,
    thir.If: control.lower_if,
    thir.Logical: control.lower_logical,
    thir.Loop: control.lower_loop,
    thir.Break: control.lower_break,
    thir.Continue: control.lower_continue,
    thir.Return: control.lower_return,
}
