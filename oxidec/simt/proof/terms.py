"""Unbounded integers, as polynomials in atoms, and the tests `polynomial >= 0`.

Invariant: an atom lies between its `low` and `high` for any values of the free atoms, even on a
path that the thread does not take. What holds only on a path is a `Condition`.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from math import gcd, prod
from typing import Literal

from oxidec.pliron_like.analysis.polynomials import Polynomial, number, plus, times
from oxidec.simt.proof.conditions import ALWAYS, NEVER, Condition, Conditions
from oxidec.simt.proof.effort import Effort
from oxidec.support.node import Node

ARGUMENT, BLOCK, ITERATION, POSITION, PRIVATE = 1, 2, 4, 8, 16
"""What a term may depend on. `POSITION` is the thread's in its block; `PRIVATE` is anything."""
VARYING = POSITION | PRIVATE
"""A term without these is the same for the threads of a block that are in the same iteration."""

Kind = Literal["free", "apply", "quotient", "remainder", "choice", "and", "or", "xor"]
Interval = tuple[int, int]

_FACTS_CONSULTED = 32
_DEEPEST_FACTORING = 2


class Atom(Node):
    kind: Kind
    detail: Hashable
    """The condition of a `choice`; for `apply`, which unknown function of the `parts` it is."""
    parts: tuple[Polynomial, ...]
    low: int
    high: int
    depends: int
    depth: int
    """It keeps its value throughout any summarised loop that is nested more deeply than this."""


def constant_of(term: Polynomial) -> int | None:
    return term.get((), 0) if len(term) <= (() in term) else None


def atom_term(position: int) -> Polynomial:
    return {(position,): 1}


def scaled(term: Polynomial, factor: int) -> Polynomial:
    return plus({}, term, factor)


def shifted(term: Polynomial, amount: int) -> Polynomial:
    return plus(term, number(amount))


def cofactor(term: Polynomial, stride: int) -> Polynomial:
    """What `stride` is multiplied by in `term`."""
    found: Polynomial = {}
    for monomial, coefficient in term.items():
        if stride in monomial:
            at = monomial.index(stride)
            found[monomial[:at] + monomial[at + 1 :]] = coefficient
    return found


def substituted(term: Polynomial, values: dict[int, int]) -> Polynomial:
    total: Polynomial = {}
    for monomial, coefficient in term.items():
        rest = tuple(atom for atom in monomial if atom not in values)
        total = plus(total, {rest: coefficient}, prod(values.get(atom, 1) for atom in monomial))
    return total


def key_of(term: Polynomial) -> Hashable:
    return frozenset(term.items())


