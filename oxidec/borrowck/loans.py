"""Loans, and the accesses that break their terms.

A loan is in force along every path from its borrow for as long as its region stays live and the
borrowed path is not pointed elsewhere. Most loans have no conflicting access anywhere in their
region, which a search of two sorted lists shows; only the others are followed through the graph.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

from oxidec.borrowck.accesses import BORROWS, Access, BodyFacts
from oxidec.borrowck.places import is_prefix, path_key, places_conflict, type_before
from oxidec.borrowck.regions.graph import Component, RegionGraph
from oxidec.borrowck.regions.liveness import Liveness
from oxidec.mir import body as mir
from oxidec.support.node import Node
from oxidec.typeck.ty import Pointer, RawPtr, Term

_READS = frozenset(["copy", "shared", "raw", "discriminant", "length"])
_NO_TOUCH = frozenset(["live", "inspect", "mention", "fake"])
_TOLERATED = {
    "shared": _NO_TOUCH | _READS | {"two_phase"},
    "fake": _NO_TOUCH | _READS | {"two_phase", "move"},
}
"""By a loan's kind, the accesses that it allows. Any other kind allows only `_NO_TOUCH`."""


class Loan(Node):
    borrow: Access
    region: Term
    activation: int | None = None
    """Of a two-phase borrow: up to there, the place may still be read."""


class Conflict(Node):
    loan: Loan
    access: Access
    is_at_exit: bool
    """Whether the loan outlives the body, though what it borrows does not."""


class _Activation(Access):
    loan: Loan


class _PointSet(Node):
    """`bits` start at the point `low`, so that a short-lived region is a small number."""

    low: int
    bits: int

    @property
    def end(self) -> int:
        return self.low + self.bits.bit_length()

    def run_end(self, start: int, limit: int) -> int:
        """The first point from `start` on that is not in the set, or else `limit`."""
        if start < self.low:
            return start
        window = self.bits >> start - self.low & (1 << limit - start) - 1
        return start + (~window & window + 1).bit_length() - 1


def _union(sets: list[_PointSet]) -> _PointSet:
    """Joins neighbours first, which keeps the numbers small for as long as possible."""
    sets = sorted((each for each in sets if each.bits), key=lambda each: each.low)
    while len(sets) > 1:
        pairs = zip(sets[::2], sets[1::2], strict=False)
        joined = [_PointSet(a.low, a.bits | b.bits << b.low - a.low) for a, b in pairs]
        sets = joined + sets[2 * len(joined) :]
    return sets[0] if sets else _PointSet(0, 0)


class _Threats(Node):
    """For the loans of one path and kind: what would conflict with them, and what ends them."""

    accesses: list[Access]
    points: list[int]
    kills: list[int]


def gather_loans(facts: BodyFacts, regions: dict[int, Term]) -> list[Loan]:
    loans = []
    for access in facts.accesses:
        if access.kind in BORROWS and _needs_loan(facts.body, access.place):
            activation = facts.consumer_of(access.point) if access.kind == "two_phase" else None
            loans.append(Loan(access, regions[access.point], activation))
    return loans


def _needs_loan(body: mir.Body, place: mir.Place) -> bool:
    """Nothing done to a shared reference or a raw pointer can harm what it points to."""
    for depth in range(len(place.projections)):
        base = type_before(body, place, depth)
        if isinstance(base, Pointer) and (type(base) is RawPtr or not base.is_mutable):
            return False
    return True


