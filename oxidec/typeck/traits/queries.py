"""Questions that need no inference context of the asker's. Answers are kept on the environment."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypeVar, cast

from oxidec.resolve.defs import Def, DefKind
from oxidec.support.node import Node
from oxidec.typeck.collect import (
    FieldDef,
    adt_def,
    associated_item,
    destructor_of,
    elaborate,
    generics_of,
    opaques_of,
    predicates_of,
    trait_of,
)
from oxidec.typeck.infer import InferCtxt
from oxidec.typeck.query import query
from oxidec.typeck.traits import builtin, projection, selection
from oxidec.typeck.traits.env import ParamEnv, empty_env
from oxidec.typeck.traits.obligation import MAYBE, NO, YES, Selection
from oxidec.typeck.traits.projection import ProjectionRule
from oxidec.typeck.traits.solver import RECURSION_LIMIT, Overflow, Solver
from oxidec.typeck.ty import (
    ALIASES,
    ERROR,
    HAS_ALIAS,
    HAS_ERROR,
    HAS_INFER,
    Adt,
    Array,
    Closure,
    Dynamic,
    GenericArgs,
    Opaque,
    Param,
    Projection,
    ProjectionEq,
    Slice,
    Term,
    TraitRef,
    Tuple,
    Ty,
    Value,
    erase_regions,
    tuple_of,
)

T = TypeVar("T", bound=Term)


@query
def param_env(definition: Def) -> ParamEnv:
    generics = generics_of(definition)
    if definition.kind is DefKind.VARIANT and definition.parent is not None:
        return param_env(definition.parent)
    clauses = [clause.predicate for clause in predicates_of(definition)]
    if definition.kind is DefKind.ASSOC_FN and trait_of(definition) and opaques_of(definition):
        # In a default body, the method's `impl Trait` is the type that this very body returns.
        for opaque in opaques_of(definition) if definition.node.body is not None else ():
            sides = (
                Projection.make(opaque, generics.identity),
                Opaque.make(opaque, generics.identity),
            )
            clauses.append(ProjectionEq.make(None, sides))
    elif generics.parent is not None and clauses == [
        c.predicate for c in predicates_of(generics.parent)
    ]:
        return param_env(generics.parent)
    return build_env(definition, clauses)


def build_env(owner: Def, clauses: list[Term]) -> ParamEnv:
    if not clauses:
        return empty_env(owner.crate)
    env = ParamEnv(owner.crate, elaborate(clauses))
    if any(_mentions_aliases(clause) for clause in env.clauses):
        env.assume(
            [(_normalize_clause(usable, env), written) for usable, written in env.assumptions]
        )
    return env


def _mentions_aliases(clause: Term) -> bool:
    parts = (*clause.args[0].args, clause.args[1]) if type(clause) is ProjectionEq else clause.args
    return any(part.flags & HAS_ALIAS for part in parts)


def _normalize_clause(clause: Term, env: ParamEnv) -> Term:
    if type(clause) is not ProjectionEq:
        return normalize(clause, env)
    alias, value = clause.args
    return clause.with_args((alias.with_args(_normalize_all(alias.args, env)), value))


def _normalize_all(terms: GenericArgs, env: ParamEnv) -> GenericArgs:
    return tuple([normalize(term, env) for term in terms])


def evaluate(infcx: InferCtxt, env: ParamEnv, predicate: Term) -> int:
    """`YES`, `MAYBE` or `NO`. Binds nothing."""
    snapshot = infcx.snapshot()
    try:
        return Solver(infcx, env).solve_fully(predicate)[0]
    except Overflow:
        return MAYBE
    finally:
        infcx.rollback(snapshot)


def may_hold(infcx: InferCtxt, env: ParamEnv, predicate: Term) -> bool:
    return evaluate(infcx, env, predicate) != NO


def holds(predicate: Term, env: ParamEnv) -> bool:
    known = env.answers.get(predicate)
    return (evaluate(InferCtxt(), env, predicate) if known is None else known[0]) == YES


def implements(ty: Ty, trait: Def, env: ParamEnv, *args: Term) -> bool:
    return holds(TraitRef.make(trait, (ty, *args)), env)


def normalize(term: T, env: ParamEnv) -> T:
    """Erases regions and replaces every alias that has a value."""
    term = erase_regions(term)
    if not term.flags & HAS_ALIAS:
        return term
    known = env.normalized.get(term)
    if known is None:
        solver = Solver(InferCtxt(), env)
        goals: list[Term] = []
        try:
            known = solver.normalize(term, goals, keep_failed=True)
            for goal in goals:
                solver.solve_fully(goal)
            known = solver.infcx.resolve(known)
        except Overflow:
            known = term
        if known.flags & HAS_INFER and not term.flags & HAS_INFER:
            known = term
    return cast(T, known)


def field_type(field: FieldDef, args: GenericArgs, env: ParamEnv) -> Ty:
    return normalize(field.ty_with(args), env)


def _fact(
    compute: Callable[[Ty, ParamEnv], bool], in_cycle: bool
) -> Callable[[Ty, ParamEnv], bool]:
    def lookup(ty: Ty, env: ParamEnv) -> bool:
        key = (compute, ty)
        known: bool | None = env.facts.get(key)
        if known is None:
            # Only a type of infinite size, which has been reported, contains itself.
            env.facts[key] = in_cycle
            known = env.facts[key] = compute(normalize(ty, env), env)
        return known

    return lookup


def _stored_types(ty: Ty) -> list[Ty]:
    """The types of what a value holds directly, not behind a pointer."""
    if type(ty) is Adt:
        return [field.ty_with(ty.args) for field in adt_def(ty.definition).all_fields()]
    if type(ty) is Array or type(ty) is Slice:
        return [ty.element]
    if type(ty) is Closure:
        return list(ty.upvars.args)
    return list(ty.args) if type(ty) is Tuple else []


def _is_abstract(ty: Ty) -> bool:
    return type(ty) is Param or type(ty) is Dynamic or type(ty) in ALIASES


def _needs_drop(ty: Ty, env: ParamEnv) -> bool:
    if _is_abstract(ty):
        return not is_copy(ty, env)
    if type(ty) is Adt:
        if destructor_of(ty.definition) is not None:
            return True
        if ty.definition.lang == "manually_drop" or ty.definition.kind is DefKind.UNION:
            return False
    if type(ty) is Array and ty.length is Value.make(0):
        return False
    return any(needs_drop(part, env) for part in _stored_types(ty))


def _is_freeze(ty: Ty, env: ParamEnv) -> bool:
    if _is_abstract(ty) or (type(ty) is Adt and ty.definition.lang == "unsafe_cell"):
        return False
    return all(is_freeze(part, env) for part in _stored_types(ty))


is_copy = _fact(lambda ty, env: implements(ty, env.crate.lang("copy"), env), True)
is_sized = _fact(lambda ty, env: implements(ty, env.crate.lang("sized"), env), True)
needs_drop = _fact(_needs_drop, False)
is_freeze = _fact(_is_freeze, True)


def struct_tail(ty: Ty, env: ParamEnv) -> Ty:
    """The last field of the last field, and so on: where an unsized part would be."""
    for _ in range(RECURSION_LIMIT):
        ty = normalize(ty, env)
        is_struct = type(ty) is Adt and ty.definition.kind is DefKind.STRUCT
        parts = _stored_types(ty) if is_struct or type(ty) is Tuple else []
        if not parts:
            return ty
        ty = parts[-1]
    return ERROR


def select(trait_ref: Term, env: ParamEnv) -> Selection | None:
    """Why the trait is implemented; `None` if it is not, or if that depends on parameters."""
    key = ("select", trait_ref)
    if key not in env.facts:
        solver = Solver(InferCtxt(), env)
        nested: list[Term] = []
        try:
            chosen = selection.select_candidate(solver, normalize(trait_ref, env), nested)
            is_met = isinstance(chosen, Selection) and solver.solve_all(nested) != NO
        except Overflow:
            is_met = False
        env.facts[key] = None
        if is_met and isinstance(chosen, Selection):
            args = tuple([solver.infcx.resolve(arg) for arg in chosen.args])
            env.facts[key] = Selection(
                chosen.kind, chosen.impl, args, _with_regions(chosen.clause, trait_ref, env)
            )
    known: Selection | None = env.facts[key]
    return known


def _with_regions(clause: Term | None, subject: Term, env: ParamEnv) -> Term | None:
    """A bound declared by an alias or object, restated with the regions that `subject` gives it."""
    self_ty = subject.args[0]
    if clause is None or type(self_ty) not in (Projection, Opaque, Dynamic):
        return clause
    declared = selection.alias_bounds(self_ty, env)
    erased = erase_regions(clause)
    return next((bound for bound in declared if erase_regions(bound) is erased), clause)


def projection_rule(alias: Term, env: ParamEnv) -> ProjectionRule | None:
    """The one step that normalises a projection, with regions; `None` if it is rigid."""
    erased = alias.with_args(_normalize_all(alias.args, env))
    key = ("rule", erased)
    if key not in env.facts:
        env.facts[key] = None if erased.flags & HAS_ERROR else _find_rule(erased, env)
    rule: ProjectionRule | None = env.facts[key]
    if rule is None or rule.definition is not None:
        return rule
    signature = builtin.callable_signature(alias.args[0])
    if signature is not None and alias.head.parent.lang == "fn_once":
        called = alias.with_args((alias.args[0], tuple_of(signature.inputs)))
        return ProjectionRule(ProjectionEq.make(None, (called, signature.output)))
    if type(rule.clause.args[1]) is Opaque and rule.clause.args[1].head is alias.head:
        return ProjectionRule(ProjectionEq.make(None, (alias, Opaque.make(alias.head, alias.args))))
    return ProjectionRule(_with_regions(rule.clause, alias, env) or rule.clause)


def impl_args_with_regions(rule: ProjectionRule, alias: Term) -> list[Term]:
    """The arguments of an impl's rule, with the regions that `alias` has for them."""
    found: dict[int, Term] = {}
    for pattern, arg in zip(rule.clause.args[0].args, alias.args, strict=True):
        selection.read_off_params(pattern, arg, found)
    return [found.get(index, erased) for index, erased in enumerate(rule.args)]


