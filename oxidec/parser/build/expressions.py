"""Builders for operands, prefix operators, statements and blocks."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError, error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.parser.build.common import Attrs, join, macro_call, name_path, reports
from oxidec.parser.build.patterns import refuse_rest
from oxidec.parser.build.precedence import COMPARE, LOOSEST, UNARY, Cast, Prefix
from oxidec.parser.literals import MeaninglessLiteral, parse_literal
from oxidec.parser.tokens import Group, Token

# Operators


def cast(span: Span, ty: ast.Type) -> Cast:
    return Cast(span, ty)


def borrow_prefix(span: Span, mut: Token | None) -> Prefix:
    return Prefix(span, UNARY, lambda whole, place: ast.BorrowExpr(whole, mut is not None, place))


def raw_borrow_prefix(span: Span, raw: Token, qualifier: Token) -> Prefix:
    is_mut = qualifier.text == "mut"
    return Prefix(span, UNARY, lambda whole, place: ast.BorrowExpr(whole, is_mut, place, True))


@reports
def let_prefix(sink: DiagnosticSink, span: Span, pat: ast.Pat) -> Prefix:
    pat = refuse_rest(sink, pat)
    return Prefix(span, COMPARE, lambda whole, scrutinee: ast.LetExpr(whole, pat, scrutinee))


def return_prefix(span: Span) -> Prefix:
    return Prefix(span, LOOSEST, ast.ReturnExpr)


def break_prefix(span: Span, name: ast.Label | None) -> Prefix:
    return Prefix(span, LOOSEST, lambda whole, value: ast.BreakExpr(whole, name, value))


def closure_head(
    span: Span, asynchronous: Token | None, move: Token | None, params: list[ast.Param]
) -> Prefix:
    def with_body(whole: Span, body: ast.Expr) -> ast.Expr:
        is_move, is_async = move is not None, asynchronous is not None
        return ast.ClosureExpr(whole, span, params, None, body, is_move, is_async)

    return Prefix(span, LOOSEST, with_body)


def closure_with_output(span: Span, head: Prefix, output: ast.Type, body: ast.Block) -> ast.Expr:
    closure = head.apply(span, ast.BlockExpr(body.span, body))
    assert type(closure) is ast.ClosureExpr
    closure.output = output
    closure.head_span = head.span.to(output.span)
    return closure


@reports
def param(
    sink: DiagnosticSink, span: Span, attrs: Attrs, pat: ast.Pat, ty: ast.Type | None
) -> ast.Param:
    return ast.Param(span, attrs or [], refuse_rest(sink, pat), ty)


# Operands


@reports
def literal(sink: DiagnosticSink, span: Span, token: Token) -> ast.Expr:
    try:
        return ast.LitExpr(span, parse_literal(token))
    except MeaninglessLiteral as failure:
        return ast.ErrorExpr(span, failure.diagnostic)
    except FatalError as failure:
        sink.emit(failure.diagnostic)
        return ast.ErrorExpr(span)


def negated(span: Span, minus: Token, operand: ast.Expr) -> ast.Expr:
    return operand if type(operand) is ast.ErrorExpr else ast.UnaryExpr(span, "-", operand)


def path_expr(span: Span, path: ast.Path) -> ast.PathExpr:
    return ast.PathExpr(path.span, path)


def self_expr(span: Span, ident: ast.Ident) -> ast.PathExpr:
    return ast.PathExpr(span, name_path(ident))


def label(span: Span, token: Token) -> ast.Label:
    return ast.Label(token.span, token.text)


def index_expr(span: Span, base: ast.Expr, index: tuple[Span, ast.Expr]) -> ast.IndexExpr:
    return ast.IndexExpr(span, base, index[1], index[0])


def method_name(span: Span, ident: ast.Ident, args: ast.GenericArgs | None) -> ast.PathSegment:
    return ast.PathSegment(span, ident, args)


def method_call(
    span: Span, receiver: ast.Expr, dot: Token, segment: ast.PathSegment, args: list[ast.Expr]
) -> ast.MethodCallExpr:
    return ast.MethodCallExpr(span, receiver, segment, args)


@reports
def macro_expr(sink: DiagnosticSink, span: Span, path: ast.Path, args: Group) -> ast.MacroExpr:
    return ast.MacroExpr(span, macro_call(sink, span, path, args))


def offset_of(span: Span, marker: Token, ty: ast.Type, fields: list[ast.Ident]) -> ast.Expr:
    return ast.OffsetOfExpr(span, ty, fields)


def struct_update(
    span: Span,
    path: ast.Path,
    fields: list[ast.ExprField] | None,
    dots: Token,
    base: ast.Expr | None,
) -> ast.StructExpr:
    return ast.StructExpr(span, path, fields or [], base, None if base else dots.span)


def expr_field(span: Span, attrs: Attrs, ident: ast.Ident, value: ast.Expr) -> ast.ExprField:
    return ast.ExprField(span, attrs or [], ident, value)


def shorthand_expr_field(span: Span, attrs: Attrs, ident: ast.Ident) -> ast.ExprField:
    value = ast.PathExpr(span, name_path(ast.Ident(ident.span, ident.name)))
    return ast.ExprField(span, attrs or [], ident, value, True)


# Blocks and control flow


def block(span: Span, attrs: Attrs, stmts: list[ast.Stmt]) -> ast.Block:
    return ast.Block(span, stmts, attrs or [])


def block_expr(span: Span, body: ast.Block) -> ast.BlockExpr:
    return ast.BlockExpr(body.span, body)


def labelled_block(span: Span, name: ast.Label, body: ast.Block) -> ast.BlockExpr:
    return ast.BlockExpr(span, body, name)


def unsafe_block(span: Span, body: ast.Block) -> ast.BlockExpr:
    return ast.BlockExpr(span, body, None, True)


def async_block(span: Span, move: Token | None, body: ast.Block) -> ast.AsyncBlockExpr:
    return ast.AsyncBlockExpr(span, body, move is not None)


def loop_expr(span: Span, name: ast.Label | None, body: ast.Block) -> ast.LoopExpr:
    return ast.LoopExpr(span, body, name)


def while_expr(
    span: Span, name: ast.Label | None, condition: ast.Expr, body: ast.Block
) -> ast.WhileExpr:
    return ast.WhileExpr(span, condition, body, name)


@reports
def for_expr(
    sink: DiagnosticSink,
    span: Span,
    name: ast.Label | None,
    pat: ast.Pat,
    iterable: ast.Expr,
    body: ast.Block,
) -> ast.ForExpr:
    return ast.ForExpr(span, refuse_rest(sink, pat), iterable, body, name)


def match_expr(
    span: Span, scrutinee: ast.Expr, attrs: Attrs, arms: list[ast.Arm], last: ast.Arm | None
) -> ast.MatchExpr:
    return ast.MatchExpr(span, scrutinee, [*arms, last] if last else arms)


@reports
def arm(
    sink: DiagnosticSink,
    span: Span,
    attrs: Attrs,
    pat: ast.Pat,
    guard: ast.Expr | None,
    body: ast.Expr,
) -> ast.Arm:
    return ast.Arm(span, attrs or [], refuse_rest(sink, pat), guard, body)


# Statements


def item_stmt(span: Span, item: ast.Item) -> ast.Stmt:
    if type(item) is ast.ErrorItem:
        return ast.ExprStmt(span, [], ast.ErrorExpr(span), False)
    return ast.ItemStmt(item.span, item)


def expr_stmt(span: Span, attrs: Attrs, expr: ast.Expr) -> ast.Stmt:
    if type(expr) is ast.MacroExpr:
        return ast.MacroStmt(span, attrs or [], expr.call, False)
    return ast.ExprStmt(span, attrs or [], expr, False)


@reports
def let_stmt(
    sink: DiagnosticSink,
    span: Span,
    attrs: Attrs,
    pat: ast.Pat,
    ty: ast.Type | None,
    init: ast.Expr | None,
) -> ast.LetStmt:
    if type(pat) is ast.OrPat and pat.span.context is span.context and not _is_enclosed(pat):
        sink.emit(error(None, "alternatives in a `let` need parentheses", pat.span))
    return ast.LetStmt(span, attrs or [], refuse_rest(sink, pat), ty, init)


def _is_enclosed(pat: ast.OrPat) -> bool:
    """Parentheses widen an or-pattern's span past its last alternative."""
    return pat.span.hi != pat.alternatives[-1].span.hi


@reports
def let_else_stmt(
    sink: DiagnosticSink,
    span: Span,
    attrs: Attrs,
    pat: ast.Pat,
    ty: ast.Type | None,
    init: ast.Expr,
    keyword: Token,
    otherwise: ast.Block,
) -> ast.LetStmt:
    stmt = let_stmt(sink, span, attrs, pat, ty, init)
    stmt.else_block = otherwise
    return stmt


def terminated(span: Span, stmt: ast.Stmt) -> ast.Stmt:
    """Adds the `;` that `span` ends with."""
    stmt.span = join(stmt.span, span) if stmt.span.context is span.context else stmt.span
    if isinstance(stmt, ast.ExprStmt | ast.MacroStmt):
        stmt.has_semicolon = True
    return stmt


def terminate_last(span: Span, stmts: list[ast.Stmt]) -> list[ast.Stmt]:
    """A `;` after a block, or after a statement that a macro passed on, or by itself."""
    match stmts[-1:]:
        case [ast.ExprStmt(has_semicolon=False) | ast.MacroStmt(has_semicolon=False) as last]:
            terminated(span, last)
    return stmts
