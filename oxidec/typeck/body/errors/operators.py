"""Errors in operators and literals."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def
from oxidec.typeck.printing import show
from oxidec.typeck.ty import (
    Adt,
    Int,
    Param,
    RawPtr,
    Ref,
    TraitRef,
    Ty,
)

if TYPE_CHECKING:
    from oxidec.typeck.body.context import FnCtxt


def no_unary_operator(fcx: FnCtxt, op: str, trait_ref: TraitRef, span: Span) -> Diagnostic:
    ty = fcx.resolve(trait_ref.self_ty)
    diagnostic = error("E0600", f"cannot apply unary `{op}` to type `{show(ty)}`", span)
    if type(ty) is Int:
        return diagnostic.note("unsigned values cannot be negated").help("try `.wrapping_neg()`")
    return _explain_missing_trait(diagnostic, ty, trait_ref.definition)


def no_binary_operator(
    fcx: FnCtxt, expr: ast.BinaryExpr | ast.AssignOpExpr, trait_ref: TraitRef
) -> Diagnostic:
    left, right = map(fcx.resolve, trait_ref.args)
    if type(expr) is ast.AssignOpExpr:
        diagnostic = error("E0368", f"cannot apply `{expr.op}=` to type `{show(left)}`", expr.span)
    else:
        message = f"cannot apply `{expr.op}` to `{show(left)}` and `{show(right)}`"
        diagnostic = error("E0369", message, expr.op_span)
        diagnostic.label(expr.left.span, show(left)).label(expr.right.span, show(right))
    if type(left) is Ref and fcx.may_hold(trait_ref.with_args((left.pointee, right))):
        dereferenced = f"*{expr.left.span.snippet()}"
        return diagnostic.suggest("dereference the left side", expr.left.span, dereferenced)
    if type(left) is RawPtr and expr.op in "+-":
        return diagnostic.help("move a pointer with `.add(..)` or `.sub(..)`")
    return _explain_missing_trait(diagnostic, left, trait_ref.definition)


def _explain_missing_trait(diagnostic: Diagnostic, ty: Ty, trait: Def) -> Diagnostic:
    if type(ty) is Param:
        return diagnostic.help(f"add the bound `{ty.name}: {trait.name}`")
    if type(ty) is Adt and not ty.head.crate.is_library:
        diagnostic.note(f"`{ty.head.name}` does not implement `{trait.name}`", ty.head.span)
        if trait.lang in ("eq", "partial_ord"):
            diagnostic.help(f"add `#[derive({trait.name})]` to it")
    return diagnostic


def invalid_assignee(code: str, operator: Span, left: Span) -> Diagnostic:
    diagnostic = error(code, "invalid left-hand side of assignment", operator)
    return diagnostic.label(left, "this is a value, not a place to store one")


def negated_unsigned(ty: Ty, span: Span) -> Diagnostic:
    message = f"the trait bound `{show(ty)}: Neg` is not satisfied"
    return error("E0277", message, span, "unsigned values cannot be negated")


def int_out_of_range(ty: Int, value: int, span: Span) -> Diagnostic:
    diagnostic = error("overflowing_literals", f"literal out of range for `{show(ty)}`", span)
    return diagnostic.note(f"`{show(ty)}` holds `{ty.min}..={ty.max}`, which leaves out {value}")


def float_out_of_range(ty: Ty, span: Span) -> Diagnostic:
    diagnostic = error("overflowing_literals", f"literal out of range for `{show(ty)}`", span)
    return diagnostic.note("it would become infinity")
