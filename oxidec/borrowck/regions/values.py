"""The points that regions contain, worked out only for the regions that somebody asks about."""

from __future__ import annotations

from collections.abc import Iterable

from oxidec.borrowck.regions.graph import Component, RegionGraph
from oxidec.borrowck.regions.liveness import Holder, Liveness
from oxidec.support.node import Node
from oxidec.typeck.ty import Term


class PointSet(Node):
    """`bits` start at the point `low`, so that a short-lived region is a small number."""

    low: int
    bits: int

    @property
    def end(self) -> int:
        return self.low + self.bits.bit_length()

    @property
    def first(self) -> int:
        return self.low + (self.bits & -self.bits).bit_length() - 1

    def __and__(self, other: PointSet) -> PointSet:
        low = max(self.low, other.low)
        if low >= min(self.end, other.end):
            return EMPTY
        return PointSet(low, self.bits >> low - self.low & other.bits >> low - other.low)

    def from_point(self, low: int) -> PointSet:
        return self if low <= self.low else PointSet(low, self.bits >> low - self.low)

    def run_end(self, start: int, limit: int) -> int:
        """The first point from `start` on that is not in the set, or else `limit`."""
        if start < self.low:
            return start
        window = self.bits >> start - self.low & (1 << limit - start) - 1
        return start + (~window & window + 1).bit_length() - 1


EMPTY = PointSet(0, 0)


def union(sets: Iterable[PointSet]) -> PointSet:
    """Joins neighbours first, which keeps the numbers small for as long as possible."""
    parts = sorted((each for each in sets if each.bits), key=lambda each: each.low)
    while len(parts) > 1:
        pairs = zip(parts[::2], parts[1::2], strict=False)
        joined = [PointSet(a.low, a.bits | b.bits << b.low - a.low) for a, b in pairs]
        parts = joined + parts[2 * len(joined) :]
    return parts[0] if parts else EMPTY


def set_of(points: Iterable[int]) -> PointSet:
    return union([PointSet(point, 1) for point in points])


class RegionValues:
    """Answers for the regions in `wanted`, whose liveness it solves in one go."""

    def __init__(
        self, graph: RegionGraph, liveness: Liveness, point_count: int, wanted: Iterable[Term]
    ) -> None:
        self._graph = graph
        self._liveness = liveness
        self._everywhere = PointSet(0, (1 << point_count) - 1)
        self._points: dict[Component, PointSet] = {}
        self._last_dropped: dict[Component, Holder | None] = {}
        roots = dict.fromkeys(map(graph.component, wanted))
        components = [each for each in roots if not each.universals]
        seen = set(components)
        for component in components:
            fresh = [each for each in component.successors if each not in seen]
            seen.update(fresh)
            components += fresh
        liveness.compute(region for component in components for region in component.regions)

    def points_of(self, region: Term) -> PointSet:
        component = self._graph.component(region)
        return self._everywhere if component.universals else self._points_in(component)

    def _holders(self, component: Component) -> list[Holder]:
        holders = self._liveness.holders
        return [holder for region in component.regions for holder in holders.get(region, ())]

    def _points_in(self, component: Component) -> PointSet:
        if component not in self._points:
            parts = [self._points_in(successor) for successor in component.successors]
            for holder in self._holders(component):
                ranges = self._liveness.ranges_of(holder)
                pairs = zip(ranges[::2], ranges[1::2], strict=True)
                parts += [PointSet(low, (1 << end - low) - 1) for low, end in pairs]
            self._points[component] = parts[0] if len(parts) == 1 else union(parts)
        return self._points[component]

    def last_dropped(self, component: Component) -> Holder | None:
        """Of the variables whose destructors keep these regions live, the outermost."""
        if component not in self._last_dropped:
            below = [*self._holders(component), *map(self.last_dropped, component.successors)]
            dropped = [each for each in below if each and each.drop_rank is not None]
            self._last_dropped[component] = min(
                dropped, key=lambda holder: holder.drop_rank or 0, default=None
            )
        return self._last_dropped[component]
