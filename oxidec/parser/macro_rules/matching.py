"""Runs a matcher's automaton over a call's arguments.

All ways of matching advance together, one tree at a time, and nothing backtracks. So a fragment
can be taken only where it is the single way forward, and anything else is an ambiguity, as in
rustc. A thread records its bindings as a linked list, which threads share.
"""

from __future__ import annotations

from typing import Any, TypeAlias

from oxidec.diagnostics.diagnostic import FatalError, error
from oxidec.diagnostics.span import Span
from oxidec.parser.macro_rules.automaton import CLOSE, Automaton, Edge, Step, at_most_twice
from oxidec.parser.macro_rules.fragments import may_begin, take
from oxidec.parser.tokens import CLOSERS, Group, Token, TokenTree

Binding: TypeAlias = "TokenTree | list[Binding]"
"""What a variable matched, inside one list for each repetition around it."""

History: TypeAlias = "tuple[History, int, int, list[Any] | None] | None"
"""What came before; a variable's index and a depth; and the trees to add at that depth, or `None`
to open a list there."""

Thread: TypeAlias = tuple[int, History]

_MANY_THREADS = 32


class Match:
    """One attempt. If it fails, `stuck_at` is the tree at fault, or `None` for the input's end."""

    __slots__ = ("automaton", "progress", "stuck_at")

    def __init__(self, automaton: Automaton) -> None:
        self.automaton = automaton
        self.progress = 0
        self.stuck_at: TokenTree | None = None

    def run(self, args: Group) -> list[Binding] | None:
        """The bindings, by variable index. Raises `FatalError` for bad syntax or an ambiguity."""
        finished = self._through(_follow(self.automaton.start, None), args.trees)
        if not finished:
            return None
        if len(finished) > 1:
            raise FatalError(error(None, "these arguments match one rule in two ways", args.span))
        return _bindings(finished[0][1], self.automaton.variable_count)

    def _through(self, threads: list[Thread], trees: list[TokenTree]) -> list[Thread] | None:
        """The threads that consume all of `trees` and then expect the group's end.

        `None` if all are stuck sooner.
        """
        steps = self.automaton.steps
        position = 0
        while position < len(trees):
            tree = trees[position]
            text = tree.text if type(tree) is Token else None
            advanced: list[Thread] = []
            binding: list[tuple[Step, History]] = []
            for index, history in threads:
                step = steps[index]
                if step.variable is not None:
                    if may_begin(step.variable.fragment, trees, position):
                        binding.append((step, history))
                elif step.kind == tree.kind and step.text == text:
                    advanced += _follow(step.edges, history)
            if binding:
                if advanced or len(binding) > 1:
                    raise _ambiguous(tree.span, [step for step, _ in binding])
                threads, trees, position = self._bind(*binding[0], trees, position)
                continue
            if not advanced:
                self.stuck_at = tree
                return None
            self.progress += 1
            position += 1
            threads = at_most_twice(advanced) if len(advanced) > _MANY_THREADS else advanced
            if type(tree) is Group and not (threads := self._past_group(threads, tree)):
                return None
        return [thread for thread in threads if steps[thread[0]].kind == CLOSE]

    def _past_group(self, threads: list[Thread], group: Group) -> list[Thread]:
        closing = self._through(threads, group.trees)
        if closing == []:
            closer = CLOSERS[group.kind]
            self.stuck_at = Token(group.close_span, closer, closer)
        steps = self.automaton.steps
        return [t for index, history in closing or () for t in _follow(steps[index].edges, history)]

    def _bind(
        self, step: Step, history: History, trees: list[TokenTree], position: int
    ) -> tuple[list[Thread], list[TokenTree], int]:
        variable = step.variable
        assert variable is not None
        if step.takes_rest:
            matched, end = trees[position:], len(trees)
        else:
            fragment, trees, end = take(variable.fragment, trees, position)
            matched = [fragment]
        self.progress += end - position
        return _follow(step.edges, (history, variable.index, variable.depth, matched)), trees, end


def _follow(edges: list[Edge], history: History) -> list[Thread]:
    threads = []
    for target, entered in edges:
        extended = history
        for index, depth in entered:
            extended = (extended, index, depth, None)
        threads.append((target, extended))
    return threads


def _bindings(history: History, count: int) -> list[Binding]:
    events = []
    while history is not None:
        events.append(history)
        history = history[0]
    roots: list[list[Any]] = [[] for _ in range(count)]
    for _, index, depth, matched in reversed(events):
        level = roots[index]
        for _ in range(depth):
            level = level[-1]
        level += [[]] if matched is None else matched
    return [root[0] for root in roots]


def _ambiguous(span: Span, steps: list[Step]) -> FatalError:
    options = [f"`${step.variable.name}`" for step in steps if step.variable]
    described = " or ".join(options if len(options) > 1 else [*options, "a token of the rule"])
    diagnostic = error(None, f"ambiguous macro call: this could be {described}", span)
    return FatalError(diagnostic.note("a matcher never looks past the current token"))
