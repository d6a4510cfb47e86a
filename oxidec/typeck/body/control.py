"""Blocks, statements, branches, loops and jumps, and whether control gets past them."""

from __future__ import annotations

from functools import partial

from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.support.node import Node
from oxidec.typeck import thir
from oxidec.typeck.body.autoderef import make_mutable
from oxidec.typeck.body.coercion import (
    CoerceMany,
    as_value,
    check_coercible,
    coerce,
    demand_equal,
    rvalue_hint,
)
from oxidec.typeck.body.context import FnCtxt
from oxidec.typeck.body.errors import control as errors
from oxidec.typeck.body.expectation import Expectation, Hint, required_type
from oxidec.typeck.body.patterns import check_pattern, explicit_ref_binding
from oxidec.typeck.ty import BOOL, ERROR, NEVER, U32, UNIT, Term, Ty, Value, is_type_var


class Breakable(Node):
    """A loop or labelled block that is being checked."""

    syntax: ast.Expr
    target: thir.Target
    values: CoerceMany | None
    """`None` for `while` and `for`, which cannot be left with a value."""
    breaks: list[thir.Break]
    """In step with `values.exprs`."""


def _required_or_fresh(fcx: FnCtxt, expected: Expectation, span: Span) -> Ty:
    return required_type(expected) or fcx.infcx.new_var(span)


def _for_branches(fcx: FnCtxt, expected: Expectation) -> Expectation:
    """An open variable would be fixed by the first branch, and so rule out widening.

    A cast's target would give a literal in one branch another type than its neighbour has.
    """
    if type(expected) is Hint:
        return expected if type(rvalue_hint(fcx, expected.ty)) is Hint else None
    required = required_type(expected)
    return None if required is not None and is_type_var(fcx.known(required)) else expected


# Blocks and statements.


def check_block_expr(fcx: FnCtxt, expr: ast.BlockExpr, expected: Expectation) -> thir.Expr:
    if expr.label is None:
        block = check_block(fcx, expr.block, expected)
    else:
        block = _check_labelled_block(fcx, expr, expected)
    block.span, block.is_unsafe = expr.span, expr.is_unsafe
    return block


def check_block(fcx: FnCtxt, block: ast.Block, expected: Expectation) -> thir.Block:
    outer_diverges, fcx.diverges = fcx.diverges, False
    node = _check_block_contents(fcx, block, expected)
    required = required_type(expected)
    if node.tail is not None:
        node.tail = coerce(fcx, node.tail, required) if required else as_value(fcx, node.tail)
        node.ty = node.tail.ty
    elif fcx.diverges:
        node.ty = NEVER
    elif required is not None and not _accepts_unit(fcx, block, node, required):
        node.ty = ERROR
    fcx.diverges |= outer_diverges
    return node


def _check_block_contents(fcx: FnCtxt, block: ast.Block, expected: Expectation) -> thir.Block:
    tail = block.tail
    statements: list[thir.LetStmt | thir.Expr] = []
    for stmt in block.stmts if tail is None else block.stmts[:-1]:
        if type(stmt) is ast.ExprStmt:
            hint = None if stmt.has_semicolon else UNIT
            value = _check_attributed(fcx, stmt, hint)
            statements.append(value if hint is None else coerce(fcx, value, hint))
        elif type(stmt) is ast.LetStmt:
            statements.append(_check_let_stmt(fcx, stmt))
    node = thir.Block(block.span, UNIT, statements, None)
    if tail is not None:
        assert type(block.stmts[-1]) is ast.ExprStmt
        node.tail = _check_attributed(fcx, block.stmts[-1], expected)
    return node


def _accepts_unit(fcx: FnCtxt, block: ast.Block, node: thir.Block, required: Ty) -> bool:
    if fcx.unify(required, UNIT):
        return True
    if not fcx.is_erroneous(required):
        fcx.emit(errors.block_without_value(fcx, block, node, required))
    return False


def _check_labelled_block(fcx: FnCtxt, expr: ast.BlockExpr, expected: Expectation) -> thir.Block:
    values = CoerceMany(fcx, _required_or_fresh(fcx, expected, expr.span), widens=False)
    breakable = Breakable(expr, thir.Target(), values, [])
    outer_diverges, fcx.diverges = fcx.diverges, False
    fcx.breakables.append(breakable)
    node = _check_block_contents(fcx, expr.block, expected)
    if node.tail is not None:
        values.add(node.tail)
        node.tail = values.exprs[-1]
    elif not fcx.diverges and not _accepts_unit(fcx, expr.block, node, values.ty):
        values.ty = ERROR
    node.ty = NEVER if fcx.diverges and not values.exprs else values.ty
    node.target = _leave(fcx)
    fcx.diverges = outer_diverges or (fcx.diverges and not breakable.breaks)
    return node


