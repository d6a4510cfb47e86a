"""Summarises a loop by one arbitrary iteration.

Trial rounds find, for each variable, a range and whether threads agree on it, both by induction:
a round assumes them, and they are weakened until it also shows them. How a variable changes in
that round then gives its value in iteration `k`. One more round, at an arbitrary `k`, records the
accesses; and a last, at the iteration that ends the loop, gives the ways out.

A variable on which threads agree is an unknown function of the block and the iteration, so two
threads in the same iteration see the same. A thread's own variable is anything in its range.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from math import gcd

from oxidec.pliron_like.analysis.loops import Loop
from oxidec.pliron_like.analysis.polynomials import Polynomial, number, plus, times
from oxidec.pliron_like.core.types import PTR
from oxidec.pliron_like.core.values import Constant, Value
from oxidec.pliron_like.dialects import mir
from oxidec.simt.proof.arithmetic import Arithmetic
from oxidec.simt.proof.conditions import ALWAYS, NEVER, Condition
from oxidec.simt.proof.laws import Law, LawFinder, arms_of
from oxidec.simt.proof.memory import HIGHEST_ADDRESS
from oxidec.simt.proof.paths import Access, Arrival, Path, Setting, any_of
from oxidec.simt.proof.shape import Shape
from oxidec.simt.proof.tactics import Tactic
from oxidec.simt.proof.terms import ITERATION, PRIVATE, Terms, shifted
from oxidec.support.node import Node

_MOST_ROUNDS = 2**62
"""Of a loop with a barrier, which would take centuries. LLVM may skip to the end of any other."""
_MOST_BARRIERS = 2**70

Exits = list[tuple[Arrival, dict[Value, Polynomial]]]
"""Each with those of the loop's values that are used after it."""


class Round(Node):
    again: Arrival | None
    exits: Exits


class Rising(Node):
    """Names a function that never falls as its last argument rises."""

    loop: Loop


class _Variable(Node):
    value: Value
    high: int
    is_fixed: bool
    """Whether it keeps the value with which it starts."""
    is_uniform: bool = True


class _Trial(Node):
    """A round that has shown what it assumed."""

    entry: Arrival
    setting: Setting
    starts: dict[Value, Polynomial]
    highs: dict[Value, int]
    laws: dict[Value, Law]
    continues: Condition
    least_barriers: int
    barrier_period: int
    """It divides the number of barriers that an iteration passes beyond the least. 0 if none."""


