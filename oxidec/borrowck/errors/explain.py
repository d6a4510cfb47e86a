"""Why a loan is still in force at some point: a later use, a later drop, or a lifetime."""

from __future__ import annotations

from collections import deque

from oxidec.borrowck.accesses import Access, BodyFacts
from oxidec.borrowck.errors.naming import name_of
from oxidec.borrowck.errors.region_names import RegionNames
from oxidec.borrowck.errors.regions import demander, note_bound
from oxidec.borrowck.loans import Conflict
from oxidec.borrowck.points import covers
from oxidec.borrowck.regions.constraints import Cause
from oxidec.borrowck.regions.graph import RegionGraph
from oxidec.borrowck.regions.liveness import Holder, Liveness, is_use
from oxidec.borrowck.regions.terms import free_regions
from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.mir import body as mir
from oxidec.support.node import Node
from oxidec.typeck.printing import show
from oxidec.typeck.ty import Term


class LaterUse(Node):
    """The use, or the drop, of a value that holds the loan."""

    access: Access


class Outlasts(Node):
    """The loan must outlive a universal region."""

    region: Term
    cause: Cause


Reason = LaterUse | Outlasts | None


class Explainer:
    def __init__(self, graph: RegionGraph, liveness: Liveness, names: RegionNames) -> None:
        self._graph = graph
        self._liveness = liveness
        self.names = names
        self.facts: BodyFacts = names.facts

    def reason(self, conflict: Conflict) -> Reason:
        """What keeps alive the nearest region that is live at the access."""
        graph, start, point = self._graph, conflict.loan.region, conflict.access.point
        regions = list(graph.reachable(start))
        self._liveness.compute(regions)
        for region in regions:
            if region in graph.universal.index:
                break
            for holder in self._liveness.holders.get(region, ()):
                is_live = covers(self._liveness.ranges_of(holder), point)
                if (
                    is_live
                    and self._is_traced(holder)
                    and (access := self._next_use(holder, point))
                ):
                    return LaterUse(access)
        bound = graph.upper_bound(start)
        return None if bound is None else Outlasts(bound, graph.blame(start, bound))

    def _is_traced(self, holder: Holder) -> bool:
        """rustc never blames the use of a local whose regions all outlive the body."""
        regions = free_regions(self._liveness.types[holder.local])
        return not all(self._graph.component(region).universals for region in regions)

    def _next_use(self, holder: Holder, start: int) -> Access | None:
        points = self.facts.points
        accesses = reversed(self.facts.by_local[holder.local])
        by_point = {each.point: each for each in accesses if each.kind != "live"}
        pending, seen = deque([start]), {start}
        while pending:
            point = pending.popleft()
            access = by_point.get(point)
            if access is not None and access.is_definition:
                continue
            if access is not None and (holder.is_for_drop or is_use(access)):
                return access
            pending += [each for each in points.after(point) if each not in seen]
            seen.update(pending)
        return None

    def explain(
        self, diagnostic: Diagnostic, conflict: Conflict, reason: Reason, borrow: str = "borrow"
    ) -> Diagnostic:
        if type(reason) is LaterUse:
            if is_use(reason.access):
                self._label_use(diagnostic, conflict, reason.access, borrow)
            else:
                self._label_drop(diagnostic, conflict, reason.access, borrow)
        elif type(reason) is Outlasts:
            region = self.names.introduce(diagnostic, reason.region)
            text = f"{demander(reason.cause)} requires the {borrow} to last for {region}"
            diagnostic.label(reason.cause.span, text)
            note_bound(diagnostic, reason.cause)
        return diagnostic

    def _label_use(
        self, diagnostic: Diagnostic, conflict: Conflict, use: Access, borrow: str
    ) -> None:
        here = self.facts.points.at(use.point)
        span, how = use.span, "used here"
        if captured := self.facts.capturing_use(use.point):
            span, how = captured, "captured here by a closure"
        elif type(here) is mir.Call and name_of(self.facts, use.place) is None:
            span, how = here.name_span, "used by this call"
        elif type(here) is mir.FakeRead and here.cause == "let":
            how = "stored here"
        if use.point < conflict.access.point:
            diagnostic.label(span, f"the {borrow} is {how}, in a later iteration of the loop")
        else:
            diagnostic.label(span, f"the {borrow} is later {how}")

    def _label_drop(
        self, diagnostic: Diagnostic, conflict: Conflict, drop: Access, borrow: str
    ) -> None:
        declaration = self.facts.body.locals[drop.place.local]
        name = name_of(self.facts, mir.Place(drop.place.local))
        holder = "the temporary" if name is None else f"`{name}`"
        text = f"{holder} is dropped here, and dropping a `{show(declaration.ty)}` may use the"
        diagnostic.label(drop.span, f"{text} {borrow}")
        if name is None:
            diagnostic.label(declaration.span, f"this temporary holds the {borrow}")
            diagnostic.help("end the statement sooner, or keep its result in a variable")
        elif conflict.access.kind in ("dead", "drop") and conflict.access.span is drop.span:
            diagnostic.note(
                "variables are dropped in the reverse of the order of their declarations"
            )
