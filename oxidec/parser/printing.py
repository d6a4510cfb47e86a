"""Token trees as text, spaced as `stringify!` spaces them.

Tokens that touched in the source still touch. Others get one space, except where no one would
write it, such as before a comma.
"""

from __future__ import annotations

from oxidec.parser.tokens import (
    CLOSERS,
    IDENT,
    KEYWORDS,
    LIFETIME,
    LITERAL,
    RAW_IDENT,
    Group,
    Token,
    TokenTree,
)

_WORD_KINDS = (IDENT, RAW_IDENT, LIFETIME, LITERAL)
_CALLED_KEYWORDS = ("fn", "Self", "pub")


def print_tokens(trees: list[TokenTree]) -> str:
    parts = []
    for position, tree in enumerate(trees):
        if position and _needs_space(trees[position - 1], tree):
            parts.append(" ")
        parts.append(_print_tree(tree))
    return "".join(parts)


def _print_tree(tree: TokenTree) -> str:
    if isinstance(tree, Token):
        return f"r#{tree.text}" if tree.kind == RAW_IDENT else tree.text
    inside = print_tokens(tree.trees)
    if not isinstance(tree, Group):
        return inside
    is_padded = tree.kind == "{" and tree.trees and tree.trees[0].span.lo != tree.span.lo + 1
    return f"{{ {inside} }}" if is_padded else f"{tree.kind}{inside}{CLOSERS[tree.kind]}"


def _is_punctuation(tree: TokenTree) -> bool:
    return isinstance(tree, Token) and tree.kind not in _WORD_KINDS


def _needs_space(left: TokenTree, right: TokenTree) -> bool:
    if left.span.hi == right.span.lo and left.span.file is right.span.file:
        return False
    if left.kind == ".":
        return _is_punctuation(right)
    if right.kind in (",", ";", "."):
        return _is_punctuation(left)
    if right.kind == "(" and isinstance(left, Token) and left.kind == IDENT:
        return left.text in KEYWORDS and left.text not in _CALLED_KEYWORDS
    return (left.kind, right.kind) not in (("#", "["), ("$", IDENT), (RAW_IDENT, "("))
