"""Builders for what all syntax shares: lists, names, attributes, paths and macro calls."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError, error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.parser.meta import parse_attribute
from oxidec.parser.tokens import Fragment, Group, Token, unwrapped

T = TypeVar("T")
Builder = TypeVar("Builder", bound=Callable[..., object])
Attrs = list[ast.Attribute] | None

REPORTING: set[Callable[..., object]] = set()


def reports(builder: Builder) -> Builder:
    """Marks a builder whose first parameter is the sink."""
    REPORTING.add(builder)
    return builder


def join(first: Span, last: Span) -> Span:
    """From `first` to `last`. Where a macro wrote just one of them, that one says more."""
    if first.context is last.context:
        if first.file is last.file and first.lo <= last.hi:
            return Span(first.file, first.lo, last.hi, first.context)
        return first
    return last if _depth(last) > _depth(first) else first


def _depth(span: Span) -> int:
    return span.context.expansion.depth + 1 if span.context else 0


def nothing(span: Span) -> None:
    return None


def empty_list(span: Span) -> list[Any]:
    return []


def list_of(span: Span, element: T) -> list[T]:
    return [element]


def pair(span: Span, first: T, second: T) -> list[T]:
    return [first, second]


def append(span: Span, elements: list[T], element: T) -> list[T]:
    elements.append(element)
    return elements


def append_separated(span: Span, elements: list[T], separator: Token, element: T) -> list[T]:
    elements.append(element)
    return elements


def prepend(span: Span, element: T, elements: list[T]) -> list[T]:
    return [element, *elements]


def spanned(span: Span, value: T) -> tuple[Span, T]:
    return span, value


def parenthesized(span: Span, inner: ast.Expr | ast.Type) -> ast.Expr | ast.Type:
    if span.context is inner.span.context:
        inner.span = span
    return inner


def underscore_name(span: Span) -> ast.Ident:
    return ast.Ident(span, "_")


def lifetime(span: Span, token: Token) -> ast.Lifetime:
    return ast.Lifetime(token.span, token.text)


@reports
def tuple_index(sink: DiagnosticSink, span: Span, tree: Token | Fragment) -> ast.Ident:
    match unwrapped([tree]):
        case [Token(text=text)] if text.isdigit() and len(text) < 10:
            return ast.Ident(span, text)
    sink.emit(error(None, "expected a field's name or number", span))
    return ast.Ident(span, "0")


@reports
def outer_attribute(sink: DiagnosticSink, span: Span, group: Group) -> ast.Attribute:
    return _attribute(sink, group, is_inner=False)


@reports
def inner_attribute(sink: DiagnosticSink, span: Span, group: Group) -> ast.Attribute:
    return _attribute(sink, group, is_inner=True)


def _attribute(sink: DiagnosticSink, group: Group, *, is_inner: bool) -> ast.Attribute:
    try:
        return parse_attribute(group.trees, group.span, is_inner=is_inner)
    except FatalError as failure:
        sink.emit(failure.diagnostic)
        inert = name_path(ast.Ident(group.span, "doc"))
        return ast.Attribute(group.span, inert, [], is_inner)


def name_path(ident: ast.Ident) -> ast.Path:
    return ast.Path(ident.span, [ast.PathSegment(ident.span, ident)])


def path_start(span: Span, colons: Token | None, ident: ast.Ident) -> ast.Path:
    return ast.Path(span, [ast.PathSegment(ident.span, ident)], colons is not None)


def self_path(span: Span, ident: ast.Ident) -> ast.Path:
    return name_path(ident)


def qualified_start(span: Span, ty: ast.Type, trait: ast.Path | None, ident: ast.Ident) -> ast.Path:
    prefix = trait.segments if trait else []
    segments = [*prefix, ast.PathSegment(ident.span, ident)]
    is_global = trait is not None and trait.is_global
    return ast.Path(span, segments, is_global, ast.QSelf(span, ty, len(prefix)))


def path_segment(span: Span, path: ast.Path, ident: ast.Ident) -> ast.Path:
    path.span = span
    path.segments.append(ast.PathSegment(ident.span, ident))
    return path


@reports
def path_arguments(
    sink: DiagnosticSink, span: Span, path: ast.Path, args: ast.GenericArgs
) -> ast.Path:
    segment = path.segments[-1]
    if segment.args is not None:
        sink.emit(error(None, "this name already has generic arguments", args.span))
    path.span = span
    segment.span = segment.span.to(args.span)
    segment.args = args
    return path


@reports
def macro_call(sink: DiagnosticSink, span: Span, path: ast.Path, args: Group) -> ast.MacroCall:
    for segment in path.segments:
        if segment.args is not None:
            sink.emit(error(None, "a macro's path takes no generic arguments", segment.args.span))
    return ast.MacroCall(span, path, args)
