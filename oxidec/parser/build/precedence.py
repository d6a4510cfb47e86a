"""Folds a flat run of operands and operators into a tree, by precedence.

The grammar has already made the run well formed: an operand stands wherever one is needed, except
at the very end after a range or a jump. Operands are finished nodes, so what was in parentheses
is never taken apart here.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from oxidec.diagnostics.diagnostic import (
    Diagnostic,
    DiagnosticSink,
    FatalError,
    error,
    limit_passed,
)
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.parser.build.common import join, reports
from oxidec.parser.tokens import Token
from oxidec.support.limits import NESTING
from oxidec.support.node import Node

LOOSEST, ASSIGN, RANGE, OR, AND, COMPARE, BIT_OR, BIT_XOR, BIT_AND, SHIFT, SUM, PRODUCT = range(12)
CAST, UNARY = PRODUCT + 1, PRODUCT + 2

_LEVELS = {
    operator: level
    for level, operators in (
        (ASSIGN, "= += -= *= /= %= ^= &= |= <<= >>="),
        (RANGE, ".. ..= ..."),
        (OR, "||"),
        (AND, "&&"),
        (COMPARE, "== != < > <= >= <-"),
        (BIT_OR, "|"),
        (BIT_XOR, "^"),
        (BIT_AND, "&"),
        (SHIFT, "<< >>"),
        (SUM, "+ -"),
        (PRODUCT, "* / %"),
    )
    for operator in operators.split()
}


class Prefix(Node):
    """An operator that `apply`s to what follows it, as far as operators of `level` or tighter go.

    `apply` gets the whole span and the operand, which is `None` after a jump that ends the run.
    """

    span: Span
    level: int
    apply: Callable[[Span, Any], ast.Expr]


class Cast(Node):
    span: Span
    ty: ast.Type


@reports
def fold(sink: DiagnosticSink, span: Span, run: list[Any]) -> ast.Expr:
    return _Folder(sink, run).whole(span, is_condition=False)


@reports
def fold_condition(sink: DiagnosticSink, span: Span, run: list[Any]) -> ast.Expr:
    return _Folder(sink, run).whole(span, is_condition=True)


@reports
def fold_before_else(sink: DiagnosticSink, span: Span, run: list[Any]) -> ast.Expr:
    expr = fold(sink, span, run)
    if type(expr) is ast.BinaryExpr and expr.op in ("&&", "||"):
        sink.emit(error(None, f"`{expr.op}` needs parentheses before a `let`'s `else`", expr.span))
    return expr


class _Folder:
    __slots__ = ("lets", "position", "prefix_depth", "run", "sink")

    def __init__(self, sink: DiagnosticSink, run: list[Any]) -> None:
        self.sink = sink
        self.run = run
        self.position = 0
        self.prefix_depth = 0
        self.lets: list[ast.Expr] = []

    def whole(self, span: Span, *, is_condition: bool) -> ast.Expr:
        try:
            expr = self.expression(LOOSEST)
            if self.lets:
                allowed = _conjuncts(expr) if is_condition else set()
                for let in self.lets:
                    if let not in allowed:
                        raise FatalError(_misplaced_let(let.span))
        except FatalError as failure:
            self.sink.emit(failure.diagnostic)
            return ast.ErrorExpr(span)
        return expr

    def expression(self, loosest: int) -> ast.Expr:
        """Folds from here on, through operators of level `loosest` or tighter."""
        run = self.run
        first = run[self.position]
        previous: Any = first if type(first) is Token and first.kind[0] == "." else None
        left = self.operand()
        while self.position < len(run):
            operator = run[self.position]
            level = CAST if type(operator) is Cast else _LEVELS[operator.kind]
            if level < loosest:
                break
            self.position += 1
            if level == CAST:
                left = ast.CastExpr(join(left.span, operator.span), left, operator.ty)
                continue
            before = _LEVELS[previous.kind] if previous else LOOSEST
            if before == RANGE or before == level == COMPARE:
                raise FatalError(_chained(previous, operator))
            previous = operator
            if level == RANGE:
                left = self.range(left, operator)
            else:
                right = self.expression(level if level == ASSIGN else level + 1)
                left = _binary(left, operator, right, level)
        return left

    def operand(self) -> ast.Expr:
        first = self.run[self.position]
        self.position += 1
        if isinstance(first, ast.Expr):
            return first
        self.prefix_depth += 1
        if self.prefix_depth > NESTING:
            raise FatalError(limit_passed("the nesting of operators", NESTING, first.span))
        expr = self.prefixed(first)
        self.prefix_depth -= 1
        return expr

    def prefixed(self, prefix: Token | ast.Attribute | Prefix) -> ast.Expr:
        if isinstance(prefix, Token):
            if prefix.kind[0] == ".":
                return self.range(None, prefix)
            operand = self.operand()
            return ast.UnaryExpr(join(prefix.span, operand.span), prefix.kind, operand)
        if isinstance(prefix, ast.Attribute):
            operand = self.operand()
            if type(operand) is ast.AttributedExpr:
                operand.attrs.insert(0, prefix)
                return operand
            return ast.AttributedExpr(operand.span, [prefix], operand)
        if self.position == len(self.run):
            return prefix.apply(prefix.span, None)
        operand = self.expression(prefix.level)
        expr = prefix.apply(join(prefix.span, operand.span), operand)
        if type(expr) is ast.LetExpr:
            self.lets.append(expr)
        return expr

    def range(self, start: ast.Expr | None, operator: Token) -> ast.Expr:
        if operator.kind == "...":
            message = "`...` is not an operator"
            raise FatalError(error(None, message, operator.span, "a range is `..` or `..=`"))
        end = self.expression(RANGE + 1) if self.position < len(self.run) else None
        if end is None and operator.kind == "..=":
            raise FatalError(error("E0586", "an inclusive range needs an end", operator.span))
        span = _around(start.span if start else operator.span, operator, (end or operator).span)
        return ast.RangeExpr(span, start, end, operator.kind == "..=")


def _around(left: Span, operator: Token, right: Span) -> Span:
    """Spans an operation. In a macro's `$a + $b` only the operator says where that is."""
    middle = operator.span
    first = left if left.context is middle.context else middle
    return join(first, right if right.context is middle.context else middle)