class Terms:
    def __init__(self, effort: Effort) -> None:
        self.effort = effort
        self.logic = Conditions(effort)
        self.atoms: list[Atom] = []
        self.tests: list[Polynomial] = []
        self._numbers: dict[Hashable, int] = {}
        self._test_numbers: dict[Hashable, int] = {}
        self._scopes: dict[Condition, tuple[int, int]] = {NEVER: (0, 0), ALWAYS: (0, 0)}
        self._facts: dict[Condition, list[Polynomial]] = {}

    def free(self, low: int, high: int, depends: int, depth: int = 0) -> Polynomial:
        if low == high:
            return number(low)
        self.atoms.append(Atom("free", None, (), low, high, depends, depth))
        return {(len(self.atoms) - 1,): 1}

    def compound(
        self, kind: Kind, detail: Hashable, parts: Sequence[Polynomial], low: int, high: int
    ) -> Polynomial:
        key = kind, detail, low, high, *map(key_of, parts)
        if key not in self._numbers:
            depends, depth = self.scope(*parts)
            if kind == "choice":
                assert isinstance(detail, int)
                tested = self.condition_scope(detail)
                depends, depth = depends | tested[0], max(depth, tested[1])
            depends |= ARGUMENT if kind == "apply" else 0
            self._numbers[key] = len(self.atoms)
            self.atoms.append(Atom(kind, detail, tuple(parts), low, high, depends, depth))
        return {(self._numbers[key],): 1}

    def scope(self, *terms: Polynomial) -> tuple[int, int]:
        """What they depend on, and their depth."""
        depends = depth = 0
        for term in terms:
            for monomial in term:
                for atom in monomial:
                    depends |= self.atoms[atom].depends
                    depth = max(depth, self.atoms[atom].depth)
        return depends, depth

    def condition_scope(self, condition: Condition) -> tuple[int, int]:
        if condition not in self._scopes:
            test, *rest = self.logic.nodes[condition]
            a, b, c = self.scope(self.tests[test]), *map(self.condition_scope, rest)
            self._scopes[condition] = a[0] | b[0] | c[0], max(a[1], b[1], c[1])
        return self._scopes[condition]

    def varies(self, term: Polynomial) -> bool:
        return bool(self.scope(term)[0] & VARYING)

    def condition_varies(self, condition: Condition) -> bool:
        return bool(self.condition_scope(condition)[0] & VARYING)

    def interval(self, term: Polynomial) -> Interval:
        least = most = 0
        for monomial, coefficient in term.items():
            low = high = coefficient
            for factor in monomial:
                atom = self.atoms[factor]
                corners = low * atom.low, low * atom.high, high * atom.low, high * atom.high
                low, high = min(corners), max(corners)
            least, most = least + low, most + high
        return least, most

    def bounds(self, term: Polynomial, given: Iterable[Condition]) -> Interval:
        """Tighter than `interval`, by what is known where the `given` conditions hold."""
        facts = [fact for condition in given for fact in self.facts(condition)]
        return self._bounds(term, facts, _DEEPEST_FACTORING)

    def _bounds(self, term: Polynomial, facts: list[Polynomial], depth: int) -> Interval:
        """Cancels a monomial against one fact, or bounds `row` in `row * width + col` by itself."""
        low, high = self.interval(term)
        self.effort.spend(1 + len(facts) // 16)
        for fact in [f for f in facts if any(m in term for m in f if m)][-_FACTS_CONSULTED:]:
            for own, other in {(term[m], fact[m]) for m in fact if m and m in term}:
                scale = abs(other) // gcd(own, other)
                left = plus(scaled(term, scale), fact, -own * scale // other)
                is_factor = 0 < depth < _DEEPEST_FACTORING
                least, most = self._bounds(left, facts, 0) if is_factor else self.interval(left)
                if own * other > 0:
                    low = max(low, -(-least // scale))
                else:
                    high = min(high, most // scale)
        factors = {atom for m in term if len(m) > 1 for atom in m if depth}
        for factor in [atom for atom in factors if self.atoms[atom].depends == ARGUMENT]:
            stride, multiple = atom_term(factor), cofactor(term, factor)
            parts = (stride, multiple, plus(term, times(stride, multiple), -1))
            strides, multiples, rest = (self._bounds(part, facts, depth - 1) for part in parts)
            corners = [a * b for a in strides for b in multiples]
            low, high = max(low, min(corners) + rest[0]), min(high, max(corners) + rest[1])
        return low, high

    def facts(self, condition: Condition) -> list[Polynomial]:
        """Polynomials that are not negative where `condition` holds."""
        if condition not in self._facts:
            self._facts[condition] = [
                self.tests[test] if passes else plus(number(-1), self.tests[test], -1)
                for test, passes in self.logic.implied(condition).items()
            ]
        return self._facts[condition]

    def is_natural(self, term: Polynomial) -> Condition:
        low, high = self.interval(term)
        if low >= 0 or high < 0:
            return ALWAYS if low >= 0 else NEVER
        variable = [monomial for monomial in term if monomial]
        if len(variable) == 1 and (arms := self.arms(term)):
            condition, then, otherwise = arms
            if None not in (constant_of(then), constant_of(otherwise)):
                return self.logic.choose(condition, *map(self.is_natural, (then, otherwise)))
        if term[max(variable)] < 0:
            return self.logic.negated(self.is_natural(plus(number(-1), term, -1)))
        divisor = gcd(*(term[monomial] for monomial in variable))
        test = {monomial: c // divisor for monomial, c in term.items() if c // divisor}
        position = self._test_numbers.setdefault(key_of(test), len(self.tests))
        if position == len(self.tests):
            self.tests.append(test)
        return self.logic.test(position)

    def at_most(self, left: Polynomial, right: Polynomial) -> Condition:
        return self.is_natural(plus(right, left, -1))

    def below(self, left: Polynomial, right: Polynomial) -> Condition:
        return self.at_most(shifted(left, 1), right)

    def equal(self, left: Polynomial, right: Polynomial) -> Condition:
        gap = plus(left, right, -1)
        if gap.get((), 0) % (gcd(*(c for monomial, c in gap.items() if monomial)) or 1):
            return NEVER
        return self.logic.both(self.is_natural(gap), self.is_natural(scaled(gap, -1)))

    def within(self, term: Polynomial, low: int, high: int) -> Condition:
        return self.logic.both(self.at_most(number(low), term), self.at_most(term, number(high)))

    def bit(self, condition: Condition) -> Polynomial:
        if condition <= ALWAYS:
            return number(condition)
        return self.compound("choice", condition, (number(1), {}), 0, 1)

    def choice(self, condition: Condition, then: Polynomial, otherwise: Polynomial) -> Polynomial:
        if condition <= ALWAYS:
            return then if condition else otherwise
        if (gap := constant_of(plus(then, otherwise, -1))) is not None:
            return plus(otherwise, self.bit(condition), gap)
        a, b = self.bounds(then, (condition,))
        c, d = self.bounds(otherwise, (self.logic.negated(condition),))
        if a == b == c == d:
            return number(a)
        return self.compound("choice", condition, (then, otherwise), min(a, c), max(b, d))

    def arms(self, term: Polynomial) -> tuple[Condition, Polynomial, Polynomial] | None:
        """Splits `term` at the newest choice among its summands, if it has one."""
        choices = [m for m in term if len(m) == 1 and self.atoms[m[0]].kind == "choice"]
        if not choices:
            return None
        monomial = max(choices)
        atom, factor = self.atoms[monomial[0]], term[monomial]
        rest = plus(term, {monomial: factor}, -1)
        assert isinstance(atom.detail, int)
        return atom.detail, plus(rest, atom.parts[0], factor), plus(rest, atom.parts[1], factor)

    def quotient(self, term: Polynomial, divisor: int) -> Polynomial:
        """Rounds down. The divisor is positive."""
        whole = {m: c // divisor for m, c in term.items() if m and c % divisor == 0}
        whole = shifted(whole, term.get((), 0) // divisor)
        rest = plus(term, whole, -divisor)
        low, high = (end // divisor for end in self.interval(rest))
        if low == high:
            return shifted(whole, low)
        # `(block * 256 + t) / 1024` is `block / 4`, on which a block's threads agree.
        common = gcd(divisor, max(rest.values()))
        least, most = self.interval({m: c for m, c in rest.items() if c % common})
        if common > 1 and least >= 0 and most < common:
            coarse = {m: c // common for m, c in rest.items() if c % common == 0}
            return plus(whole, self.quotient(coarse, divisor // common))
        return plus(whole, self.compound("quotient", None, (rest, number(divisor)), low, high))

    def remainder(self, term: Polynomial, divisor: int) -> Polynomial:
        """Never negative. The divisor is positive."""
        rest = {m: c for m, c in term.items() if c % divisor}
        low, high = (end // divisor for end in self.interval(rest))
        if low == high:
            return shifted(rest, -low * divisor)
        for monomial, factor in rest.items():
            if len(monomial) == 1 and (atom := self.atoms[monomial[0]]).kind == "remainder":
                modulus = constant_of(atom.parts[1])
                if modulus and modulus * factor % divisor == 0:
                    unwrapped = plus(plus(rest, {monomial: factor}, -1), atom.parts[0], factor)
                    return self.remainder(unwrapped, divisor)
        return self.compound("remainder", None, (rest, number(divisor)), 0, divisor - 1)


class Twin:
    """Renames terms for a second thread, which has in common only what depends on `common`."""

    def __init__(self, terms: Terms, common: int) -> None:
        self.common = common
        self._terms = terms
        self._atoms: dict[int, int] = {}
        self._conditions: dict[Condition, Condition] = {}

    def term(self, term: Polynomial) -> Polynomial:
        renamed: Polynomial = {}
        for monomial, coefficient in term.items():
            renamed[tuple(sorted(map(self._atom, monomial)))] = coefficient
        return renamed

    def condition(self, condition: Condition) -> Condition:
        terms = self._terms
        if not terms.condition_scope(condition)[0] & ~self.common:
            return condition
        if condition not in self._conditions:
            test, *rest = terms.logic.nodes[condition]
            passed, failed = map(self.condition, rest)
            renamed = terms.is_natural(self.term(terms.tests[test]))
            self._conditions[condition] = terms.logic.choose(renamed, passed, failed)
        return self._conditions[condition]

    def _atom(self, position: int) -> int:
        atom = self._terms.atoms[position]
        if not atom.depends & ~self.common:
            return position
        if position not in self._atoms:
            detail = atom.detail
            if atom.kind == "choice":
                assert isinstance(detail, int)
                detail = self.condition(detail)
            parts = tuple(map(self.term, atom.parts))
            self._atoms[position] = len(self._terms.atoms)
            self._terms.atoms.append(
                Atom(atom.kind, detail, parts, atom.low, atom.high, atom.depends, atom.depth)
            )
        return self._atoms[position]