def _check_attributed(
    fcx: FnCtxt, syntax: ast.ExprStmt | ast.AttributedExpr, expected: Expectation
) -> thir.Expr:
    node = fcx.check(syntax.expr, expected)
    if syntax.attrs and (attribute := ast.find_attribute(syntax.attrs, "unroll")):
        loop = node.arms[0].body if type(node) is thir.Match and node.origin == "for" else node
        if type(loop) is thir.Loop:
            loop.unroll = _unroll_count(fcx, attribute)
        elif node.ty is not ERROR:
            fcx.emit(errors.unroll_without_loop(attribute.span))
    return node


def check_attributed(fcx: FnCtxt, expr: ast.AttributedExpr, expected: Expectation) -> thir.Expr:
    return _check_attributed(fcx, expr, expected)


def _unroll_count(fcx: FnCtxt, attribute: ast.Attribute) -> Term:
    if not attribute.consts:
        return Value.make(0)
    count: Term = fcx.lower(fcx.lowerer.lower_const, attribute.consts[0], U32)
    return fcx.normalize(count, attribute.span)


def _check_let_stmt(fcx: FnCtxt, stmt: ast.LetStmt) -> thir.LetStmt:
    declared, written = fcx.lower_type(stmt.ty) if stmt.ty else (None, None)
    reported = len(fcx.crate.sink.diagnostics)
    value = _check_initializer(fcx, stmt.init, [stmt.pat], declared) if stmt.init else None
    if stmt.ty and stmt.init and type(value) is thir.ErrorExpr:
        for diagnostic in fcx.crate.sink.diagnostics[reported:][-1:]:
            errors.point_at_annotation(diagnostic, stmt.init.span, stmt.ty.span)
    ty = declared or (value.ty if value else fcx.infcx.new_var(stmt.pat.span))
    otherwise = None
    if stmt.else_block is not None:
        diverges = fcx.diverges
        otherwise = _check_let_else(fcx, stmt.else_block)
        fcx.diverges = diverges
    pattern = check_pattern(fcx, stmt.pat, ty)
    fcx.declarations.append(pattern)
    annotation_span = stmt.ty.span if stmt.ty else None
    return thir.LetStmt(stmt.span, pattern, written, annotation_span, value, otherwise)


def _check_let_else(fcx: FnCtxt, block: ast.Block) -> thir.Expr:
    node = check_block(fcx, block, None)
    if not fcx.unify(node.ty, NEVER):
        fcx.emit(errors.let_else_falls_through(fcx.show(node.ty), block.span))
    return node


def _check_initializer(
    fcx: FnCtxt, init: ast.Expr, patterns: list[ast.Pat], declared: Ty | None
) -> thir.Expr:
    """A `ref` binding borrows the place itself, so no coercion may come between."""
    value = fcx.check(init, declared)
    by_ref = explicit_ref_binding(patterns)
    if by_ref is None:
        return coerce(fcx, value, declared) if declared else as_value(fcx, value)
    if by_ref:
        make_mutable(fcx, value)
    if declared is not None:
        demand_equal(fcx, declared, value.ty, init.span)
    return value


# Branches.


def check_let(fcx: FnCtxt, expr: ast.LetExpr, expected: Expectation) -> thir.Expr:
    scrutinee = _check_initializer(fcx, expr.scrutinee, [expr.pat], None)
    return thir.Let(expr.span, BOOL, check_pattern(fcx, expr.pat, scrutinee.ty), scrutinee)


def check_if(fcx: FnCtxt, expr: ast.IfExpr, expected: Expectation) -> thir.Expr:
    condition = check_coercible(fcx, expr.condition, BOOL)
    condition_diverges, fcx.diverges = fcx.diverges, False
    expected = _for_branches(fcx, expected)
    then = check_block(fcx, expr.then_block, expected)
    then_diverges, fcx.diverges = fcx.diverges, False
    otherwise = fcx.check(expr.else_branch, expected) if expr.else_branch else None
    fcx.diverges = condition_diverges or (then_diverges and fcx.diverges)

    branches = CoerceMany(fcx, _required_or_fresh(fcx, expected, expr.span))
    branches.add(then)
    if otherwise is not None:
        branches.add(otherwise, partial(errors.incompatible_branches, fcx, then, otherwise))
        return thir.If(expr.span, fcx.shallow(branches.ty), condition, *branches.exprs)
    if not fcx.unify(branches.ty, UNIT):
        return fcx.error_expr(expr.span, errors.missing_else(fcx.show(branches.ty), expr))
    return thir.If(expr.span, fcx.shallow(branches.ty), condition, branches.exprs[0], None)


