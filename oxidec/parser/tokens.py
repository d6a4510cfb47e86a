"""Token trees: what the lexer makes, and what macros read and write.

Trees are never changed once made, so an expansion may share them freely. Every tree has a
`kind`, and the kinds of tokens, groups and fragments do not overlap.
"""

from __future__ import annotations

from typing import TypeAlias

from oxidec.diagnostics.span import Span
from oxidec.support.node import Node

IDENT = "ident"
"""Keywords, `_` and `$crate` too."""
RAW_IDENT = "raw_ident"
"""The text leaves out the `r#`."""
LIFETIME = "lifetime"
"""The text includes the quote."""
LITERAL = "literal"
"""The text is as written, with quotes and suffix. `true` and `false` are identifiers."""

DOLLAR_CRATE = "$crate"
CLOSERS = {"(": ")", "[": "]", "{": "}"}

_KEYWORDS = """_ as async await break const continue crate dyn else enum extern false fn for if impl
    in let loop match mod move mut pub ref return self Self static struct super trait true type
    unsafe use where while"""
_RESERVED = "abstract become box do final macro override priv try typeof unsized virtual yield"
KEYWORDS = frozenset(_KEYWORDS.split())
RESERVED_WORDS = frozenset(_RESERVED.split())
PATH_KEYWORDS = frozenset(("self", "Self", "super", "crate", DOLLAR_CRATE))


class Token(Node):
    """`kind` is one of the four above, or for punctuation the text itself, such as `>>=`."""

    span: Span
    kind: str
    text: str


class Group(Node):
    """`kind` is the opening delimiter, and `span` covers both delimiters."""

    span: Span
    kind: str
    trees: list[TokenTree]

    @property
    def open_span(self) -> Span:
        span = self.span
        return Span(span.file, span.lo, min(span.lo + 1, span.hi), span.context)

    @property
    def close_span(self) -> Span:
        return self.span.last_character()


class Fragment(Node):
    """What a metavariable matched, as one opaque tree. `kind` is `$expr`, `$ty` and so on.

    It holds tokens and no AST: each use is parsed anew, so that no two places in a program share
    a node for the resolver to write on. `ident`, `lifetime` and `tt` matches stay plain trees.
    `span` is the metavariable's place in the macro's body.
    """

    span: Span
    kind: str
    trees: list[TokenTree]


TokenTree: TypeAlias = Token | Group | Fragment


def is_word(tree: TokenTree, word: str) -> bool:
    """Whether `tree` is the keyword or identifier `word`, not written raw."""
    return type(tree) is Token and tree.text == word and tree.kind == IDENT


def name_of(tree: TokenTree) -> str | None:
    """The text of an identifier or keyword, raw or not."""
    return tree.text if type(tree) is Token and tree.kind in (IDENT, RAW_IDENT) else None


def span_of(trees: list[TokenTree]) -> Span:
    """Covers `trees`, which must not be empty."""
    return trees[0].span.to(trees[-1].span)


def split_at_commas(trees: list[TokenTree]) -> list[list[TokenTree]]:
    """Splits at each comma outside a group, and allows a trailing one. Not for expressions."""
    parts: list[list[TokenTree]] = [[]]
    for tree in trees:
        if tree.kind == ",":
            parts.append([])
        else:
            parts[-1].append(tree)
    return parts if parts[-1] else parts[:-1]


def unwrapped(trees: list[TokenTree]) -> list[TokenTree]:
    """`trees` with each fragment outside a group replaced by its contents."""
    flat: list[TokenTree] = []
    for tree in trees:
        if type(tree) is Fragment:
            flat += unwrapped(tree.trees)
        else:
            flat.append(tree)
    return flat
