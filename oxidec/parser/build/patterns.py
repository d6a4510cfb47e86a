"""Builders for patterns.

A `RestPat` that leaves here is an element of a tuple, tuple struct or slice, and the only one.
"""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import DiagnosticSink, error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.parser.build.common import Attrs, reports
from oxidec.parser.tokens import Token


def _is_rest(pat: ast.Pat) -> bool:
    """Whether `pat` is `..` or `name @ ..`."""
    return type(pat.subpattern if type(pat) is ast.IdentPat else pat) is ast.RestPat


def refuse_rest(sink: DiagnosticSink, pat: ast.Pat) -> ast.Pat:
    """Checks a pattern that stands for exactly one value."""
    if not _is_rest(pat):
        return pat
    diagnostic = error(None, "`..` is not allowed here", pat.span)
    sink.emit(diagnostic.note("it stands for elements of a tuple, tuple struct or slice"))
    return _without_rest(pat)


def _without_rest(pat: ast.Pat) -> ast.Pat:
    if type(pat) is not ast.IdentPat:
        return ast.ErrorPat(pat.span)
    pat.subpattern = ast.ErrorPat(pat.span)
    return pat


def _elements(sink: DiagnosticSink, elements: list[ast.Pat], *, is_slice: bool) -> list[ast.Pat]:
    checked = []
    has_rest = False
    for element in elements:
        if not _is_rest(element):
            checked.append(element)
        elif has_rest:
            sink.emit(error(None, "a pattern can have only one `..`", element.span))
            if type(element) is ast.IdentPat:
                checked.append(_without_rest(element))
        elif type(element) is ast.IdentPat and not is_slice:
            sink.emit(error(None, "only a slice pattern can bind its `..`", element.span))
            checked += [_without_rest(element), ast.RestPat(element.span)]
            has_rest = True
        else:
            checked.append(element)
            has_rest = True
    return checked


@reports
def or_pat(sink: DiagnosticSink, span: Span, first: ast.Pat, others: list[ast.Pat]) -> ast.OrPat:
    return ast.OrPat(span, [refuse_rest(sink, pat) for pat in (first, *others)])


@reports
def range_pat(
    sink: DiagnosticSink, span: Span, start: ast.Expr | None, operator: Token, end: ast.Expr | None
) -> ast.Pat:
    if operator.kind != ".." and end is None:
        sink.emit(error("E0586", "an inclusive range needs an end", operator.span))
        return ast.ErrorPat(span)
    if operator.kind == "...":
        diagnostic = error("E0783", "`...` is no longer a range pattern", span)
        sink.emit(diagnostic.suggest("an inclusive range is written", operator.span, "..="))
    return ast.RangePat(span, start, end, operator.kind != "..")


@reports
def range_to_pat(sink: DiagnosticSink, span: Span, operator: Token, end: ast.Expr) -> ast.Pat:
    return range_pat(sink, span, None, operator, end)


@reports
def expr_pat(sink: DiagnosticSink, span: Span, expr: ast.Expr) -> ast.Pat:
    """An `$expr` where a pattern goes."""
    match expr:
        case ast.PathExpr():
            return ast.PathPat(expr.span, expr.path)
        case ast.LitExpr() | ast.UnaryExpr(op="-", operand=ast.LitExpr()) | ast.MacroExpr():
            return ast.LitPat(expr.span, expr)
        case ast.ErrorExpr():
            return lit_pat(span, expr)
    sink.emit(error(None, "only a literal or a path can serve as a pattern", expr.span))
    return ast.ErrorPat(span)


def lit_pat(span: Span, expr: ast.Expr) -> ast.Pat:
    is_reported = type(expr) is ast.ErrorExpr and expr.unreported is None
    return ast.ErrorPat(span) if is_reported else ast.LitPat(expr.span, expr)


def path_pat(span: Span, path: ast.Path) -> ast.Pat:
    ident = path.as_ident
    if ident is None or ident.name == "Self":
        return ast.PathPat(path.span, path)
    return ast.IdentPat(ident.span, ident)


def plain_binding(span: Span, ident: ast.Ident, subpattern: ast.Pat) -> ast.IdentPat:
    return ast.IdentPat(span, ident, False, False, subpattern)


def mut_binding(
    span: Span, mut: Token, ident: ast.Ident, subpattern: ast.Pat | None
) -> ast.IdentPat:
    return ast.IdentPat(span, ident, False, True, subpattern)


def ref_binding(
    span: Span, mut: Token | None, ident: ast.Ident, subpattern: ast.Pat | None
) -> ast.IdentPat:
    return ast.IdentPat(span, ident, True, mut is not None, subpattern)


@reports
def ref_pat(sink: DiagnosticSink, span: Span, mut: Token | None, pat: ast.Pat) -> ast.RefPat:
    return ast.RefPat(span, mut is not None, refuse_rest(sink, pat))


def parenthesized_pat(span: Span, pat: ast.Pat) -> ast.Pat:
    if type(pat) is ast.RestPat:
        return ast.TuplePat(span, [pat])
    if type(pat) is ast.OrPat:
        pat.span = span
    return pat


@reports
def tuple_pat(sink: DiagnosticSink, span: Span, elements: list[ast.Pat]) -> ast.TuplePat:
    return ast.TuplePat(span, _elements(sink, elements, is_slice=False))


@reports
def slice_pat(sink: DiagnosticSink, span: Span, elements: list[ast.Pat]) -> ast.SlicePat:
    return ast.SlicePat(span, _elements(sink, elements, is_slice=True))


@reports
def tuple_struct_pat(
    sink: DiagnosticSink, span: Span, path: ast.Path, elements: list[ast.Pat]
) -> ast.TupleStructPat:
    return ast.TupleStructPat(span, path, _elements(sink, elements, is_slice=False))


@reports
def struct_pat(
    sink: DiagnosticSink, span: Span, path: ast.Path, entries: list[ast.PatField | Token]
) -> ast.StructPat:
    for entry in entries[:-1]:
        if type(entry) is Token:
            sink.emit(error(None, "`..` goes after the last field", entry.span))
    fields = [entry for entry in entries if type(entry) is ast.PatField]
    return ast.StructPat(span, path, fields, len(fields) < len(entries))


@reports
def pat_field(
    sink: DiagnosticSink, span: Span, attrs: Attrs, ident: ast.Ident, pat: ast.Pat
) -> ast.PatField:
    return ast.PatField(span, attrs or [], ident, refuse_rest(sink, pat))


def shorthand_pat_field(
    span: Span, attrs: Attrs, ref: Token | None, mut: Token | None, ident: ast.Ident
) -> ast.PatField:
    pat = ast.IdentPat(span, ast.Ident(ident.span, ident.name), ref is not None, mut is not None)
    return ast.PatField(span, attrs or [], ident, pat, True)


def rest_field(span: Span, attrs: Attrs, dots: Token) -> Token:
    return dots
