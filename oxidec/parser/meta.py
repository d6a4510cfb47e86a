"""Reads attributes from their tokens: the path, and the conventional meta items after it."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import FatalError, error
from oxidec.diagnostics.span import Span
from oxidec.parser.ast import Attribute, Ident, Lit, MetaItem, Path, PathSegment
from oxidec.parser.literals import single_literal
from oxidec.parser.tokens import (
    Group,
    TokenTree,
    is_word,
    name_of,
    span_of,
    split_at_commas,
    unwrapped,
)


def parse_attribute(trees: list[TokenTree], span: Span, *, is_inner: bool) -> Attribute:
    """Reads what stands between the brackets. Raises `FatalError` if it is malformed."""
    match trees := unwrapped(trees):
        case [word, Group(kind="(") as group] if is_word(word, "unsafe"):
            attribute = parse_attribute(group.trees, span, is_inner=is_inner)
            attribute.is_unsafe = True
            return attribute
    path, args = split_path(trees)
    if path is None:
        raise FatalError(error(None, "an attribute starts with a name", span))
    if not _are_arguments(args):
        message = "expected `(...)`, `= value` or nothing after an attribute's name"
        raise FatalError(error(None, message, args[-1].span))
    return Attribute(span, path, args, is_inner)


def _are_arguments(trees: list[TokenTree]) -> bool:
    if len(trees) == 1:
        return type(trees[0]) is Group
    return not trees or trees[0].kind == "="


def split_path(trees: list[TokenTree]) -> tuple[Path | None, list[TokenTree]]:
    """The path without generic arguments that `trees` start with, if any, and what follows."""
    is_global = bool(trees) and trees[0].kind == "::"
    segments = []
    position, end = int(is_global), 0
    while position < len(trees) and (name := name_of(trees[position])) is not None:
        span = trees[position].span
        segments.append(PathSegment(span, Ident(span, name)))
        end = position + 1
        if end == len(trees) or trees[end].kind != "::":
            break
        position += 2
    if not segments:
        return None, trees
    return Path(span_of(trees[:end]), segments, is_global), trees[end:]


def attribute_meta(attribute: Attribute) -> MetaItem:
    return _named(attribute.span, attribute.path.text, attribute.args)


def meta_item(trees: list[TokenTree], fallback: Span) -> MetaItem:
    """Reads one entry of a list. `fallback` places an empty one."""
    trees = unwrapped(trees)
    span = span_of(trees) if trees else fallback
    literal = _literal(trees)
    path, args = split_path(trees)
    if literal is not None or path is None or not _are_arguments(args):
        return MetaItem(span, "", literal, None, trees)
    return _named(span, path.text, args)


def _named(span: Span, name: str, args: list[TokenTree]) -> MetaItem:
    match args:
        case [Group() as group]:
            items = [meta_item(entry, group.span) for entry in split_at_commas(group.trees)]
            return MetaItem(span, name, None, items, group.trees)
    return MetaItem(span, name, _literal(args[1:]), None, args[1:])


def _literal(trees: list[TokenTree]) -> Lit | None:
    """A malformed literal counts as none, which whoever wanted one reports."""
    try:
        return single_literal(trees)
    except FatalError:
        return None
