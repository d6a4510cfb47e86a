"""Flattens token trees into the grammar's terminals.

One token of lookahead is not enough for Rust, so some tokens get their terminal from their
neighbours in the same group. The grammar's `%declare` lines list them.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from oxidec.diagnostics.span import NO_SPAN, Span
from oxidec.parser.ast import Ident
from oxidec.parser.tokens import (
    CLOSERS,
    IDENT,
    KEYWORDS,
    LIFETIME,
    LITERAL,
    PATH_KEYWORDS,
    RAW_IDENT,
    RESERVED_WORDS,
    Group,
    Token,
    TokenTree,
    is_word,
)

Terminal: TypeAlias = tuple[str, Any]
"""The grammar's name for it, and its value: an `Ident` for a name, else a token tree.

Both delimiters of a group have the whole group as their value.
"""

OFFSET_OF = "OFFSET_OF"
"""A token kind that no source text has."""

_NAMES = frozenset(("IDENT", "PATH_WORD", "SELF"))
_NOTHING = Token(NO_SPAN, "", "")

_PIECES = {
    "&&": ("&", "&"),
    "||": ("|", "|"),
    "<<": ("<", "<"),
    "ANGLE_ANGLE": ("ANGLE", "<"),
    ">>": (">", ">"),
    ">=": (">", "="),
    ">>=": (">", ">="),
}


def flatten(trees: list[TokenTree], out: list[Terminal], start: int, stop: int) -> int:
    """Appends the terminals of `trees[start:stop]`, and returns the position after them.

    That is past `stop` where the last terminal is made of several trees.
    """
    position = start
    while position < stop:
        tree: Any = trees[position]
        kind = tree.kind
        position += 1
        if kind == IDENT:
            word = tree.text
            terminal = _WORDS.get(word, "IDENT")
            if word in _CONTEXTUAL_WORDS:
                terminal = _CONTEXTUAL_WORDS[word](trees, position, out) or terminal
            out.append((terminal, Ident(tree.span, word) if terminal in _NAMES else tree))
        elif kind in CLOSERS:
            out.append((kind, tree))
            flatten(tree.trees, out, 0, len(tree.trees))
            out.append((CLOSERS[kind], tree))
        elif kind in _SPECIAL_KINDS:
            position = _SPECIAL_KINDS[kind](trees, position, out)
        else:
            out.append((_RENAMED_KINDS.get(kind, kind), tree))
    return position


def split(terminal: Terminal) -> tuple[Terminal, Terminal] | None:
    """The two pieces of a compound token such as `>>`, for where the whole is refused."""
    name, token = terminal
    if name not in _PIECES:
        return None
    first, second = _PIECES[name]
    span, text = token.span, token.text
    middle = min(span.lo + 1, span.hi)
    return (
        (first, Token(Span(span.file, span.lo, middle, span.context), text[0], text[0])),
        (second, Token(Span(span.file, middle, span.hi, span.context), text[1:], text[1:])),
    )


# Each function below gets the trees, the position after the token in question, and the terminals
# so far.


def _at(trees: list[TokenTree], position: int) -> TokenTree:
    return trees[position] if position < len(trees) else _NOTHING


def _word_at(trees: list[TokenTree], position: int) -> str | None:
    tree = _at(trees, position)
    return tree.text if type(tree) is Token and tree.kind == IDENT else None


def _is_name(tree: TokenTree) -> bool:
    return type(tree) is Token and (
        tree.kind == RAW_IDENT or (tree.kind == IDENT and tree.text not in _WORDS)
    )


def _previous(out: list[Terminal]) -> str:
    return out[-1][0] if out else ""


def _self(trees: list[TokenTree], position: int, out: list[Terminal]) -> str | None:
    return None if _at(trees, position).kind == "::" else "SELF"


def _crate(trees: list[TokenTree], position: int, out: list[Terminal]) -> str | None:
    return "EXTERN_CRATE" if _previous(out) == "extern" else None


def _mut(trees: list[TokenTree], position: int, out: list[Terminal]) -> str | None:
    return "BORROW_MUT" if _previous(out) in ("&", "&&", "LIFETIME") else None


def _else(trees: list[TokenTree], position: int, out: list[Terminal]) -> str | None:
    return None if _previous(out) in ("}", "BLOCK_FRAGMENT") else "LET_ELSE"


def _for(trees: list[TokenTree], position: int, out: list[Terminal]) -> str | None:
    opens_list = _at(trees, position).kind == "<"
    return "BINDER_FOR" if opens_list and _at(trees, position + 1).kind in (LIFETIME, ">") else None


def _pub(trees: list[TokenTree], position: int, out: list[Terminal]) -> str | None:
    group = _at(trees, position)
    if type(group) is not Group or group.kind != "(":
        return None
    word = _word_at(group.trees, 0)
    is_restriction = word == "in" or (len(group.trees) == 1 and word in ("crate", "self", "super"))
    return "RESTRICTED_PUB" if is_restriction else None


def _union(trees: list[TokenTree], position: int, out: list[Terminal]) -> str | None:
    return "UNION" if _is_name(_at(trees, position)) else None


def _auto(trees: list[TokenTree], position: int, out: list[Terminal]) -> str | None:
    return "AUTO" if _word_at(trees, position) == "trait" else None


def _safe(trees: list[TokenTree], position: int, out: list[Terminal]) -> str | None:
    return "SAFE" if _word_at(trees, position) in ("fn", "static") else None


def _raw(trees: list[TokenTree], position: int, out: list[Terminal]) -> str | None:
    is_keyword = _previous(out) in ("&", "&&") and _word_at(trees, position) in ("const", "mut")
    return "RAW" if is_keyword else None


def _raw_ident(trees: list[TokenTree], position: int, out: list[Terminal]) -> int:
    token: Any = trees[position - 1]
    out.append(("IDENT", Ident(token.span, token.text)))
    return position


def _lifetime(trees: list[TokenTree], position: int, out: list[Terminal]) -> int:
    is_label = _at(trees, position).kind == ":" and (
        _at(trees, position + 1).kind in ("{", "$block")
        or _word_at(trees, position + 1) in ("loop", "while", "for")
    )
    # In `where 'a: {` the brace opens the item's body.
    is_label = is_label and _previous(out) != "where"
    out.append(("LABEL" if is_label else "LIFETIME", trees[position - 1]))
    return position


def _dot(trees: list[TokenTree], position: int, out: list[Terminal]) -> int:
    is_call = _at(trees, position + 1).kind in ("(", "::") and _is_name(trees[position])
    dot, index = trees[position - 1], _at(trees, position)
    out.append(("METHOD_DOT" if is_call else ".", dot))
    if type(index) is not Token or index.kind != LITERAL or "." not in index.text:
        return position
    # In `pair.0.1` the lexer saw a float, and in `pair.0. 1` a float that ends with its dot.
    first, _, second = index.text.partition(".")
    out.append(("LITERAL", Token(index.span, LITERAL, first)))
    if not second:
        return _dot(trees, position + 1, out)
    out += [(".", dot), ("LITERAL", Token(index.span, LITERAL, second))]
    return position + 1


def _less(trees: list[TokenTree], position: int, out: list[Terminal]) -> int:
    token = trees[position - 1]
    previous = _previous(out)
    is_angle = previous in ("IDENT", "PATH_WORD") or (
        previous == "impl" and token.kind == "<" and _starts_parameters(trees, position)
    )
    if token.kind == "<<":
        out.append(("ANGLE_ANGLE" if is_angle else "<<", token))
        return position
    out.append(("ANGLE" if is_angle else "<", token))
    if token.kind == "<-":
        out.append(("-", Token(token.span.last_character(), "-", "-")))
    return position


def _starts_parameters(trees: list[TokenTree], position: int) -> bool:
    """Tells `impl<T> ...` from `impl <T as Trait>::Name ...`."""
    first = _at(trees, position)
    if first.kind in (">", "#", LIFETIME) or is_word(first, "const"):
        return True
    return _is_name(first) and _at(trees, position + 1).kind in (">", ",", ":", "=")


def _path_fragment(trees: list[TokenTree], position: int, out: list[Terminal]) -> int:
    """A `$path` is complete, so a `::name` after it gets a terminal that no rule takes."""
    out.append(("PATH_FRAGMENT", trees[position - 1]))
    if _at(trees, position).kind == "::" and _is_name(_at(trees, position + 1)):
        out.append(("STRAY_COLONS", trees[position]))
        return position + 1
    return position


def _bang(trees: list[TokenTree], position: int, out: list[Terminal]) -> int:
    previous = _previous(out)
    if previous in ("IDENT", "PATH_FRAGMENT") and _at(trees, position).kind in CLOSERS:
        out.append(_macro_arguments(trees[position]))
        return position + 1
    if previous == "MACRO_RULES":
        name: Any = trees[position]
        out += [("IDENT", Ident(name.span, name.text)), _macro_arguments(trees[position + 1])]
        return position + 2
    out.append(("!", trees[position - 1]))
    return position


def _macro_rules(trees: list[TokenTree], position: int, out: list[Terminal]) -> str | None:
    is_definition = (
        _at(trees, position).kind == "!"
        and _is_name(_at(trees, position + 1))
        and _at(trees, position + 2).kind in CLOSERS
    )
    return "MACRO_RULES" if is_definition else None


def _macro_arguments(group: TokenTree) -> Terminal:
    return "BRACED_MACRO_ARGS" if group.kind == "{" else "MACRO_ARGS", group


def _pound(trees: list[TokenTree], position: int, out: list[Terminal]) -> int:
    pound = trees[position - 1]
    is_inner = _at(trees, position).kind == "!"
    group = _at(trees, position + is_inner)
    if type(group) is not Group or group.kind != "[":
        out.append(("#", pound))
        return position
    whole = Group(pound.span.to(group.span), "[", group.trees)
    out.append(("INNER_ATTRIBUTE" if is_inner else "OUTER_ATTRIBUTE", whole))
    return position + is_inner + 1


def _visibility(trees: list[TokenTree], position: int, out: list[Terminal]) -> int:
    """A `$vis` that matched nothing is nothing."""
    fragment: Any = trees[position - 1]
    if fragment.trees:
        out.append(("VIS_FRAGMENT", fragment))
    return position


_WORDS = (
    {word: word for word in KEYWORDS | RESERVED_WORDS}
    | dict.fromkeys(PATH_KEYWORDS, "PATH_WORD")
    | {"true": "LITERAL", "false": "LITERAL"}
)
_CONTEXTUAL_WORDS: dict[str, Callable[[list[TokenTree], int, list[Terminal]], str | None]] = {
    "self": _self,
    "crate": _crate,
    "mut": _mut,
    "else": _else,
    "for": _for,
    "pub": _pub,
    "union": _union,
    "auto": _auto,
    "safe": _safe,
    "raw": _raw,
    "macro_rules": _macro_rules,
}
_SPECIAL_KINDS: dict[str, Callable[[list[TokenTree], int, list[Terminal]], int]] = {
    RAW_IDENT: _raw_ident,
    LIFETIME: _lifetime,
    ".": _dot,
    "<": _less,
    "<<": _less,
    "<-": _less,
    "!": _bang,
    "#": _pound,
    "$path": _path_fragment,
    "$vis": _visibility,
}
_RENAMED_KINDS = {
    LITERAL: "LITERAL",
    **{f"${kind}": f"{kind.upper()}_FRAGMENT" for kind in ("expr", "literal", "block", "stmt")},
    **{f"${kind}": f"{kind.upper()}_FRAGMENT" for kind in ("item", "ty", "pat")},
}
