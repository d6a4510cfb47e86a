"""Replays the trait solver's proofs with regions, to find what they demand of them.

The solver, which sees no regions, has already chosen an impl or a clause for every goal and
every projection. Here that choice is matched against the goal again, and its own conditions follow.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from oxidec.borrowck.regions import relate
from oxidec.borrowck.regions.constraints import HAS_UNDECIDED, Cause, Constraints, Undecided
from oxidec.borrowck.regions.terms import (
    binder_keys,
    components,
    declared_outlives,
    has_regions,
    instantiate,
    relevant_args,
    signature_of,
)
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck import traits
from oxidec.typeck.collect import INVARIANT, Clause, impl_trait_ref, predicates_of
from oxidec.typeck.collect.outlives import direct_requirements
from oxidec.typeck.query import query
from oxidec.typeck.ty import (
    ERASED,
    HAS_ALIAS,
    HAS_ERROR,
    HAS_INFER,
    HAS_PARAM,
    HAS_REGION,
    HAS_REGION_PARAM,
    STATIC,
    Adt,
    Closure,
    Dynamic,
    FnDef,
    FnPtr,
    GenericArgs,
    Opaque,
    Outlives,
    Param,
    Projection,
    ProjectionEq,
    Region,
    RegionParam,
    Term,
    TraitRef,
    erase_regions,
    fold,
    substitute,
    tuple_of,
)

_CALLABLES = (Closure, FnDef, FnPtr)
_SELF_DESCRIBING = (Projection, Opaque, Dynamic, Undecided)


def normalize(cx: Constraints, term: Term, cause: Cause) -> Term:
    """Replaces projections by their values. One under a binder waits until that is opened."""
    if not term.flags & HAS_ALIAS:
        return term
    return fold(term, HAS_ALIAS, partial(_normalize_part, cx, cause))


def _normalize_part(cx: Constraints, cause: Cause, term: Term) -> Term | None:
    if type(term) is not Projection:
        return term if type(term) is Closure else None
    if term.flags & (HAS_INFER | HAS_ERROR) or binder_keys(term.args):
        return term
    alias = term.with_args(tuple([normalize(cx, arg, cause) for arg in term.args]))
    erased = traits.normalize(erase(alias), cx.env)
    if not has_regions(erased):
        return erased
    if (question := _question(cx, alias)) is not None:
        return _project(cx, alias, question, cause)
    value = relate.renumber(cx, erased)
    cx.deferred.append(partial(relate.relate, cx, alias, value, INVARIANT, cause))
    return value


def _question(cx: Constraints, goal: Term) -> Term | None:
    """What to ask the solver about a trait or a projection; `None` if it is too early.

    An alias or a trait object declares its own bounds, which the solver states with its regions.
    """
    subject = cx.shape_of(goal.args[0])
    if type(subject) not in _SELF_DESCRIBING:
        return erase(goal)
    subject = relate.resolve(cx, subject)
    if subject.flags & HAS_UNDECIDED:
        return None
    return goal.with_args((subject, *map(erase, goal.args[1:])))


def erase(term: Term) -> Term:
    def replace(part: Term) -> Term | None:
        return part.args[0] if type(part) is Undecided else None

    return erase_regions(fold(term, HAS_UNDECIDED, replace))


def _project(cx: Constraints, alias: Term, question: Term, cause: Cause) -> Term:
    rule = traits.projection_rule(question, cx.env)
    if rule is None:
        return alias
    subject = cx.shape_of(alias.args[0])
    if rule.definition is not None:
        pattern, value = rule.clause.args
        args = _match_impl(cx, pattern.args, alias.args, rule.args, cause)
        assert rule.definition.parent is not None
        _prove_equalities(cx, rule.definition.parent, args, cause)
        value = substitute(value, args)
    elif type(subject) in _CALLABLES and alias.head.parent.lang == "fn_once":
        value = _call(cx, subject, alias.args[1], cause)
    else:
        pattern, value = instantiate(rule.clause.args, cx.new_region, keep=question.args[0])
        if erase(value) is erase(alias):
            return alias
        if type(value) is Opaque and value.head is alias.head:
            return value.with_args(alias.args)
        relate.relate_all(cx, pattern.args, alias.args, cause)
    return normalize(cx, value, cause)


def _call(cx: Constraints, callee: Term, arguments: Term, cause: Cause) -> Term:
    """The result of calling `callee`, through an `Fn` trait, with a tuple of that type."""
    *inputs, output = instantiate(signature_of(callee).args, cx.new_region)
    relate.relate(cx, tuple_of(inputs), arguments, INVARIANT, cause)
    return output


def _match_impl(
    cx: Constraints, header: Sequence[Term], goal: Sequence[Term], erased: GenericArgs, cause: Cause
) -> GenericArgs:
    """An impl's arguments: parts of the goal where its header names them, else new types."""
    known: dict[int, Term] = {}
    to_equate: list[tuple[Term, Term]] = []
    pending = list(zip(header, goal, strict=False))
    for pattern, actual in pending:
        kind = type(pattern)
        if (kind is Param or kind is RegionParam) and pattern.head[0] not in known:
            known[pattern.head[0]] = actual
        elif pattern.args and kind is type(actual) and kind not in (Projection, FnPtr, Dynamic):
            pending += zip(pattern.args, actual.args, strict=False)
        elif (pattern.flags | actual.flags) & HAS_REGION:
            to_equate.append((pattern, actual))
    args = tuple([known.get(i) or relate.renumber(cx, arg) for i, arg in enumerate(erased)])
    for pattern, actual in to_equate:
        relate.relate(cx, substitute(pattern, args), actual, INVARIANT, cause)
    return args


