"""Accesses: all that a body does to its places, as one list that every check reads.

A temporary that has no regions and is never borrowed can break no rule, and is left out.
"""

from __future__ import annotations

from oxidec.borrowck.points import Points
from oxidec.borrowck.regions.terms import has_regions
from oxidec.borrowck.variables import Variables
from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.mir.visit import rvalue_operands, terminator_operands
from oxidec.support.node import Node
from oxidec.typeck import thir

BORROWS = frozenset(["shared", "mutable", "two_phase", "unique", "fake"])
MUTABLE_BORROWS = frozenset(["mutable", "two_phase", "unique", "raw_mut"])
ASSIGNMENTS = frozenset(["assign", "replace"])
STORAGE = frozenset(["live", "dead"])


class Access(Node):
    """`kind` is a `mir.Borrow`'s, "raw" or "raw_mut"; or else one of these:

    - "copy", "move"; "discriminant" and "length", which read no more than that;
    - "assign"; "replace", the drop of the old value before one; "drop";
    - "live" and "dead", of storage;
    - "inspect", which needs a value but reads none, and "mention", which does not even need one;
    - "activation", the use of a two-phase borrow, which only the check of loans makes up.
    """

    kind: str
    place: mir.Place
    span: Span
    point: int

    @property
    def is_definition(self) -> bool:
        """Whether it leaves nothing of the local's earlier value."""
        return self.kind in ("assign", "live", "dead") and not self.place.projections


class BodyFacts:
    """A body with its points and accesses, which are in the order in which they happen."""

    def __init__(self, body: mir.Body, variables: Variables) -> None:
        self.body = body
        self.variables = variables
        self.points = Points(body)
        self.accesses = _Gatherer(body).accesses
        self.immutable_accesses: set[object] = set()
        """The path and span of each that the check of mutability has refused."""
        self.by_local: dict[int, list[Access]] = {}
        for access in self.accesses:
            self.by_local.setdefault(access.place.local, []).append(access)

    def is_argument(self, local: int) -> bool:
        return 0 < local <= self.body.arg_count

    def assigned_local(self, point: int) -> mir.LocalDecl | None:
        """The local that gets the value computed at `point`, if it gets it whole."""
        here = self.points.at(point)
        if type(here) is mir.Assign and not here.place.projections:
            return self.body.locals[here.place.local]
        return None

    def capturing_use(self, point: int) -> Span | None:
        """If `point` captures a place for a closure: the use inside it that made it do so."""
        target = self.assigned_local(point)
        return target.span if target is not None and target.role == "capture" else None

    def capture_in(self, place: mir.Place) -> tuple[thir.Capture, int] | None:
        """The capture that `place` lies in, and how many projections lead to the captured place."""
        if place.local != 1 or not self.body.captures:
            return None
        for depth, projection in enumerate(place.projections[:2], 1):
            if type(projection) is mir.Field:
                capture = self.body.captures[projection.index]
                return capture, depth + (capture.mode != "value")
        return None

    def consumer_of(self, point: int) -> int | None:
        """Where the temporary that `point` assigns is first used."""
        here = self.points.at(point)
        if not isinstance(here, mir.Assign | mir.Call):
            return None
        local = here.place.local if isinstance(here, mir.Assign) else here.destination.local
        if self.body.locals[local].variable is not None:
            return None
        return next((use.point for use in self.by_local.get(local, ()) if use.point > point), None)


class _Gatherer:
    def __init__(self, body: mir.Body) -> None:
        self.accesses: list[Access] = []
        self._is_watched = [
            each.variable is not None or each.role == "eternal" or has_regions(each.ty)
            for each in body.locals
        ]
        self._is_watched[: body.arg_count + 1] = [True] * (body.arg_count + 1)
        self._point = 0
        self._replaced: dict[mir.Place, Span] = {}
        for block in body.blocks:
            for statement in block.statements:
                self._statement(statement)
                self._point += 1
            self._terminator(block.terminator)
            self._point += 1

    def _add(self, kind: str, place: mir.Place, span: Span) -> None:
        if place.projections or self._is_watched[place.local]:
            self.accesses.append(Access(kind, place, span, self._point))

    def _operand(self, operand: mir.Operand) -> None:
        if type(operand) is mir.Copy:
            self._add("copy", operand.place, operand.span)
        elif type(operand) is mir.Move:
            self._add("move", operand.place, operand.span)

    def _statement(self, statement: mir.Statement) -> None:
        span = statement.span
        if type(statement) is mir.Assign:
            self._rvalue(statement.value, span)
            # With the span of its drop, a faulty replacement is one error.
            self._add("assign", statement.place, self._replaced.pop(statement.place, span))
        elif type(statement) is mir.StorageLive:
            self._is_watched[statement.local] = True
            self._add("live", mir.Place(statement.local), span)
        elif type(statement) is mir.StorageDead:
            self._add("dead", mir.Place(statement.local), span)
        elif type(statement) is mir.FakeRead:
            needs_value = statement.cause not in ("let", "mention")
            self._add("inspect" if needs_value else "mention", statement.place, span)

    def _rvalue(self, value: mir.Rvalue, span: Span) -> None:
        if type(value) is mir.Borrow:
            self._add(value.kind, value.place, span)
        elif type(value) is mir.RawBorrow:
            self._add("raw_mut" if value.is_mutable else "raw", value.place, span)
        elif type(value) is mir.Len:
            self._add("length", value.place, span)
        elif type(value) is mir.Discriminant:
            self._add("discriminant", value.place, span)
        else:
            for operand in rvalue_operands(value):
                self._operand(operand)

    def _terminator(self, end: mir.Terminator) -> None:
        for operand in terminator_operands(end):
            self._operand(operand)
        if type(end) is mir.Call:
            self._add("assign", end.destination, end.span)
        elif type(end) is mir.Drop:
            self._add("replace" if end.is_replace else "drop", end.place, end.span)
            if end.is_replace:
                self._replaced[end.place] = end.span
