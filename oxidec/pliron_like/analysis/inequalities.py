"""Proves that a polynomial is not negative, from others that are not. No atom is negative.

Each step cancels one negative term by subtracting a multiple of a fact. For `row * k + j < len`:

    len - row*k - j - 1    less  k * (m - row - 1)   from `row < m`
    len - m*k + k - j - 1  less  k - j - 1           from `j < k`
    len - m*k              less  len - m*k           from the contract

The search is bounded by a count of steps, so its verdicts repeat.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from oxidec.pliron_like.analysis.polynomials import Monomial, Polynomial, number, plus, times

_DEEPEST = 7
_STEPS_A_GOAL = 40
_STEPS_IN_ALL = 2_500
_FACTS_CONSULTED = 24


class Prover:
    def __init__(self, largest: Callable[[int], int]) -> None:
        """`largest` bounds the atom with a given number."""
        self.axioms: list[Polynomial] = []
        self.facts: list[Polynomial] = []
        """A stack, of which only the top is consulted."""
        self._largest = largest
        self._steps = 0
        self._allowed = 0

    def proves(self, goal: Polynomial) -> bool:
        self._allowed = min(self._steps + _STEPS_A_GOAL, _STEPS_IN_ALL)
        return self._search(goal, _DEEPEST)

    def _search(self, goal: Polynomial, depth: int) -> bool:
        if self._least(goal) >= 0:
            return True
        if not depth or self._steps >= self._allowed:
            return False
        self._steps += 1
        term = max((m for m, c in goal.items() if c < 0), key=lambda m: (len(m), m))
        return any(self._search(rest, depth - 1) for rest in self._remainders(goal, term))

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
