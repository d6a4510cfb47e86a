"""Questions put to the grammar's tables, without building anything."""

from __future__ import annotations

from functools import cache

from oxidec.grammar.tables import Tables, load_tables
from oxidec.parser.terminals import Terminal, flatten, split
from oxidec.parser.tokens import Token, TokenTree


@cache
def tables() -> Tables:
    return load_tables()


def advance(stack: list[int], terminal: str) -> bool:
    """Shifts `terminal` onto the states in `stack`; if it is refused, they stay as they were."""
    change = _shifted(stack, terminal)
    if change is not None:
        kept, added = change
        stack[kept:] = added
    return change is not None


def _shifted(stack: list[int], terminal: str) -> tuple[int, list[int]] | None:
    """How many states shifting `terminal` would keep, and those that it would add.

    A refused terminal may still cause reductions, so these are made on the side.
    """
    states, productions, _ = tables()
    kept = len(stack)
    added: list[int] = []
    state = stack[-1]
    while (action := states[state].get(terminal)) is not None:
        if action >= 0:
            return kept, [*added, action]
        production = productions[~action]
        length = production[1]
        if length >= len(added):
            kept -= length - len(added)
            state = states[stack[kept - 1]][production[0]]
            added = [state]
        else:
            del added[len(added) - length :]
            state = states[added[-1]][production[0]]
            added.append(state)
    return None


def accepts(stack: list[int], terminal: str) -> bool:
    return _shifted(stack, terminal) is not None


def can_start(kind: str, terminal: str) -> bool:
    states, _, starts = tables()
    return terminal in states[starts[kind]]


class Refusal(Exception):
    """The syntax ends too soon: `terminal`, or the end of the input, is refused after `stack`."""

    def __init__(self, stack: list[int], terminal: Terminal | None) -> None:
        self.stack = stack
        self.terminal = terminal


def longest_prefix(
    kind: str, trees: list[TokenTree], start: int
) -> tuple[int, tuple[Token, Token] | None]:
    """Where the syntax of `kind` that begins at `trees[start]` ends. Raises `Refusal` if nowhere.

    If it ends inside a compound token, as a type may in `>>`, the second result is the two pieces
    of that token, which stands at the returned position.
    """
    stack = [tables()[2][kind]]
    terminals: list[Terminal] = []
    position = start
    while position < len(trees):
        first = len(terminals)
        following = flatten(trees, terminals, position, position + 1)
        for index in range(first, len(terminals)):
            terminal = terminals[index]
            if advance(stack, terminal[0]):
                continue
            rest = _advance_pieces(stack, terminal)
            if rest is None:
                continue
            if index > first or not accepts(stack, "END"):
                raise Refusal(stack, rest)
            return position, None if rest is terminal else _cut(terminal[1], rest[1])
        position = following
    if not accepts(stack, "END"):
        raise Refusal(stack, None)
    return position, None


def _advance_pieces(stack: list[int], refused: Terminal) -> Terminal | None:
    """Shifts as much of a compound token as fits, and returns the rest."""
    while (pieces := split(refused)) and advance(stack, pieces[0][0]):
        refused = pieces[1]
        if advance(stack, refused[0]):
            return None
    return refused


def _cut(whole: Token, rest: Token) -> tuple[Token, Token]:
    text = whole.text[: -len(rest.text)]
    return Token(whole.span, text, text), rest
