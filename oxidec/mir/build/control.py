"""Lowers conditions, `if`, loops and jumps."""

from __future__ import annotations

from oxidec.mir import body as mir
from oxidec.mir.build import exprs, matches, operands
from oxidec.mir.build.builder import Breakable, Builder
from oxidec.mir.build.scopes import Exit
from oxidec.typeck import thir
from oxidec.typeck.ty import BOOL, UNIT


def lower_if(b: Builder, destination: mir.Place | None, expr: thir.If) -> None:
    """Since 2024, what an `if let` scrutinee leaves behind is dropped before the `else` runs."""
    cfg, end = b.cfg, expr.span.last_character()
    on_false = b.scopes.new_exit()
    b.scopes.enter(expr.then.span, ends_temporaries=b.has_2024_scopes(expr.span))
    require(b, expr.condition, on_false)
    exprs.lower_in_scope(b, destination, expr.then)
    b.scopes.leave()
    join = cfg.new_block()
    cfg.goto(end, join, on_false.block)
    if expr.otherwise is not None:
        exprs.lower_in_scope(b, destination, expr.otherwise)
    cfg.goto(end, join, join)


def require(b: Builder, condition: thir.Expr, on_false: Exit) -> None:
    """Goes on only where `condition` holds, with its `let`s bound in the innermost scope."""
    if type(condition) is thir.Logical and condition.op == "&&":
        require(b, condition.left, on_false)
        require(b, condition.right, on_false)
    elif type(condition) is thir.Let:
        matches.lower_refutable_let(b, condition.pattern, condition.scrutinee, on_false)
    else:
        then = b.cfg.new_block()
        _branch(b, condition, then, b.scopes.cleanup_for(on_false))
        b.cfg.current = then


def _branch(b: Builder, condition: thir.Expr, if_true: int, if_false: int) -> None:
    """Jumps by a condition without `let`. Each leaf drops its own temporaries first."""
    cfg = b.cfg
    if type(condition) is thir.Logical:
        undecided = cfg.new_block()
        if condition.op == "&&":
            _branch(b, condition.left, undecided, if_false)
        else:
            _branch(b, condition.left, if_true, undecided)
        cfg.current = undecided
        _branch(b, condition.right, if_true, if_false)
    elif type(condition) is thir.Unary:
        _branch(b, condition.operand, if_false, if_true)
    else:
        b.scopes.enter(condition.span)
        is_variable = type(condition) is thir.VarRef
        value = (operands.as_operand if is_variable else operands.as_held_operand)(b, condition)
        b.scopes.leave()
        cfg.terminate(mir.SwitchInt(condition.span, value, [(0, if_false)], if_true), if_true)


def lower_logical(b: Builder, destination: mir.Place | None, expr: thir.Logical) -> None:
    assert destination is not None
    cfg, span = b.cfg, expr.span
    undecided, decided, join = cfg.new_block(), cfg.new_block(), cfg.new_block()
    is_or = expr.op == "||"
    _branch(b, expr.left, *((decided, undecided) if is_or else (undecided, decided)))
    cfg.current = decided
    cfg.assign(span, destination, mir.Use(mir.Scalar(BOOL, span, int(is_or))))
    cfg.goto(span, join, undecided)
    exprs.lower_in_scope(b, destination, expr.right)
    cfg.goto(span, join, join)


def lower_loop(b: Builder, destination: mir.Place | None, expr: thir.Loop) -> None:
    cfg = b.cfg
    on_break, on_continue = b.scopes.new_exit(), b.scopes.new_exit()
    b.breakables[expr.target] = Breakable(destination, on_break, on_continue)
    cfg.goto(expr.span, on_continue.block, on_continue.block)
    if expr.unroll is not None:
        cfg.push(mir.UnrollHint(expr.span, expr.unroll))
    exprs.lower_in_scope(b, None, expr.body)
    cfg.goto(expr.span, on_continue.block, on_break.block)


def lower_break(b: Builder, _: mir.Place | None, expr: thir.Break) -> None:
    target = b.breakables[expr.target]
    if expr.value is not None:
        exprs.lower_into(b, target.destination, expr.value)
    b.leave_through(target.on_break, expr.span)


def lower_continue(b: Builder, _: mir.Place | None, expr: thir.Continue) -> None:
    on_continue = b.breakables[expr.target].on_continue
    assert on_continue is not None
    b.leave_through(on_continue, expr.span)


def lower_return(b: Builder, _: mir.Place | None, expr: thir.Return) -> None:
    exprs.lower_into(b, b.result, expr.value or thir.TupleExpr(expr.span, UNIT, []))
    b.leave_through(b.on_return, expr.span)
