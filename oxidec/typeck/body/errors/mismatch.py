"""E0308, with the conversions that would most likely put it right."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import Diagnostic, error, unsupported
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.typeck import thir
from oxidec.typeck.printing import show
from oxidec.typeck.ty import (
    BOOL,
    UNIT,
    Adt,
    Array,
    Closure,
    Float,
    Infer,
    Int,
    Opaque,
    Param,
    Ref,
    Ty,
    slice_of,
)

if TYPE_CHECKING:
    from oxidec.typeck.body.context import FnCtxt


def _named(ty: Ty) -> str:
    if type(ty) is Infer and ty.head[0] in ("int", "float"):
        return "integer" if ty.head[0] == "int" else "floating-point number"
    return f"type parameter `{ty.name}`" if type(ty) is Param else f"`{show(ty)}`"


def expected_found(fcx: FnCtxt, expected: Ty, found: Ty) -> str:
    return f"expected {_named(fcx.resolve(expected))}, found {_named(fcx.resolve(found))}"


def _is_own_opaque(fcx: FnCtxt, ty: Ty) -> bool:
    ty = fcx.shallow(ty)
    return type(ty) is Opaque and ty.definition.parent is fcx.owner


def _would_contain_itself(expected: Ty, found: Ty) -> bool:
    if type(expected) is Infer:
        return type(found) is Closure and expected in found.walk()
    return type(expected) is type(found) and any(
        map(_would_contain_itself, expected.args, found.args)
    )


def closure_contains_itself(span: Span) -> Diagnostic:
    return error("E0644", "a closure cannot capture or take a value of its own type", span)


def mismatched_types(fcx: FnCtxt, expected: Ty, found: Ty, span: Span) -> Diagnostic:
    if _would_contain_itself(fcx.resolve(expected), fcx.resolve(found)):
        return closure_contains_itself(span)
    if _is_own_opaque(fcx, expected) or _is_own_opaque(fcx, found):
        return unsupported("a recursive call's `impl Trait` as its hidden type", span)
    diagnostic = error("E0308", "mismatched types", span, expected_found(fcx, expected, found))
    if type(fcx.shallow(expected)) is Closure and type(fcx.shallow(found)) is Closure:
        diagnostic.note("every closure has a type of its own, even if two are written alike")
    return diagnostic


def innermost_value(expr: thir.Expr) -> thir.Expr:
    while type(expr) is thir.Block and expr.tail is not None:
        expr = expr.tail
    return expr


def mismatched_expr(fcx: FnCtxt, expr: thir.Expr, expected: Ty) -> Diagnostic:
    expr = innermost_value(expr)
    diagnostic = mismatched_types(fcx, expected, expr.ty, expr.span)
    frame = fcx.frame
    if type(frame.body) is ast.Block and frame.body.tail and frame.body.tail.span is expr.span:
        if frame.return_span is not None:
            diagnostic.label(frame.return_span, "expected because of this return type")
        elif expected is UNIT:
            diagnostic.help(f"to return this value, add `-> {fcx.show(expr.ty)}` to the signature")
    return suggest_conversion(fcx, diagnostic, expr, expected)


def _is_number(ty: Ty) -> bool:
    return isinstance(ty, Int | Float) or (type(ty) is Infer and ty.head[0] in ("int", "float"))


def _operand_text(expr: thir.Expr) -> str:
    needs_parentheses = isinstance(expr, thir.Binary | thir.Logical | thir.Cast) or (
        type(expr) is thir.Call and expr.origin == "operator"
    )
    text = expr.span.snippet()
    return f"({text})" if needs_parentheses and not text.startswith("(") else text


def _conversion(fcx: FnCtxt, expr: thir.Expr, expected: Ty) -> tuple[str, str] | None:
    found, text, agrees = fcx.resolve(expr.ty), _operand_text(expr), fcx.infcx.can_unify
    if type(expr) is thir.Literal and type(expected) is Float and text.isdigit():
        return "write a float literal", f"{text}.0"
    if isinstance(expected, Int | Float) and (_is_number(found) or found is BOOL):
        if found is BOOL and type(expected) is Float:
            return None
        return f"convert it to `{show(expected)}`", f"{text} as {show(expected)}"
    if type(expected) is Ref and type(expr) is thir.Borrow and expected.is_mutable:
        if agrees(expected.pointee, expr.place.ty):
            return "borrow it mutably", f"&mut {expr.place.span.snippet()}"
    elif type(expected) is Ref and type(found) is not Ref:
        is_array = type(found) is Array and agrees(expected.pointee, slice_of(found.element))
        if is_array or agrees(expected.pointee, found):
            return "borrow it", f"{'&mut ' if expected.is_mutable else '&'}{text}"
    if type(found) is Ref and agrees(found.pointee, expected):
        if type(expr) is thir.Borrow:
            return "remove the borrow", expr.place.span.snippet()
        return "dereference it", f"*{text}"
    if type(expected) is Adt and expected.head.lang == "option" and agrees(expected.args[0], found):
        return "wrap it in `Some`", f"Some({expr.span.snippet()})"
    if type(found) is Adt and found.head.lang == "option" and agrees(found.args[0], expected):
        return "take the value out, panicking if there is none", f"{text}.unwrap()"
    if expected is BOOL and type(found) is Int:
        return "compare it with zero", f"{text} != 0"
    return None


def suggest_conversion(
    fcx: FnCtxt, diagnostic: Diagnostic, expr: thir.Expr, expected: Ty
) -> Diagnostic:
    conversion = _conversion(fcx, expr, fcx.resolve(expected))
    if conversion is not None and expr.span.context is None:
        diagnostic.suggest(conversion[0], expr.span, conversion[1])
    return diagnostic
