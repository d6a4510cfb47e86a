"""Parses a contract's `requires`: comparisons of sums and products of lengths and scalars."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from oxidec.bundle import manifest
from oxidec.diagnostics.diagnostic import FatalError
from oxidec.diagnostics.span import Span
from oxidec.diagnostics.suggest import closest
from oxidec.parser.literals import single_literal
from oxidec.parser.tokens import Group, TokenTree, is_word, name_of, span_of, unwrapped
from oxidec.simt.errors import bad_attribute

SLICE, UNSIGNED, OTHER = "slice", "unsigned", "other"

_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_U64_MAX = 2**64 - 1
_MOST_OPERATORS = 200
_FORMS = "a term is made of `p.len()`, unsigned parameters, integers, parentheses and `+ - *`"


def parse_relation(
    trees: list[TokenTree], parameters: Mapping[str, str], fallback: Span
) -> manifest.Relation:
    """`parameters` says of each name whether it is a `SLICE`, `UNSIGNED` or `OTHER`."""
    span = span_of(trees) if trees else fallback
    found = [position for position, tree in enumerate(trees) if tree.kind in _COMPARISONS]
    if len(found) != 1:
        problem = bad_attribute("each entry of `requires` is exactly one comparison", span)
        raise FatalError(problem.help("separate several relations with commas"))
    parser, at = _TermParser(parameters, span), found[0]
    operator: Any = trees[at].kind
    return manifest.Relation(operator, parser.term(trees[:at]), parser.term(trees[at + 1 :]))


class _TermParser:
    def __init__(self, parameters: Mapping[str, str], span: Span) -> None:
        self._parameters = parameters
        self._span = span
        self._operators = 0

    def term(self, trees: list[TokenTree]) -> manifest.Term:
        """Splits at the last operator of the lowest precedence, since all group to the left."""
        for operators in (("+", "-"), ("*",)):
            for at in reversed(range(len(trees))):
                if trees[at].kind in operators:
                    return self._arithmetic(trees, at)
        return self._operand(trees)

    def _arithmetic(self, trees: list[TokenTree], at: int) -> manifest.Term:
        self._operators += 1
        if self._operators > _MOST_OPERATORS:
            message = f"a relation may have at most {_MOST_OPERATORS} operators"
            raise FatalError(bad_attribute(message, self._span))
        operator: Any = trees[at].kind
        return manifest.Arithmetic(operator, self.term(trees[:at]), self.term(trees[at + 1 :]))

    def _operand(self, trees: list[TokenTree]) -> manifest.Term:
        match trees:
            case [Group(kind="(") as group]:
                return self.term(group.trees)
            case [fragment] if fragment.kind.startswith("$"):
                return self.term(unwrapped(trees))
            case [name] if name_of(name):
                return manifest.ValueOf(self._parameter(name, UNSIGNED))
            case [name, dot, method, Group(kind="(", trees=[])] if (
                name_of(name) and dot.kind == "." and is_word(method, "len")
            ):
                return manifest.Length(self._parameter(name, SLICE))
        literal = single_literal(trees)
        if literal is not None and literal.kind == "int" and literal.value <= _U64_MAX:
            return manifest.Literal64(literal.value)
        span = span_of(trees) if trees else self._span
        raise FatalError(bad_attribute("this cannot stand in `requires`", span).note(_FORMS))

    def _parameter(self, tree: TokenTree, wanted: str) -> str:
        name = name_of(tree) or ""
        kind = self._parameters.get(name)
        if kind == wanted:
            return name
        if kind is None:
            problem = bad_attribute(f"`{name}` is not a parameter of this kernel", tree.span)
            meant = closest(name, self._parameters)
            raise FatalError(problem.help(f"did you mean `{meant}`?" if meant else _FORMS))
        what = "a slice" if wanted == SLICE else "an unsigned integer"
        problem = bad_attribute(f"the parameter `{name}` is not {what}", tree.span)
        raise FatalError(problem.help(f"write `{name}.len()`" if kind == SLICE else _FORMS))
