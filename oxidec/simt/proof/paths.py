"""Where the walk stands, what it records, and how paths that meet become one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from oxidec.pliron_like.analysis.polynomials import Polynomial
from oxidec.pliron_like.core.ir import Block, Op
from oxidec.pliron_like.core.values import Value
from oxidec.simt.proof.conditions import NEVER, Condition
from oxidec.simt.proof.subject import Root
from oxidec.simt.proof.terms import Terms
from oxidec.support.node import Node


class Path(Node):
    guard: Condition
    """Holds exactly if the thread comes this way, unless it has panicked or never left a loop.
    It counts from the start of this iteration of the innermost summarised loop."""
    facts: tuple[Condition, ...]
    """What else holds here: checks that have passed, and the guards of the loops around."""
    epoch: Polynomial
    """How many barriers the thread has passed."""

    @property
    def given(self) -> tuple[Condition, ...]:
        return (*self.facts, self.guard)


class Arrival(Node):
    source: Block | None
    target: Block
    path: Path
    values: dict[Value, Polynomial]
    """The target's arguments, but for any that are undefined."""


class Setting(Node):
    """What is the same throughout one iteration."""

    counters: tuple[Polynomial, ...] = ()
    """The iteration of each loop around it, from the outermost."""
    depth: int = 0
    """How many of those loops are summarised."""
    is_recorded: bool = True
    parting: tuple[Condition, ...] = ()
    """What decides, in the summarised loops around, whether a thread gets to this iteration."""


class Access(Node):
    op: Op
    roots: list[Root]
    address: Polynomial
    size: Polynomial
    writes: bool
    given: tuple[Condition, ...]
    epoch: Polynomial


class Divergence(Node):
    barrier: Op
    deciding: Condition
    """It may differ between the threads of a block."""
    given: tuple[Condition, ...]


def any_of(terms: Terms, guards: Sequence[Condition]) -> Condition:
    return reduce(terms.logic.either, guards, NEVER)


def select(terms: Terms, options: Sequence[tuple[Condition, Polynomial]]) -> Polynomial:
    """The term whose guard holds, where one does. The guards exclude each other."""
    (covered, result), logic = options[-1], terms.logic
    for guard, term in reversed(options[:-1]):
        covered = logic.either(guard, covered)
        if term != result:
            result = terms.choice(logic.restricted(guard, covered), term, result)
    return result


def select_values(
    terms: Terms, options: Sequence[tuple[Condition, dict[Value, Polynomial]]]
) -> dict[Value, Polynomial]:
    return {
        value: select(terms, [(guard, each[value]) for guard, each in options if value in each])
        for value in dict.fromkeys(value for _, each in options for value in each)
    }


def merge(terms: Terms, arrivals: Sequence[Arrival]) -> Arrival:
    if len(arrivals) == 1:
        return arrivals[0]
    paths = [arrival.path for arrival in arrivals]
    common = 0
    for column in zip(*(path.facts for path in paths), strict=False):
        if len(set(column)) > 1:
            break
        common += 1
    path = Path(
        any_of(terms, [path.guard for path in paths]),
        paths[0].facts[:common],
        select(terms, [(path.guard, path.epoch) for path in paths]),
    )
    values = select_values(terms, [(each.path.guard, each.values) for each in arrivals])
    return Arrival(None, arrivals[0].target, path, values)
