"""Writes items from Rust text, with pieces of the user's own syntax put in."""

from __future__ import annotations

from typing import Any

from oxidec.diagnostics.span import NO_SPAN, Expansion, Span, SyntaxContext
from oxidec.parser import ast
from oxidec.parser.derive.generics import copy_syntax
from oxidec.parser.parse import parse_fragment
from oxidec.parser.quote import Quoter, Trees
from oxidec.resolve.defs import Def
from oxidec.resolve.library import library_crate


class Template:
    """In its text, `@name` is `name` in the module `generated` of the library crate."""

    def __init__(self, crate: str, macro: str, origin: Def) -> None:
        expansion = Expansion(macro, origin.span, library_crate(crate).root, 1)
        self._quote = Quoter(Span(NO_SPAN.file, 0, 0, SyntaxContext(expansion, None)))
        self._sink = origin.crate.sink
        self._types: dict[str, ast.Type] = {}

    def type(self, written: ast.Type) -> str:
        """Text that stands for one of the user's types."""
        name = f"__Type{len(self._types)}"
        self._types[name] = written
        return name

    def item(self, text: str, like: ast.Fn | None = None, **parts: Trees) -> Any:
        """The item takes the generic parameters of `like`, with their bounds, between its own
        lifetimes and its own types."""
        trees = self._quote(text.replace("@", "$crate::generated::"), **parts)
        parsed = parse_fragment("item", trees, self._quote.span, self._sink)
        item = copy_syntax(parsed, self._users_type)
        if like is not None:
            own, item.generics = item.generics, copy_syntax(like.generics)
            lifetimes = [param for param in own.params if type(param) is ast.LifetimeParam]
            item.generics.params = [
                *lifetimes,
                *item.generics.params,
                *own.params[len(lifetimes) :],
            ]
            item.generics.predicates += own.predicates
        return item

    def _users_type(self, node: object) -> ast.Type | None:
        ident = node.path.as_ident if type(node) is ast.PathType else None
        return copy_syntax(self._types.get(ident.name)) if ident else None


def named(ty: ast.Type | None) -> tuple[str, list[ast.Type]]:
    """The last name of a path type, and its type arguments."""
    if type(ty) is not ast.PathType:
        return "", []
    segment = ty.path.segments[-1]
    arguments = segment.args.args if segment.args else []
    return segment.ident.name, [each for each in arguments if isinstance(each, ast.Type)]
