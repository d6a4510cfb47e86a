"""`paste!`, with which the library names its families of instructions.

Inside it, `[<add_ $mode _f32>]` becomes one identifier, or one string if the first piece is a
string. A piece followed by `:lower` or `:upper` changes case.
"""

from __future__ import annotations

from oxidec.parser.builtin_macros.call import Call
from oxidec.parser.literals import parse_literal, string_token
from oxidec.parser.quote import Trees
from oxidec.parser.tokens import IDENT, LITERAL, Group, Token, name_of, unwrapped

_MODIFIERS = {"lower": str.lower, "upper": str.upper}


def paste(call: Call) -> Trees:
    return _paste_within(call, call.trees)


def _paste_within(call: Call, trees: Trees) -> Trees:
    pasted: Trees = []
    for tree in trees:
        match tree:
            case Token():
                pasted.append(tree)
            case Group(kind="[", trees=[Token(kind="<"), *pieces, Token(kind=">")]):
                pasted.append(_joined(call, tree, unwrapped(pieces)))
            case _:
                pasted.append(type(tree)(tree.span, tree.kind, _paste_within(call, tree.trees)))
    return pasted


def _joined(call: Call, group: Group, pieces: Trees) -> Token:
    texts: list[str] = []
    remaining = iter(pieces)
    for piece in remaining:
        if piece.kind == ":":
            modifier = _MODIFIERS.get(name_of(next(remaining, piece)) or "")
            if modifier is None or not texts:
                raise call.misuse("takes `:lower` or `:upper` after a piece", piece.span)
            texts[-1] = modifier(texts[-1])
        elif isinstance(piece, Token):
            texts.append(parse_literal(piece).value if _is_string(piece) else piece.text)
        else:
            raise call.misuse("joins only names and literals", piece.span)
    text = "".join(texts)
    if pieces and isinstance(pieces[0], Token) and _is_string(pieces[0]):
        return string_token(text, group.span)
    if not text.isidentifier():
        raise call.misuse(f"made `{text}`, which is not an identifier", group.span)
    return Token(group.span, IDENT, text)


def _is_string(token: Token) -> bool:
    return token.kind == LITERAL and token.text[0] in '"r'
