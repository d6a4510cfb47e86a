"""Compiles a rule's matcher into a nondeterministic automaton over token trees.

Each step consumes something: a token, a delimiter or a fragment. Repetitions are only in the
edges between steps, and an edge lists the repetitions that it enters.
"""

from __future__ import annotations

from typing import TypeAlias, TypeVar

from oxidec.diagnostics.span import NO_SPAN, Span
from oxidec.parser.macro_rules.syntax import Delimited, Piece, Repetition, Variable
from oxidec.parser.tokens import Token
from oxidec.support.node import Node

T = TypeVar("T")

CLOSE = "close"
"""The kind of the step at the end of a group, or of the whole matcher."""
VARIABLE = "variable"

Entered: TypeAlias = tuple[tuple[int, int], ...]
"""For each variable of a repetition that begins: its index, and the repetition's depth."""
Edge: TypeAlias = tuple[int, Entered]


class Step(Node):
    """`kind` is that of the tree to consume, or `CLOSE` or `VARIABLE`.

    `exits` are the `edges` that go back to no earlier step. `takes_rest` marks the `$($t:tt)*`
    that ends a group, which can be matched in one slice.
    """

    span: Span
    kind: str
    text: str | None
    variable: Variable | None
    edges: list[Edge]
    exits: list[Edge]
    takes_rest: bool = False


class Automaton(Node):
    steps: list[Step]
    start: list[Edge]
    variable_count: int


def compile_matcher(pieces: list[Piece], variable_count: int) -> Automaton:
    steps = [Step(NO_SPAN, CLOSE, None, None, [], [])]
    return Automaton(steps, _group(steps, pieces, 0, 0), variable_count)


def _group(steps: list[Step], pieces: list[Piece], close: int, depth: int) -> list[Edge]:
    first_new = len(steps)
    edges = _sequence(steps, pieces, [(close, ())], depth)
    match pieces[-1:]:
        case [Repetition(pieces=[Variable(fragment="tt")], separator=None, operator="*" | "+")]:
            steps[first_new].takes_rest = True
    return edges


def _sequence(steps: list[Step], pieces: list[Piece], after: list[Edge], depth: int) -> list[Edge]:
    """Adds the steps of `pieces`, last first, and returns the edges into them."""
    for piece in reversed(pieces):
        if isinstance(piece, Repetition):
            after = _repetition(steps, piece, after, depth)
        elif isinstance(piece, Delimited):
            [(close, _)] = _add(steps, piece.span, CLOSE, None, None, after)
            inside = _group(steps, piece.pieces, close, depth)
            after = _add(steps, piece.span, piece.kind, None, None, inside)
        elif isinstance(piece, Variable):
            after = _add(steps, piece.span, VARIABLE, None, piece, after)
        elif isinstance(piece, Token):
            after = _add(steps, piece.span, piece.kind, piece.text, None, after)
        else:
            # A fragment that an outer macro put into this matcher equals no input.
            after = _add(steps, piece.span, "fragment", None, None, after)
    return after


def _add(
    steps: list[Step],
    span: Span,
    kind: str,
    text: str | None,
    variable: Variable | None,
    after: list[Edge],
) -> list[Edge]:
    steps.append(Step(span, kind, text, variable, after, after))
    return [(len(steps) - 1, ())]


def _repetition(steps: list[Step], piece: Repetition, after: list[Edge], depth: int) -> list[Edge]:
    if (token := piece.separator) is not None:
        into_separator = _add(steps, token.span, token.kind, token.text, None, [])
        separator = steps[-1]
        body = _sequence(steps, piece.pieces, into_separator + after, depth + 1)
        separator.edges = body
    elif piece.operator == "?":
        body = _sequence(steps, piece.pieces, after, depth + 1)
    else:
        body = _loop(steps, piece.pieces, after, depth + 1)
    entered = tuple((variable.index, depth) for variable in piece.variables)
    choices = body if piece.operator == "+" else body + after
    return at_most_twice([(target, entered + inner) for target, inner in choices])


def _loop(steps: list[Step], pieces: list[Piece], after: list[Edge], depth: int) -> list[Edge]:
    """The edges back to the body's start are not known until it is built, so a mark holds their
    place. The body cannot be empty, so the mark never reaches its start."""
    first_new = len(steps)
    mark = -depth
    body = _sequence(steps, pieces, [(mark, ()), *after], depth)
    for step in steps[first_new:]:
        step.exits = [edge for edge in step.exits if edge[0] != mark]
        step.edges = [
            (target, entered + inner)
            for written, entered in step.edges
            for target, inner in (body if written == mark else [(written, ())])
        ]
    return body


def at_most_twice(edges: list[tuple[int, T]]) -> list[tuple[int, T]]:
    """Two ways to one step already make it ambiguous, and more could grow exponentially."""
    counts: dict[int, int] = {}
    kept = []
    for edge in edges:
        counts[edge[0]] = counts.get(edge[0], 0) + 1
        if counts[edge[0]] <= 2:
            kept.append(edge)
    return kept
