"""Literals: their types while inferring, and their exact values once the types are known."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import unsupported
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.typeck import thir
from oxidec.typeck.body.context import FnCtxt
from oxidec.typeck.body.errors import operators as errors
from oxidec.typeck.body.expectation import Expectation, hinted_type
from oxidec.typeck.body.floats import float_bits, infinity_bits
from oxidec.typeck.ty import (
    BOOL,
    CHAR,
    FLOATS,
    INTS,
    STR,
    U8,
    USIZE,
    Float,
    FnDef,
    FnPtr,
    Int,
    RawPtr,
    Ty,
    Value,
    array_of,
    ref,
)


class FloatText(thir.Expr):
    """A float literal whose width may be unknown yet. The writeback replaces it."""

    text: str
    is_negated: bool = False


def check_literal(fcx: FnCtxt, expr: ast.LitExpr, expected: Expectation) -> thir.Expr:
    lit, span = expr.lit, expr.span
    kind, suffix = lit.kind, lit.suffix
    if kind == "int":
        ty = INTS.get(suffix) if suffix else _int_type(fcx, expected)
        return thir.Literal(span, ty, lit.value) if ty else fcx.error_expr(span)
    if kind == "float":
        if suffix == "f128":
            return fcx.error_expr(span, unsupported("`f128`", span))
        ty = FLOATS.get(suffix) if suffix else _float_type(fcx, expected)
        return FloatText(span, ty, lit.value) if ty else fcx.error_expr(span)
    if kind == "bool":
        return thir.Literal(span, BOOL, int(lit.value))
    if kind == "char":
        return thir.Literal(span, CHAR, ord(lit.value))
    if kind == "byte":
        return thir.Literal(span, U8, lit.value)
    if kind == "str":
        return thir.Literal(span, ref(STR), lit.value.encode())
    if kind == "byte_str":
        return thir.Literal(span, ref(array_of(U8, Value.make(len(lit.value)))), lit.value)
    return fcx.error_expr(span, unsupported("C string literals", span))


def _int_type(fcx: FnCtxt, expected: Expectation) -> Ty:
    hint = hinted_type(expected)
    if hint is not None:
        hint = fcx.shallow(hint)
        if type(hint) is Int:
            return hint
        if hint is CHAR:
            return U8
        if type(hint) in (RawPtr, FnDef, FnPtr):
            return USIZE
    return fcx.infcx.new_int_var()


def _float_type(fcx: FnCtxt, expected: Expectation) -> Ty:
    hint = hinted_type(expected)
    if hint is not None:
        hint = fcx.shallow(hint)
        if type(hint) is Float:
            return hint
    return fcx.infcx.new_float_var()


def negated(literal: thir.Expr, span: Span) -> thir.Expr:
    if type(literal) is FloatText:
        return FloatText(span, literal.ty, literal.text, True)
    assert type(literal) is thir.Literal and isinstance(literal.value, int)
    return thir.Literal(span, literal.ty, -literal.value)


def finish_int(fcx: FnCtxt, literal: thir.Literal) -> thir.Expr:
    """Wraps a literal that its type cannot hold, which is all that happens if the lint is off."""
    ty, value = literal.ty, literal.value
    if type(ty) is Int and isinstance(value, int) and not 0 <= value < 128:
        if value < 0 and not ty.is_signed:
            return fcx.error_expr(literal.span, errors.negated_unsigned(ty, literal.span))
        if not ty.min <= value <= ty.max and not fcx.has_errors:
            fcx.emit(errors.int_out_of_range(ty, value, literal.span))
            literal.value = ty.wrap(value)
    return literal


def finish_float(fcx: FnCtxt, literal: FloatText) -> thir.Expr:
    ty = literal.ty
    if type(ty) is not Float:
        return fcx.error_expr(literal.span)
    bits = float_bits(literal.text, ty.bits)
    if bits == infinity_bits(ty.bits):
        fcx.emit(errors.float_out_of_range(ty, literal.span))
    return thir.Literal(literal.span, ty, bits | literal.is_negated << ty.bits - 1)
