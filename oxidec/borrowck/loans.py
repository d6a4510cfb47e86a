"""Loans, and the accesses that break their terms.

A loan is in force along every path from its borrow for as long as its region stays live and the
borrowed path is not pointed elsewhere. Most loans have no conflicting access anywhere in their
region, which one intersection of bit sets shows; only the others are followed through the graph.

Our MIR has no unwind edges. Where rustc's verdict rests on one, `_unwinding_conflict` stands in.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

from oxidec.borrowck.accesses import BORROWS, Access, BodyFacts
from oxidec.borrowck.places import is_prefix, path_key, places_conflict, type_before
from oxidec.borrowck.regions.graph import RegionGraph
from oxidec.borrowck.regions.liveness import Liveness, drop_rank
from oxidec.borrowck.regions.values import PointSet, RegionValues, set_of
from oxidec.mir import body as mir
from oxidec.support.node import Node
from oxidec.typeck.ty import Int, Pointer, RawPtr, Term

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
    """Whether the loan is in force where the body is left, though what it borrows ends there."""


class _Activation(Access):
    loan: Loan


class _Threats(Node):
    """For the loans of one path and kind: what would conflict with them, and what ends them."""

    accesses: list[Access]
    points: list[int]
    point_set: PointSet
    kills: list[int]
    is_dropped: bool


def gather_loans(facts: BodyFacts, regions: dict[int, Term]) -> list[Loan]:
    """In the order of a depth-first walk, since rustc blames the first that conflicts."""
    loans = []
    for access in facts.accesses:
        if access.kind in BORROWS and _needs_loan(facts.body, access.place):
            activation = facts.consumer_of(access.point) if access.kind == "two_phase" else None
            loans.append(Loan(access, regions[access.point], activation))
    if len(loans) < 2:
        return loans
    ranks = _preorder(facts.body)
    return sorted(loans, key=lambda loan: ranks[facts.points.block_of(loan.borrow.point)])


def _preorder(body: mir.Body) -> dict[int, int]:
    ranks: dict[int, int] = {}
    pending = [0]
    while pending:
        if (block := pending.pop()) not in ranks:
            ranks[block] = len(ranks)
            pending += body.blocks[block].terminator.successors()
    return ranks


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
        self._activations: dict[int, list[Access]] = {}
        for loan in loans:
            if loan.activation is not None:
                place, span = loan.borrow.place, self._points.at(loan.activation).span
                access = _Activation("activation", place, span, loan.activation, loan)
                self._activations.setdefault(place.local, []).append(access)
        self._paths: dict[int, dict[object, list[Access]]] = {}
        self._threats: dict[object, _Threats] = {}
        self._headers = set_of(self._points.loop_headers)
        threatened = [(loan, self._threats_to(loan)) for loan in loans]
        self._at_risk = [(loan, t) for loan, t in threatened if self._is_at_risk(loan, t)]
        regions = [loan.region for loan, _ in self._at_risk]
        self._values = RegionValues(graph, liveness, self._points.starts[-1], regions)

    def run(self) -> list[Conflict]:
        """In the order of their accesses, and then of their loans."""
        conflicts = []
        for loan, threats in self._at_risk:
            value = self._values.points_of(loan.region)
            accesses = list(self._conflicts_of(loan, value, threats))
            is_ended = any(each.kind in ("dead", "drop") for each in accesses)
            escapes, late = self._escapes(loan), None
            if escapes or not is_ended:
                late = self._unwinding_conflict(loan, value, threats)
            if late and not is_ended:
                accesses.append(late)
            conflicts += [Conflict(loan, each, escapes and bool(late)) for each in accesses]
        return sorted(conflicts, key=lambda each: (each.access.point, each.access.kind == "assign"))

    def _is_at_risk(self, loan: Loan, threats: _Threats) -> bool:
        """Before the first loop, only a later access can conflict."""
        issue = loan.borrow.point
        may_repeat = self._headers.bits != 0 and self._headers.low <= issue
        first = 0 if may_repeat else bisect_left(threats.points, issue + 1)
        others = (not _activates(access, loan) for access in threats.accesses[first : first + 2])
        return threats.is_dropped or any(others) or self._escapes(loan)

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
            points = [access.point for access in accesses]
            is_dropped = any(access.kind == "drop" for access in accesses)
            kills.sort()
            self._threats[key] = _Threats(accesses, points, set_of(points), kills, is_dropped)
        return self._threats[key]

    def _conflicts_of(self, loan: Loan, value: PointSet, threats: _Threats) -> Iterator[Access]:
        last = self._last_threat(loan, value, threats)
        if last is None:
            return
        phases = [(loan.borrow.point, loan.activation, loan.borrow.kind == "two_phase")]
        if loan.activation is not None:
            phases.append((loan.activation, None, False))
        for start, stop, is_reserved in phases:
            for low, end in self._extent(start, stop, last, value, threats.kills):
                for access in _between(threats, low, end):
                    if not (_activates(access, loan) or (is_reserved and access.kind in _READS)):
                        yield access

    def _last_threat(self, loan: Loan, value: PointSet, threats: _Threats) -> int | None:
        """The point beyond which the loan need not be followed; `None` if it cannot conflict."""
        exposed = value & threats.point_set
        if not exposed.bits:
            return None
        looping, low = value & self._headers, loan.borrow.point + 1
        exposed = exposed.from_point(min(low, looping.first) if looping.bits else low)
        if not exposed.bits:
            return None
        if exposed.first == loan.activation == exposed.end - 1:
            accesses = _between(threats, loan.activation, exposed.end)
            if all(_activates(access, loan) for access in accesses):
                return None
        return value.end if looping.bits else exposed.end - 1

    def _unwinding_conflict(self, loan: Loan, value: PointSet, threats: _Threats) -> Access | None:
        """Where the borrowed local would end too soon on a return, or a panic in a call or a loop.

        That is so if the loan outlives the function, or if an outer variable's destructor needs it.
        """
        facts, local = self._facts, loan.borrow.place.local
        holder = None
        if not self._escapes(loan):
            component = self._graph.component(loan.region)
            if component.universals or not threats.is_dropped:
                return None
            holder, rank = self._values.last_dropped(component), drop_rank(facts, local)
            if holder is None or holder.drop_rank is None or holder.drop_rank >= rank:
                return None
        runs = self._extent(loan.borrow.point, None, value.end, value, threats.kills)
        loops = set(self._points.loop_headers)
        exits = [
            point
            for low, end in runs
            for point in range(low, end)
            if point in loops or _may_leave(facts.body, self._points.at(point))
        ]
        if holder is not None:
            exits = [point for point in exits if self._liveness.survives(holder, point)]
        elif exits:
            returns = [point for point in exits if type(self._points.at(point)) is mir.Return]
            exits = returns or [self._points.starts[-1]]
        span = facts.body.span.last_character()
        return Access("drop", mir.Place(local), span, exits[0]) if exits else None

    def _extent(
        self, start: int, stop: int | None, last: int, value: PointSet, kills: list[int]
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


def _may_leave(body: mir.Body, step: mir.Statement | mir.Terminator) -> bool:
    """rustc checks arithmetic for overflow unless it optimises, and even a constant index."""
    if type(step) is mir.FakeRead:
        return step.cause == "index"
    if type(step) is mir.Assign:
        value = step.value
        is_checked = type(value) is mir.BinaryOp and value.op in ("+", "-", "*", "<<", ">>")
        return is_checked and type(body.type_of(step.place)) is Int
    return isinstance(step, mir.Return | mir.Call | mir.Assert | mir.Drop)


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
