"""Maranget's usefulness algorithm, run once for all the arms of a match.

The patterns form a matrix with a row an arm. Its first column is split into cases, and each case
gives a smaller matrix of the rows that take it. With no columns left, the rows down to the first
unguarded one are useful; if there is none, the way here describes a value that no arm matches.

Where some value needs a wildcard, a wildcard row is useful if it is useful for that value, and a
witness can be found there too. The other cases are then explored only for the rows that name them,
which keeps a match on many independent fields from taking exponential time.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from oxidec.diagnostics.span import Span
from oxidec.resolve.defs import Def
from oxidec.support.node import Node
from oxidec.typeck import thir
from oxidec.typeck.exhaustiveness.constructors import WILDCARD, Pattern, deconstruct
from oxidec.typeck.exhaustiveness.splitting import Case, Column, Split, Splitter
from oxidec.typeck.traits import param_env

_WITNESS_LIMIT = 1000

Stack = tuple[Any, "Stack"] | None
"""A linked list, so that the matrices along one path share their tails."""


class Report(Node):
    missing: list[str]
    unreachable: list[Span]
    """Of whole arms, and of alternatives in the others."""


class _Row(Node):
    patterns: Stack
    tests: int
    """How many of `patterns` are not wildcards."""
    has_guard: bool
    is_relevant: bool
    chosen: Stack
    """The arm's pattern, and the alternatives that were taken to get here."""


def analyze_match(arms: Sequence[tuple[thir.Pat, bool]], scrutinee: Column, viewer: Def) -> Report:
    """Each arm is a pattern, and whether it has a guard."""
    patterns = [deconstruct(pattern) for pattern, _ in arms]
    rows = [
        _Row((pattern, None), pattern.kind != "wild", has_guard, True, (pattern, None))
        for pattern, (_, has_guard) in zip(patterns, arms, strict=True)
    ]
    search = _Search(Splitter(viewer, param_env(viewer)))
    found = search.explore(rows, (scrutinee, None), wants_witness=True, is_scrutinee=True)
    unreachable = []
    for pattern, (source, _) in zip(patterns, arms, strict=True):
        is_useful = pattern in search.useful
        unreachable += search.useless_alternatives(pattern) if is_useful else [source.span]
    return Report([witness[0] for witness in found], unreachable)


class _Search:
    def __init__(self, splitter: Splitter) -> None:
        self._splitter = splitter
        self.useful: set[Pattern] = set()

    def explore(
        self, rows: list[_Row], columns: Stack, wants_witness: bool, is_scrutinee: bool = False
    ) -> list[list[str]]:
        """Marks the useful rows, and returns values for the columns that no row matches."""
        if not wants_witness and not any(row.is_relevant for row in rows):
            return []
        for row in rows:
            if row.tests:
                break
            self._mark(row)
            if not row.has_guard:
                return []
        if columns is None:
            return [[]] if wants_witness else []
        column, others = columns
        rows = [each for row in rows for each in _alternatives(row)]
        heads = {i: head for i, row in enumerate(rows) if (head := _head(row)).kind != "wild"}
        if heads or (is_scrutinee and not rows):
            decisive = {i for i in heads if rows[i].tests == 1 and not rows[i].has_guard}
            split = self._splitter.split(column, heads, decisive)
        else:
            split = Split([], [] if self._splitter.is_empty(column) else ["_"])
        wildcards = [i for i in range(len(rows)) if i not in heads]
        found: list[list[str]] = []
        is_needed = not split.missing
        # A row that is not being asked about matters only if it can hide a later one.
        shared = wildcards if is_needed else [i for i in wildcards if not rows[i].has_guard]
        for case in split.cases:
            found += self._explore_case(case, rows, shared, others, wants_witness, is_needed)
        if split.missing or not split.cases:
            remaining = [_advance(rows[i], (), True) for i in wildcards]
            rests = self.explore(remaining, others, wants_witness and bool(split.missing))
            found += [[example, *rest] for example in split.missing for rest in rests]
        return found[:_WITNESS_LIMIT]

    def _explore_case(
        self,
        case: Case,
        rows: list[_Row],
        wildcards: list[int],
        columns: Stack,
        wants_witness: bool,
        is_needed: bool,
    ) -> list[list[str]]:
        arity = len(case.columns)
        padding = [WILDCARD] * arity
        last = len(rows) if is_needed else max(case.rows)
        taking = [
            _advance(rows[i], case.rows.get(i, padding), is_needed or i in case.rows)
            for i in sorted([*case.rows, *wildcards])
            if i <= last
        ]
        for column in reversed(case.columns):
            columns = (column, columns)
        found = self.explore(taking, columns, wants_witness and is_needed)
        return [[case.show(witness[:arity]), *witness[arity:]] for witness in found]

    def _mark(self, row: _Row) -> None:
        chosen = row.chosen
        while chosen is not None:
            pattern, chosen = chosen
            self.useful.add(pattern)

    def useless_alternatives(self, pattern: Pattern) -> list[Span]:
        spans = []
        for field in pattern.fields:
            if pattern.kind == "or" and field not in self.useful and field.span is not None:
                spans.append(field.span)
            else:
                spans += self.useless_alternatives(field)
        return spans


def _head(row: _Row) -> Pattern:
    assert row.patterns is not None
    head: Pattern = row.patterns[0]
    return head


def _alternatives(row: _Row) -> Iterator[_Row]:
    assert row.patterns is not None
    head, tail = row.patterns
    if head.kind != "or":
        yield row
        return
    for each in head.fields:
        tests = row.tests - (each.kind == "wild")
        chosen = (each, row.chosen)
        yield from _alternatives(_Row((each, tail), tests, row.has_guard, row.is_relevant, chosen))


def _advance(row: _Row, fields: Sequence[Pattern], stays_relevant: bool) -> _Row:
    """Replaces the row's first pattern by `fields`."""
    assert row.patterns is not None
    head, patterns = row.patterns
    tests = row.tests - (head.kind != "wild")
    for field in reversed(fields):
        patterns = (field, patterns)
        tests += field.kind != "wild"
    return _Row(patterns, tests, row.has_guard, row.is_relevant and stays_relevant, row.chosen)
