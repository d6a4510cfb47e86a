"""Token trees as text, spaced as `stringify!` spaces them.

Tokens that touched in the source still touch. Others get one space, except where no one would
write it, such as before a comma.
"""

from __future__ import annotations

from collections.abc import Callable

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
_LIST_SEPARATORS = (",", ";", ":")
_TIGHT_OPERATORS = (".", "::", "..", "..=", "?", "!")
_SPACED_KEYWORDS = ("as", "const", "else", "if", "in", "let", "match", "move", "mut", "unsafe")


def print_tokens(trees: list[TokenTree]) -> str:
    parts = []
    for position, tree in enumerate(trees):
        if position and _needs_space(trees[position - 1], tree):
            parts.append(" ")
        parts.append(_print_tree(tree, print_tokens))
    return "".join(parts)


def _print_tree(tree: TokenTree, print_inside: Callable[[list[TokenTree]], str]) -> str:
    if isinstance(tree, Token):
        return f"r#{tree.text}" if tree.kind == RAW_IDENT else tree.text
    inside = print_inside(tree.trees)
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


def print_expression(trees: list[TokenTree]) -> str:
    """Spaced as a formatter would, whatever the source did: the text of a failed `assert!`."""
    text = ""
    follows_operand = in_parameters = False
    open_angles = 0
    for position, tree in enumerate(trees):
        kind, piece = tree.kind, _print_tree(tree, print_expression)
        if kind == "<" and (open_angles or not follows_operand):
            open_angles, follows_operand = open_angles + 1, False
        elif kind in (">", ">>") and open_angles:
            open_angles, follows_operand = max(open_angles - len(kind), 0), True
        elif kind == "|" and (in_parameters or not follows_operand):
            piece += " " * in_parameters
            in_parameters, follows_operand = not in_parameters, False
        elif kind in _LIST_SEPARATORS or (kind == "||" and not follows_operand):
            piece, follows_operand = piece + " ", False
        elif _is_punctuation(tree):
            is_infix = follows_operand and kind not in _TIGHT_OPERATORS
            piece = f" {piece} " if is_infix else piece
            follows_operand = kind == "?" or (kind == "!" and follows_operand)
        elif kind == IDENT and piece in _SPACED_KEYWORDS:
            piece, follows_operand = " " * follows_operand + piece + " ", False
        else:
            is_apart = follows_operand and kind not in ("(", "[")
            is_macro = position and trees[position - 1].kind == "!" and follows_operand
            if is_macro and isinstance(tree, Group):
                piece = _print_tree(tree, print_tokens)
            piece, follows_operand = " " * is_apart + piece, True
        text += piece
    return text.rstrip()