class ConflictFinder:
    def __init__(
        self, facts: BodyFacts, graph: RegionGraph, liveness: Liveness, loans: list[Loan]
    ) -> None:
        self._facts = facts
        self._points = facts.points
        self._graph = graph
        self._liveness = liveness
        self._loans = loans
        self._activations: dict[int, list[Access]] = {}
        for loan in loans:
            if loan.activation is not None:
                place, span = loan.borrow.place, self._points.at(loan.activation).span
                access = _Activation("activation", place, span, loan.activation, loan)
                self._activations.setdefault(place.local, []).append(access)
        self._paths: dict[int, dict[object, list[Access]]] = {}
        self._threats: dict[object, _Threats] = {}
        self._values: dict[Component, _PointSet] = {}
        self._everywhere = _PointSet(0, (1 << self._points.starts[-1]) - 1)
        headers = [_PointSet(header, 1) for header in self._points.loop_headers]
        self._headers = _union(headers)

    def run(self) -> list[Conflict]:
        """In the order of their accesses, and then of their loans."""
        at_risk = [(loan, self._threats_to(loan)) for loan in self._loans]
        at_risk = [(loan, t) for loan, t in at_risk if t.points or self._escapes(loan)]
        self._liveness.compute(self._regions_below([loan for loan, _ in at_risk]))
        conflicts = [
            Conflict(loan, access, self._escapes(loan))
            for loan, threats in at_risk
            for access in self._conflicts_of(loan, threats)
        ]
        return sorted(conflicts, key=lambda each: (each.access.point, each.access.kind == "assign"))

    def _escapes(self, loan: Loan) -> bool:
        body, place = self._facts.body, loan.borrow.place
        return (
            self._graph.component(loan.region).universals != 0
            and body.locals[place.local].role != "eternal"
            and not any(
                isinstance(type_before(body, place, depth), Pointer)
                for depth in range(len(place.projections))
            )
        )

    def _regions_below(self, loans: list[Loan]) -> list[Term]:
        roots = (self._graph.component(loan.region) for loan in loans)
        components = list(dict.fromkeys(each for each in roots if not each.universals))
        seen = set(components)
        for component in components:
            fresh = [each for each in component.successors if each not in seen]
            seen.update(fresh)
            components += fresh
        return [region for component in components for region in component.regions]

    def _value(self, component: Component) -> _PointSet:
        if component.universals:
            return self._everywhere
        if component not in self._values:
            parts = [self._value(successor) for successor in component.successors]
            for region in component.regions:
                for holder in self._liveness.holders.get(region, ()):
                    ranges = self._liveness.ranges_of(holder)
                    pairs = zip(ranges[::2], ranges[1::2], strict=True)
                    parts += [_PointSet(low, (1 << end - low) - 1) for low, end in pairs]
            self._values[component] = _union(parts)
        return self._values[component]

    def _alike(self, local: int) -> dict[object, list[Access]]:
        """A local's accesses, grouped so that one of each group answers for the rest."""
        if local not in self._paths:
            groups = self._paths[local] = {}
            for access in self._facts.by_local[local] + self._activations.get(local, []):
                if access.kind not in _NO_TOUCH:
                    groups.setdefault((access.kind, path_key(access.place)), []).append(access)
        return self._paths[local]

    def _threats_to(self, loan: Loan) -> _Threats:
        place, kind = loan.borrow.place, loan.borrow.kind
        key = (kind, path_key(place))
        if key not in self._threats:
            body, tolerated = self._facts.body, _TOLERATED.get(kind, _NO_TOUCH)
            accesses: list[Access] = []
            kills: list[int] = []
            for group in self._alike(place.local).values():
                first = group[0]
                if first.kind not in tolerated and places_conflict(
                    body, place, kind == "fake", first.place, first.kind
                ):
                    accesses += group
                if _ends_loans_of(first, place):
                    kills += [access.point for access in group]
            accesses.sort(key=lambda access: access.point)
            self._threats[key] = _Threats(accesses, [a.point for a in accesses], sorted(kills))
        return self._threats[key]

    def _conflicts_of(self, loan: Loan, threats: _Threats) -> Iterator[Access]:
        issue = loan.borrow.point
        value = self._value(self._graph.component(loan.region))
        is_ended = False
        if last := self._last_threat(loan, value, threats):
            phases = [(issue, loan.activation, loan.borrow.kind == "two_phase")]
            if loan.activation is not None:
                phases.append((loan.activation, None, False))
            for start, stop, is_reserved in phases:
                for low, end in self._extent(start, stop, last, value, threats.kills):
                    for access in _between(threats, low, end):
                        if not (
                            _activates(access, loan) or (is_reserved and access.kind in _READS)
                        ):
                            is_ended |= access.kind in ("dead", "drop")
                            yield access
        if not is_ended and self._escapes(loan):
            body = self._facts.body
            local = mir.Place(loan.borrow.place.local)
            yield Access("dead", local, body.span.last_character(), self._points.starts[-1] - 1)

    def _last_threat(self, loan: Loan, value: _PointSet, threats: _Threats) -> int | None:
        """The point beyond which the loan need not be followed; `None` if it cannot conflict."""
        headers, issue = self._headers, loan.borrow.point
        shift = headers.low - value.low
        looping = value.bits & (headers.bits << shift if shift > 0 else headers.bits >> -shift)
        low = issue + 1
        if looping:
            low = min(low, value.low + (looping & -looping).bit_length() - 1)
        first, last = bisect_left(threats.points, low), bisect_left(threats.points, value.end)
        if first >= last:
            return None
        if last - first == 1 and _activates(threats.accesses[first], loan):
            return None
        return value.end if looping else threats.points[last - 1]

    def _extent(
        self, start: int, stop: int | None, last: int, value: _PointSet, kills: list[int]
    ) -> Iterator[tuple[int, int]]:
        """The runs of points after `start` where the loan is in force, up to and with `stop`."""
        points = self._points
        if _first_in(kills, start, start + 1) is not None:
            return
        pending, seen = points.after(start), set[int]()
        while pending:
            low = pending.pop()
            if low in seen or low > last:
                continue
            seen.add(low)
            block_end = points.starts[points.block_of(low) + 1]
            end = value.run_end(low, block_end)
            final = _first_in(kills, low, end)
            for barrier in (stop, start):
                if barrier is not None and low <= barrier < (end if final is None else final):
                    final = barrier
            yield low, end if final is None else final + 1
            if final is None and end == block_end:
                pending += points.after(block_end - 1)


def _activates(access: Access, loan: Loan) -> bool:
    return type(access) is _Activation and access.loan is loan


def _ends_loans_of(access: Access, borrowed: mir.Place) -> bool:
    """After this, the path names other memory, or the conflict has been reported."""
    if access.kind != "assign" and access.kind != "dead":
        return False
    place = access.place
    common = min(len(place.projections), len(borrowed.projections))
    if any(type(step) is mir.Index for step in place.projections[:common]):
        return False
    return is_prefix(place, borrowed) or is_prefix(borrowed, place)


def _first_in(points: list[int], low: int, end: int) -> int | None:
    position = bisect_left(points, low)
    return points[position] if position < len(points) and points[position] < end else None


def _between(threats: _Threats, low: int, end: int) -> list[Access]:
    return threats.accesses[bisect_left(threats.points, low) : bisect_left(threats.points, end)]
