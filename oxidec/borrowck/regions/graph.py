"""The constraint graph: its cycles, what each region comes to outlive, and whom to blame.

A region's least value is the union of all that it reaches. Regions on a cycle are equal, so
values belong to strongly connected components, which are found only where somebody asks.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator

from oxidec.borrowck.regions.constraints import Cause, Constraints
from oxidec.borrowck.regions.universal import UniversalRegions
from oxidec.mir.dataflow.engine import members
from oxidec.support.node import Node
from oxidec.typeck.ty import Term

_DULLNESS = {"return": 0, "opaque": 0, "generic argument": 2, "predicate": 3, "boring": 4}
"""Any other category is 1."""


class Component(Node):
    regions: list[Term]
    successors: list[Component]
    universals: int
    """The bits of the universal regions that it outlives."""


class RegionGraph:
    """Invalid once an edge has been added."""

    def __init__(self, cx: Constraints, universal: UniversalRegions) -> None:
        self.edges = cx.edges
        self.universal = universal
        self._by_index = list(universal.index)
        self._components: dict[Term, Component] = {}
        self._depths: dict[Term, int] = {}
        self._stack: list[Term] = []

    def component(self, region: Term) -> Component:
        if region not in self._components:
            self._visit(region)
        return self._components[region]

    def _visit(self, region: Term) -> int:
        """Tarjan's algorithm. Returns the lowest depth in the stack that `region` reaches."""
        components, edges = self._components, self.edges
        depth = lowest = self._depths[region] = len(self._stack)
        self._stack.append(region)
        for shorter, _ in edges.get(region, ()):
            if shorter not in components:
                reached = self._depths.get(shorter)
                lowest = min(lowest, self._visit(shorter) if reached is None else reached)
        if lowest == depth:
            regions = self._stack[depth:]
            del self._stack[depth:]
            below = (components.get(r) for each in regions for r, _ in edges.get(each, ()))
            component = Component(regions, [each for each in dict.fromkeys(below) if each], 0)
            for each in regions:
                components[each] = component
                if each in self.universal.index:
                    component.universals |= 1 << self.universal.index[each]
            for successor in component.successors:
                component.universals |= successor.universals
        return lowest

    def outlived_universals(self, region: Term) -> list[Term]:
        return [self._by_index[bit] for bit in members(self.component(region).universals)]

    def upper_bound(self, region: Term) -> Term | None:
        """The universal region that best describes one which outlives the body."""
        bound = None
        for each in self.outlived_universals(region):
            if bound is None or self.universal.outlives(each, bound):
                bound = each
        return bound

    def reachable(self, start: Term) -> Iterator[Term]:
        """`start` and all that it outlives, nearest first."""
        order, seen = [start], {start}
        for region in order:
            yield region
            for shorter, _ in self.edges.get(region, ()):
                if shorter not in seen:
                    seen.add(shorter)
                    order.append(shorter)

    def path(self, start: Term, is_goal: Callable[[Term], bool]) -> list[Cause]:
        """The causes along a shortest chain of constraints; none if there is no chain."""
        arrivals: dict[Term, tuple[Term, Cause] | None] = {start: None}
        pending = deque([start])
        while pending:
            region = pending.popleft()
            if is_goal(region):
                causes = []
                while arrival := arrivals[region]:
                    region = arrival[0]
                    causes.append(arrival[1])
                return causes[::-1]
            for shorter, cause in self.edges.get(region, ()):
                if shorter not in arrivals:
                    arrivals[shorter] = (region, cause)
                    pending.append(shorter)
        return []

    def blame(self, longer: Term, shorter: Term) -> Cause:
        """Of the constraints that make `longer` outlive `shorter`, the last that says the most."""
        path = self.path(longer, lambda region: region is shorter)
        best = min(reversed(path), key=lambda cause: _DULLNESS.get(cause.category, 1))
        if best.category == "return":
            variable = next((cause.detail for cause in path if cause.category == "capture"), None)
            return Cause("return", best.span, variable, best.is_from_closure)
        bound = next((cause for cause in path if cause.category == "predicate"), None)
        if bound is not None and best.detail is None:
            return Cause(best.category, best.span, bound.detail, best.is_from_closure)
        return best
