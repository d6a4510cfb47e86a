"""Finds the loop or block that a `break` or `continue` leaves."""

from __future__ import annotations

from oxidec.parser import ast
from oxidec.resolve.late import errors
from oxidec.resolve.late.ribs import BODY_EDGES, LABELED_BLOCK, LOOP, LOOP_CONDITION, Rib

Jump = ast.BreakExpr | ast.ContinueExpr

_TARGETS = (LOOP, LOOP_CONDITION, LABELED_BLOCK)


def resolve_jump(jump: Jump, rib: Rib) -> None:
    target = _labeled_target(jump, jump.label, rib) if jump.label else _nearest_loop(jump, rib)
    if type(jump) is ast.ContinueExpr and type(target) is ast.BlockExpr:
        rib.cx.emit(errors.continue_in_block(jump, target))
    else:
        jump.target = target


def _labeled_target(jump: Jump, label: ast.Label, start: Rib) -> ast.Expr | None:
    context = label.span.context
    is_reachable = True
    nearby = []
    for rib in start.outwards():
        while context and rib.macros and context.expansion.definition in rib.macros:
            context = context.parent
        is_reachable = is_reachable and rib.kind not in BODY_EDGES
        declared: ast.Label | None = rib.subject.label if rib.kind in _TARGETS else None
        if declared is None:
            continue
        if declared.name == label.name and declared.span.context is context:
            if is_reachable:
                target: ast.Expr = rib.subject
                return target
            start.cx.emit(errors.unreachable_label(label, declared))
            _nearest_loop(jump, start)
            return None
        nearby.append(declared.name)
    start.cx.emit(errors.undeclared_label(label, nearby))
    return None


def _nearest_loop(jump: Jump, start: Rib) -> ast.Expr | None:
    edges = (rib for rib in start.outwards() if rib.kind in _TARGETS or rib.kind in BODY_EDGES)
    nearest = next(edges)
    if nearest.kind is LOOP:
        target: ast.Expr = nearest.subject
        return target
    start.cx.emit(errors.jump_without_loop(jump, nearest.kind))
    return None
