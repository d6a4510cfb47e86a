"""Writes token trees from templates, for the built-in macros and derives."""

from __future__ import annotations

from functools import cache

from oxidec.diagnostics.diagnostic import DiagnosticSink
from oxidec.diagnostics.span import Expansion, SourceFile, Span, SyntaxContext
from oxidec.parser.lexer import tokenize
from oxidec.parser.literals import string_token
from oxidec.parser.tokens import (
    DOLLAR_CRATE,
    IDENT,
    LIFETIME,
    LITERAL,
    RAW_IDENT,
    Group,
    Token,
    TokenTree,
)

Trees = list[TokenTree]


class Quoter:
    """Makes tokens that point at `span` and carry one expansion's mark.

    So `$crate` means the crate that declares the built-in, and local names are hygienic.
    """

    def __init__(self, span: Span) -> None:
        self.span = span

    @staticmethod
    def of(expansion: Expansion) -> Quoter:
        call = expansion.call_site
        return Quoter(Span(call.file, call.lo, call.hi, SyntaxContext(expansion, None)))

    def at(self, place: Span) -> Quoter:
        """The same mark, with errors pointing at `place`."""
        return Quoter(Span(place.file, place.lo, place.hi, self.span.context))

    def __call__(self, template: str, /, **parts: Trees) -> Trees:
        """The tokens of `template`, with each `$name` replaced by that part."""
        return self._fill(_template_trees(template), parts)

    def string(self, value: str) -> Trees:
        return [string_token(value, self.span)]

    def name(self, text: str) -> Trees:
        """An identifier, even if it is spelled like a keyword; or a lifetime or a number."""
        kind = LIFETIME if text[0] == "'" else LITERAL if text[0].isdigit() else RAW_IDENT
        return [Token(self.span, kind, text)]

    def joined(self, separator: str, parts: list[Trees]) -> Trees:
        between = self(separator)
        return [tree for part in parts for tree in (*between, *part)][len(between) :]

    def _fill(self, template: Trees, parts: dict[str, Trees]) -> Trees:
        trees: Trees = []
        is_after_dollar = False
        for tree in template:
            if not isinstance(tree, Token):
                trees.append(Group(self.span, tree.kind, self._fill(tree.trees, parts)))
            elif is_after_dollar:
                is_crate = tree.text == "crate"
                trees += [Token(self.span, IDENT, DOLLAR_CRATE)] if is_crate else parts[tree.text]
            elif tree.kind != "$":
                trees.append(Token(self.span, tree.kind, tree.text))
            is_after_dollar = tree.kind == "$"
        return trees


@cache
def _template_trees(template: str) -> Trees:
    return tokenize(SourceFile("<built-in>", template, is_library=True), DiagnosticSink())
