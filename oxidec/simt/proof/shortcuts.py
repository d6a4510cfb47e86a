"""Exact reasoning without a solver. The block's shape is known, so its threads can be listed."""

from __future__ import annotations

from itertools import pairwise
from math import gcd, prod

from oxidec.pliron_like.analysis.polynomials import Polynomial, plus
from oxidec.simt.proof.arithmetic import BIT_OPERATORS
from oxidec.simt.proof.conditions import ALWAYS, NEVER, Condition
from oxidec.simt.proof.launch import AnyLaunch
from oxidec.simt.proof.paths import Access
from oxidec.simt.proof.terms import ARGUMENT, BLOCK, POSITION, Terms, constant_of
from oxidec.support.node import Node

Column = list[int]
"""A number for each thread of a block, by rank."""

_SEVERAL = -1
_WIDEST_ACCESS = 64


class _Footprint(Node):
    common: Polynomial
    """The part of the address that threads in the same iteration share, but for its constant."""
    size: int
    owners: dict[int, int]
    """The thread that may start at each offset from there, or `_SEVERAL`."""
    spacing: int
    """It divides the size and every offset."""


class _Stretch(Node):
    origin: Polynomial
    """The part of the address that a thread keeps throughout, but for its constant."""
    pitch: int
    """The least distance between the origins of two threads."""
    start: int
    end: int


class Shortcuts:
    def __init__(self, terms: Terms, launch: AnyLaunch) -> None:
        self._terms = terms
        self._launch = launch
        self._count = count = prod(launch.shape)
        self._columns: dict[int, Column | None] = {}
        self._threads: dict[Condition, int] = {NEVER: 0, ALWAYS: (1 << count) - 1}
        self._footprints: dict[Access, _Footprint | None] = {}
        self._stretches: dict[Access, _Stretch | None] = {}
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
        if self.is_settled(first.epoch) and constant_of(plus(first.epoch, second.epoch, -1)):
            return True
        (a, b), (c, d) = self._terms.interval(first.epoch), self._terms.interval(second.epoch)
        return b < c or d < a

    def is_settled(self, term: Polynomial) -> bool:
        """Whether it is the same for all of a block's threads, in whatever iterations."""
        return not self._terms.scope(term)[0] & ~(ARGUMENT | BLOCK)

    def common_part(self, access: Access) -> Polynomial | None:
        """Of its address, if the rest can be listed for each thread."""
        footprint = self._footprint(access)
        return footprint.common if footprint else None

    def are_apart_in_a_block(self, first: Access, second: Access, distance: int) -> bool:
        """Where the second's common part lies that far beyond the first's."""
        one, other = self._footprint(first), self._footprint(second)
        assert one and other
        spacing = gcd(one.spacing, other.spacing, distance)
        self._terms.effort.spend(len(one.owners) // 64)
        for shift in range(spacing - other.size - distance, one.size - distance, spacing):
            for offset, owner in one.owners.items():
                rival = other.owners.get(offset + shift)
                if rival is not None and (rival != owner or rival == _SEVERAL):
                    return False
        return True

    def stay_in_own_stretches(self, first: Access, second: Access) -> bool:
        """Whether each thread of a block has a stretch of its own, in which both of them lie."""
        one, other = self._stretch(first), self._stretch(second)
        if one is None or other is None or one.origin != other.origin:
            return False
        return max(one.end, other.end) - min(one.start, other.start) <= one.pitch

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

    def _stretch(self, access: Access) -> _Stretch | None:
        if access not in self._stretches:
            self._stretches[access] = self._find_stretch(access)
        return self._stretches[access]

    def _find_stretch(self, access: Access) -> _Stretch | None:
        terms = self._terms
        own = {m: c for m, c in access.address.items() if terms.scope({m: c})[0] == POSITION}
        offsets = sorted(self._column(own) or ())
        if not (pitch := min((b - a for a, b in pairwise(offsets)), default=0)):
            return None
        origin = own | {m: c for m, c in access.address.items() if m and self.is_settled({m: c})}
        start, last = terms.bounds(plus(access.address, origin, -1), access.given)
        return _Stretch(origin, pitch, start, last + terms.bounds(access.size, access.given)[1])

    def _footprint(self, access: Access) -> _Footprint | None:
        if access not in self._footprints:
            self._footprints[access] = self._find_footprint(access)
        return self._footprints[access]

    def _find_footprint(self, access: Access) -> _Footprint | None:
        scope, size = self._terms.scope, constant_of(access.size)
        own = {m: c for m, c in access.address.items() if not scope({m: c})[0] & ~POSITION}
        common, offsets = plus(access.address, own, -1), self._column(own)
        if offsets is None or self._terms.varies(common):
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
        return _Footprint(common, size, owners, gcd(size, *owners))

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
