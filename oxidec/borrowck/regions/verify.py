"""Checks that the constraints ask no more of the universal regions than is known about them.

What a closure needs of its external regions is no error but a requirement on its creator.
"""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.borrowck.regions.constraints import Cause, Constraints, Placeholder, TypeTest
from oxidec.borrowck.regions.graph import RegionGraph
from oxidec.borrowck.regions.terms import (
    components,
    declared_outlives,
    free_regions,
    relevant_args,
)
from oxidec.support.node import Node
from oxidec.typeck.ty import STATIC, Param, Region, RegionVar, Term


class Requirement(Node):
    """A region or a type must outlive `shorter`, and the body cannot show that it does."""

    longer: Term
    shorter: Term
    cause: Cause


def settle_placeholders(cx: Constraints) -> list[Placeholder]:
    """Returns the placeholders that were made to outlive something, which none can promise.

    A variable can stand for a placeholder only if it was made later. An earlier one that must
    outlive it, and so every lifetime, has to be `'static`.
    """
    if not cx.placeholders:
        return []
    longer_ones: dict[Term, list[Term]] = {}
    for longer, edges in cx.edges.items():
        for shorter, _ in edges:
            longer_ones.setdefault(shorter, []).append(longer)
    failed: list[Placeholder] = []
    unbounded: set[Term] = set()
    for region, placeholder in cx.placeholders.items():
        below = [region]
        for each in below:
            if _is_flexible(cx, each, region):
                below += [r for r, _ in cx.edges.get(each, ()) if r not in below]
        if not all(_is_flexible(cx, each, region) for each in below):
            failed.append(placeholder)
            continue
        above = [region]
        for each in above:
            if _is_flexible(cx, each, region):
                unbounded.add(each)
                above += [r for r in longer_ones.get(each, ()) if r not in above]
            elif each not in cx.placeholders:
                cx.outlive(each, STATIC, placeholder.cause)
    for test in cx.type_tests:
        if test.region in unbounded:
            test.region = STATIC
    return failed


def _is_flexible(cx: Constraints, region: Term, placeholder: Term) -> bool:
    if type(region) is not RegionVar or region in cx.placeholders:
        return region is placeholder
    return bool(region.head > placeholder.head)


class Verifier:
    def __init__(self, graph: RegionGraph) -> None:
        self._graph = graph
        self._universal = graph.universal
        self.propagated: list[Requirement] = []

    def unmet_relations(self) -> Iterator[Requirement]:
        """At most one for each universal region."""
        for longer in self._universal.index:
            unmet = [each for each in self._outlived_by(longer) if not self._holds(longer, each)]
            if unmet:
                yield Requirement(longer, unmet[0], self._graph.blame(longer, unmet[0]))

    def _outlived_by(self, longer: Term) -> list[Term]:
        """Of several that must be equal, only the first answers for what they all outlive."""
        graph = self._graph
        outlived, own = graph.outlived_universals(longer), graph.component(longer)
        first = next(each for each in outlived if graph.component(each) is own)
        return outlived if first is longer else [first]

    def _holds(self, longer: Term, shorter: Term) -> bool:
        universal = self._universal
        if universal.outlives(longer, shorter):
            return True
        below = None if universal.is_root else universal.external_below(longer)
        if below is None:
            return False
        self._propagate(below, shorter, self._graph.blame(longer, shorter))
        return True

    def _propagate(self, longer: Term, shorter: Term, cause: Cause) -> None:
        cause = Cause(cause.category, cause.span, cause.detail, is_from_closure=True)
        for above in self._universal.external_above(shorter):
            self.propagated.append(Requirement(longer, above, cause))

    def unmet_type_tests(self, tests: list[TypeTest]) -> Iterator[Requirement]:
        """Every parameter outlives the body itself, so only universal regions can be too long."""
        universal = self._universal
        for test in tests:
            outlived = self._graph.outlived_universals(test.region)
            unmet = [each for each in outlived if not self._outlives(test.subject, each)]
            if not unmet:
                continue
            regions = free_regions(test.subject)
            if universal.is_root or any(each in universal.local for each in regions):
                yield Requirement(test.subject, unmet[0], test.cause)
            else:
                for each in unmet:
                    self._propagate(test.subject, each, test.cause)

    def _outlives(self, component: Term, region: Term) -> bool:
        if isinstance(component, Region):
            known = self._graph.outlived_universals(component)
            return any(self._universal.outlives(each, region) for each in known)
        bounds = self._universal.bounds_of(component)
        if type(component) is not Param:
            bounds += declared_outlives(component)
            parts = (part for arg in relevant_args(component) for part in components(arg))
            if all(self._outlives(part, region) for part in parts):
                return True
        return any(self._outlives(bound, region) for bound in bounds)
