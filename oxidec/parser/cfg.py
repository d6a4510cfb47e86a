"""Conditional compilation: `cfg` predicates and `cfg_attr`."""

from __future__ import annotations

from typing import TypeAlias

from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError, error, unsupported
from oxidec.diagnostics.span import Span
from oxidec.parser.ast import Attribute, MetaItem
from oxidec.parser.meta import meta_item, parse_attribute
from oxidec.parser.tokens import Group, TokenTree, span_of, split_at_commas

Config: TypeAlias = frozenset[tuple[str, str | None]]
"""The options that are set: `("test", None)`, `("feature", "fast")`."""


def configure(attrs: list[Attribute], config: Config, sink: DiagnosticSink) -> bool:
    """Applies and removes each `cfg` and `cfg_attr`, and says whether their node stays."""
    position = 0
    while position < len(attrs):
        attr = attrs[position]
        name = attr.name
        if name not in ("cfg", "cfg_attr") or len(attr.path.segments) > 1:
            position += 1
            continue
        replacement: list[Attribute] = []
        try:
            if name == "cfg_attr":
                replacement = _conditional_attributes(attr, config)
            elif not evaluate(_arguments(attr), attr.span, config):
                return False
        except FatalError as failure:
            sink.emit(failure.diagnostic)
        attrs[position : position + 1] = replacement
    return True


def evaluate(trees: list[TokenTree], span: Span, config: Config) -> bool:
    """Whether the one predicate in `trees` holds. Raises `FatalError` if it is malformed."""
    entries = split_at_commas(trees)
    if len(entries) != 1:
        raise FatalError(error("E0805", "`cfg` takes exactly one predicate", span))
    return _holds(meta_item(entries[0], span), config)


def _arguments(attr: Attribute) -> list[TokenTree]:
    match attr.args:
        case [Group(kind="(") as group]:
            return group.trees
    raise FatalError(error("E0539", f"`{attr.name}` takes a list in parentheses", attr.span))


def _conditional_attributes(attr: Attribute, config: Config) -> list[Attribute]:
    trees = _arguments(attr)
    entries = split_at_commas(trees)
    if not all(entries) or not any(tree.kind == "," for tree in trees):
        raise FatalError(error(None, "write `cfg_attr(predicate, attribute, ...)`", attr.span))
    if not _holds(meta_item(entries[0], attr.span), config):
        return []
    return [parse_attribute(entry, span_of(entry), is_inner=attr.is_inner) for entry in entries[1:]]


def _holds(predicate: MetaItem, config: Config) -> bool:
    name, span = predicate.name, predicate.span
    if not name and predicate.value is not None and predicate.value.kind == "bool":
        return bool(predicate.value.value)
    if not name or "::" in name:
        raise FatalError(error("E0539", "a `cfg` predicate starts with a plain name", span))
    if predicate.items is None:
        if predicate.tokens and predicate.string is None:
            raise FatalError(error("E0539", "a `cfg` option's value is a string", span))
        return (name, predicate.string) in config
    if name in ("version", "target", "accessible"):
        raise FatalError(unsupported(f"`cfg({name}(...))`", span))
    if name not in ("all", "any", "not"):
        raise FatalError(error("E0537", f"`{name}` is not `all`, `any` or `not`", span))
    results = [_holds(operand, config) for operand in predicate.items]
    if name == "not" and len(results) != 1:
        raise FatalError(error("E0805", "`not` takes exactly one predicate", span))
    return all(results) if name == "all" else any(results) != (name == "not")
