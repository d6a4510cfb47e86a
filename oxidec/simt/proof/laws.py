"""Reads from one arbitrary iteration how each of a loop's variables changes."""

from __future__ import annotations

from collections.abc import Callable

from oxidec.pliron_like.analysis.polynomials import Polynomial, plus
from oxidec.pliron_like.core.types import PTR
from oxidec.pliron_like.core.values import Value
from oxidec.simt.proof.arithmetic import Arithmetic
from oxidec.simt.proof.conditions import ALWAYS, NEVER, Condition
from oxidec.simt.proof.terms import Terms
from oxidec.support.node import Node

_MOST_ARMS = 8


class Law(Node):
    """How a variable goes from one iteration to the next."""

    step: Polynomial | None = None
    may_wrap: bool = False
    may_pause: bool = False
    stops: tuple[Polynomial, ...] = ()
    """Values to which it may jump instead, each of which ends the loop."""
    cycle: tuple[Polynomial, ...] = ()
    """The values that it takes in turn."""
    partner: Value | None = None
    """A variable with which it trades values in some iterations. In the rest, both stay."""


class LawFinder(Node):
    terms: Terms
    depth: int
    given: tuple[Condition, ...]
    """What holds as the loop goes round again."""
    starts: dict[Value, Polynomial]
    assumed: dict[Value, Polynomial]
    following: dict[Value, Polynomial]

    def law_of(self, value: Value) -> Law:
        current, following = self.assumed[value], self.following[value]
        if self._is_invariant(step := plus(following, current, -1)):
            is_exact = (
                bool(step) and value.type is not PTR and self._stays(value, ALWAYS, following)
            )
            return Law(step, not is_exact) if value.type.bits > 1 or not step else Law()
        if self._is_invariant(total := plus(following, current)):
            return Law(cycle=(self.starts[value], plus(total, self.starts[value], -1)))
        if ring := self._ring(value):
            return Law(cycle=tuple(self.starts[each] for each in ring))
        if partner := next((other for other in self.assumed if self._trade(value, other)), None):
            return Law(partner=partner)
        return Law() if value.type is PTR else self._branching_law(value)

    def _trade(self, value: Value, other: Value) -> bool:
        """As an inner loop that swaps two buffers does, if its count is known only at run time."""
        if other is value or other.type is not value.type:
            return False
        both, pair = self.terms.logic.both, (self.assumed[value], self.assumed[other])
        return all(
            (arm, others) in (pair, pair[::-1]) or both(condition, other_condition) == NEVER
            for condition, arm in arms_of(self.terms, self.following[value])
            for other_condition, others in arms_of(self.terms, self.following[other])
        )

    def _ring(self, value: Value) -> list[Value]:
        """The variables that pass their values round, each taking the next one's."""
        ring, peers = [value], [each for each in self.assumed if each.type is value.type]
        while True:
            giver = next((p for p in peers if self.assumed[p] == self.following[ring[-1]]), None)
            if giver is None or giver in ring:
                return ring if giver is value else []
            ring.append(giver)

    def _branching_law(self, value: Value) -> Law:
        """As `step_by` and inclusive ranges have."""
        current, law = self.assumed[value], Law()

        def is_simple(arm: Polynomial) -> bool:
            return self._is_invariant(arm) or self._is_invariant(plus(arm, current, -1))

        for condition, arm in arms_of(self.terms, self.following[value], is_simple):
            step = plus(arm, current, -1)
            if not step:
                law.may_pause = True
            elif self._is_invariant(arm) and self._ends_at(value, arm, condition):
                law.stops += (arm,)
            elif self._is_invariant(step) and law.step in (None, step):
                if not self._stays(value, condition, arm):
                    return Law()
                law.step = step
            else:
                return Law()
        return law

    def _is_invariant(self, term: Polynomial) -> bool:
        return self.terms.scope(term)[1] < self.depth

    def _stays(self, value: Value, condition: Condition, term: Polynomial) -> bool:
        return Arithmetic(self.terms, (*self.given, condition)).fits(term, 0, value.type.mask)

    def _ends_at(self, value: Value, stop: Polynomial, condition: Condition) -> bool:
        low, high = self.terms.bounds(plus(self.assumed[value], stop, -1), self.given)
        return (low > 0 or high < 0) and self._stays(value, condition, stop)


def arms_of(
    terms: Terms, term: Polynomial, is_simple: Callable[[Polynomial], bool] = lambda arm: False
) -> list[tuple[Condition, Polynomial]]:
    done: list[tuple[Condition, Polynomial]] = []
    pending = [(ALWAYS, term)]
    while pending:
        condition, arm = pending.pop()
        is_whole = len(done) + len(pending) >= _MOST_ARMS or is_simple(arm)
        split = None if is_whole else terms.arms(arm)
        if split is None:
            done.append((condition, arm))
            continue
        for taken, part in ((split[0], split[1]), (terms.logic.negated(split[0]), split[2])):
            if (narrowed := terms.logic.both(condition, taken)) != NEVER:
                pending.append((narrowed, part))
    return done
