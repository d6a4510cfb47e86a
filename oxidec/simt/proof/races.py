"""Asks of each pair of accesses whether two threads could make them on one element, unordered."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import combinations_with_replacement
from math import gcd

from oxidec.pliron_like.analysis.polynomials import Polynomial, number, plus
from oxidec.pliron_like.dialects import mir
from oxidec.simt.proof.conditions import NEVER, Condition
from oxidec.simt.proof.formula import Formula
from oxidec.simt.proof.launch import AnyLaunch
from oxidec.simt.proof.paths import Access, Divergence, any_of
from oxidec.simt.proof.replay import Launch, Thread
from oxidec.simt.proof.shortcuts import Shortcuts
from oxidec.simt.proof.solver import Answer, Solver
from oxidec.simt.proof.subject import Root, Subject, is_shared
from oxidec.simt.proof.terms import (
    ARGUMENT,
    BLOCK,
    Terms,
    Twin,
    atom_term,
    constant_of,
    key_of,
    substituted,
)
from oxidec.simt.proof.witness import LONG
from oxidec.support.node import Node

_MODEST_LAUNCHES = ((4, 4, LONG), (4, 64, LONG), (4, 4096, LONG), (4, 4096, None))
"""The most blocks, the largest number and the length that a witness should have, best first."""
_MOST_DISTANCES = 3
_MOST_SHIFTS = 64
_SHIFTS_A_STRETCH = 6
"""After so many, it is worth asking whether all larger ones are ruled out together."""


class Question(Node):
    """Can two threads meet all these conditions?"""

    twin: Twin
    conditions: list[Condition]

    def given(self, *more: Condition) -> Question:
        return Question(self.twin, [*self.conditions, *more])


class Suspect(Node):
    first: Access
    second: Access
    root: Root
    question: Question
    was_too_hard: bool


class Questions:
    def __init__(self, subject: Subject, terms: Terms, launch: AnyLaunch, solver: Solver) -> None:
        self._subject = subject
        self._terms = terms
        self._launch = launch
        self._solver = solver
        self._shortcuts = Shortcuts(terms, launch)
        self._neighbour = Twin(terms, ARGUMENT | BLOCK)
        self._stranger = Twin(terms, ARGUMENT)
        self._known_distances: dict[Hashable, list[int] | None] = {}
        self.settled: list[Root] = []
        """The memory about which no more need be asked."""
        self.current: Access | None = None
        """What was being proved, for when the effort runs out."""

    def suspects(self, accesses: Sequence[Access]) -> Iterator[Suspect]:
        for first, second in combinations_with_replacement(_distinct(accesses), 2):
            roots = [
                root for root in first.roots if root in second.roots and root not in self.settled
            ]
            if not roots or not (first.writes or second.writes):
                continue
            self.current = first
            self._terms.effort.spend()
            for question in self._about(first, second, all(map(is_shared, roots))):
                is_open = NEVER not in question.conditions and roots[0] not in self.settled
                if is_open and (answer := self._answer(question)) != "impossible":
                    yield Suspect(first, second, roots[0], question, answer == "unknown")

    def may_part(self, divergence: Divergence) -> bool:
        """A test of the thread's position may still come out alike for a whole block."""
        return (
            self._answer(self.about_parting(divergence.deciding, divergence.given)) != "impossible"
        )

    def about_parting(self, deciding: Condition, given: Sequence[Condition]) -> Question:
        twin = self._neighbour
        differs = self._terms.logic.negated(twin.condition(deciding))
        return Question(twin, [*given, deciding, differs])

    def examples(self, question: Question) -> Iterator[tuple[Launch, list[Thread]]]:
        """Launches in which the answer may be yes, the most ordinary first."""
        for limits in (*_MODEST_LAUNCHES, None):
            example = self._example(question.given(*self._modest(limits)))
            if example == "unknown":
                return
            if not isinstance(example, str):
                yield example

    def _answer(self, question: Question, known: Collection[int] = ()) -> Answer:
        """Failing a refutation, takes each amount of a shift by itself: its products are linear.

        The question is narrowed to the first case that stands, where a witness may be found.
        """
        terms, formula = self._terms, self._formula(question)
        answer = self._solver.solve(formula, ())
        amounts = {p: terms.atoms[p].parts[0] for p in formula.powers if p not in known}
        if answer == "impossible" or not amounts:
            return answer
        first, *others = amounts
        low, high = terms.interval(amounts[first])
        if high - low >= _MOST_SHIFTS:
            return answer
        alike = [first]
        for power in others:
            differs = terms.logic.negated(terms.equal(amounts[first], amounts[power]))
            if self._is_refuted(question.given(differs)):
                alike.append(power)
        for shift in range(low, high + 1):
            values = {p: min(1 << max(shift, 0), terms.atoms[p].high) for p in alike}
            onward = [terms.at_most(number(value), atom_term(p)) for p, value in values.items()]
            onward.append(terms.at_most(number(shift), amounts[first]))
            if (
                shift % _SHIFTS_A_STRETCH == 0
                and shift > low
                and self._is_refuted(question.given(*onward))
            ):
                break
            case = [terms.equal(amounts[power], number(shift)) for power in alike]
            narrowed = question.given(*case, *self._fixing(formula, values))
            if (answer := self._answer(narrowed, {*known, *alike})) != "impossible":
                question.conditions = narrowed.conditions
                break
        return answer

    def _is_refuted(self, question: Question) -> bool:
        return self._solver.solve(self._formula(question), ()) == "impossible"

    def _fixing(self, formula: Formula, values: dict[int, int]) -> Iterator[Condition]:
        """Gives atoms these values, in the formula's products too."""
        terms = self._terms
        for position in sorted({atom for monomial in formula.products for atom in monomial}):
            if (atom := terms.atoms[position]).kind == "remainder":
                dividend, divisor = (constant_of(substituted(p, values)) for p in atom.parts)
                if dividend is not None and divisor is not None and divisor > 0:
                    values.setdefault(position, dividend % divisor)
        for monomial in (*[(atom,) for atom in values], *formula.products):
            yield terms.equal({monomial: 1}, substituted({monomial: 1}, values))

    def _about(self, first: Access, second: Access, is_in_block: bool) -> Iterator[Question]:
        terms, shortcuts, launch = self._terms, self._shortcuts, self._launch
        scopes = [a.op.scope if isinstance(a.op, mir.Atomic) else None for a in (first, second)]
        if not (
            all(scopes)
            or shortcuts.are_in_other_epochs(first, second)
            or self._are_apart_in_a_block(first, second, is_in_block)
        ):
            twin = self._neighbour
            together = terms.equal(first.epoch, twin.term(second.epoch))
            yield self._meeting(
                first, second, twin, [together, self._differ(launch.position, twin)]
            )
        is_atomic = all(scope in ("device", "system") for scope in scopes)
        if not (is_in_block or is_atomic or shortcuts.are_apart_in_the_grid(first, second)):
            twin = self._stranger
            yield self._meeting(first, second, twin, [self._differ(launch.block, twin)])

    def _are_apart_in_a_block(self, first: Access, second: Access, is_in_block: bool) -> bool:
        shortcuts = self._shortcuts
        one, other = shortcuts.common_part(first), shortcuts.common_part(second)
        if one is not None and one == other and shortcuts.is_settled(one):
            return shortcuts.are_apart_in_a_block(first, second, 0)
        if shortcuts.stay_in_own_stretches(first, second):
            return True
        if one is None or other is None or not is_in_block:
            return False
        distances = self._distances(first, second, plus(self._neighbour.term(other), one, -1))
        return distances is not None and all(
            shortcuts.are_apart_in_a_block(first, second, each) for each in distances
        )

    def _distances(self, first: Access, second: Access, gap: Polynomial) -> list[int] | None:
        """All the values of `gap` within one epoch, if they are few.

        Only what threads agree on is asked, so one answer serves every access to a double buffer.
        """
        terms, twin = self._terms, self._neighbour
        ours, theirs = (
            [c for c in a.given if not terms.condition_varies(c)] for a in (first, second)
        )
        together = terms.equal(first.epoch, twin.term(second.epoch))
        conditions = [together, *ours, *map(twin.condition, theirs)]
        key = key_of(gap), frozenset(conditions)
        if key not in self._known_distances:
            self._known_distances[key] = self._values_of(gap, Question(twin, conditions))
        return self._known_distances[key]

    def _values_of(self, term: Polynomial, question: Question) -> list[int] | None:
        terms, found = self._terms, list[int]()
        while len(found) <= _MOST_DISTANCES:
            answer = self._solver.solve(self._formula(question), [term])
            if isinstance(answer, str):
                return found if answer == "impossible" else None
            found += answer
            question.conditions.append(terms.logic.negated(terms.equal(term, number(answer[0]))))
        return None

    def _differ(self, coordinates: Sequence[Polynomial], twin: Twin) -> Condition:
        terms = self._terms
        return any_of(
            terms, [terms.logic.negated(terms.equal(c, twin.term(c))) for c in coordinates]
        )

    def _meeting(
        self, first: Access, second: Access, twin: Twin, also: list[Condition]
    ) -> Question:
        terms = self._terms
        gap, size = plus(twin.term(second.address), first.address, -1), twin.term(second.size)
        width = constant_of(size)
        if width and size == first.size and gcd(*gap.values()) % width == 0:
            overlap = [terms.equal(gap, {})]
        else:
            overlap = [terms.below(gap, first.size), terms.below({}, plus(gap, size))]
            overlap += [terms.below({}, first.size), terms.below({}, size)]
        given = [*first.given, *map(twin.condition, second.given)]
        return Question(twin, [*overlap, *also, *given])

    def _formula(self, question: Question) -> Formula:
        return Formula(self._terms, dict.fromkeys(question.conditions), question.twin.common)

    def _modest(self, limits: tuple[int, int, int | None] | None) -> Iterator[Condition]:
        if limits is None:
            return
        terms, (blocks, largest, length) = self._terms, limits
        yield from (terms.at_most(extent, number(blocks)) for extent in self._launch.grid)
        for position, value in enumerate(self._subject.kernel.body.entry.arguments):
            if (argument := self._launch.arguments.get(value)) is None:
                continue
            if position - 1 not in self._subject.signature.element_bytes:
                yield terms.at_most(argument, number(largest))
            else:
                yield terms.within(argument, length or 0, LONG)

    def _example(self, question: Question) -> tuple[Launch, list[Thread]] | str:
        """The formula only approximates products, so their strides are chosen first."""
        launch, formula = self._launch, self._formula(question)
        strides = formula.strides
        if strides:
            values = self._solver.solve(formula, [{(stride,): 1} for stride in strides])
            if isinstance(values, str):
                return values
            question.conditions += self._fixing(formula, dict(zip(strides, values, strict=True)))
            formula = self._formula(question)
        own = [*launch.position, *launch.block]
        wanted = [*own, *map(question.twin.term, own), *launch.grid, *launch.arguments.values()]
        values = self._solver.solve(formula, wanted)
        if isinstance(values, str):
            return values
        a, b, c, d, grid = ((values[n], values[n + 1], values[n + 2]) for n in range(0, 15, 3))
        numbers = dict(zip(launch.arguments, values[15:], strict=True))
        arguments = [numbers.get(value) for value in self._subject.kernel.body.entry.arguments]
        return Launch(launch.shape, grid, arguments, True), [Thread(a, b), Thread(c, d)]


def _distinct(accesses: Sequence[Access]) -> list[Access]:
    """A write stands for a read of the same bytes under the same conditions."""
    found: dict[Hashable, Access] = {}
    for access in accesses:
        if NEVER not in access.given:
            terms = map(key_of, (access.address, access.size, access.epoch))
            scope = access.op.scope if isinstance(access.op, mir.Atomic) else None
            key = *terms, frozenset(access.given), scope, *access.roots
            if key not in found or access.writes > found[key].writes:
                found[key] = access
    return list(found.values())