class Summary:
    def __init__(
        self,
        terms: Terms,
        loop: Loop,
        shape: Shape,
        block: Sequence[Polynomial],
        follow: Callable[[Arrival, Loop, Setting], Round],
        accesses: list[Access],
        tactic: Tactic,
    ) -> None:
        self._terms = terms
        self._loop = loop
        self._block = block
        self._follow = follow
        self._accesses = accesses
        self._looks_back = tactic.is_thorough
        self._has_barrier = shape.has_barrier(loop)
        self._risings: dict[tuple[int, int], Rising] = {}
        needed = [value for value in loop.header.arguments if value in shape.needed]
        widest = max([64, *(value.type.bits for value in needed)])
        self._most = _MOST_ROUNDS if self._has_barrier else 4 << widest
        self._variables = [
            _Variable(value, _ranges(value, loop)[0], tactic.peels) for value in needed
        ]

    def run(self, entry: Arrival, outer: Setting) -> Exits:
        terms, trial = self._terms, self._settle(entry, outer)
        if terms.condition_varies(trial.continues):
            last = terms.free(0, self._most, PRIVATE, outer.depth)
        else:
            last = self._agreed(self._loop, outer.counters, 2 * self._most)
        if outer.is_recorded:
            self._record(trial, last)
        setting = Setting((*outer.counters, last), outer.depth, False)
        exits = self._follow(self._iteration(trial, setting), self._loop, setting).exits
        return self._rebased(exits, entry.path.guard)

    def _settle(self, entry: Arrival, outer: Setting) -> _Trial:
        terms, given, depth = self._terms, entry.path.given, outer.depth + 1
        starts, highs = {}, {}
        for variable in self._variables:
            value = variable.value
            starts[value] = _reduced(Arithmetic(terms, given), entry.values.get(value, {}), value)
            highs[value] = _highest(terms, value, starts[value], given)
            self._weaken(variable, starts[value], highs[value])
        counter = terms.free(0, self._most, ITERATION, depth)
        setting = Setting((*outer.counters, counter), depth, False)
        is_settled = False
        while not is_settled:
            assumed = {
                each.value: starts[each.value]
                if each.is_fixed
                else terms.free(0, each.high, ITERATION if each.is_uniform else PRIVATE, depth)
                for each in self._variables
            }
            start = Arrival(None, entry.target, Path(ALWAYS, given, {}), assumed)
            never = Arrival(None, entry.target, Path(NEVER, given, {}), {})
            again = self._follow(start, self._loop, setting).again or never
            following, is_settled = assumed | again.values, True
            for variable in self._variables:
                value = variable.value
                high = _highest(terms, value, following[value], again.path.given)
                highs[value] = max(highs[value], high)
                is_settled &= not self._weaken(variable, following[value], high)
                if variable.is_fixed and following[value] != starts[value]:
                    variable.is_fixed = is_settled = False
        finder = LawFinder(terms, depth, again.path.given, starts, assumed, following)
        laws = {value: finder.law_of(value) for value in starts}
        least = terms.interval(again.path.epoch)[0]
        period = gcd(*shifted(again.path.epoch, -least).values())
        return _Trial(entry, outer, starts, highs, laws, again.path.guard, least, period)

    def _weaken(self, variable: _Variable, term: Polynomial, high: int) -> bool:
        """Makes room for a value that the variable may take. Says whether it had to."""
        before = variable.high, variable.is_uniform
        variable.is_uniform &= not self._terms.varies(term)
        fitting = min(each for each in _ranges(variable.value, self._loop) if each >= high)
        variable.high = max(variable.high, fitting)
        return (variable.high, variable.is_uniform) != before

    def _agreed(self, name: Hashable, counters: Sequence[Polynomial], high: int) -> Polynomial:
        return self._terms.compound("apply", name, (*self._block, *counters), 0, high)

    def _extra_barriers(self, trial: _Trial) -> Rising:
        """Counts the periods so far, so trials that measure them differently need other names."""
        measure = trial.least_barriers, trial.barrier_period
        return self._risings.setdefault(measure, Rising(self._loop))

    def _iteration(self, trial: _Trial, setting: Setting) -> Arrival:
        """The state in which the iteration `setting.counters[-1]` begins."""
        terms, counter = self._terms, setting.counters[-1]
        facts, values = [*trial.entry.path.given], {}
        for variable in self._variables:
            value = variable.value
            start, law = trial.starts[value], trial.laws[value]
            if law.cycle:
                phase, values[value] = terms.remainder(counter, len(law.cycle)), start
                for before, turn in enumerate(law.cycle[1:]):
                    is_past = terms.below(number(before), phase)
                    values[value] = terms.choice(is_past, turn, values[value])
            elif law.step is not None and law.may_wrap:
                values[value] = plus(start, times(counter, law.step))
            else:
                if variable.is_uniform:
                    values[value] = self._agreed(value, setting.counters, trial.highs[value])
                else:
                    values[value] = terms.free(0, trial.highs[value], PRIVATE, setting.depth)
                facts.append(self._obeys(values[value], start, law, setting))
        for value, law in trial.laws.items():
            if law.partner is not None:
                pair = trial.starts[value], trial.starts[law.partner]
                orders = [
                    terms.logic.both(
                        terms.equal(values[value], a), terms.equal(values[law.partner], b)
                    )
                    for a, b in (pair, pair[::-1])
                ]
                facts.append(any_of(terms, orders))
        epoch = plus(trial.entry.path.epoch, counter, trial.least_barriers)
        if trial.barrier_period:
            extra = self._agreed(self._extra_barriers(trial), setting.counters, _MOST_BARRIERS)
            facts.append(self._obeys(extra, {}, Law(), setting))
            epoch = plus(epoch, extra, trial.barrier_period)
        return Arrival(None, self._loop.header, Path(ALWAYS, tuple(facts), epoch), values)

    def _obeys(self, term: Polynomial, start: Polynomial, law: Law, setting: Setting) -> Condition:
        terms, counter = self._terms, setting.counters[-1]
        if law.step is None:
            return terms.logic.implies(terms.equal(counter, {}), terms.equal(term, start))
        steps = counter
        if law.may_pause:
            steps = terms.free(0, self._most, PRIVATE, setting.depth)
        options = (plus(start, times(steps, law.step)), *law.stops)
        holds = any_of(terms, [terms.equal(term, option) for option in options])
        return terms.logic.both(holds, terms.at_most(steps, counter))

    def _record(self, trial: _Trial, last: Polynomial) -> None:
        terms, outer, first = self._terms, trial.setting, len(self._accesses)
        counter = terms.free(0, self._most, ITERATION, outer.depth + 1)
        parting = (*outer.parting, trial.entry.path.guard, trial.continues)
        setting = Setting((*outer.counters, counter), outer.depth + 1, True, parting)
        start = self._iteration(trial, setting)
        if self._looks_back:
            start.path.facts += tuple(self._left_by_previous(trial, setting, start))
        again = self._follow(start, self._loop, setting).again
        if again is not None and self._has_barrier:
            links = self._links(trial, setting, start, again, last)
            for access in self._accesses[first:]:
                access.given = (*links, *access.given)

    def _left_by_previous(self, trial: _Trial, setting: Setting, start: Arrival) -> list[Condition]:
        """An iteration but the first begins as another ended: so a test at the bottom counts."""
        terms, (*outer, counter) = self._terms, setting.counters
        previous = terms.free(0, self._most, ITERATION, setting.depth)
        earlier = Setting((*outer, previous), setting.depth, False)
        again = self._follow(self._iteration(trial, earlier), self._loop, earlier).again
        if again is None:
            return []
        facts = [terms.equal(shifted(previous, 1), counter), *again.path.given]
        anywhere = Arithmetic(terms, ())
        for value, left in again.values.items():
            sides = (_reduced(anywhere, side, value) for side in (left, start.values[value]))
            facts.append(terms.equal(*sides))
        return [terms.logic.implies(terms.below({}, counter), fact) for fact in facts]

    def _links(
        self, trial: _Trial, setting: Setting, start: Arrival, again: Arrival, last: Polynomial
    ) -> list[Condition]:
        """Ties an iteration to the next and to the last: one epoch may have parts of both.

        Where no thread ends this iteration, these only define values that nothing else does.
        """
        terms, logic, counter = self._terms, self._terms.logic, setting.counters[-1]
        counters = (*setting.counters[:-1], shifted(counter, 1))
        links = []
        if not terms.condition_varies(again.path.guard):
            links.append(terms.at_most(plus(counter, terms.bit(again.path.guard)), last))
        for variable in self._variables:
            following = again.values.get(variable.value)
            if variable.is_uniform and following is not None and not terms.varies(following):
                following = _reduced(Arithmetic(terms, ()), following, variable.value)
                high = trial.highs[variable.value]
                agrees = terms.equal(self._agreed(variable.value, counters, high), following)
                links.append(logic.implies(terms.within(following, 0, high), agrees))
        passed = shifted(plus(again.path.epoch, start.path.epoch, -1), -trial.least_barriers)
        if trial.barrier_period and not terms.varies(passed):
            before, after = (
                self._agreed(self._extra_barriers(trial), each, _MOST_BARRIERS)
                for each in (setting.counters, counters)
            )
            period = trial.barrier_period
            total = plus(before, terms.quotient(passed, period))
            links.append(logic.implies(terms.is_natural(passed), terms.equal(after, total)))
        return links

    def _rebased(self, exits: Exits, entered: Condition) -> Exits:
        """One of the exits is taken, so between them they share out the threads that entered."""
        logic, remaining = self._terms.logic, entered
        for position, (arrival, _) in enumerate(exits):
            own = arrival.path.guard
            rest = any_of(self._terms, [each.path.guard for each, _ in exits[position:]])
            taken = ALWAYS if position == len(exits) - 1 else logic.restricted(own, rest)
            facts = (*arrival.path.facts, own)
            arrival.path = Path(logic.both(remaining, taken), facts, arrival.path.epoch)
            remaining = logic.both(remaining, logic.negated(taken))
        return exits


