"""The types behind a function's `impl Trait`s, which may use only the lifetimes captured."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.borrowck.regions import prove, relate
from oxidec.borrowck.regions.constraints import Cause, Constraints
from oxidec.borrowck.regions.graph import RegionGraph
from oxidec.borrowck.regions.terms import free_regions, relevant_args
from oxidec.borrowck.regions.universal import UniversalRegions
from oxidec.diagnostics.span import Span
from oxidec.resolve.defs import Def
from oxidec.support.node import Node
from oxidec.typeck.body import thir_body
from oxidec.typeck.collect import item_bounds, type_of
from oxidec.typeck.ty import HAS_ALIAS, STATIC, Opaque, Outlives, Region, Term, Ty, fold


class UncapturedRegion(Node):
    opaque: Def
    hidden: Ty
    region: Term


class HiddenTypes:
    """`returns` are the spans of the values that the function returns."""

    def __init__(self, cx: Constraints, function: Def, returns: list[Span]) -> None:
        self._cx = cx
        self.span = returns[0]
        erased = thir_body(function).hidden_types
        self._types = {opaque: relate.renumber(cx, ty) for opaque, ty in erased.items()}
        for bound in (bound for opaque in self._types for bound in item_bounds(opaque)):
            for span in returns if type(bound.predicate) is Outlives else returns[:1]:
                prove.prove(cx, self.reveal(bound.predicate), Cause("predicate", span, bound.span))

    def reveal(self, term: Term) -> Term:
        return fold(
            term, HAS_ALIAS, lambda t: self._types.get(t.head) if type(t) is Opaque else None
        )

    def choose_regions(self, universal: UniversalRegions) -> Iterator[UncapturedRegion]:
        """Makes each region of a hidden type the least captured one that it can be."""
        cx = self._cx
        for opaque, hidden in self._types.items():
            captured = [arg for arg in relevant_args(type_of(opaque)) if isinstance(arg, Region)]
            regions = list(dict.fromkeys(free_regions(relate.resolve(cx, hidden))))
            failures = []
            for region in self._shortest_first(regions, universal):
                graph = RegionGraph(cx, universal)
                above = _universals_above(graph, region)
                choice = _least_choice(graph, region, [*captured, STATIC], above)
                if choice is not None:
                    cx.outlive(region, choice, Cause("opaque", self.span))
                elif _is_satisfiable(graph, region, above):
                    failures += [each for each in above if each not in captured] or above
            if failures:
                yield UncapturedRegion(opaque, hidden, failures[0])

    def _shortest_first(self, regions: list[Term], universal: UniversalRegions) -> list[Term]:
        graph = RegionGraph(self._cx, universal)
        return sorted(regions, key=lambda region: sum(1 for _ in graph.reachable(region)))


def _universals_above(graph: RegionGraph, region: Term) -> list[Term]:
    return [each for each in graph.universal.index if region in graph.reachable(each)]


def _is_satisfiable(graph: RegionGraph, region: Term, above: list[Term]) -> bool:
    """If not, the universal regions on either side of it are at fault, and are reported."""
    below = graph.outlived_universals(region)
    return all(graph.universal.outlives(longer, shorter) for longer in above for shorter in below)


def _least_choice(
    graph: RegionGraph, region: Term, choices: list[Term], above: list[Term]
) -> Term | None:
    outlives = graph.universal.outlives
    below = graph.outlived_universals(region)
    if equal := next((each for each in choices if each in below and each in above), None):
        return equal
    fitting = [
        choice
        for choice in choices
        if all(outlives(choice, each) for each in below)
        and all(outlives(each, choice) for each in above)
    ]
    ordered = [a for a in fitting if all(outlives(a, b) or outlives(b, a) for b in fitting)]
    return next((a for a in ordered if all(outlives(b, a) for b in ordered)), None)
