"""Tuples, arrays and struct literals."""

from __future__ import annotations

from functools import partial

from oxidec.parser import ast
from oxidec.typeck import thir
from oxidec.typeck.body.calls import expected_inputs
from oxidec.typeck.body.coercion import (
    CoerceMany,
    as_value,
    check_coercible,
    coerce,
    demand_equal,
)
from oxidec.typeck.body.context import FnCtxt
from oxidec.typeck.body.errors import exprs as expr_errors
from oxidec.typeck.body.errors import fields as errors
from oxidec.typeck.body.expectation import Expectation, hinted_type, required_type
from oxidec.typeck.body.paths import ascribe, may_gain_fields, resolve_struct_path
from oxidec.typeck.collect import VariantDef, adt_def
from oxidec.typeck.collect.consts import lower_repeat_count
from oxidec.typeck.traits import Cause
from oxidec.typeck.ty import ERROR, Array, Slice, Term, Tuple, Ty, Value, array_of, tuple_of


def check_tuple(fcx: FnCtxt, expr: ast.TupleExpr, expected: Expectation) -> thir.Expr:
    required = required_type(expected)
    required = required and fcx.known(required)
    hints = required.args if type(required) is Tuple else ()
    fields = [
        check_coercible(fcx, element, hints[index]) if index < len(hints) else fcx.check(element)
        for index, element in enumerate(expr.elements)
    ]
    types = [field.ty for field in fields]
    if ERROR in types:
        return fcx.error_expr(expr.span)
    return thir.TupleExpr(expr.span, tuple_of(types), fields)


def _element_hint(fcx: FnCtxt, expected: Expectation) -> Ty | None:
    hint = hinted_type(expected)
    hint = hint and fcx.known(hint)
    return hint.element if isinstance(hint, Array | Slice) else None


def check_array(fcx: FnCtxt, expr: ast.ArrayExpr, expected: Expectation) -> thir.Expr:
    hint = _element_hint(fcx, expected) if expr.elements else None
    hint = hint or fcx.infcx.new_var(expr.span)
    elements = CoerceMany(fcx, hint)
    for element in expr.elements:
        elements.add(fcx.check(element, hint))
    ty = array_of(fcx.shallow(elements.ty), Value.make(len(expr.elements)))
    return thir.ArrayExpr(expr.span, ty, elements.exprs)


def check_repeat(fcx: FnCtxt, expr: ast.RepeatExpr, expected: Expectation) -> thir.Expr:
    count: Term = fcx.lower(lower_repeat_count, fcx.lowerer, expr.count)
    count = fcx.normalize(count, expr.count.span)
    hint = _element_hint(fcx, expected)
    value = fcx.check(expr.element, hint)
    value = coerce(fcx, value, hint) if hint else as_value(fcx, value)
    if fcx.is_erroneous(value.ty, count):
        return fcx.error_expr(expr.span)
    constant = value.operand if type(value) is thir.Ascribe else value
    if not isinstance(constant, thir.NamedConst | thir.InlineConst | thir.Literal):
        fcx.deferred_checks.append(partial(_require_copy, fcx, value, count))
    return thir.Repeat(expr.span, array_of(value.ty, count), value)


def _require_copy(fcx: FnCtxt, value: thir.Expr, count: Term) -> None:
    count = fcx.resolve(count)
    if type(count) is not Value or count.head > 1:
        note = "the value is copied into every element; `const { .. }` would make each afresh"
        fcx.obligations.register(fcx.trait_ref("copy", value.ty), Cause(value.span, note=note))


def check_struct(fcx: FnCtxt, expr: ast.StructExpr, expected: Expectation) -> thir.Expr:
    resolved = resolve_struct_path(fcx, expr.path)
    if resolved is None:
        for part in [field.value for field in expr.fields] + ([expr.base] if expr.base else []):
            fcx.check(part, ERROR)
        return fcx.error_expr(expr.span)
    variant, ty, written = resolved
    # The expected type is a mere hint for a struct with an unsized tail, but then it cannot unify.
    (hint,) = expected_inputs(fcx, (ty,), ty, expected)
    fcx.unify(ty, hint)

    fields, all_known = _check_fields(fcx, expr, variant, ty)
    node = thir.AdtExpr(expr.span, ty, variant.index, fields)
    given = {index for index, _ in fields}
    missing = [field for field in variant.fields if field.index not in given]
    adt = adt_def(variant.definition)
    if may_gain_fields(fcx, variant):
        fcx.emit(errors.non_exhaustive_literal(variant, expr.span))
    if expr.base is not None:
        node.base = fcx.check(expr.base, ty)
        demand_equal(fcx, ty, node.base.ty, expr.base.span)
        if not adt.is_struct:
            fcx.emit(errors.base_needs_struct(expr.base.span))
        for field in missing:
            if not fcx.owner.can_see(field.visibility):
                fcx.emit(errors.private_in_literal(variant, field.name, expr.base.span))
    elif expr.rest_span is not None:
        fcx.emit(expr_errors.base_missing(expr.rest_span))
    elif adt.is_union:
        if len(expr.fields) != 1:
            fcx.emit(errors.union_needs_one_field(expr.path.span))
    elif missing and all_known:
        fcx.emit(errors.missing_in_literal(fcx, ty, missing, expr.path.span))
    return ascribe(node, written)


def _check_fields(
    fcx: FnCtxt, expr: ast.StructExpr, variant: VariantDef, ty: Ty
) -> tuple[list[tuple[int, thir.Expr]], bool]:
    """The fields' values, and whether every name was right."""
    fields: dict[int, thir.Expr] = {}
    for written in expr.fields:
        ident = written.ident
        field = variant.field_named(ident.name)
        if field is None or field.index in fields:
            unknown = errors.unknown_in_literal(variant, expr, ident)
            fcx.emit(errors.repeated_in_literal(ident) if field else unknown)
            fcx.check(written.value, ERROR)
            continue
        if not fcx.owner.can_see(field.visibility):
            fcx.emit(errors.private_in_literal(variant, field.name, ident.span))
        field_ty = fcx.normalize(field.ty_with(ty.args), ident.span)
        fields[field.index] = check_coercible(fcx, written.value, field_ty)
    return list(fields.items()), len(fields) == len(expr.fields)
