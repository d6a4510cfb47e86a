"""Where a fragment of each kind may begin, and where it ends.

As in rustc, the first token decides. Once a fragment has begun, a syntax error in it is the
call's error, and no later rule is tried.
"""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import FatalError, error
from oxidec.diagnostics.span import Span
from oxidec.parser.automaton import Refusal, can_start, longest_prefix
from oxidec.parser.literals import is_literal
from oxidec.parser.meta import split_path
from oxidec.parser.syntax_errors import unexpected
from oxidec.parser.terminals import Terminal, flatten, split
from oxidec.parser.tokens import (
    IDENT,
    LIFETIME,
    LITERAL,
    RAW_IDENT,
    Fragment,
    Group,
    Token,
    TokenTree,
    is_word,
    span_of,
    unwrapped,
)

_GRAMMAR_KINDS = {"expr_2021": "expr"}
_OPAQUE_KINDS = {"expr_2021": "$expr", "pat_param": "$pat"}
_WHOLE_OPERANDS = (LITERAL, "$expr", "$literal")
_TERMINATORS = (",", ";", "=>")


def may_begin(kind: str, trees: list[TokenTree], position: int) -> bool:
    tree = trees[position]
    match kind:
        case "tt" | "item" | "stmt":
            return True
        case "ident":
            return tree.kind == RAW_IDENT or (tree.kind == IDENT and not is_word(tree, "_"))
        case "lifetime":
            return tree.kind == LIFETIME
        case "literal":
            return tree.kind == "-" or _is_signed_literal(unwrapped([tree]))
        case "block":
            return tree.kind in ("{", "$block")
        case "meta" | "path":
            return tree.kind in (IDENT, RAW_IDENT, "::", "$path", "$meta", "$ty")
        case "vis":
            is_word_like = tree.kind in (",", IDENT, RAW_IDENT, LIFETIME)
            return is_word_like or type(tree) is Fragment or _starts("ty", trees, position)
        case "expr":
            return not is_word(tree, "let") and _starts("expr", trees, position)
        case "expr_2021":
            is_newer = is_word(tree, "_") or is_word(tree, "const")
            return not is_newer and may_begin("expr", trees, position)
    return _starts(kind, trees, position)


def _is_signed_literal(trees: list[TokenTree]) -> bool:
    match trees:
        case [Token() as token] | [Token(kind="-"), Token() as token]:
            return is_literal(token)
    return False


def _starts(kind: str, trees: list[TokenTree], position: int) -> bool:
    tree = trees[position]
    if type(tree) is Group:
        return can_start(kind, tree.kind)
    terminals: list[Terminal] = []
    flatten(trees, terminals, position, position + 1)
    if not terminals:
        return False
    if terminals[0][0] == "const":
        # Edition 2021's macros put a rule for `const NAME` after one for an expression.
        return kind == "expr" and [t.kind for t in trees[position + 1 : position + 2]] == ["{"]
    pieces = split(terminals[0]) if tree.kind != "||" or kind == "expr" else None
    return can_start(kind, (pieces or terminals)[0][0])


def take(kind: str, trees: list[TokenTree], start: int) -> tuple[TokenTree, list[TokenTree], int]:
    """The fragment at `start`, then the trees and the position to go on from.

    Those trees are a copy if the fragment ended inside a token such as `>>`.
    """
    if kind in ("tt", "ident", "lifetime"):
        return trees[start], trees, start + 1
    end, pieces = _end(kind, trees, start)
    if pieces is not None:
        trees = [*trees[:end], *pieces, *trees[end + 1 :]]
        end += 1
    matched = trees[start:end]
    opaque = _OPAQUE_KINDS.get(kind) or f"${kind}"
    match matched:
        case [Fragment() as whole] if whole.kind == opaque or kind in ("path", "literal", "meta"):
            matched = whole.trees
    span = span_of(matched) if matched else trees[start].span
    return Fragment(span, opaque, matched), trees, end


def expression_end(trees: list[TokenTree], start: int) -> int:
    """Where the expression at `start` ends. Raises `FatalError` if there is none."""
    return _end("expr", trees, start)[0]


def _end(kind: str, trees: list[TokenTree], start: int) -> tuple[int, tuple[Token, Token] | None]:
    first = trees[start]
    is_alone = start + 1 == len(trees) or trees[start + 1].kind in _TERMINATORS
    if is_alone and kind.startswith("expr") and first.kind in _WHOLE_OPERANDS:
        return start + 1, None
    if kind == "literal":
        end = start + 1 + (first.kind == "-")
        if not _is_signed_literal(unwrapped(trees[start:end])):
            raise FatalError(error(None, "expected a literal", span_of(trees[start:end])))
        return end, None
    if kind == "meta":
        return _meta_end(trees, start), None
    if kind == "vis" and not is_word(first, "pub"):
        return start + (first.kind == "$vis"), None
    if kind == "path" and type(first) is Fragment and first.kind == "$ty":
        if _end(kind, first.trees, 0)[0] < len(first.trees):
            raise FatalError(error(None, "expected a path, found a type", first.span))
        return start + 1, None
    try:
        return longest_prefix(_GRAMMAR_KINDS.get(kind, kind), trees, start)
    except Refusal as refusal:
        raise _syntax_error(refusal, trees[-1].span) from None


def _syntax_error(refusal: Refusal, last: Span) -> FatalError:
    end = ("END", Token(last.last_character(), "END", "the end of the macro's arguments"))
    return FatalError(unexpected(refusal.stack, refusal.terminal or end))


def _meta_end(trees: list[TokenTree], start: int) -> int:
    first = trees[start]
    if first.kind == "$meta":
        return start + 1
    end = start + 1
    if type(first) is not Fragment:
        while end < len(trees) and "::" in (trees[end].kind, trees[end - 1].kind):
            end += 1
    path, rest = split_path(unwrapped(trees[start:end]))
    if path is None or rest:
        raise FatalError(error(None, "expected the name of an attribute", first.span))
    if end < len(trees) and type(trees[end]) is Group:
        return end + 1
    if end + 1 < len(trees) and trees[end].kind == "=":
        return expression_end(trees, end + 1)
    return end
