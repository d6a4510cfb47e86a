"""Errors in blocks, branches and jumps."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.typeck import thir
from oxidec.typeck.body.errors.mismatch import (
    innermost_value,
    mismatched_types,
    suggest_conversion,
)
from oxidec.typeck.ty import (
    UNIT,
    Ty,
)

if TYPE_CHECKING:
    from oxidec.typeck.body.context import FnCtxt


def _value_span(expr: thir.Expr) -> Span:
    """Where a branch's value comes from: its last expression or statement."""
    expr = innermost_value(expr)
    return expr.statements[-1].span if type(expr) is thir.Block and expr.statements else expr.span


def block_without_value(
    fcx: FnCtxt, block: ast.Block, node: thir.Block, expected: Ty
) -> Diagnostic:
    frame = fcx.frame
    is_fn_body = frame.body is block and frame.return_span is not None
    span = frame.return_span if is_fn_body and frame.return_span else block.span
    diagnostic = mismatched_types(fcx, expected, UNIT, span)
    if is_fn_body:
        diagnostic.note("the body ends without an expression, so it gives `()`")
    last = node.statements[-1] if node.statements else None
    if isinstance(last, thir.Expr) and fcx.infcx.can_unify(last.ty, expected):
        semicolon = block.stmts[-1].span.last_character()
        diagnostic.suggest("remove this semicolon to yield the value", semicolon, "")
    return diagnostic


def _incompatible(fcx: FnCtxt, message: str, earlier: thir.Expr, later: thir.Expr) -> Diagnostic:
    diagnostic = mismatched_types(fcx, earlier.ty, later.ty, _value_span(later))
    if diagnostic.code == "E0308":
        diagnostic.message = message
    diagnostic.label(_value_span(earlier), "expected because of this")
    return suggest_conversion(fcx, diagnostic, innermost_value(later), earlier.ty)


def incompatible_branches(fcx: FnCtxt, then: thir.Expr, otherwise: thir.Expr) -> Diagnostic:
    return _incompatible(fcx, "`if` and `else` have incompatible types", then, otherwise)


def incompatible_arms(fcx: FnCtxt, earlier: list[thir.Expr], body: thir.Expr) -> Diagnostic:
    return _incompatible(fcx, "`match` arms have incompatible types", earlier[-1], body)


def missing_else(ty: str, expr: ast.IfExpr) -> Diagnostic:
    label = f"expected `{ty}`, found `()`"
    diagnostic = error("E0317", "this `if` has a value, but no `else`", expr.span, label)
    diagnostic.note("without an `else`, an `if` gives `()` when its condition is false")
    return diagnostic.help(f"add an `else` block of type `{ty}`")


def let_else_falls_through(ty: str, span: Span) -> Diagnostic:
    message = "the `else` of a `let ... else` does not diverge"
    diagnostic = error("E0308", message, span, f"expected `!`, found `{ty}`")
    return diagnostic.help("end it with `return`, `break`, `continue` or a panic")


def break_with_value(expr: ast.BreakExpr, loop: ast.Expr) -> Diagnostic:
    keyword = "for" if type(loop) is ast.ForExpr else "while"
    label = "only a `loop` or a labelled block can be left with a value"
    return error("E0571", f"`break` with a value from a `{keyword}` loop", expr.span, label)


def return_outside_function(span: Span) -> Diagnostic:
    return error("E0572", "there is no function here to return from", span)


def return_without_value(fcx: FnCtxt, span: Span) -> Diagnostic:
    message = "`return;` in a function whose return type is not `()`"
    diagnostic = error("E0069", message, span, "a value is needed here")
    if fcx.frame.return_span is not None:
        diagnostic.label(fcx.frame.return_span, "expected because of this return type")
    return diagnostic


def unroll_without_loop(span: Span) -> Diagnostic:
    return error(None, "`#[unroll]` applies only to `for`, `while` and `loop`", span)


def point_at_annotation(diagnostic: Diagnostic, value: Span, annotation: Span) -> None:
    """Shows why a `let` expected what it did, if `diagnostic` is the mismatch of its value."""
    if diagnostic.code == "E0308" and diagnostic.span is value:
        diagnostic.label(annotation, "expected because of this type")