def check_match(fcx: FnCtxt, expr: ast.MatchExpr, expected: Expectation) -> thir.Expr:
    if not expr.arms:
        return thir.Match(expr.span, NEVER, fcx.check(expr.scrutinee), [])
    scrutinee = _check_initializer(fcx, expr.scrutinee, [arm.pat for arm in expr.arms], None)
    scrutinee_diverges = fcx.diverges
    patterns = [check_pattern(fcx, arm.pat, scrutinee.ty) for arm in expr.arms]

    expected = _for_branches(fcx, expected)
    # Under `()` the arms are compared with each other, which gives the better message.
    first = None if expected is UNIT else expected
    bodies = CoerceMany(fcx, _required_or_fresh(fcx, first, expr.span))
    guards, all_diverge = [], True
    for arm in expr.arms:
        guards.append(check_coercible(fcx, arm.guard, BOOL) if arm.guard else None)
        fcx.diverges = False
        body = fcx.check(arm.body, expected)
        all_diverge &= fcx.diverges
        bodies.add(body, partial(errors.incompatible_arms, fcx, bodies.exprs, body))
    fcx.diverges = scrutinee_diverges or all_diverge
    parts = zip(expr.arms, patterns, guards, bodies.exprs, strict=True)
    arms = [thir.Arm(arm.span, pattern, guard, body) for arm, pattern, guard, body in parts]
    return thir.Match(expr.span, fcx.shallow(bodies.ty), scrutinee, arms)


# Loops and jumps.


def enter_loop(fcx: FnCtxt, syntax: ast.Expr, values: CoerceMany | None = None) -> thir.Target:
    target = thir.Target()
    fcx.breakables.append(Breakable(syntax, target, values, []))
    return target


def _leave(fcx: FnCtxt) -> thir.Target:
    breakable = fcx.breakables.pop()
    if breakable.values is not None:
        for jump, value in zip(breakable.breaks, breakable.values.exprs, strict=False):
            if jump.value is not None:
                jump.value = value
    return breakable.target


def check_loop_body(fcx: FnCtxt, body: ast.Block) -> thir.Expr:
    """Checks the body of the loop last entered, and leaves that loop."""
    diverges = fcx.diverges
    node = coerce(fcx, check_block(fcx, body, UNIT), UNIT)
    fcx.diverges = diverges
    _leave(fcx)
    return node


def check_loop(fcx: FnCtxt, expr: ast.LoopExpr, expected: Expectation) -> thir.Expr:
    values = CoerceMany(fcx, _required_or_fresh(fcx, expected, expr.span), widens=False)
    target = enter_loop(fcx, expr, values)
    body = check_loop_body(fcx, expr.body)
    return thir.Loop(expr.span, fcx.shallow(values.ty) if values.exprs else NEVER, target, body)


def check_while(fcx: FnCtxt, expr: ast.WhileExpr, expected: Expectation) -> thir.Expr:
    diverges, span = fcx.diverges, expr.span
    target = enter_loop(fcx, expr)
    condition = check_coercible(fcx, expr.condition, BOOL)
    fcx.diverges = diverges
    body = check_loop_body(fcx, expr.body)
    step = thir.If(span, UNIT, condition, body, unit_break(target, span))
    return thir.Loop(span, UNIT, target, step)


def unit_break(target: thir.Target, span: Span) -> thir.Expr:
    return thir.Coerce(span, UNIT, "never", thir.Break(span, NEVER, target, None))


def _find_breakable(fcx: FnCtxt, syntax: ast.Expr | None) -> Breakable | None:
    return next((each for each in reversed(fcx.breakables) if each.syntax is syntax), None)


def check_break(fcx: FnCtxt, expr: ast.BreakExpr, expected: Expectation) -> thir.Expr:
    breakable = _find_breakable(fcx, expr.target)
    values = breakable.values if breakable else None
    value = fcx.check(expr.value, values.ty if values else None) if expr.value else None
    if breakable is None:
        return fcx.error_expr(expr.span)
    jump = thir.Break(expr.span, NEVER, breakable.target, value)
    if values is not None:
        values.add(value or thir.TupleExpr(expr.span, UNIT, []))
        breakable.breaks.append(jump)
    elif value is not None:
        fcx.emit(errors.break_with_value(expr, breakable.syntax))
    return jump


def check_continue(fcx: FnCtxt, expr: ast.ContinueExpr, expected: Expectation) -> thir.Expr:
    breakable = _find_breakable(fcx, expr.target)
    if breakable is None:
        return fcx.error_expr(expr.span)
    return thir.Continue(expr.span, NEVER, breakable.target)


def check_return(fcx: FnCtxt, expr: ast.ReturnExpr, expected: Expectation) -> thir.Expr:
    return_ty = fcx.frame.return_ty
    if return_ty is None:
        if expr.value is not None:
            fcx.check(expr.value)
        fcx.diverges = True
        return fcx.error_expr(expr.span, errors.return_outside_function(expr.span))
    if expr.value is not None:
        return thir.Return(expr.span, NEVER, check_coercible(fcx, expr.value, return_ty))
    if not fcx.unify(return_ty, UNIT):
        fcx.emit(errors.return_without_value(fcx, expr.span))
    return thir.Return(expr.span, NEVER, None)
