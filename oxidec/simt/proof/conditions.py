"""Conditions, as reduced ordered decision diagrams over numbered tests.

Equal functions of the tests are the same number, so where the arms of a branch meet again, its
test drops out of the condition by itself. The newest test is at the root, which makes that cheap.
"""

from __future__ import annotations

from oxidec.simt.proof.effort import Effort

Condition = int
NEVER, ALWAYS = 0, 1
Outcomes = dict[int, bool]
"""Of tests, by their numbers."""


class Conditions:
    def __init__(self, effort: Effort) -> None:
        self.nodes: list[tuple[int, Condition, Condition]] = [(-1, 0, 0), (-1, 1, 1)]
        """A test, and what remains when it passes and when it fails."""
        self._effort = effort
        self._numbers: dict[tuple[int, Condition, Condition], Condition] = {}
        self._choices: dict[tuple[Condition, Condition, Condition], Condition] = {}
        self._restrictions: dict[tuple[Condition, Condition], Condition] = {}
        self._implied: dict[Condition, Outcomes] = {NEVER: {}, ALWAYS: {}}

    def test(self, number: int) -> Condition:
        return self._node(number, ALWAYS, NEVER)

    def negated(self, condition: Condition) -> Condition:
        return self.choose(condition, NEVER, ALWAYS)

    def both(self, left: Condition, right: Condition) -> Condition:
        return self.choose(left, right, NEVER)

    def either(self, left: Condition, right: Condition) -> Condition:
        return self.choose(left, ALWAYS, right)

    def implies(self, premise: Condition, conclusion: Condition) -> Condition:
        return self.choose(premise, conclusion, ALWAYS)

    def choose(self, condition: Condition, then: Condition, otherwise: Condition) -> Condition:
        if condition <= ALWAYS or then == otherwise:
            return then if condition else otherwise
        if (then, otherwise) == (ALWAYS, NEVER):
            return condition
        key = condition, then, otherwise
        if key not in self._choices:
            self._effort.spend()
            top = max(self.nodes[part][0] for part in key)
            passed, failed = zip(*(self._split(part, top) for part in key), strict=True)
            self._choices[key] = self._node(top, self.choose(*passed), self.choose(*failed))
        return self._choices[key]

    def restricted(self, condition: Condition, given: Condition) -> Condition:
        """Agrees with `condition` wherever `given` holds, and drops the tests that it can."""
        if condition <= ALWAYS or given <= ALWAYS:
            return condition
        key = condition, given
        if key not in self._restrictions:
            self._effort.spend()
            self._restrictions[key] = self._restrict(condition, given)
        return self._restrictions[key]

    def implied(self, condition: Condition) -> Outcomes:
        """What every way of meeting `condition` has in common."""
        if condition not in self._implied:
            test, passed, failed = self.nodes[condition]
            if NEVER in (passed, failed):
                found = {**self.implied(passed or failed), test: failed == NEVER}
            else:
                other = self.implied(failed)
                found = {t: o for t, o in self.implied(passed).items() if other.get(t) == o}
            self._effort.spend(len(found) // 16)
            self._implied[condition] = found
        return self._implied[condition]

    def _restrict(self, condition: Condition, given: Condition) -> Condition:
        top, passed, failed = self.nodes[condition]
        if self.nodes[given][0] > top:
            return self.restricted(condition, self.either(*self.nodes[given][1:]))
        if_passed, if_failed = self._split(given, top)
        if NEVER in (if_passed, if_failed):
            return self.restricted(passed if if_passed else failed, if_passed or if_failed)
        return self._node(
            top, self.restricted(passed, if_passed), self.restricted(failed, if_failed)
        )

    def _split(self, condition: Condition, test: int) -> tuple[Condition, Condition]:
        node = self.nodes[condition]
        return node[1:] if node[0] == test else (condition, condition)

    def _node(self, test: int, passed: Condition, failed: Condition) -> Condition:
        if passed == failed:
            return passed
        node = test, passed, failed
        if node not in self._numbers:
            self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
        return self._numbers[node]
