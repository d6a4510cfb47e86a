"""Lowers bounds, such as `Iterator<Item = u8> + 'a`, to clauses."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind
from oxidec.support.node import Node
from oxidec.typeck.collect import errors, generic_args, paths, signatures
from oxidec.typeck.collect import lowerer as lowering
from oxidec.typeck.collect.generics import SELF_PARAM
from oxidec.typeck.collect.syntax import (
    associated_item,
    bound_trait,
    has_feature,
    resolved_def,
    supertrait_bounds,
    supertrait_defs,
)
from oxidec.typeck.query import QueryCycle
from oxidec.typeck.ty import (
    ERROR,
    Outlives,
    Projection,
    ProjectionEq,
    Term,
    TraitRef,
    Ty,
    substitute,
    tuple_of,
)

if TYPE_CHECKING:
    from oxidec.typeck.collect.lowerer import TypeLowerer

FN_TRAITS = ("fn", "fn_mut", "fn_once")


class Clause(Node):
    predicate: Term
    span: Span


def lower_bounds(lowerer: TypeLowerer, subject: Term, bounds: Iterable[ast.Bound]) -> list[Clause]:
    clauses: list[Clause] = []
    for bound in bounds:
        if isinstance(bound, ast.Lifetime):
            region = lowerer.lower_region(bound, bound.span)
            clauses.append(Clause(Outlives.make(None, (subject, region)), bound.span))
        elif isinstance(bound, ast.TraitBound) and not bound.is_maybe:
            clauses += lower_trait_bound(lowerer, subject, bound)
    return clauses


def implicit_sized(
    owner: Def, subject: Ty, bounds: Iterable[ast.Bound], span: Span
) -> list[Clause]:
    if any(type(bound) is ast.TraitBound and bound.is_maybe for bound in bounds):
        return []
    return [Clause(TraitRef.make(owner.crate.lang("sized"), (subject,)), span)]


def lower_trait_bound(lowerer: TypeLowerer, subject: Ty, bound: ast.TraitBound) -> list[Clause]:
    """The trait's clause, then those of its constraints on associated types."""
    trait = resolved_def(bound.path, DefKind.TRAIT)
    if trait is None:
        # The error marks the environment, so that nothing fails for want of the trait meant.
        return [Clause(Outlives.make(None, (subject, ERROR)), bound.span)]
    trait_ref, output = _lower_trait_ref(lowerer, trait, subject, bound)
    clauses = [Clause(trait_ref, bound.span)]
    written = bound.path.segments[-1].args
    if output is not None:
        item = associated_item(lowerer.owner.crate.lang("fn_once"), "Output", is_type=True)
        equality = ProjectionEq.make(None, (Projection.make(item, trait_ref.args), output))
        span = written.constraints[0].span if written and written.constraints else bound.span
        _check_bound_regions(lowerer, equality, bound, span)
        clauses.append(Clause(equality, span))
    elif written is not None and not written.is_parenthesized:
        for constraint in written.constraints:
            clauses += _lower_constraint(lowerer, trait_ref, constraint, bound)
    return clauses


def _lower_trait_ref(
    lowerer: TypeLowerer, trait: Def, subject: Ty, bound: ast.TraitBound
) -> tuple[TraitRef, Ty | None]:
    """The trait with its arguments, and the `C` of `Fn(A, B) -> C`."""
    lowerer.bind_regions(bound.bound_params)
    segment = bound.path.segments[-1]
    written = segment.args
    is_sugar = written is not None and written.is_parenthesized
    if is_sugar != (trait.lang in FN_TRAITS) and not has_feature(
        lowerer.owner.crate, "unboxed_closures"
    ):
        lowerer.emit(errors.wrong_trait_notation(is_sugar, bound.path.span))
    if written is not None and is_sugar and trait.lang in FN_TRAITS:
        parameters = written.args[0]
        assert isinstance(parameters, ast.TupleType)
        result = written.constraints[0].ty if written.constraints else None
        inputs, output = lowerer.lower_binding_signature(written.span, parameters.elements, result)
        return TraitRef.make(trait, (subject, tuple_of(inputs))), output
    args = generic_args.lower_args(lowerer, trait, segment, (subject,), infer=False)
    return TraitRef.make(trait, args), None


