"""Takes one step from an alias towards its value."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oxidec.resolve.defs import Def, DefKind
from oxidec.support.node import Node
from oxidec.typeck.collect import (
    associated_item,
    fn_sig,
    generics_of,
    impl_trait_ref,
    item_bounds,
    opaque_owner,
    trait_of,
    type_of,
)
from oxidec.typeck.collect.consts import evaluate_const, fold_expression
from oxidec.typeck.collect.errors import cycle
from oxidec.typeck.query import QueryCycle, providers
from oxidec.typeck.traits import builtin, selection
from oxidec.typeck.traits.obligation import AMBIGUOUS, Selection
from oxidec.typeck.ty import (
    ERASED,
    ERROR,
    HAS_ALIAS,
    HAS_ERROR,
    HAS_INFER,
    HAS_PARAM,
    ConstExpr,
    Dynamic,
    GenericArgs,
    Opaque,
    Projection,
    ProjectionEq,
    Term,
    TraitRef,
    Unevaluated,
    Value,
    ValueArray,
    erase_regions,
    is_type_var,
    substitute,
)

if TYPE_CHECKING:
    from oxidec.typeck.traits.solver import Solver


class ProjectionRule(Node):
    """The equality that gives a projection its value, with regions.

    With a `definition`, the clause is in terms of that item's parameters, and `args` are theirs.
    """

    clause: Term
    definition: Def | None = None
    args: GenericArgs = ()


def trait_ref_of(alias: Term) -> TraitRef:
    """The trait to which an associated type or constant belongs."""
    trait = trait_of(alias.head)
    assert trait is not None
    return TraitRef.make(trait, alias.args[: len(generics_of(trait).params)])


def project(solver: Solver, alias: Term, nested: list[Term]) -> Term | None:
    """The normalised value of an alias whose arguments are normalised.

    That is the alias itself if it is rigid, `AMBIGUOUS`, or `None` if it has no value.
    """
    if alias.flags & HAS_ERROR:
        return ERROR
    if type(alias) is ConstExpr:
        return _project_expression(alias)
    if type(alias) is Unevaluated:
        return _project_constant(solver, alias, nested)
    if type(alias) is Opaque:
        return solver.normalize(_reveal(alias), nested) if solver.env.reveal_all else alias
    rule = find_rule(solver, alias, nested)
    if not isinstance(rule, ProjectionRule):
        return rule
    value = erase_regions(rule.clause.args[1])
    if rule.definition is not None:
        return solver.normalize(substitute(value, rule.args), nested)
    return alias if value is alias else solver.normalize(value, nested)


def find_rule(solver: Solver, alias: Term, nested: list[Term]) -> ProjectionRule | Term | None:
    """Commits to the rule for a projection. A term is an answer as `project` gives them."""
    self_ty, env = alias.args[0], solver.env
    if is_type_var(self_ty):
        return AMBIGUOUS
    chosen = selection.select_clause(solver, alias, env.by_head.get(alias.head, []), nested)
    if chosen is None and type(self_ty) in (Projection, Opaque, Dynamic):
        declared = selection.declared_bounds(self_ty, env)
        equalities = [c for c in declared if type(c[0]) is ProjectionEq]
        about_item = [c for c in equalities if c[0].args[0].head is alias.head]
        chosen = selection.select_clause(solver, alias, about_item, nested)
    if isinstance(chosen, Selection):
        assert chosen.clause is not None
        return ProjectionRule(chosen.clause)
    if chosen is not None:
        return chosen

    trait_ref = trait_ref_of(alias)
    chosen = selection.select_candidate(solver, trait_ref, nested)
    if not isinstance(chosen, Selection):
        return chosen
    if chosen.impl is not None:
        return _impl_rule(chosen.impl, chosen.args, alias)
    signature = builtin.callable_signature(self_ty) if chosen.kind == "builtin" else None
    if signature is not None:
        return ProjectionRule(ProjectionEq.make(None, (alias, signature.output)))
    return solver.infcx.resolve(alias)


def impl_item_args(item: Def, impl_args: GenericArgs, own: Def, args: GenericArgs) -> GenericArgs:
    """The arguments of an impl's `item`, from the `args` of the trait's item `own`.

    The two may differ in their late-bound and elided lifetimes, which come out erased.
    """
    params = generics_of(item).own
    pairs = [(param, args[param.index]) for param in generics_of(own).own]
    lifetimes = iter([arg for p, arg in pairs if p.kind == "lifetime" and not p.is_late_bound])
    others = iter([arg for param, arg in pairs if param.kind != "lifetime"])
    return impl_args + tuple(
        next(others, ERROR)
        if param.kind != "lifetime"
        else ERASED
        if param.is_late_bound
        else next(lifetimes, ERASED)
        for param in params
    )


def _impl_rule(impl: Def, impl_args: GenericArgs, alias: Term) -> ProjectionRule | Term:
    declared: Def = alias.head
    is_opaque = declared.kind is DefKind.OPAQUE
    owner = opaque_owner(declared) if is_opaque else declared
    item = associated_item(impl, owner.name, is_type=not is_opaque)
    if item is None:
        if not is_opaque or owner.node.body is None:
            return ERROR
        return ProjectionRule(ProjectionEq.make(None, (alias, Opaque.make(declared, alias.args))))
    header = impl_trait_ref(impl)
    assert header is not None
    generic_args = trait_item_args(item, header.args, owner)
    value = _returned_type(declared, item) if is_opaque else type_of(item)
    clause = ProjectionEq.make(None, (Projection.make(declared, generic_args), value))
    return ProjectionRule(clause, item, impl_item_args(item, impl_args, owner, alias.args))


def trait_item_args(item: Def, trait_args: GenericArgs, declared: Def) -> GenericArgs:
    """The arguments of a trait's item that stand for the parameters of the impl's `item`."""
    own = generics_of(item).own
    lifetimes = iter([param.term for param in own if param.kind == "lifetime"])
    others = iter([param.term for param in own if param.kind != "lifetime"])
    return trait_args + tuple(
        next(lifetimes, ERASED) if param.kind == "lifetime" else next(others, ERROR)
        for param in generics_of(declared).own
    )


def _returned_type(opaque: Def, method: Def) -> Term:
    """What an impl's method returns where the trait's returns this `impl Trait`."""
    pending = [(fn_sig(opaque_owner(opaque)).output, fn_sig(method).output)]
    for declared, actual in pending:
        if declared.head is opaque:
            return actual
        if type(declared) is Projection and declared.head.kind is DefKind.OPAQUE:
            pending += _nested_opaque_values(declared.head, actual)
        elif type(declared) is type(actual) and declared.head == actual.head:
            pending += zip(declared.args, actual.args, strict=False)
    return ERROR


def _nested_opaque_values(opaque: Def, actual: Term) -> list[tuple[Term, Term]]:
    """For `impl Iterator<Item = impl Copy>`: the inner one is the actual type's `Item`."""
    equalities = [c.predicate for c in item_bounds(opaque) if type(c.predicate) is ProjectionEq]
    return [
        (value, projection.with_args((actual, *projection.args[1:])))
        for projection, value in (equality.args for equality in equalities)
    ]


