"""What an item requires of its generic arguments, and what follows from that.

A trait's supertraits are kept apart from its other clauses: they follow from `Self: Trait`,
whereas the others must be proved by whoever names the trait.
"""

from __future__ import annotations

from collections.abc import Iterable

from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind, SelfType
from oxidec.typeck.collect import bounds, errors, outlives, signatures
from oxidec.typeck.collect.generics import SELF_PARAM, generics_of
from oxidec.typeck.collect.syntax import (
    declared_generics,
    parent_of,
    plain_res,
    supertrait_bounds,
    supertrait_defs,
    trait_of,
)
from oxidec.typeck.query import QueryCycle, query
from oxidec.typeck.ty import (
    Opaque,
    Projection,
    ProjectionEq,
    RegionParam,
    Term,
    TraitRef,
    substitute,
)


@query
def predicates_of(definition: Def) -> tuple[bounds.Clause, ...]:
    if definition.kind is DefKind.VARIANT:
        return predicates_of(parent_of(definition))
    parent = generics_of(definition).parent
    return (() if parent is None else predicates_of(parent)) + own_predicates_of(definition)


@query
def own_predicates_of(definition: Def) -> tuple[bounds.Clause, ...]:
    clauses = written_predicates_of(definition)
    if definition.kind is DefKind.TRAIT:
        identity = TraitRef.make(definition, generics_of(definition).identity)
        return (bounds.Clause(identity, definition.span), *clauses)
    if definition.kind in (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION):
        return clauses + outlives.inferred_outlives_of(definition)
    return clauses


@query
def written_predicates_of(definition: Def) -> tuple[bounds.Clause, ...]:
    """The clauses of the item's own parameters and `where`, implicit `Sized` included."""
    declared = declared_generics(definition)
    own = generics_of(definition).own
    if declared is None or not (own or declared.predicates):
        return ()
    lowerer = signatures.BoundLowerer(definition)
    clauses: list[bounds.Clause] = []
    for source, param in lowerer.generics.by_source.items():
        node = source.node if isinstance(source, Def) else source
        if param not in own or not hasattr(node, "bounds"):
            continue
        if param.kind == "type":
            all_bounds = node.bounds + _where_bounds(declared, source)
            clauses += bounds.implicit_sized(definition, param.term, all_bounds, param.span)
        clauses += bounds.lower_bounds(lowerer, param.term, node.bounds)
    for predicate in declared.predicates:
        if isinstance(predicate, ast.RegionPredicate):
            subject = lowerer.lower_region(predicate.lifetime, predicate.span)
        elif definition.kind is DefKind.TRAIT and type(plain_res(predicate.ty)) is SelfType:
            continue
        else:
            lowerer.bind_regions(predicate.bound_params)
            subject = lowerer.lower_type(predicate.ty)
        clauses += bounds.lower_bounds(lowerer, subject, predicate.bounds)
    return tuple(clauses)


def _where_bounds(declared: ast.Generics, param: object) -> list[ast.Bound]:
    return [
        bound
        for predicate in declared.predicates
        if type(predicate) is ast.BoundPredicate and plain_res(predicate.ty) is param
        for bound in predicate.bounds
    ]


@query
def super_predicates_of(trait: Def) -> tuple[bounds.Clause, ...]:
    written = supertrait_bounds(trait)
    if trait in supertrait_defs(trait):
        # One report a cycle: from its first trait.
        cycle = [other for other in supertrait_defs(trait) if trait in supertrait_defs(other)]
        if trait is min(cycle, key=lambda other: other.index):
            what = f"computing the super predicates of `{trait.name}`"
            trait.crate.sink.emit(errors.cycle(what, written[0][1].span))
        return ()
    lowerer = signatures.BoundLowerer(trait)
    clauses: list[bounds.Clause] = []
    for binder, bound in written:
        lowerer.bind_regions(binder)
        clauses += bounds.lower_bounds(lowerer, SELF_PARAM, [bound])
    return tuple(clauses)


@query
def item_bounds(definition: Def) -> tuple[bounds.Clause, ...]:
    """What holds of an associated or opaque type, whichever type it turns out to be."""
    is_opaque = definition.kind is DefKind.OPAQUE
    alias_class = Opaque if is_opaque and trait_of(definition) is None else Projection
    alias = alias_class.make(definition, generics_of(definition).identity)
    lowerer = signatures.BoundLowerer(definition)
    if is_opaque:
        lowerer.allows_opaque = True
        lowerer.elision = signatures.output_elision(signatures.opaque_owner(definition))
    written = definition.node.bounds
    clauses = bounds.implicit_sized(definition, alias, written, definition.span)
    clauses += bounds.lower_bounds(lowerer, alias, written)
    if not is_opaque:
        on_trait = written_predicates_of(parent_of(definition))
        clauses += [clause for clause in on_trait if subject_of(clause.predicate) is alias]
    return tuple(clauses)


def subject_of(predicate: Term) -> Term:
    """The type or region that a predicate bounds."""
    first = predicate.args[0]
    return first.args[0] if type(predicate) is ProjectionEq and first.args else first


@query
def opaque_captures(opaque: Def) -> tuple[int, ...]:
    """The indexes of the generic arguments that the hidden type may use."""
    generics = generics_of(opaque)
    owner = signatures.opaque_owner(opaque)
    listed = next((b for b in opaque.node.bounds if type(b) is ast.UseBound), None)
    named: set[Term] = set()
    if listed is not None:
        lowerer = signatures.BoundLowerer(opaque)
        lowerer.elision = signatures.output_elision(owner)
        named = {lowerer.lower_region(a, a.span) for a in listed.args if type(a) is ast.Lifetime}
    elif opaque.crate.edition >= 2024 or _belongs_to_trait(owner):
        return tuple(range(len(generics.params)))
    else:
        pending = [clause.predicate for clause in item_bounds(opaque)]
        while pending:
            part = pending.pop()
            if type(part) is RegionParam:
                named.add(part)
            elif type(part) is not Opaque or signatures.opaque_owner(part.head) is not owner:
                pending += part.args
            elif part.head is not opaque:
                pending += [part.args[index] for index in opaque_captures(part.head)]
    return tuple(p.index for p in generics.params if p.kind != "lifetime" or p.term in named)


def _belongs_to_trait(function: Def) -> bool:
    container = parent_of(function)
    return function.kind is DefKind.ASSOC_FN and (
        container.kind is DefKind.TRAIT or container.node.trait_ref is not None
    )


def elaborate(predicates: Iterable[Term]) -> list[Term]:
    """The predicates, then all that their supertraits add."""
    found = list(dict.fromkeys(predicates))
    seen = set(found)
    for predicate in found:
        if type(predicate) is not TraitRef:
            continue
        trait = predicate.definition
        try:
            above = super_predicates_of(trait)
        except QueryCycle:
            what = f"computing the super predicates of `{trait.name}`"
            trait.crate.sink.emit(errors.cycle(what, trait.span))
            continue
        for clause in above:
            implied = substitute(clause.predicate, predicate.args)
            if implied not in seen:
                seen.add(implied)
                found.append(implied)
    return found


def supertraits(trait_ref: TraitRef) -> list[TraitRef]:
    """The trait itself, then each above it."""
    return [
        implied
        for implied in elaborate([trait_ref])
        if type(implied) is TraitRef and implied.self_ty is trait_ref.self_ty
    ]


def requires_sized_self(item: Def) -> bool:
    """Whether a trait, or an item of one, is only for `Sized` types."""
    sized = TraitRef.make(item.crate.lang("sized"), (SELF_PARAM,))
    return sized in elaborate(clause.predicate for clause in own_predicates_of(item))
