"""Proves that a polynomial is not negative, from others that are not. No atom is negative.

Each step cancels one negative term by subtracting a multiple of a fact. For `row * k + j < len`:

    len - row*k - j - 1    less  k * (m - row - 1)   from `row < m`
    len - m*k + k - j - 1  less  k - j - 1           from `j < k`
    len - m*k              less  len - m*k           from the contract

The search is bounded by a count of steps, so its verdicts repeat.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from heapq import heappop, heappush

from oxidec.pliron_like.analysis.polynomials import Monomial, Polynomial, number, plus, times

_STEPS_A_GOAL = 40
_STEPS_IN_ALL = 1_500
_FACTS_CONSULTED = 24


class Prover:
    def __init__(self, largest: Callable[[int], int]) -> None:
        """`largest` bounds the atom with a given number."""
        self.axioms: list[Polynomial] = []
        self.facts: list[Polynomial] = []
        """A stack, of which only the top is consulted."""
        self._largest = largest
        self._steps_left = _STEPS_IN_ALL

    def proves(self, goal: Polynomial) -> bool:
        """Goes on from whichever remainder has the least debt."""
        if self._least(goal) >= 0:
            return True
        pending, seen = [(0, 0, goal)], set()
        for _ in range(min(_STEPS_A_GOAL, self._steps_left)):
            if not pending:
                break
            self._steps_left -= 1
            goal = heappop(pending)[2]
            term = max((m for m, c in goal.items() if c < 0), key=lambda m: (len(m), m))
            for rest in self._remainders(goal, term):
                if self._least(rest) >= 0:
                    return True
                if (key := frozenset(rest.items())) not in seen:
                    seen.add(key)
                    debt = sum(len(m) for m, c in rest.items() if c < 0)
                    heappush(pending, (debt, len(seen), rest))
        return False

    def _least(self, goal: Polynomial) -> int:
        least = 0
        for monomial, coefficient in goal.items():
            if coefficient < 0 or not monomial:
                for atom in monomial:
                    coefficient *= self._largest(atom)
                least += coefficient
        return least

    def _remainders(self, goal: Polynomial, term: Monomial) -> Iterator[Polynomial]:
        ranges = [plus(number(self._largest(atom)), {(atom,): -1}) for atom in term]
        for fact in (*self.axioms, *reversed(self.facts[-_FACTS_CONSULTED:]), *ranges):
            for monomial, coefficient in fact.items():
                if coefficient > 0 or (factor := _quotient(term, monomial)) is None:
                    continue
                # A constant divides every term, so such a step must not bring in new debts.
                spent = (tuple(sorted(m + factor)) for m, c in fact.items() if c > 0)
                if monomial or all(goal.get(m, 0) > 0 for m in spent):
                    yield plus(plus({}, goal, -coefficient), times({factor: 1}, fact), goal[term])


def _quotient(term: Monomial, divisor: Monomial) -> Monomial | None:
    rest = list(term)
    for atom in divisor:
        if atom not in rest:
            return None
        rest.remove(atom)
    return tuple(rest)
