"""The outlives requirements that a type implies, such as `T: 'a` for `&'a T`."""

from __future__ import annotations

from contextlib import suppress

from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect import adt, bounds, predicates
from oxidec.typeck.collect.generics import generics_of
from oxidec.typeck.query import QueryCycle, query
from oxidec.typeck.ty import (
    HAS_PARAM,
    HAS_REGION,
    STATIC,
    Adt,
    BoundRegion,
    Opaque,
    Outlives,
    Param,
    Projection,
    Ref,
    Region,
    RegionParam,
    Term,
    substitute,
)


def components(term: Term) -> list[Term]:
    """The regions, parameters and aliases that must outlive a region for `term` to do so."""
    if not term.flags & (HAS_PARAM | HAS_REGION) or type(term) is BoundRegion:
        return []
    if isinstance(term, Region | Param | Projection | Opaque):
        return [term]
    return [component for arg in dict.fromkeys(term.args) for component in components(arg)]


def direct_requirements(ty: Term) -> list[tuple[Term, Term]]:
    """The pairs `(a, b)`, meaning `a: b`, that the outermost constructor of `ty` requires."""
    if type(ty) is Ref:
        return [(ty.pointee, ty.region)]
    if type(ty) is Projection and ty.definition.kind is DefKind.ASSOC_TYPE:
        clauses = predicates.predicates_of(ty.definition)
    elif type(ty) is Adt:
        clauses = predicates.written_predicates_of(ty.definition)
        # A recursive type learns nothing new from its own fields.
        with suppress(QueryCycle):
            clauses += inferred_outlives_of(ty.definition)
    else:
        return []
    required = [substitute(c.predicate, ty.args) for c in clauses if type(c.predicate) is Outlives]
    return [(outlives.args[0], outlives.args[1]) for outlives in required]


def implied_outlives(ty: Term) -> list[Outlives]:
    """All that must hold for `ty` to be well formed, broken into components."""
    return [
        Outlives.make(None, (component, region))
        for part in ty.walk()
        for longer, region in direct_requirements(part)
        if type(region) is RegionParam or region is STATIC
        for component in components(longer)
        if component is not region and component is not STATIC
    ]


@query
def inferred_outlives_of(definition: Def) -> tuple[bounds.Clause, ...]:
    """What the fields of a struct, enum or union need. `'static` bounds are never inferred."""
    params = generics_of(definition).params
    if len(params) < 2 or params[0].kind != "lifetime":
        return ()
    consts = {param.term for param in params if param.kind == "const"}
    found: dict[Term, bounds.Clause] = {}
    for field in adt.adt_def(definition).all_fields():
        for outlives in implied_outlives(field.ty):
            if outlives.args[1] is not STATIC and outlives.args[0] not in consts:
                found.setdefault(outlives, bounds.Clause(outlives, field.span))
    return tuple(found.values())
