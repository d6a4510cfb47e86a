"""Parses a file, or the tokens that a macro expanded to. Errors go to the sink, never up."""

from __future__ import annotations

from functools import cache
from typing import Any

from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError, error
from oxidec.diagnostics.span import SourceFile, Span
from oxidec.parser import ast
from oxidec.parser.build import common, expressions, items, patterns, precedence, types
from oxidec.parser.engine import Builder, Parser, Reduction, bind_builders
from oxidec.parser.lexer import tokenize
from oxidec.parser.terminals import Terminal, flatten
from oxidec.parser.tokens import Fragment, Token, TokenTree


def parse_file(file: SourceFile, sink: DiagnosticSink) -> ast.File:
    """A file that cannot be tokenized comes back as one `ErrorItem`."""
    span = Span(file, 0, len(file.text))
    try:
        trees = tokenize(file, sink)
        end = Token(
            trees[-1].span.last_character() if trees else span, "END", "the end of the file"
        )
        parsed: ast.File = _parse("file", trees, end, sink)
    except FatalError as failure:
        sink.emit(failure.diagnostic)
        return ast.File(span, [], [ast.ErrorItem(span, [], None, None)])
    parsed.span = span
    return parsed


def parse_fragment(kind: str, trees: list[TokenTree], span: Span, sink: DiagnosticSink) -> Any:
    """Parses all of `trees`, which the macro call at `span` gave.

    `items` and `stmts` give a list, and the grammar's other start kinds one node.
    """
    if kind == "expr" and len(trees) > 1 and trees[-1].kind == ";":
        *trees, semicolon = trees
        if not semicolon.span.file.is_library:
            message = "this macro is used as an expression, but ends with `;`"
            sink.emit(error("semicolon_in_expressions_from_macros", message, semicolon.span))
    end = Token(trees[-1].span.last_character() if trees else span, "END", "the end of the macro")
    try:
        return _parse(kind, trees, end, sink)
    except FatalError as failure:
        sink.emit(failure.diagnostic)
        return _error_node(kind, span)


def _parse(kind: str, trees: list[TokenTree], end: Token, sink: DiagnosticSink) -> Any:
    terminals: list[Terminal] = []
    flatten(trees, terminals, 0, len(trees))
    terminals.append(("END", end))
    return Parser(kind, terminals, sink).run(_reductions())


def _error_node(kind: str, span: Span) -> object:
    stmt = ast.ExprStmt(span, [], ast.ErrorExpr(span), False)
    item = ast.ErrorItem(span, [], None, None)
    nodes = {
        "expr": stmt.expr,
        "pat": ast.ErrorPat(span),
        "ty": ast.ErrorType(span),
        "stmt": stmt,
        "stmts": [stmt],
        "block": ast.Block(span, [stmt], []),
        "item": item,
        "items": [item],
        "path": common.name_path(ast.Ident(span, "_")),
        "vis": ast.Visibility(span),
    }
    return nodes[kind]


@common.reports
def _fragment(sink: DiagnosticSink, span: Span, fragment: Fragment) -> Any:
    kind = "expr" if fragment.kind == "$literal" else fragment.kind[1:]
    return parse_fragment(kind, fragment.trees, span, sink)


@common.reports
def _attributed_fragment(
    sink: DiagnosticSink, span: Span, attrs: common.Attrs, fragment: Fragment
) -> Any:
    """An item or statement that a macro passed on, perhaps with more attributes."""
    node = _fragment(sink, span, fragment)
    (node.item if type(node) is ast.ItemStmt else node).attrs[:0] = attrs or []
    return node


def find_builder(alias: str) -> Builder:
    own: dict[str, Builder] = {"fragment": _fragment, "attributed_fragment": _attributed_fragment}
    for module in (common, precedence, expressions, patterns, types, items):
        if hasattr(module, alias):
            own.setdefault(alias, getattr(module, alias))
    return own.get(alias) or getattr(ast, alias.title().replace("_", ""))


@cache
def _reductions() -> list[Reduction]:
    return bind_builders(cache(find_builder))