def _ranges(value: Value, loop: Loop) -> list[int]:
    """The highest values worth assuming: a switch, one whose multiples fit, a signed one, any."""
    if value.type is PTR:
        return [HIGHEST_ADDRESS]
    position = loop.header.arguments.index(value)  # type: ignore[arg-type]
    counts = any(isinstance(e.operands[position].producer, mir.Add) for e in loop.back_edges)
    products = (user for user in value.users if isinstance(user, mir.Mul))
    factors = [each.bits for op in products for each in op.operands if isinstance(each, Constant)]
    highs = {int(not counts), *(value.type.mask // max(n, 1) for n in (1, 2, max([1, *factors])))}
    return sorted(high for high in highs if high)


def _reduced(arithmetic: Arithmetic, term: Polynomial, value: Value) -> Polynomial:
    return term if value.type is PTR else arithmetic.unsigned(term, value.type.bits)


def _highest(terms: Terms, value: Value, term: Polynomial, given: tuple[Condition, ...]) -> int:
    """The most that `value` can be if `term` is congruent to it."""
    if value.type is PTR:
        return HIGHEST_ADDRESS
    highest = 0
    for condition, arm in arms_of(terms, term):
        arithmetic = Arithmetic(terms, (*given, condition))
        reduced = _reduced(arithmetic, arm, value)
        highest = max(highest, terms.bounds(reduced, arithmetic.given)[1])
    return min(highest, value.type.mask)