def _binary(left: ast.Expr, operator: Token, right: ast.Expr, level: int) -> ast.Expr:
    span = _around(left.span, operator, right.span)
    if operator.kind == "<-":
        diagnostic = error(None, "`<-` is not an operator", operator.span)
        raise FatalError(diagnostic.suggest("to compare, add a space", operator.span, "< -"))
    if level != ASSIGN:
        return ast.BinaryExpr(span, operator.kind, operator.span, left, right)
    if operator.kind == "=":
        return ast.AssignExpr(span, operator.span, left, right)
    return ast.AssignOpExpr(span, operator.kind[:-1], operator.span, left, right)


def _conjuncts(expr: ast.Expr) -> set[ast.Expr]:
    found = set()
    while type(expr) is ast.BinaryExpr and expr.op == "&&":
        found.add(expr.right)
        expr = expr.left
    return found | {expr}


def _misplaced_let(span: Span) -> Diagnostic:
    return error(None, "expected an expression, found `let`", span).note(
        "`let` tests a pattern only in a condition or guard, alone or joined by `&&`"
    )


def _chained(first: Token, second: Token) -> Diagnostic:
    if _LEVELS[first.kind] == RANGE:
        return error(None, f"a range before `{second.kind}` needs parentheses", second.span)
    diagnostic = error(None, "comparisons cannot be chained", first.span)
    diagnostic.label(second.span, primary=True)
    if (first.kind, second.kind) == ("<", ">"):
        return diagnostic.help("in an expression, generic arguments are written `::<...>`")
    return diagnostic.help("join two comparisons with `&&`")
