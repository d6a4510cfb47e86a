"""Exact reasoning without a solver. The block's shape is known, so its threads can be listed."""

from __future__ import annotations

from collections.abc import Hashable
from math import gcd, prod

from oxidec.pliron_like.analysis.polynomials import Polynomial, plus
from oxidec.simt.proof.arithmetic import BIT_OPERATORS
from oxidec.simt.proof.conditions import ALWAYS, NEVER, Condition
from oxidec.simt.proof.launch import AnyLaunch
from oxidec.simt.proof.paths import Access
from oxidec.simt.proof.terms import ARGUMENT, BLOCK, POSITION, Terms, constant_of, key_of
from oxidec.support.node import Node

Column = list[int]
"""A number for each thread of a block, by rank."""

_SEVERAL = -1
_WIDEST_ACCESS = 64


class _Footprint(Node):
    common: Hashable
    """The part of the address that a block's threads share, but for its constant."""
    size: int
    owners: dict[int, int]
    """The thread that may start at each offset from there, or `_SEVERAL`."""
    spacing: int
    """It divides the size and every offset."""


class Shortcuts:
    def __init__(self, terms: Terms, launch: AnyLaunch) -> None:
        self._terms = terms
        self._launch = launch
        self._count = count = prod(launch.shape)
        self._columns: dict[int, Column | None] = {}
        self._threads: dict[Condition, int] = {NEVER: 0, ALWAYS: (1 << count) - 1}
        self._footprints: dict[Access, _Footprint | None] = {}
        stride = 1
        for position, extent in zip(launch.position, launch.shape, strict=True):
            for (atom,) in position:
                self._columns[atom] = [rank // stride % extent for rank in range(count)]
            stride *= extent

    def are_in_other_epochs(self, first: Access, second: Access) -> bool:
        """Whatever iterations the two are in."""
        both = (*first.epoch.items(), *second.epoch.items())
        period = gcd(*(coefficient for monomial, coefficient in both if monomial))
        gap = first.epoch.get((), 0) - second.epoch.get((), 0)
        if gap % period if period else gap:
            return True
        (a, b), (c, d) = self._terms.interval(first.epoch), self._terms.interval(second.epoch)
        return b < c or d < a

    def are_apart_in_a_block(self, first: Access, second: Access) -> bool:
        one, other = self._footprint(first), self._footprint(second)
        if one is None or other is None or one.common != other.common:
            return False
        spacing = gcd(one.spacing, other.spacing)
        self._terms.effort.spend(len(one.owners) // 64)
        for shift in range(spacing - other.size, one.size, spacing):
            for offset, owner in one.owners.items():
                rival = other.owners.get(offset + shift)
                if rival is not None and (rival != owner or rival == _SEVERAL):
                    return False
        return True

    def are_apart_in_the_grid(self, first: Access, second: Access) -> bool:
        """Whether each block has a stretch of its own, in which both of them lie."""
        axes = [block for block in self._launch.block if block]
        if len(axes) != 1:
            return not axes
        (monomial,) = axes[0]
        stride = first.address.get(monomial, 0)
        ends: list[int] = []
        for access in (first, second):
            low, high = self._terms.interval(plus(access.address, axes[0], -stride))
            ends += low, high + self._terms.interval(access.size)[1]
        return max(ends) - min(ends) <= abs(stride)

    def _footprint(self, access: Access) -> _Footprint | None:
        if access not in self._footprints:
            self._footprints[access] = self._find_footprint(access)
        return self._footprints[access]

    def _find_footprint(self, access: Access) -> _Footprint | None:
        scope, size = self._terms.scope, constant_of(access.size)
        own = {m: c for m, c in access.address.items() if not scope({m: c})[0] & ~POSITION}
        common, offsets = plus(access.address, own, -1), self._column(own)
        if offsets is None or scope(common)[0] & ~(ARGUMENT | BLOCK):
            return None
        if not size or size > _WIDEST_ACCESS:
            return None
        active = self._threads[ALWAYS]
        for condition in access.given:
            active &= self._may_hold(condition)
        owners: dict[int, int] = {}
        for rank, offset in enumerate(offsets):
            if active >> rank & 1:
                owners[offset] = _SEVERAL if offset in owners else rank
        return _Footprint(key_of(common), size, owners, gcd(size, *owners))

    def _may_hold(self, condition: Condition) -> int:
        """The threads for which it may, as a mask. It is exact if only their positions matter."""
        if condition not in self._threads:
            test, *rest = self._terms.logic.nodes[condition]
            passed, failed = map(self._may_hold, rest)
            column = self._column(self._terms.tests[test])
            if column is not None:
                passing = int("".join(["01"[value >= 0] for value in reversed(column)]), 2)
                passed, failed = passed & passing, failed & ~passing
            self._threads[condition] = passed | failed
        return self._threads[condition]

    def _column(self, term: Polynomial) -> Column | None:
        if self._terms.scope(term)[0] & ~POSITION:
            return None
        total = [term.get((), 0)] * self._count
        for monomial, coefficient in term.items():
            part = [coefficient] * self._count
            for atom in monomial:
                if (factors := self._atom(atom)) is None:
                    return None
                part = [a * b for a, b in zip(part, factors, strict=True)]
            if monomial:
                total = [a + b for a, b in zip(total, part, strict=True)]
                self._terms.effort.spend(self._count // 128)
        return total

    def _atom(self, position: int) -> Column | None:
        if position not in self._columns:
            self._columns[position] = self._evaluate(position)
        return self._columns[position]

    def _evaluate(self, position: int) -> Column | None:
        atom = self._terms.atoms[position]
        left, right = map(self._column, atom.parts)
        if left is None or right is None:
            return None
        pairs = zip(left, right, strict=True)
        if atom.kind == "choice":
            assert isinstance(atom.detail, int)
            taken = self._may_hold(atom.detail)
            if taken & self._may_hold(self._terms.logic.negated(atom.detail)):
                return None
            return [a if taken >> rank & 1 else b for rank, (a, b) in enumerate(pairs)]
        if atom.kind in BIT_OPERATORS:
            return [BIT_OPERATORS[atom.kind](a, b) for a, b in pairs]
        if min(right) <= 0:
            return None
        return [a // b if atom.kind == "quotient" else a % b for a, b in pairs]
