"""Errors in calls and closures."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck import thir
from oxidec.typeck.body.errors.mismatch import expected_found, mismatched_expr, suggest_conversion
from oxidec.typeck.body.errors.wording import counted
from oxidec.typeck.ty import (
    Tuple,
    Ty,
)

if TYPE_CHECKING:
    from oxidec.typeck.body.context import FnCtxt


def _callee_kind(callee: Def | None) -> str:
    if callee is None or callee.kind is DefKind.FN:
        return "function"
    if callee.kind is DefKind.ASSOC_FN:
        return "method" if callee.node.sig.has_self else "function"
    return str(callee.kind.value)


def _note_definition(diagnostic: Diagnostic, callee: Def | None) -> Diagnostic:
    if callee is not None and not callee.crate.is_library:
        diagnostic.note(f"the {_callee_kind(callee)} is defined here", callee.span)
    return diagnostic


def _takes(kind: str, needed: int, given: int) -> str:
    verb = "was" if given == 1 else "were"
    return f"this {kind} takes {counted(needed, 'argument')} but {given} {verb} supplied"


def wrong_argument_count(
    fcx: FnCtxt, callee: Def | None, inputs: Sequence[Ty], args: Sequence[ast.Expr], span: Span
) -> Diagnostic:
    diagnostic = error("E0061", _takes(_callee_kind(callee), len(inputs), len(args)), span)
    for extra in args[len(inputs) :]:
        diagnostic.label(extra.span, "unexpected argument")
    if len(inputs) > len(args):
        listed = ", ".join(f"`{fcx.show(ty)}`" for ty in inputs)
        diagnostic.labels[0].text = f"expected {listed}"
    return _note_definition(diagnostic, callee)


def wrong_closure_argument_count(needed: int, given: int, span: Span) -> Diagnostic:
    return error("E0057", _takes("function", needed, given), span)


def mismatched_arguments(
    fcx: FnCtxt, callee: Def | None, mismatches: Sequence[tuple[thir.Expr, Ty]], span: Span
) -> Diagnostic:
    kind = _callee_kind(callee)
    if len(mismatches) == 1:
        diagnostic = mismatched_expr(fcx, *mismatches[0])
        if not span.contains(mismatches[0][0].span):
            diagnostic.label(span, f"in an argument of this {kind}")
    else:
        diagnostic = error("E0308", f"arguments to this {kind} are incorrect", span)
        for arg, expected in mismatches:
            diagnostic.label(arg.span, expected_found(fcx, expected, arg.ty))
            suggest_conversion(fcx, diagnostic, arg, expected)
    return _note_definition(diagnostic, callee)


def not_callable(fcx: FnCtxt, callee: thir.Expr, call: ast.CallExpr) -> Diagnostic:
    ty = fcx.show(callee.ty)
    diagnostic = error("E0618", f"expected a function, found `{ty}`", callee.span)
    if type(callee) is thir.VarRef:
        diagnostic.label(callee.variable.span, f"`{callee.variable.name}` has type `{ty}`")
    elif type(callee) is thir.AdtExpr and not callee.fields and not call.args:
        diagnostic.suggest("it needs no parentheses", call.span, callee.span.snippet())
    return diagnostic


def wrong_closure_arity(closure: ast.ClosureExpr, inputs: Sequence[Ty], span: Span) -> Diagnostic:
    needs, has = counted(len(inputs), "argument"), counted(len(closure.params), "argument")
    message = f"the closure is expected to take {needs}, but it takes {has}"
    diagnostic = error("E0593", message, span).label(closure.head_span, f"takes {has}")
    if len(inputs) == 1 and type(inputs[0]) is Tuple and len(inputs[0].args) == len(closure.params):
        patterns = ", ".join(param.pat.span.snippet() for param in closure.params)
        diagnostic.suggest("take the tuple apart", closure.head_span, f"|({patterns})|")
    return diagnostic
