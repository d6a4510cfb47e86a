"""Reads the rules of a `macro_rules!` into pieces. A malformed rule raises `FatalError`."""

from __future__ import annotations

from typing import TypeAlias

from oxidec.diagnostics.diagnostic import FatalError, error, unsupported
from oxidec.diagnostics.span import Span, SyntaxContext
from oxidec.parser import ast
from oxidec.parser.lexer import is_doc_comment
from oxidec.parser.tokens import (
    DOLLAR_CRATE,
    IDENT,
    Fragment,
    Group,
    Token,
    TokenTree,
    is_word,
    name_of,
)
from oxidec.support.node import Node

FRAGMENT_KINDS = (
    *("block", "expr", "expr_2021", "ident", "item", "lifetime", "literal", "meta"),
    *("pat", "pat_param", "path", "stmt", "tt", "ty", "vis"),
)
_REPEAT_OPERATORS = ("*", "+", "?")


class Variable(Node):
    """A metavariable. `depth` counts the repetitions around its declaration."""

    span: Span
    name: str
    fragment: str
    index: int
    depth: int


class Substitution(Node):
    """A metavariable's use in a rule's right side."""

    span: Span
    variable: Variable


class Delimited(Node):
    span: Span
    kind: str
    pieces: list[Piece]


class Repetition(Node):
    """`variables` are all that are declared or used inside, at any depth."""

    span: Span
    pieces: list[Piece]
    separator: Token | None
    operator: str
    variables: list[Variable]


Piece: TypeAlias = Token | Fragment | Variable | Substitution | Delimited | Repetition


def _malformed(message: str, span: Span) -> FatalError:
    return FatalError(error(None, message, span))


def split_rules(item: ast.MacroRules) -> list[tuple[Group, Group]]:
    trees = item.body.trees
    if not trees:
        raise _malformed("a macro needs at least one rule", item.span)
    rules = []
    for start in range(0, len(trees), 4):
        match trees[start : start + 4]:
            case [Group() as left, Token(kind="=>"), Group() as right, *rest]:
                if rest and rest[0].kind != ";":
                    raise _malformed("expected `;` between two rules", rest[0].span)
                rules.append((left, right))
            case [Group(), Token(kind="=>"), wrong, *_]:
                raise _malformed("a rule's right side goes in brackets", wrong.span)
            case [Group(), wrong, *_] | [wrong, *_]:
                raise _malformed("a rule has the form `(pattern) => { tokens }`", wrong.span)
    return rules


class RuleReader:
    """Reads one rule: first its matcher, which declares the variables, then its template."""

    def __init__(self, edition: int) -> None:
        self.edition = edition
        self.variables: dict[tuple[str, SyntaxContext | None], Variable] = {}
        self._is_matcher = True

    def matcher(self, trees: list[TokenTree]) -> list[Piece]:
        return self._pieces(trees, 0, [])

    def template(self, trees: list[TokenTree]) -> list[Piece]:
        self._is_matcher = False
        return self._pieces(trees, 0, [])

    def _pieces(self, trees: list[TokenTree], depth: int, seen: list[Variable]) -> list[Piece]:
        """Adds the variables that it meets to `seen`."""
        pieces: list[Piece] = []
        rest = trees[::-1]
        while rest:
            tree = rest.pop()
            if isinstance(tree, Group):
                pieces.append(
                    Delimited(tree.span, tree.kind, self._pieces(tree.trees, depth, seen))
                )
            elif tree.kind == "$" and rest:
                pieces += self._after_dollar(tree, rest, depth, seen)
            elif self._is_matcher and is_doc_comment(tree):
                del rest[-2 if rest[-1].kind == "!" else -1 :]
            else:
                pieces.append(tree)
        return pieces

    def _after_dollar(
        self, dollar: Token | Fragment, rest: list[TokenTree], depth: int, seen: list[Variable]
    ) -> list[Piece]:
        tree = rest.pop()
        span = dollar.span.to(tree.span)
        if isinstance(tree, Group) and tree.kind == "(":
            repetition = self._repetition(span, tree, rest, depth)
            seen += repetition.variables
            return [repetition]
        if tree.kind in ("{", "$") and not self._is_matcher:
            raise FatalError(unsupported("metavariable expressions", span))
        if not isinstance(tree, Token) or name_of(tree) is None:
            raise _malformed("expected a name or `(` after `$`", tree.span)
        if is_word(tree, "crate"):
            return [Token(span, IDENT, DOLLAR_CRATE)]
        if self._is_matcher:
            seen.append(self._declare(span, tree, rest, depth))
            return [seen[-1]]
        variable = self.variables.get((tree.text, tree.span.context))
        if variable is None:
            # It may belong to a macro that this one defines.
            return [dollar, tree]
        seen.append(variable)
        return [Substitution(span, variable)]

    def _declare(self, span: Span, name: Token, rest: list[TokenTree], depth: int) -> Variable:
        if len(rest) < 2 or rest[-1].kind != ":" or (fragment := name_of(rest[-2])) is None:
            raise _malformed(f"`${name.text}` needs a kind, as in `${name.text}:expr`", span)
        span = span.to(rest[-2].span)
        del rest[-2:]
        if fragment not in FRAGMENT_KINDS:
            diagnostic = error(None, f"`{fragment}` is not a kind of fragment", span)
            raise FatalError(diagnostic.help(f"the kinds are {', '.join(FRAGMENT_KINDS)}"))
        if fragment == "expr" and self.edition < 2024:
            fragment = "expr_2021"
        key = (name.text, name.span.context)
        if earlier := self.variables.get(key):
            diagnostic = error(None, f"`${name.text}` is declared twice in this rule", span)
            raise FatalError(diagnostic.label(earlier.span, "first declared here"))
        variable = Variable(span, name.text, fragment, len(self.variables), depth)
        self.variables[key] = variable
        return variable

    def _repetition(
        self, span: Span, group: Group, rest: list[TokenTree], depth: int
    ) -> Repetition:
        inside: list[Variable] = []
        pieces = self._pieces(group.trees, depth + 1, inside)
        separator = None
        if rest and isinstance(token := rest[-1], Token) and token.kind not in _REPEAT_OPERATORS:
            separator = token
            rest.pop()
        if not rest or rest[-1].kind not in _REPEAT_OPERATORS:
            raise _malformed(
                "a repetition ends in `*`, `+` or `?`", rest[-1].span if rest else span
            )
        operator = rest.pop().kind
        if separator and operator == "?":
            raise _malformed("a `?` repetition takes no separator", separator.span)
        if self._is_matcher and separator is None and all(map(_may_be_empty, pieces)):
            raise _malformed("this repetition can match nothing, so it would never end", group.span)
        return Repetition(group.span, pieces, separator, operator, list(dict.fromkeys(inside)))


def _may_be_empty(piece: Piece) -> bool:
    if isinstance(piece, Repetition):
        return piece.operator != "+" or all(map(_may_be_empty, piece.pieces))
    return isinstance(piece, Variable) and piece.fragment == "vis"
