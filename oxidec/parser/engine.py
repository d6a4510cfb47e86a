"""The LR loop: runs the grammar's tables over terminals, and calls a builder per production.

It never gives up on a file. After an error it inserts the separator that was plainly forgotten,
or else drops the enclosing item, or the rest of the enclosing block, and goes on.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from typing import Any, TypeAlias

from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError, limit_passed
from oxidec.diagnostics.span import Span
from oxidec.parser import ast, syntax_errors
from oxidec.parser.automaton import accepts, tables
from oxidec.parser.build.common import REPORTING, join
from oxidec.parser.terminals import Terminal, split
from oxidec.parser.tokens import CLOSERS, Token, name_of
from oxidec.support.limits import NESTING

Builder: TypeAlias = Callable[..., Any]
Reduction: TypeAlias = tuple[str, int, Builder | None, Builder, int, bool]
"""The rule, its length, its builder, what picks its children off the value stack, where on the
stack its span starts, and whether the builder wants the sink."""

_DEPTH_CHANGES = dict.fromkeys(CLOSERS, 1) | dict.fromkeys(CLOSERS.values(), -1)
_NESTING_TOKENS = frozenset(("<", "&", "*", "->", "@"))
_CONTINUATIONS = (";", ",", ">", "else", ".", "METHOD_DOT")
"""After a closing brace, these show that the item goes on."""
_BLOCK_WORDS = ("if", "match", "loop", "while", "for", "unsafe")


def bind_builders(find: Callable[[str], Builder]) -> list[Reduction]:
    """Pairs each production with the builder that `find` gives for its alias."""
    reductions: list[Reduction] = []
    for rule, length, alias, children, has_attrs in tables()[1]:
        # The loop pushes one `None` before it picks, which every absent child then points at.
        places = [-1 if child is None else child - length - 1 for child in children]
        if len(places) > 1:
            pick: Builder = itemgetter(*places)
        else:
            pick = itemgetter(slice(places[0], places[0] + 1 or None) if places else slice(0))
        builder = find(alias) if alias else None
        reductions.append((rule, length, builder, pick, has_attrs - length, builder in REPORTING))
    return reductions


class Parser:
    """One parse. The three stacks are equally long, and `pending` is the input, reversed."""

    def __init__(self, kind: str, terminals: list[Terminal], sink: DiagnosticSink) -> None:
        """`terminals` end with `END`, and the parser takes the list over."""
        self.sink = sink
        self.states = [tables()[2][kind]]
        self.values: list[Any] = [None]
        self.firsts: list[Terminal] = [terminals[0]]
        """The first terminal under each value."""
        self.pending = terminals
        self.pending.reverse()

    def run(self, reductions: list[Reduction]) -> Any:
        """Raises `FatalError` for an error that no item or block encloses, or at a limit."""
        table, sink = tables()[0], self.sink
        states, values, firsts, pending = self.states, self.values, self.firsts, self.pending
        last = current = pending.pop()
        terminal = current[0]
        state = states[-1]
        depth_to_check = NESTING
        while True:
            action = table[state].get(terminal)
            if action is None:
                self._recover(last, current)
                current = pending.pop()
                terminal, state = current[0], states[-1]
            elif action >= 0:
                if terminal == "END":
                    return values[-1]
                state = action
                states.append(state)
                values.append(current[1])
                firsts.append(current)
                last, current = current, pending.pop()
                terminal = current[0]
                if len(states) > depth_to_check:
                    # Each further level takes a state. A vast flat stack is only sampled.
                    depth_to_check += max(self._levels_left(current), len(states) // 1024)
            else:
                rule, length, builder, pick, span_start, wants_sink = reductions[~action]
                if length == 1 and builder is None:
                    state = states[-1] = table[states[-2]][rule]
                    continue
                values.append(None)
                if builder is None:
                    value = pick(values)[0]
                else:
                    span = last[1].span
                    if length and (first := firsts[span_start][1].span) is not span:
                        span = join(first, span)
                    if wants_sink:
                        value = builder(sink, span, *pick(values))
                    else:
                        value = builder(span, *pick(values))
                if length == 0:
                    values[-1] = value
                    firsts.append(current)
                    state = table[state][rule]
                    states.append(state)
                    continue
                del values[-length:]
                values[-1] = value
                if length > 1:
                    del states[1 - length :], firsts[1 - length :]
                state = states[-1] = table[states[-2]][rule]

    def _levels_left(self, current: Terminal) -> int:
        """The lexer limits brackets; this limits what nests without them, such as `A<A<...>>`."""
        depth = sum(type(value) is Token and value.kind in _NESTING_TOKENS for value in self.values)
        if depth > NESTING:
            raise FatalError(limit_passed("the nesting of types", NESTING, current[1].span))
        return NESTING - depth

    def _recover(self, last: Terminal, refused: Terminal) -> None:
        """Rewrites the stacks and the input so that the parse can go on."""
        states, pending = self.states, self.pending
        pieces = split(refused)
        if pieces and accepts(states, pieces[0][0]):
            pending += reversed(pieces)
            return
        if _is_block_fragment(last):
            for separator in ";,":
                if accepts(states, separator):
                    self._insert(separator, last, refused)
                    return
        site = syntax_errors.Site(states, self.firsts, last, refused, pending)
        if forgotten := syntax_errors.forgotten_separator(site):
            self.sink.emit(syntax_errors.missing_separator(forgotten, site))
            self._insert(forgotten, last, refused)
            return
        if literal := self._struct_literal_in_condition(last, refused):
            diagnostic, unwound = (
                syntax_errors.bare_struct_literal(literal[0]),
                self._unwind(literal[1]),
            )
        else:
            diagnostic, unwound = syntax_errors.describe(site), self._unwind(len(states))
        if unwound is None:
            raise FatalError(diagnostic)
        self.sink.emit(diagnostic)
        pending.append(refused)
        self._skip(*unwound)

    def _struct_literal_in_condition(
        self, last: Terminal, refused: Terminal
    ) -> tuple[Span, int] | None:
        """Its span, and where on the stack its `{` is, which was taken to open the body."""
        firsts = self.firsts
        if last[0] != "IDENT" or refused[0] not in (":", ","):
            return None
        brace = len(firsts) - 1
        while brace and firsts[brace] is last:
            brace -= 1
        if brace < 2 or firsts[brace][0] != "{" or self.values[brace] is not firsts[brace][1]:
            return None
        keyword, head = firsts[brace - 2][0], self.values[brace - 1]
        if keyword not in ("if", "while", "in", "match") or (keyword, refused[0]) == ("match", ","):
            return None
        if refused[0] == "," and self.pending[-1][0] not in ("IDENT", "}", "DOTS", ".."):
            return None
        while isinstance(head, ast.BinaryExpr | ast.LetExpr):
            head = head.right if isinstance(head, ast.BinaryExpr) else head.scrutinee
        return (head.span.to(firsts[brace][1].span), brace) if type(head) is ast.PathExpr else None

    def _insert(self, separator: str, last: Terminal, refused: Terminal) -> None:
        self.pending += [refused, (separator, Token(last[1].span, separator, separator))]

    def _unwind(self, most: int) -> tuple[list[tuple[Terminal, Any]], int] | None:
        """Pops back to where an item or statement can start, in a group that is still open.

        Keeps no more than `most` states. Returns what was popped, and how many of the groups in
        that are still open.
        """
        dropped = []
        depth = 0
        while depth < 0 or len(self.states) > most or not accepts(self.states, "SKIPPED"):
            if len(self.states) == 1:
                return None
            self.states.pop()
            first, value = self.firsts.pop(), self.values.pop()
            dropped.append((first, value))
            if value is first[1]:
                depth += _DEPTH_CHANGES.get(first[0], 0)
        return dropped[::-1], depth

    def _skip(self, dropped: list[tuple[Terminal, Any]], depth: int) -> None:
        """Passes over the rest of the broken item or block, and puts `SKIPPED` in its place."""
        pending = self.pending
        is_in_block = accepts(self.states, "let")
        start: Span = (dropped[0][0] if dropped else pending[-1])[1].span
        end: Span = pending[-1][1].span
        while pending[-1][0] != "END" and depth + _DEPTH_CHANGES.get(pending[-1][0], 0) >= 0:
            terminal, value = pending.pop()
            depth += _DEPTH_CHANGES.get(terminal, 0)
            end = value.span
            ends_item = terminal == ";" or (
                terminal == "}" and pending[-1][0] not in _CONTINUATIONS
            )
            if depth == 0 and ends_item and not is_in_block:
                break
        name = next((value for _, value in dropped if type(value) is ast.Ident), None)
        pending.append(("SKIPPED", ast.ErrorItem(start.to(end), [], None, name)))


def _is_block_fragment(terminal: Terminal) -> bool:
    """Whether this is an `$expr` such as `if a {}`, which needs no separator after it."""
    if terminal[0] != "EXPR_FRAGMENT":
        return False
    trees = terminal[1].trees
    ends_in_block = trees[-1].kind in ("{", "$block")
    return ends_in_block and (len(trees) == 1 or name_of(trees[0]) in _BLOCK_WORDS)
