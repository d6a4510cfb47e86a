"""Universal regions: those that outlive a body, and what it may assume about them.

They are `'static`, the item's lifetime parameters and, in a closure, two more groups. *External*
regions are variables of the enclosing body that occur in the closure's type: what the closure
needs of them, its creator must prove. *Local* ones are chosen by each caller.
"""

from __future__ import annotations

from collections.abc import Iterable

from oxidec.borrowck.regions import prove, relate
from oxidec.borrowck.regions.constraints import Cause, Constraints
from oxidec.borrowck.regions.terms import components, free_regions, instantiate
from oxidec.mir import body as mir
from oxidec.resolve.defs import Def, DefKind
from oxidec.support.node import Node
from oxidec.typeck.collect import fn_sig, generics_of, type_of
from oxidec.typeck.items.regions import assumed_well_formed
from oxidec.typeck.ty import (
    FN_MUT,
    FN_ONCE,
    STATIC,
    BoundRegion,
    Closure,
    Outlives,
    Param,
    Region,
    Term,
    Ty,
    erase_regions,
    ref,
)


class Signature(Node):
    """A body's own: a closure's first input is its environment."""

    inputs: list[Ty]
    output: Ty


class UniversalRegions:
    def __init__(self, is_root: bool) -> None:
        self.is_root = is_root
        self.index: dict[Term, int] = {STATIC: 0}
        self.local: set[Term] = set()
        self.environment: Term | None = None
        """The region for which a call borrows an `Fn` or `FnMut` closure."""
        self.names: dict[Term, str] = {}
        self.facts: list[tuple[Term, Term]] = []
        """A region, parameter or alias, and a region that it is known to outlive."""
        self._outlived: dict[Term, set[Term]] = {}

    def add(self, regions: Iterable[Term], is_local: bool) -> None:
        for region in regions:
            if region not in self.index:
                self.index[region] = len(self.index)
                if is_local:
                    self.local.add(region)

    def assume(self, longer: Term, shorter: Term) -> None:
        shorter = STATIC if type(shorter) is BoundRegion else shorter
        self.facts += [(part, shorter) for part in components(longer) if part is not shorter]

    def outlives(self, longer: Term, shorter: Term) -> bool:
        if longer not in self._outlived:
            reached = [longer]
            for region in reached:
                reached += [b for a, b in self.facts if a is region and b not in reached]
            self._outlived[longer] = set(reached)
        return shorter in self._outlived[longer] or STATIC in self._outlived[longer]

    def bounds_of(self, subject: Ty) -> list[Term]:
        """The regions that a parameter or alias is known to outlive."""
        erased = erase_regions(subject)
        return [
            region
            for longer, region in self.facts
            if not isinstance(longer, Region) and erase_regions(longer) is erased
        ]

    def is_external(self, region: Term) -> bool:
        return not self.is_root and region not in self.local

    def external_below(self, region: Term) -> Term | None:
        """The greatest external region that `region` is known to outlive."""
        if self.is_external(region):
            return region
        below = [r for r in self.index if self.is_external(r) and self.outlives(region, r)]
        return next((r for r in below if all(self.outlives(r, other) for other in below)), None)

    def external_above(self, region: Term) -> list[Term]:
        """The least external regions that are known to outlive `region`."""
        if self.is_external(region):
            return [region]
        above = [r for r in self.index if self.is_external(r) and self.outlives(r, region)]
        return [
            r
            for r in above
            if not any(self.outlives(r, other) and not self.outlives(other, r) for other in above)
        ]


def of_item(cx: Constraints, body: mir.Body) -> tuple[UniversalRegions, Signature]:
    definition, cause = body.definition, Cause("boring", body.span)
    params = generics_of(definition).params
    regions = UniversalRegions(is_root=True)
    regions.add((param.term for param in params if param.kind == "lifetime"), is_local=True)
    for param in params:
        if param.kind == "const":
            regions.assume(param.term, STATIC)
    for clause in cx.env.clauses:
        if type(clause) is Outlives:
            regions.assume(clause.args[0], clause.args[1])
    for ty in assumed_well_formed(definition):
        for form in dict.fromkeys([ty, prove.normalize(cx, ty, cause)]):
            for longer, shorter in prove.outlives_requirements(form):
                regions.assume(longer, shorter)
                regions.assume(prove.normalize(cx, longer, cause), shorter)
    *inputs, output = [prove.normalize(cx, ty, cause) for ty in _declared_types(cx, body)]
    return regions, Signature(inputs, output)


def _declared_types(cx: Constraints, body: mir.Body) -> Iterable[Ty]:
    definition: Def = body.definition
    if definition.kind is DefKind.FN or definition.kind is DefKind.ASSOC_FN:
        return fn_sig(definition).args
    if definition.kind is DefKind.ANON_CONST:
        return [relate.renumber(cx, body.locals[mir.RETURN_LOCAL].ty)]
    return [type_of(definition)]


def of_nested(
    cx: Constraints, body: mir.Body, outer: UniversalRegions, ty: Ty
) -> tuple[UniversalRegions, Signature]:
    """For a closure or an inline constant that has the type `ty` in the enclosing body."""
    regions = UniversalRegions(is_root=False)
    regions.add(
        (p.term for p in generics_of(body.definition).params if p.kind == "lifetime"), False
    )
    regions.add(free_regions(ty), is_local=False)
    regions.facts = [
        (longer, shorter)
        for longer, shorter in outer.facts
        if shorter in regions.index and (type(longer) is Param or _is_named(regions, longer))
    ]
    if body.definition.kind is not DefKind.CLOSURE:
        return regions, Signature([], ty)
    assert type(ty) is Closure

    def new_local(bound: Term) -> Term:
        region = cx.new_region()
        regions.add([region], is_local=True)
        regions.names[region] = bound.head[2]
        return region

    cause = Cause("boring", body.span)
    types = [prove.normalize(cx, each, cause) for each in instantiate(ty.signature.args, new_local)]
    environment: Ty = ty
    if ty.kind is not FN_ONCE:
        regions.environment = cx.new_region()
        regions.add([regions.environment], is_local=True)
        environment = ref(ty, ty.kind is FN_MUT, regions.environment)
        regions.assume(ty, regions.environment)
    for longer, shorter in (pair for each in types for pair in prove.outlives_requirements(each)):
        regions.assume(longer, shorter)
    return regions, Signature([environment, *types[:-1]], types[-1])


def _is_named(regions: UniversalRegions, term: Term) -> bool:
    return all(region in regions.index for region in free_regions(term))
