"""Infers one function or constant from start to end, with everything nested in it."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import DiagnosticSink, unsupported
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def
from oxidec.resolve.late import body_of
from oxidec.typeck import thir
from oxidec.typeck.body import (
    aggregates,
    assignment,
    calls,
    casts,
    closures,
    control,
    literals,
    operators,
    paths,
    places,
    sugar,
)
from oxidec.typeck.body.captures import analyze_closures
from oxidec.typeck.body.coercion import check_coercible, coerce
from oxidec.typeck.body.context import Checker, FnCtxt, Frame
from oxidec.typeck.body.errors.ambiguity import point_at_declaration
from oxidec.typeck.body.errors.exprs import recursive_opaque, underscore_as_value
from oxidec.typeck.body.patterns import check_pattern
from oxidec.typeck.body.writeback import Writeback
from oxidec.typeck.collect import fn_sig, item_bounds, opaques_of, type_of
from oxidec.typeck.traits import Cause, report_errors
from oxidec.typeck.ty import (
    ERROR,
    F64,
    HAS_ALIAS,
    I32,
    NEVER,
    UNIT,
    Opaque,
    Term,
    Ty,
    fold,
    is_type_var,
)


def _refuse(feature: str) -> Checker:
    return lambda fcx, expr, _: fcx.error_expr(expr.span, unsupported(feature, expr.span))


_CHECKERS: dict[type, Checker] = {
    ast.LitExpr: literals.check_literal,
    ast.PathExpr: paths.check_path,
    ast.UnaryExpr: operators.check_unary,
    ast.BinaryExpr: operators.check_binary,
    ast.AssignOpExpr: operators.check_assign_op,
    ast.AssignExpr: assignment.check_assign,
    ast.CastExpr: casts.check_cast,
    ast.CallExpr: calls.check_call,
    ast.MethodCallExpr: calls.check_method_call,
    ast.BorrowExpr: places.check_borrow,
    ast.FieldExpr: places.check_field,
    ast.IndexExpr: places.check_index,
    ast.OffsetOfExpr: places.check_offset_of,
    ast.TupleExpr: aggregates.check_tuple,
    ast.ArrayExpr: aggregates.check_array,
    ast.RepeatExpr: aggregates.check_repeat,
    ast.StructExpr: aggregates.check_struct,
    ast.BlockExpr: control.check_block_expr,
    ast.AttributedExpr: control.check_attributed,
    ast.LetExpr: control.check_let,
    ast.IfExpr: control.check_if,
    ast.MatchExpr: control.check_match,
    ast.LoopExpr: control.check_loop,
    ast.WhileExpr: control.check_while,
    ast.BreakExpr: control.check_break,
    ast.ContinueExpr: control.check_continue,
    ast.ReturnExpr: control.check_return,
    ast.ForExpr: sugar.check_for,
    ast.TryExpr: sugar.check_try,
    ast.RangeExpr: sugar.check_range,
    ast.ClosureExpr: closures.check_closure,
    ast.ConstBlockExpr: closures.check_inline_const,
    ast.AsyncBlockExpr: _refuse("`async` blocks"),
    ast.AwaitExpr: _refuse("`.await`"),
    ast.UnderscoreExpr: lambda fcx, e, _: fcx.error_expr(e.span, underscore_as_value(e.span)),
    ast.ErrorExpr: lambda fcx, expr, _: fcx.error_expr(expr.span),
}


def infer_root(owner: Def) -> dict[Def, thir.Body]:
    """The bodies of `owner` and of the closures and inline constants inside it."""
    syntax = body_of(owner)
    # A `_` for an array length is inferred by the body around it, and has no value of its own.
    if syntax is None or (type(syntax) is ast.UnderscoreExpr and type(owner.node) is ast.AnonConst):
        return {owner: erroneous_body(owner)}
    fcx = FnCtxt(owner, _CHECKERS)
    check = _check_fn if type(owner.node) is ast.Fn else _check_constant
    fcx.bodies[owner] = check(fcx, syntax)

    _apply_fallback(fcx)
    for deferred in fcx.deferred_checks:
        deferred()
    _apply_fallback(fcx)
    analyze_closures(fcx)
    _report_ambiguities(fcx)

    writeback = Writeback(fcx)
    for body in fcx.bodies.values():
        writeback.body(body)
    for opaque, hidden in fcx.bodies[owner].hidden_types.items():
        if any(part.head is opaque for part in hidden.walk()):
            fcx.emit(recursive_opaque(opaque.span))
            fcx.bodies[owner].hidden_types[opaque] = ERROR
    for body in fcx.bodies.values():
        body.has_errors = fcx.has_errors
        body.elided_reborrows = fcx.elided_reborrows
    return fcx.bodies


def erroneous_body(definition: Def) -> thir.Body:
    return thir.Body(definition, [], thir.ErrorExpr(definition.span, ERROR), ERROR, True, [], {})


def _check_constant(fcx: FnCtxt, syntax: ast.Expr) -> thir.Body:
    ty = fcx.normalize(type_of(fcx.owner), syntax.span)
    fcx.frame = Frame(fcx.owner, None, None, syntax, [], {})
    value = check_coercible(fcx, syntax, ty)
    return thir.Body(fcx.owner, [], value, ty, False, fcx.frame.nested, {})


def _check_fn(fcx: FnCtxt, block: ast.Block) -> thir.Body:
    owner = fcx.owner
    header: ast.FnSig = owner.node.sig
    if header.is_async:
        fcx.emit(unsupported("`async` functions", header.span))
        return erroneous_body(owner)
    signature = fcx.normalize(fn_sig(owner), header.span)
    output_span = header.output.span if header.output else None
    hidden_types = fcx.hidden_types
    return_ty = _open_opaques(fcx, signature.output, hidden_types, output_span or header.span)
    if output_span is not None and not fcx.may_hold(fcx.trait_ref("sized", return_ty)):
        cause = Cause(output_span, kind="return_type")
        fcx.obligations.register(fcx.trait_ref("sized", return_ty), cause)
        return_ty = ERROR
    fcx.frame = Frame(owner, return_ty, output_span, block, [], {})
    params = [
        thir.BodyParam(check_pattern(fcx, param.pat, ty), param.ty.span if param.ty else None)
        for param, ty in zip(header.params, signature.inputs, strict=True)
    ]
    value = coerce(fcx, control.check_block(fcx, block, return_ty), return_ty)
    return thir.Body(owner, params, value, return_ty, False, fcx.frame.nested, hidden_types)


def _open_opaques(fcx: FnCtxt, term: Term, hidden_types: dict[Def, Ty], span: Span) -> Term:
    """Puts a variable, held to the declared bounds, for each `impl Trait` that the body defines."""

    def replace(part: Term) -> Term | None:
        if type(part) is not Opaque or part.definition not in opaques_of(fcx.owner):
            return None
        opaque = part.definition
        if opaque not in hidden_types:
            hidden_types[opaque] = fcx.infcx.new_var(span)
            for bound in item_bounds(opaque):
                predicate = _open_opaques(fcx, bound.predicate, hidden_types, span)
                fcx.obligations.register(predicate, Cause(opaque.span))
        return hidden_types[opaque]

    return fold(term, HAS_ALIAS, replace)


def _apply_fallback(fcx: FnCtxt) -> None:
    """Gives defaults to the numbers and the diverging expressions that still have no type."""
    fcx.select()
    for var in fcx.infcx.unresolved_vars():
        if var.head[0] in ("int", "float"):
            fcx.unify(var, I32 if var.head[0] == "int" else F64)
    for diverging in fcx.diverging_vars:
        if is_type_var(fcx.shallow(diverging)):
            fcx.unify(diverging, NEVER if fcx.crate.edition >= 2024 else UNIT)
    if fcx.has_errors:
        # The faulty code may have been what would have chosen these types.
        fcx.obligations.select_where_possible()
    fcx.select()


def _report_ambiguities(fcx: FnCtxt) -> None:
    errors = fcx.obligations.select_all()
    if not errors or fcx.has_errors:
        return
    # Of an operator whose operands are unknown, it is the result that rustc reports.
    errors.sort(key=lambda error: error.obligation.cause.kind == "binary_op")
    gathered = DiagnosticSink()
    report_errors(errors, fcx.infcx, fcx.env, gathered)
    for diagnostic in gathered.diagnostics:
        point_at_declaration(fcx, diagnostic, [error.obligation for error in errors])
        fcx.emit(diagnostic)
