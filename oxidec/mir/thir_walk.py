"""The children of THIR's expressions and patterns."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from oxidec.typeck import thir


def _present(*parts: thir.Expr | None) -> list[thir.Expr]:
    return [part for part in parts if part is not None]


def _block_parts(block: thir.Block) -> list[thir.Expr]:
    parts: list[thir.Expr] = []
    for statement in block.statements:
        if isinstance(statement, thir.LetStmt):
            parts += _present(statement.value, statement.otherwise)
        else:
            parts.append(statement)
    return parts + _present(block.tail)


def _match_parts(match: thir.Match) -> list[thir.Expr]:
    return [
        match.scrutinee,
        *[part for arm in match.arms for part in _present(arm.guard, arm.body)],
    ]


_SUBEXPRESSIONS: dict[type, Callable[[Any], Sequence[thir.Expr]]] = {
    thir.TupleExpr: lambda e: e.fields,
    thir.ArrayExpr: lambda e: e.elements,
    thir.Repeat: lambda e: (e.value,),
    thir.AdtExpr: lambda e: _present(*[field for _, field in e.fields], e.base),
    thir.Field: lambda e: (e.base,),
    thir.Index: lambda e: (e.base, e.index),
    thir.Deref: lambda e: (e.base,),
    thir.Borrow: lambda e: (e.place,),
    thir.RawBorrow: lambda e: (e.place,),
    thir.Unary: lambda e: (e.operand,),
    thir.Binary: lambda e: (e.left, e.right),
    thir.Logical: lambda e: (e.left, e.right),
    thir.Cast: lambda e: (e.operand,),
    thir.Coerce: lambda e: (e.operand,),
    thir.Ascribe: lambda e: (e.operand,),
    thir.Assign: lambda e: (e.place, e.value),
    thir.AssignOp: lambda e: (e.place, e.value),
    thir.Call: lambda e: (e.callee, *e.args),
    thir.Let: lambda e: (e.scrutinee,),
    thir.If: lambda e: _present(e.condition, e.then, e.otherwise),
    thir.Match: _match_parts,
    thir.Loop: lambda e: (e.body,),
    thir.Block: _block_parts,
    thir.Break: lambda e: _present(e.value),
    thir.Return: lambda e: _present(e.value),
}


def subexpressions(expr: thir.Expr) -> Sequence[thir.Expr]:
    """In source order. A closure's or inline constant's body is not among them."""
    parts = _SUBEXPRESSIONS.get(type(expr))
    return parts(expr) if parts else ()


def walk(expr: thir.Expr) -> Iterator[thir.Expr]:
    """`expr` and all that it holds, in source order."""
    pending = [expr]
    while pending:
        expr = pending.pop()
        yield expr
        if parts := _SUBEXPRESSIONS.get(type(expr)):
            pending += reversed(parts(expr))


def patterns_of(expr: thir.Expr) -> list[thir.Pat]:
    """Those of its own arms, `let` statements or condition."""
    if type(expr) is thir.Block:
        return [each.pattern for each in expr.statements if type(each) is thir.LetStmt]
    if type(expr) is thir.Match:
        return [arm.pattern for arm in expr.arms]
    return [expr.pattern] if type(expr) is thir.Let else []


def subpatterns(pattern: thir.Pat) -> Sequence[thir.Pat]:
    if type(pattern) is thir.BindingPat:
        return () if pattern.subpattern is None else (pattern.subpattern,)
    if type(pattern) is thir.FieldsPat:
        return [field for _, field in pattern.fields]
    if type(pattern) is thir.DerefPat:
        return (pattern.inner,)
    if type(pattern) is thir.SlicePat:
        rest = () if pattern.rest is None else (pattern.rest,)
        return (*pattern.prefix, *rest, *pattern.suffix)
    return pattern.alternatives if type(pattern) is thir.OrPat else ()


def bindings_of(pattern: thir.Pat) -> Iterator[thir.BindingPat]:
    """Each variable once, in declaration order, which an or-pattern's first alternative sets."""
    if type(pattern) is thir.BindingPat:
        yield pattern
    parts = subpatterns(pattern)
    for part in parts[:1] if type(pattern) is thir.OrPat else parts:
        yield from bindings_of(part)