def _reveal(opaque: Opaque) -> Term:
    try:
        return substitute(providers.hidden_type(opaque.definition), opaque.args)
    except QueryCycle:
        what = "computing the type behind an `impl Trait`"
        opaque.definition.crate.sink.emit(cycle(what, opaque.definition.span))
        return ERROR


def _project_constant(solver: Solver, alias: Unevaluated, nested: list[Term]) -> Term | None:
    if alias.flags & HAS_INFER:
        return AMBIGUOUS
    if any(arg.flags & (HAS_PARAM | HAS_ALIAS) for arg in alias.args):
        return alias
    item, args = alias.definition, alias.args
    if trait_of(item) is not None:
        chosen = selection.select_candidate(solver, trait_ref_of(alias), nested)
        if not isinstance(chosen, Selection):
            return chosen
        provided = chosen.impl and associated_item(chosen.impl, item.name)
        if provided is not None:
            solver.solve_all(nested)
            item, args = provided, tuple([solver.infcx.resolve(arg) for arg in chosen.args])
        elif item.node.value is None:
            return ERROR
    return evaluate_const(item, args) or alias


def _project_expression(expression: Term) -> Term | None:
    array, *rest = expression.args
    if type(array) is ValueArray and all(type(index) is Value for index in rest):
        return fold_expression(expression)
    if expression.flags & HAS_INFER:
        return AMBIGUOUS
    if not all(type(operand) in (Value, ValueArray) for operand in expression.args):
        return expression
    return fold_expression(expression)