def _check_bound_regions(
    lowerer: TypeLowerer, equality: Term, bound: ast.TraitBound, span: Span
) -> None:
    projection, value = equality.args
    name = lowering.unconstrained_bound_region(projection.args, value, bound.bound_params)
    if name is not None:
        item = projection.head.name
        message = f"the binding for `{item}` uses `{name}`, which is not in the trait's input types"
        lowerer.emit(error("E0582", message, span))


def _lower_constraint(
    lowerer: TypeLowerer,
    trait_ref: TraitRef,
    constraint: ast.AssocConstraint,
    bound: ast.TraitBound,
) -> list[Clause]:
    ident = constraint.ident
    try:
        candidates = declaring_traits([trait_ref], ident.name, is_type=True)
    except QueryCycle:
        lowerer.emit(errors.cycle(f"finding the trait of `{ident.name}`", constraint.span))
        return []
    if not candidates:
        lowerer.emit(errors.no_associated_type(ident, trait_ref.definition.name))
        return []
    if len(candidates) > 1:
        span = constraint.span
        lowerer.emit(errors.ambiguous_associated_type(ident.name, candidates, span, "E0222"))
        return []
    item, declaring = candidates[0]
    segment = ast.PathSegment(constraint.span, ident, constraint.args)
    projection = Projection.make(item, lowerer.lower_generic_args(item, segment, declaring.args))
    if constraint.ty is None:
        return lower_bounds(lowerer, projection, constraint.bounds)
    equality = ProjectionEq.make(None, (projection, lowerer.lower_type(constraint.ty)))
    _check_bound_regions(lowerer, equality, bound, constraint.span)
    return [Clause(equality, constraint.span)]


def bare_trait_ref(
    item: Def, binder: Sequence[ast.GenericParam], bound: ast.TraitBound, subject: Ty
) -> TraitRef:
    """The trait of a bound written on `item`, without its constraints. May raise `QueryCycle`."""
    trait = bound_trait(bound)
    assert trait is not None
    memo = item.memo
    if bound not in memo:
        memo[bound] = None
        try:
            lowerer = signatures.BoundLowerer(item)
            lowerer.bind_regions(binder)
            memo[bound] = _lower_trait_ref(lowerer, trait, subject, _unconstrained(bound))[0]
        finally:
            if memo[bound] is None:
                del memo[bound]
    trait_ref: TraitRef | None = memo[bound]
    if trait_ref is None:
        raise QueryCycle("bounds", item)
    return trait_ref


def _unconstrained(bound: ast.TraitBound) -> ast.TraitBound:
    segment = bound.path.segments[-1]
    written = segment.args
    if written is None or not written.is_parenthesized:
        return bound
    args = ast.GenericArgs(written.span, written.args, [], written.is_parenthesized)
    path = ast.Path(bound.path.span, [ast.PathSegment(segment.span, segment.ident, args)])
    return ast.TraitBound(bound.span, path, bound.bound_params)


def declaring_traits(roots: list[TraitRef], name: str, is_type: bool) -> list[tuple[Def, TraitRef]]:
    """The items called `name` in these traits and their supertraits."""
    found: list[tuple[Def, TraitRef]] = []
    pending = list(dict.fromkeys(roots))
    for trait_ref in pending:
        trait = trait_ref.definition
        item = associated_item(trait, name, is_type)
        if item is not None:
            found.append((item, trait_ref))
        if trait in supertrait_defs(trait):
            continue
        for binder, bound in supertrait_bounds(trait):
            above = bound_trait(bound)
            if above is not None and paths.may_declare(above, name, is_type):
                assert isinstance(bound, ast.TraitBound)
                generic = bare_trait_ref(trait, binder, bound, SELF_PARAM)
                supertrait = substitute(generic, trait_ref.args)
                if supertrait not in pending:
                    pending.append(supertrait)
    return found
