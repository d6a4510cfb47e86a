"""Chooses how a trait goal is met, in rustc's order of preference.

A `where` clause comes first, then a bound of the alias or object type itself, then what the
language provides, then impls. If just one impl's header fits, it is taken without looking at its
own clauses, so that it guides inference and its clauses are what an error blames.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from oxidec.resolve.defs import Def
from oxidec.typeck.collect import (
    dynamic_predicates,
    elaborate,
    generics_of,
    item_bounds,
    predicates_of,
)
from oxidec.typeck.collect.impls import impls_for_adt
from oxidec.typeck.collect.predicates import subject_of
from oxidec.typeck.collect.syntax import is_auto_trait
from oxidec.typeck.query import query
from oxidec.typeck.traits import builtin
from oxidec.typeck.traits.env import Assumption, ParamEnv, is_global
from oxidec.typeck.traits.impl_index import impl_header, may_match, plausible_impls
from oxidec.typeck.traits.obligation import AMBIGUOUS, NO, Ambiguous, Selection
from oxidec.typeck.traits.orphans import is_knowable
from oxidec.typeck.ty import (
    ALIASES,
    ERASED,
    HAS_ALIAS,
    HAS_INFER,
    HAS_PARAM,
    HAS_REGION_PARAM,
    Adt,
    Dynamic,
    GenericArgs,
    Opaque,
    Outlives,
    Param,
    Projection,
    RegionParam,
    Term,
    erase_regions,
    is_type_var,
    substitute,
)

if TYPE_CHECKING:
    from oxidec.typeck.traits.solver import Solver

BUILTIN = Selection("builtin")


def select_candidate(
    solver: Solver, goal: Term, nested: list[Term]
) -> Selection | Ambiguous | None:
    """Commits to the candidate for a normalised goal, and adds its own goals to `nested`.

    After `None` the caller must roll back.
    """
    goal = solver.infcx.resolve(goal)
    self_ty, env = goal.args[0], solver.env
    if is_type_var(self_ty) or (env.is_intercrate and not is_knowable(goal, env.crate)):
        return AMBIGUOUS
    if builtin.holds_trivially(goal):
        return BUILTIN
    assumed = env.by_head.get(goal.head, ())
    chosen = select_clause(solver, goal, [c for c in assumed if not is_global(c[0])], nested)
    if chosen is None and type(self_ty) in (Projection, Opaque, Dynamic):
        declared = [c for c in declared_bounds(self_ty, env) if c[0].head is goal.head]
        chosen = select_clause(solver, goal, declared, nested)
    if chosen is not None:
        return chosen
    conditions = builtin.conditions(solver, goal)
    if isinstance(conditions, Ambiguous):
        return AMBIGUOUS
    if conditions is not None:
        nested += conditions
        return BUILTIN
    return _select_impl(solver, goal, nested) or select_clause(solver, goal, list(assumed), nested)


def declared_bounds(ty: Term, env: ParamEnv) -> list[Assumption]:
    """What an alias or a trait object promises by its own declaration."""
    key = ("declared_bounds", ty)
    if key not in env.facts:
        written = (
            elaborate(dynamic_predicates(ty)) if type(ty) is Dynamic else _instantiated_bounds(ty)
        )
        env.facts[key] = [(erase_regions(clause), clause) for clause in written]
    found: list[Assumption] = env.facts[key]
    return found


def alias_bounds(ty: Term, env: ParamEnv) -> list[Term]:
    """The elaborated bounds of an alias or a trait object, with their regions."""
    return [written for _, written in declared_bounds(ty, env)]


def _instantiated_bounds(ty: Term) -> list[Term]:
    """The bounds of an alias, with those that `type A: Trait<B: Bound>` puts on a nested one."""
    found: list[Term] = []
    alias = ty
    while type(alias) is Projection or type(alias) is Opaque:
        clauses = elaborate(substitute(c.predicate, alias.args) for c in item_bounds(alias.head))
        if alias is not ty:
            erased = erase_regions(ty)
            clauses = [c for c in clauses if erase_regions(subject_of(c)) is erased]
        found += clauses
        if type(alias) is Opaque:
            break
        alias = alias.args[0]
    return found


def select_clause(
    solver: Solver, subject: Term, clauses: list[Assumption], nested: list[Term]
) -> Selection | Ambiguous | None:
    """Commits to the one clause that is about `subject`: a trait goal or a projection."""
    infcx = solver.infcx
    matching: dict[Term, Assumption] = {}
    for clause in clauses:
        about = clause[0] if clause[0].head is subject.head else clause[0].args[0]
        if about is subject:
            return Selection("clause", clause=clause[1])
        if may_match(about, subject, binds_params=False):
            snapshot = infcx.snapshot()
            if _unify_args(solver, about, subject, []):
                matching.setdefault(about, clause)
            infcx.rollback(snapshot)
    if len(matching) > 1 and subject.flags & HAS_INFER:
        return AMBIGUOUS
    for about, clause in matching.items():
        _unify_args(solver, about, subject, nested)
        return Selection("clause", clause=clause[1])
    return None


def _unify_args(solver: Solver, pattern: Term, subject: Term, nested: list[Term]) -> bool:
    return all(
        ours is theirs or solver.infcx.unify(solver.normalize(ours, nested), theirs)
        for ours, theirs in zip(pattern.args, subject.args, strict=True)
    )


@query
def _impl_conditions(impl: Def) -> tuple[Term, ...]:
    clauses = [clause.predicate for clause in predicates_of(impl)]
    return tuple(erase_regions(clause) for clause in clauses if type(clause) is not Outlives)


def _select_impl(solver: Solver, goal: Term, nested: list[Term]) -> Selection | Ambiguous | None:
    infcx = solver.infcx
    fitting: list[Def] = []
    viable: list[Def] = []
    for impl in plausible_impls(goal, solver.env):
        snapshot = infcx.snapshot()
        if match_impl(solver, impl, goal, []) is not None:
            fitting.append(impl)
        infcx.rollback(snapshot)
        if len(fitting) > 1 and fitting[-1] is impl:
            untried = fitting if len(fitting) == 2 else [impl]
            viable += [each for each in untried if _certainty(solver, each, goal) != NO]
            # Without variables, two impls can both apply only if they overlap, which is reported.
            if len(viable) > 1 and (goal.flags & HAS_INFER or solver.env.is_intercrate):
                return AMBIGUOUS
    if len(fitting) > 1:
        fitting = viable
    if not fitting:
        return _select_auto_impl(solver, goal, nested)
    args = match_impl(solver, fitting[0], goal, nested)
    if args is None or fitting[0].node.is_negative:
        return None
    nested += [substitute(condition, args) for condition in _impl_conditions(fitting[0])]
    return Selection("impl", fitting[0], args)


def _certainty(solver: Solver, impl: Def, goal: Term) -> int:
    snapshot = solver.infcx.snapshot()
    nested: list[Term] = []
    args = match_impl(solver, impl, goal, nested)
    certainty = NO
    if args is not None and not impl.node.is_negative:
        nested += [substitute(condition, args) for condition in _impl_conditions(impl)]
        certainty = solver.solve_all(nested)
    solver.infcx.rollback(snapshot)
    return certainty


def _select_auto_impl(
    solver: Solver, goal: Term, nested: list[Term]
) -> Selection | Ambiguous | None:
    """An auto trait holds of a type's parts, unless the type has any impl of its own."""
    if not is_auto_trait(goal.head):
        return None
    self_ty = goal.args[0]
    if type(self_ty) is Adt and impls_for_adt(goal.head, self_ty.definition):
        return None
    parts = builtin.constituents(solver, self_ty)
    if parts is None or isinstance(parts, Ambiguous):
        return parts
    nested += [goal.with_args((part,)) for part in parts]
    return BUILTIN


def match_impl(solver: Solver, impl: Def, goal: Term, nested: list[Term]) -> GenericArgs | None:
    """Unifies an impl's header with the goal, and gives the impl's arguments."""
    header, infcx = impl_header(impl), solver.infcx
    assert header is not None
    found: dict[int, Term] = {}
    read_off_params(header, goal, found)
    args = tuple(
        [
            found.get(p.index)
            or (ERASED if p.kind == "lifetime" else infcx.new_var_of_kind(p.kind))
            for p in generics_of(impl).params
        ]
    )
    instance = substitute(header, args)
    if header.flags & HAS_ALIAS:
        instance = solver.normalize(instance, nested)
    return args if infcx.unify(instance, goal) else None


def read_off_params(pattern: Term, term: Term, found: dict[int, Term]) -> None:
    """Finds the argument for each parameter that stands directly opposite one."""
    if type(pattern) is Param or type(pattern) is RegionParam:
        found.setdefault(pattern.head[0], term)
    elif type(pattern) is type(term) and type(pattern) not in ALIASES and pattern.head == term.head:
        for ours, theirs in zip(pattern.args, term.args, strict=False):
            if ours.flags & (HAS_PARAM | HAS_REGION_PARAM):
                read_off_params(ours, theirs, found)