def _find_rule(alias: Term, env: ParamEnv) -> ProjectionRule | None:
    solver = Solver(InferCtxt(), env)
    nested: list[Term] = []
    try:
        rule = projection.find_rule(solver, alias, nested)
        if not isinstance(rule, ProjectionRule) or solver.solve_all(nested) == NO:
            return None
    except Overflow:
        return None
    args = tuple([solver.infcx.resolve(arg) for arg in rule.args])
    return ProjectionRule(rule.clause, rule.definition, args)


class Resolution(Node):
    kind: Literal["item", "closure_call", "fn_call", "clone", "virtual"]
    definition: Def
    args: GenericArgs


def resolve_associated_item(item: Def, args: GenericArgs, env: ParamEnv) -> Resolution | None:
    """What a use of a trait's item comes to; `None` while the arguments are too generic."""
    args = _normalize_all(args, env)
    trait = trait_of(item)
    if trait is None:
        return Resolution("item", item, args)
    chosen = select(TraitRef.make(trait, args[: len(generics_of(trait).params)]), env)
    if chosen is None:
        return None
    if chosen.impl is not None:
        provided = associated_item(chosen.impl, item.name, item.kind is DefKind.ASSOC_TYPE)
        if provided is None:
            return Resolution("item", item, args)
        own_args = projection.impl_item_args(provided, chosen.args, item, args)
        return Resolution("item", provided, own_args)
    self_ty = args[0]
    if chosen.kind == "clause":
        return Resolution("virtual", item, args) if type(self_ty) is Dynamic else None
    if builtin.fn_trait_kind(trait) is not None:
        if type(self_ty) is Closure:
            return Resolution("closure_call", self_ty.definition, self_ty.args)
        return Resolution("fn_call", item, args)
    return Resolution("clone" if item.name == "clone" else "item", item, args)
