"""Syntax that means a use of the library: `for`, `?` and ranges."""

from __future__ import annotations

from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, Local
from oxidec.typeck import thir
from oxidec.typeck.body.autoderef import autoref
from oxidec.typeck.body.calls import check_arguments
from oxidec.typeck.body.coercion import as_value, coerce, signature_of
from oxidec.typeck.body.context import FnCtxt
from oxidec.typeck.body.control import check_loop_body, enter_loop, unit_break
from oxidec.typeck.body.errors import control as errors
from oxidec.typeck.body.expectation import Expectation
from oxidec.typeck.body.patterns import bind, check_pattern
from oxidec.typeck.collect import adt_def, fn_sig
from oxidec.typeck.traits import Cause
from oxidec.typeck.ty import ERROR, NEVER, UNIT, Adt, Term, TraitRef, Ty, substitute


def _variant_index(fcx: FnCtxt, lang: str) -> int:
    variant = fcx.crate.lang(lang)
    return adt_def(variant).variant_of(variant).index


def _temporary(
    fcx: FnCtxt, name: str, ty: Ty, span: Span, is_mutable: bool = False
) -> tuple[thir.Pat, thir.Expr]:
    """A variable that the user cannot name: the pattern that binds it, and a use of it."""
    variable = Local(name, span, fcx.frame.definition)
    return bind(fcx, variable, ty, span, is_mutable), thir.VarRef(span, ty, variable)


def _call_trait_fn(
    fcx: FnCtxt, function: Def, trait_args: tuple[Term, ...], arg: thir.Expr, cause: Cause
) -> thir.Expr:
    """Calls a trait's function of one argument; the type is an error if the bound fails."""
    assert function.parent is not None
    trait_ref = TraitRef.make(function.parent, trait_args)
    fcx.obligations.register(trait_ref, cause)
    fcx.select()
    if fcx.is_erroneous(trait_ref) or not fcx.may_hold(trait_ref):
        return fcx.error_expr(cause.span)
    callee = fcx.fn_item(function, trait_args, cause.span)
    output = fcx.normalize(substitute(fn_sig(function).output, callee.ty.args), cause)
    origin = "for" if cause.kind == "for_loop" else "?"
    return thir.Call(arg.span, output, callee, [arg], origin, cause.span)


def _type_argument(ty: Ty, index: int) -> Ty:
    return ty.args[index] if type(ty) is Adt else ERROR


def check_for(fcx: FnCtxt, expr: ast.ForExpr, expected: Expectation) -> thir.Expr:
    """`match into_iter(e) { mut iter => loop { match next(&mut iter) { .. } } }`"""
    head, span = expr.iterable.span, expr.span
    cause = Cause(head, kind="for_loop")
    iterable = as_value(fcx, fcx.check(expr.iterable))
    iterator = _call_trait_fn(fcx, fcx.crate.lang("into_iter"), (iterable.ty,), iterable, cause)
    binding, use = _temporary(fcx, "iter", iterator.ty, head, is_mutable=True)
    borrow = autoref(fcx, use, True)
    item = _call_trait_fn(fcx, fcx.crate.lang("next"), (iterator.ty,), borrow, cause)
    pattern = check_pattern(fcx, expr.pat, _type_argument(item.ty, 0))
    target = enter_loop(fcx, expr)
    body = check_loop_body(fcx, expr.body)

    none = thir.FieldsPat(head, item.ty, _variant_index(fcx, "none"), [])
    some = thir.FieldsPat(pattern.span, item.ty, _variant_index(fcx, "some"), [(0, pattern)])
    arms = [thir.Arm(head, none, None, unit_break(target, head)), thir.Arm(span, some, None, body)]
    loop = thir.Loop(span, UNIT, target, thir.Match(span, UNIT, item, arms, "for_next"))
    return thir.Match(span, UNIT, iterator, [thir.Arm(span, binding, None, loop)], "for")


def check_try(fcx: FnCtxt, expr: ast.TryExpr, expected: Expectation) -> thir.Expr:
    """`match branch(e) { Continue(val) => val, Break(r) => return from_residual(r) }`"""
    span, mark = expr.span, expr.span.last_character()
    operand = as_value(fcx, fcx.check(expr.operand))
    cause = Cause(span, kind="question_mark")
    flow = _call_trait_fn(fcx, fcx.crate.lang("branch"), (operand.ty,), operand, cause)
    return_ty = fcx.frame.return_ty
    if return_ty is None:
        return fcx.error_expr(span, errors.return_outside_function(span))
    if flow.ty is ERROR:
        return flow
    residual_ty, value_ty = flow.ty.args
    value_binding, value = _temporary(fcx, "val", value_ty, span)
    residual_binding, residual = _temporary(fcx, "residual", residual_ty, span)
    cause = Cause(mark, kind="question_mark")
    from_residual = fcx.crate.lang("from_residual")
    converted = _call_trait_fn(fcx, from_residual, (return_ty, residual_ty), residual, cause)
    leave = coerce(fcx, thir.Return(span, NEVER, converted), value_ty)

    def arm(variant: str, binding: thir.Pat, body: thir.Expr) -> thir.Arm:
        pattern = thir.FieldsPat(span, flow.ty, _variant_index(fcx, variant), [(0, binding)])
        return thir.Arm(span, pattern, None, body)

    arms = [
        arm("control_flow_continue", value_binding, value),
        arm("control_flow_break", residual_binding, leave),
    ]
    return thir.Match(span, fcx.shallow(value_ty), flow, arms, "?")


def check_range(fcx: FnCtxt, expr: ast.RangeExpr, expected: Expectation) -> thir.Expr:
    span = expr.span
    ends = [end for end in (expr.start, expr.end) if end is not None]
    if expr.is_inclusive and len(ends) == 2:
        callee = fcx.fn_item(fcx.crate.lang("range_inclusive_new"), (), span)
        signature = signature_of(fcx, callee.ty, span)
        args = check_arguments(fcx, ends, signature.inputs, signature.output, expected, span)
        return thir.Call(span, signature.output, callee, args, "call", span)
    struct = fcx.crate.lang(_range_lang_item(expr))
    ty = Adt.make(struct, fcx.infcx.fresh_args(struct, span))
    fields = check_arguments(fcx, ends, ty.args * len(ends), ty, expected, span)
    return thir.AdtExpr(span, ty, 0, list(enumerate(fields)))


def _range_lang_item(expr: ast.RangeExpr) -> str:
    if expr.end is None:
        return "range_from" if expr.start else "range_full"
    if expr.start is None:
        return "range_to_inclusive" if expr.is_inclusive else "range_to"
    return "range"