@query
def region_clauses(definition: Def) -> tuple[Clause, ...]:
    """An item's bounds, less those that can say nothing about regions."""
    if definition.kind is DefKind.VARIANT and definition.parent is not None:
        return region_clauses(definition.parent)
    return tuple(
        clause
        for clause in predicates_of(definition)
        if type(clause.predicate) is not TraitRef or clause.predicate.head.lang != "sized"
    )


def prove_bounds(cx: Constraints, definition: Def, args: GenericArgs, cause: Cause) -> None:
    """Requires the bounds of an item that the body uses."""
    for clause in region_clauses(definition):
        own = Cause(cause.category, cause.span, clause.span)
        prove(cx, substitute(clause.predicate, args), own)


def _prove_equalities(cx: Constraints, impl: Def, args: GenericArgs, cause: Cause) -> None:
    """These determine the parameters that the header lacks; the trait's goal proves the rest."""
    for clause in region_clauses(impl):
        if type(clause.predicate) is ProjectionEq:
            prove(cx, substitute(clause.predicate, args), cause)


def prove(cx: Constraints, goal: Term, cause: Cause) -> None:
    if not goal.flags & (HAS_REGION | HAS_PARAM) or goal.flags & (HAS_ERROR | HAS_INFER):
        return
    if goal in cx.proved and cx.proved[goal] in (None, cause):
        return
    cx.proved[goal], before = cause, cx.count
    subject = goal.args[0].args[0] if type(goal) is ProjectionEq else goal.args[0]
    keep = subject if type(subject) is Dynamic else None
    args = instantiate(goal.args, cx.placeholder_maker(cause, goal), keep)
    if type(goal) is ProjectionEq:
        relate.relate(cx, args[0], args[1], INVARIANT, cause)
    elif type(goal) is Outlives:
        type_outlives(cx, normalize(cx, args[0], cause), args[1], cause)
    else:
        _prove_trait(cx, normalize(cx, goal.with_args(args), cause), cause)
    if cx.count == before and not goal.flags & HAS_UNDECIDED:
        cx.proved[goal] = None


def _prove_trait(cx: Constraints, goal: Term, cause: Cause) -> None:
    question = _question(cx, goal)
    if question is None:
        cx.deferred.append(partial(_prove_trait, cx, goal, cause))
        return
    subject = cx.shape_of(goal.args[0])
    chosen = traits.select(question, cx.env)
    if chosen is None:
        return
    if chosen.impl is not None:
        header = impl_trait_ref(chosen.impl)
        assert header is not None
        args = _match_impl(cx, header.args, goal.args, chosen.args, cause)
        for clause in region_clauses(chosen.impl):
            prove(cx, substitute(clause.predicate, args), cause)
    elif chosen.clause is not None:
        if goal.flags & HAS_REGION and not _has_rival(cx, chosen.clause):
            assumed = instantiate(chosen.clause.args, cx.new_region, keep=question.args[0])
            relate.relate_all(cx, assumed, goal.args, cause)
    elif type(subject) in _CALLABLES and traits.fn_trait_kind(goal.head) is not None:
        _call(cx, subject, goal.args[1], cause)


def _has_rival(cx: Constraints, clause: Term) -> bool:
    """Whether another clause differs only in its regions, so that either may be the proof."""
    erased = erase_regions(clause)
    return any(other is not clause and erase_regions(other) is erased for other in cx.env.clauses)


def type_outlives(cx: Constraints, ty: Term, region: Term, cause: Cause) -> None:
    ty = relate.resolve(cx, ty)
    if ty.flags & HAS_UNDECIDED:
        cx.deferred.append(partial(type_outlives, cx, ty, region, cause))
        return
    for part in components(ty):
        if isinstance(part, Region):
            cx.outlive(part, region, cause)
        elif type(part) is Param:
            cx.test_type(part, region, cause)
        else:
            _alias_outlives(cx, part, region, cause)


def _alias_outlives(cx: Constraints, alias: Term, region: Term, cause: Cause) -> None:
    """Where there is only one way for it to hold, that way becomes a constraint."""
    declared = declared_outlives(alias)
    if STATIC in declared:
        return
    erased = erase_regions(alias)
    is_assumed = any(
        type(clause) is Outlives and erase_regions(clause.args[0]) is erased
        for clause in cx.env.clauses
    )
    has_variables = alias.flags & (HAS_REGION | HAS_REGION_PARAM) == HAS_REGION
    if len(declared) == 1 and not is_assumed:
        cx.outlive(declared[0], region, cause)
    elif not declared and not is_assumed and (has_variables or type(alias) is not Projection):
        for arg in relevant_args(alias):
            type_outlives(cx, arg, region, cause)
    else:
        cx.test_type(alias, region, cause)


def outlives_requirements(ty: Term) -> list[tuple[Term, Term]]:
    """The pairs `(a, b)`, meaning `a: b`, on which it depends whether `ty` is well formed."""
    return [
        (longer, shorter)
        for part in ty.walk()
        if part.flags & HAS_REGION or type(part) is Adt
        for longer, shorter in direct_requirements(part)
        if longer.flags & (HAS_REGION | HAS_PARAM)
        and shorter is not ERASED
        and not binder_keys((longer, shorter))
    ]


def prove_well_formed(cx: Constraints, ty: Term, cause: Cause) -> None:
    for longer, shorter in outlives_requirements(ty):
        type_outlives(cx, normalize(cx, longer, cause), shorter, cause)
