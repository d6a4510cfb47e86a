"""Trait objects: building a `Dynamic` term, and reading its bounds back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import error
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect import bounds, errors, generic_args, predicates
from oxidec.typeck.collect.syntax import declared_generics, is_auto_trait, trait_of
from oxidec.typeck.ty import (
    ERROR,
    HAS_ERROR,
    STATIC,
    Dynamic,
    Outlives,
    Projection,
    ProjectionEq,
    Term,
    TraitRef,
    Ty,
)

if TYPE_CHECKING:
    from oxidec.typeck.collect.lowerer import TypeLowerer


def lower_trait_object(lowerer: TypeLowerer, node: ast.TraitObjectType, default: Term | None) -> Ty:
    if not node.has_dyn:
        return lowerer.fail(errors.trait_as_type(node.span))
    clauses = bounds.lower_bounds(lowerer, generic_args.OBJECT_SELF, node.bounds)
    if any(clause.predicate.flags & HAS_ERROR for clause in clauses):
        return ERROR
    traits = [clause for clause in clauses if type(clause.predicate) is TraitRef]
    principals = [clause for clause in traits if not is_auto_trait(clause.predicate.head)]
    if not traits:
        message = "at least one trait is required for an object type"
        return lowerer.fail(error("E0224", message, node.span))
    if any(clause.predicate.args[0] is not generic_args.OBJECT_SELF for clause in traits):
        message = "associated type bounds are not allowed in `dyn` types"
        return lowerer.fail(error(None, message, node.span))
    if len(principals) > 1:
        return lowerer.fail(errors.second_principal(principals[0].span, principals[1].span))

    implied = predicates.elaborate(clause.predicate for clause in traits)
    values = _associated_values(lowerer, clauses)
    missing = [item for item in _required_types(implied) if item not in values]
    if missing:
        if not _has_unmatched_constraint(node, clauses):
            lowerer.emit(errors.missing_associated_types(missing, principals[0].span))
        return ERROR
    principal = principals[0].predicate if principals else None
    items = sorted(values, key=_stable_order)
    autos = {clause.predicate.head for clause in traits if clause not in principals}
    head = (principal and principal.head, tuple(items), tuple(sorted(autos, key=_stable_order)))
    region = _object_region(lowerer, node, clauses, implied, default)
    trait_args = principal.args[1:] if principal else ()
    return Dynamic.make(head, (region, *trait_args, *[values[item] for item in items]))


def _stable_order(definition: Def) -> tuple[str, int]:
    return definition.crate.name, definition.index


def _associated_values(lowerer: TypeLowerer, clauses: list[bounds.Clause]) -> dict[Def, Term]:
    values: dict[Def, Term] = {}
    for clause in clauses:
        if type(clause.predicate) is ProjectionEq:
            projection, value = clause.predicate.args
            if projection.head in values:
                message = f"the associated type `{projection.head.name}` is already specified"
                lowerer.emit(error("E0719", message, clause.span))
            values.setdefault(projection.head, value)
    return values


def _has_unmatched_constraint(node: ast.TraitObjectType, clauses: list[bounds.Clause]) -> bool:
    """Whether a constraint was refused, which likely explains a missing one."""
    lists = [b.path.segments[-1].args for b in node.bounds if type(b) is ast.TraitBound]
    written = sum(len(args.constraints) for args in lists if args is not None)
    return written > sum(type(clause.predicate) is ProjectionEq for clause in clauses)


def _required_types(implied: list[Term]) -> list[Def]:
    """The associated types that an object must name: not those that a supertrait bound fixes."""
    fixed = {clause.args[0].head for clause in implied if type(clause) is ProjectionEq}
    return [
        item
        for clause in implied
        if type(clause) is TraitRef and clause.self_ty is generic_args.OBJECT_SELF
        for item in clause.definition.children
        if item.kind is DefKind.ASSOC_TYPE and item not in fixed and not _is_exempt(item)
    ]


def _is_exempt(item: Def) -> bool:
    declared = declared_generics(item)
    return bool(declared and declared.params) or predicates.requires_sized_self(item)


def _object_region(
    lowerer: TypeLowerer,
    node: ast.TraitObjectType,
    clauses: list[bounds.Clause],
    implied: list[Term],
    default: Term | None,
) -> Term:
    written = [clause for clause in clauses if type(clause.predicate) is Outlives]
    if len(written) > 1:
        message = "only a single explicit lifetime bound is permitted"
        lowerer.emit(error("E0226", message, written[1].span))
    if written:
        return written[0].predicate.args[1]
    derived = [
        clause.args[1]
        for clause in implied
        if type(clause) is Outlives and clause.args[0] is generic_args.OBJECT_SELF
    ]
    if STATIC in derived:
        return STATIC
    if len(derived) > 1:
        message = "ambiguous lifetime bound, explicit lifetime bound required"
        lowerer.emit(error("E0227", message, node.span))
        return ERROR
    if default is ERROR and not derived and not lowerer.infers_omitted_args:
        message = "cannot deduce the lifetime bound for this trait object type from context"
        return lowerer.fail(error("E0228", message, node.span))
    if derived or default not in (None, ERROR):
        return derived[0] if derived else default or STATIC
    return lowerer.elided_region(node.span) if lowerer.infers_omitted_args else STATIC


def principal_of(object_ty: Ty, self_ty: Ty | None = None) -> TraitRef | None:
    principal, items, _ = object_ty.head
    if principal is None:
        return None
    trait_args = object_ty.args[1 : len(object_ty.args) - len(items)]
    return TraitRef.make(principal, (self_ty or object_ty, *trait_args))


def dynamic_predicates(object_ty: Ty, self_ty: Ty | None = None) -> list[Term]:
    """What the object says of `self_ty`, which is the object itself unless given."""
    _, items, autos = object_ty.head
    principal = principal_of(object_ty, self_ty)
    found: list[Term] = []
    if principal is not None:
        found.append(principal)
        above = {ref.head: ref for ref in predicates.supertraits(principal)} if items else {}
        values = object_ty.args[len(object_ty.args) - len(items) :]
        for item, value in zip(items, values, strict=True):
            projection = Projection.make(item, above[trait_of(item)].args)
            found.append(ProjectionEq.make(None, (projection, value)))
    return found + [TraitRef.make(auto, (self_ty or object_ty,)) for auto in autos]
