"""Writes out a rule's right side.

Every token that the macro itself wrote gets this expansion's mark, which is all of hygiene as far
as this layer goes. What the caller wrote passes through untouched.
"""

from __future__ import annotations

from typing import Any

from oxidec.diagnostics.diagnostic import FatalError, error, limit_passed
from oxidec.diagnostics.span import Expansion, Span, SyntaxContext
from oxidec.parser.macro_rules.matching import Binding
from oxidec.parser.macro_rules.syntax import Delimited, Piece, Repetition, Substitution
from oxidec.parser.tokens import Fragment, Group, Token, TokenTree
from oxidec.support.limits import EXPANDED_TOKENS

_COST_OF_A_CALL = 24
"""Charged beside its tokens, since a call takes about as long as that many of them."""


class TokenBudget:
    """What is left of the tokens that macros may produce. Once `is_spent`, stop expanding."""

    def __init__(self) -> None:
        self.remaining = EXPANDED_TOKENS
        self.is_spent = False

    def spend(self, count: int, expansion: Expansion) -> None:
        self.remaining -= count
        if self.remaining < 0:
            self.is_spent = True
            what = f"with `{expansion.macro_name}!`, the count of tokens that macros produce"
            raise FatalError(
                limit_passed(what, EXPANDED_TOKENS, expansion.call_site.source_callsite())
            )


def transcribe(
    template: list[Piece], bindings: list[Binding], expansion: Expansion, budget: TokenBudget
) -> list[TokenTree]:
    budget.spend(_COST_OF_A_CALL, expansion)
    trees: list[TokenTree] = []
    _Transcriber(expansion, budget).write(template, bindings, trees)
    return trees


def _size(trees: list[TokenTree]) -> int:
    """Counts shared trees at each use, since each will be parsed."""
    return len(trees) + sum([_size(tree.trees) for tree in trees if not isinstance(tree, Token)])


class _Transcriber:
    def __init__(self, expansion: Expansion, budget: TokenBudget) -> None:
        self.expansion = expansion
        self.budget = budget
        self.contexts: dict[SyntaxContext | None, SyntaxContext] = {}

    def mark(self, span: Span) -> Span:
        context = self.contexts.get(span.context)
        if context is None:
            context = self.contexts[span.context] = SyntaxContext(self.expansion, span.context)
        return Span(span.file, span.lo, span.hi, context)

    def write(self, pieces: list[Piece], bindings: list[Any], out: list[TokenTree]) -> None:
        self.budget.spend(len(pieces) or 1, self.expansion)
        for piece in pieces:
            if type(piece) is Token:
                out.append(Token(self.mark(piece.span), piece.kind, piece.text))
            elif type(piece) is Delimited:
                inside: list[TokenTree] = []
                self.write(piece.pieces, bindings, inside)
                out.append(Group(self.mark(piece.span), piece.kind, inside))
            elif type(piece) is Substitution:
                out.append(self.substitute(piece, bindings[piece.variable.index]))
            elif type(piece) is Repetition:
                self.repeat(piece, bindings, out)
            elif type(piece) is Fragment:
                self.budget.spend(_size(piece.trees), self.expansion)
                out.append(self.marked(piece))

    def marked(self, tree: TokenTree) -> TokenTree:
        """A fragment in the body of a macro that a macro defined is that body's own text."""
        if isinstance(tree, Token):
            return Token(self.mark(tree.span), tree.kind, tree.text)
        return type(tree)(self.mark(tree.span), tree.kind, [*map(self.marked, tree.trees)])

    def substitute(self, piece: Substitution, value: Binding) -> TokenTree:
        if isinstance(value, list):
            message = f"`${piece.variable.name}` repeats, so it needs a `$(...)*` around it"
            raise FatalError(error(None, message, piece.span))
        if isinstance(value, Token):
            return value
        self.budget.spend(_size(value.trees), self.expansion)
        if isinstance(value, Fragment) and piece.variable.fragment != "tt":
            return Fragment(self.mark(piece.span), value.kind, value.trees)
        return value

    def repeat(self, piece: Repetition, bindings: list[Any], out: list[TokenTree]) -> None:
        repeating = [v.index for v in piece.variables if type(bindings[v.index]) is list]
        count = _repeat_count(piece, [len(bindings[index]) for index in repeating])
        match piece:
            case Repetition(pieces=[Substitution(variable=only)], separator=None) if (
                only.fragment == "tt" and count and type(bindings[only.index][0]) is not list
            ):
                self.budget.spend(_size(bindings[only.index]), self.expansion)
                out += bindings[only.index]
                return
        current = bindings.copy()
        for turn in range(count):
            if turn and (separator := piece.separator):
                out.append(Token(self.mark(separator.span), separator.kind, separator.text))
            for index in repeating:
                current[index] = bindings[index][turn]
            self.write(piece.pieces, current, out)


def _repeat_count(piece: Repetition, lengths: list[int]) -> int:
    if not lengths:
        message = "this repetition holds no metavariable that repeats at its depth"
    elif min(lengths) != max(lengths):
        message = f"the metavariables here repeat {min(lengths)} and {max(lengths)} times"
    elif lengths[0] == 0 and piece.operator == "+":
        message = "a `+` repetition must repeat at least once"
    else:
        return lengths[0]
    raise FatalError(error(None, message, piece.span))
