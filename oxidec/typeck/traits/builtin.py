"""The impls that the language provides: `Sized`, `Copy`, `Clone`, the `Fn` traits and unsizing."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from oxidec.resolve.defs import Def
from oxidec.typeck.collect import adt_def, dynamic_predicates, fn_sig, principal_of, supertraits
from oxidec.typeck.collect.predicates import written_predicates_of
from oxidec.typeck.infer import InferCtxt
from oxidec.typeck.query import QueryCycle, providers, query
from oxidec.typeck.traits.env import ParamEnv
from oxidec.typeck.traits.obligation import AMBIGUOUS, Ambiguous
from oxidec.typeck.ty import (
    FN,
    FN_MUT,
    FN_ONCE,
    STR,
    Adt,
    Array,
    Closure,
    Dynamic,
    Float,
    FnDef,
    FnPtr,
    Infer,
    Int,
    Opaque,
    Param,
    Pointer,
    Primitive,
    Projection,
    ProjectionEq,
    RawPtr,
    Ref,
    Slice,
    Term,
    TraitRef,
    Tuple,
    Ty,
    Value,
    erase_regions,
    is_type_var,
    substitute,
    tuple_of,
)

if TYPE_CHECKING:
    from oxidec.typeck.traits.solver import Solver

Conditions = list[Term] | Ambiguous | None
"""The goals under which a built-in impl applies, or `None` if there is none."""

_FN_KINDS = {"fn": FN, "fn_mut": FN_MUT, "fn_once": FN_ONCE}
_SCALARS = frozenset([Int, Float, Primitive, RawPtr, FnDef, FnPtr, Infer])
_SIZED = _SCALARS | {Ref, Array, Closure}


def fn_trait_kind(trait: Def) -> Term | None:
    return _FN_KINDS.get(trait.lang or "")


def callable_signature(ty: Ty) -> FnPtr | None:
    if type(ty) is FnDef:
        return substitute(fn_sig(ty.definition), ty.args)
    if type(ty) is Closure:
        return ty.signature
    return ty if type(ty) is FnPtr else None


def holds_trivially(goal: Term) -> bool:
    """The commonest goals, which need no search. `Self` must not be a type variable."""
    lang, ty = goal.head.lang, goal.args[0]
    if lang == "sized":
        if type(ty) is Adt:
            return _sized_tail(ty.definition) is None
        return type(ty) in _SIZED and ty is not STR
    if lang == "copy" or lang == "clone":
        return (type(ty) in _SCALARS and ty is not STR) or (type(ty) is Ref and not ty.head)
    return False


@query
def _sized_tail(definition: Def) -> Ty | None:
    """The type on which it depends whether a struct is sized, if on any."""
    adt = adt_def(definition)
    if not adt.is_struct or not adt.variants[0].fields:
        return None
    tail = erase_regions(adt.variants[0].fields[-1].ty)
    while True:
        if type(tail) is Tuple and tail.args:
            tail = tail.args[-1]
        elif type(tail) is Adt:
            try:
                inner = _sized_tail(tail.definition)
            except QueryCycle:
                return None
            if inner is None:
                return None
            tail = substitute(inner, tail.args)
        elif type(tail) is Tuple or (type(tail) in _SIZED and tail is not STR):
            return None
        else:
            return None if _is_declared_sized(definition, tail) else tail


def _is_declared_sized(definition: Def, ty: Ty) -> bool:
    sized = TraitRef.make(definition.crate.lang("sized"), (ty,))
    return type(ty) is Param and any(
        c.predicate is sized for c in written_predicates_of(definition)
    )


def conditions(solver: Solver, goal: Term) -> Conditions:
    rule = _RULES.get(goal.head.lang)
    return None if rule is None else rule(solver, goal)


def _sized(solver: Solver, goal: Term) -> Conditions:
    ty = goal.args[0]
    if type(ty) is Tuple:
        return [goal.with_args((last,)) for last in ty.args[-1:]]
    tail = _sized_tail(ty.definition) if type(ty) is Adt else None
    return None if tail is None else [goal.with_args((substitute(tail, ty.args),))]


def _copy(solver: Solver, goal: Term) -> Conditions:
    ty = goal.args[0]
    if type(ty) not in (Tuple, Array, Closure):
        return None
    parts = constituents(solver, ty)
    return [goal.with_args((part,)) for part in parts] if type(parts) is list else parts


def constituents(solver: Solver, ty: Ty) -> Conditions:
    """The types that a value is made of or points to; `None` where they are not known."""
    if type(ty) is Adt:
        if ty.definition.lang == "phantom_data":
            return list(ty.args)
        return [field.ty_with(ty.args) for field in adt_def(ty.definition).all_fields()]
    if type(ty) is Closure:
        return list(ty.upvars.args) if type(ty.upvars) is Tuple else AMBIGUOUS
    if type(ty) is Opaque:
        try:
            return [substitute(providers.hidden_type(ty.definition), ty.args)]
        except QueryCycle:
            return []
    if isinstance(ty, Pointer):
        return [ty.pointee]
    if type(ty) is Array or type(ty) is Slice:
        return [ty.element]
    if type(ty) is Tuple:
        return list(ty.args)
    return None if type(ty) in (Param, Projection, Dynamic) else []


def callable_as(solver: Solver, ty: Ty, nested: list[Term]) -> FnPtr | None:
    """The normalised signature through which `ty` implements the `Fn` traits."""
    signature = callable_signature(ty)
    if signature is None or signature.head != (False, "Rust"):
        return None
    normalized = solver.normalize(erase_regions(signature), nested)
    assert type(normalized) is FnPtr
    return normalized


def _callable(solver: Solver, goal: Term) -> Conditions:
    ty, arguments = goal.args
    nested: list[Term] = []
    signature = callable_as(solver, ty, nested)
    if signature is None or not solver.infcx.unify(tuple_of(signature.inputs), arguments):
        return None
    needed = _FN_KINDS[goal.head.lang]
    if type(ty) is Closure and needed is not FN_ONCE:
        if type(ty.kind) is Infer:
            return AMBIGUOUS
        if type(ty.kind) is Value and ty.kind.head > needed.head:
            return None
    return nested


def _unsize(solver: Solver, goal: Term) -> Conditions:
    if is_type_var(goal.args[1]):
        return AMBIGUOUS
    return unsize(solver.infcx, solver.env, *goal.args)


def _coerce_unsized(solver: Solver, goal: Term) -> Conditions:
    source, target = goal.args
    if not isinstance(source, Pointer):
        return None
    if is_type_var(target):
        return AMBIGUOUS
    if not isinstance(target, Pointer) or target.is_mutable > source.is_mutable:
        return None
    if type(source) is RawPtr and type(target) is Ref:
        return None
    return [TraitRef.make(solver.env.crate.lang("unsize"), (source.pointee, target.pointee))]


_RULES: dict[str | None, Callable[[Solver, Term], Conditions]] = {
    "sized": _sized,
    "copy": _copy,
    "clone": _copy,
    "tuple": lambda solver, goal: [] if type(goal.args[0]) is Tuple else None,
    "fn": _callable,
    "fn_mut": _callable,
    "fn_once": _callable,
    "unsize": _unsize,
    "coerce_unsized": _coerce_unsized,
}


def unsize(infcx: InferCtxt, env: ParamEnv, source: Ty, target: Ty) -> list[Term] | None:
    """Unifies so that a pointer to `source` can point to `target`, and gives what must hold."""
    source, target = infcx.shallow(source), infcx.shallow(target)
    if type(target) is Slice:
        return [] if type(source) is Array and infcx.unify(source.element, target.element) else None
    if type(target) is Dynamic:
        if type(source) is Dynamic:
            return _upcast(infcx, source, target)
        sized = TraitRef.make(env.crate.lang("sized"), (source,))
        return [*dynamic_predicates(target, source), sized]
    if type(source) is Adt and type(target) is Adt and source.head is target.head:
        return _unsize_struct(infcx, env, source, target)
    return None


def _upcast(infcx: InferCtxt, source: Ty, target: Ty) -> list[Term] | None:
    principal, wanted = principal_of(source), principal_of(target, source)
    above = [] if principal is None else supertraits(principal)
    available = {*source.head[2], *[trait_ref.head for trait_ref in above]}
    if not available.issuperset(target.head[2]):
        return None
    if wanted is not None and not any(infcx.unify(trait_ref, wanted) for trait_ref in above):
        return None
    return [p for p in dynamic_predicates(target, source) if type(p) is ProjectionEq]


def _unsize_struct(infcx: InferCtxt, env: ParamEnv, source: Adt, target: Adt) -> list[Term] | None:
    """The arguments that only the last field uses may change, by unsizing that field."""
    adt = adt_def(source.definition)
    if not adt.is_struct or _sized_tail(source.definition) is None:
        return None
    *others, last = adt.variants[0].fields
    fixed = {part for field in others for part in field.ty.walk()}
    changing = {part.index for part in last.ty.walk() if type(part) is Param and part not in fixed}
    snapshot = infcx.snapshot()
    pairs = enumerate(zip(source.args, target.args, strict=True))
    if changing and all(index in changing or infcx.unify(*pair) for index, pair in pairs):
        nested = unsize(infcx, env, last.ty_with(source.args), last.ty_with(target.args))
        if nested is not None:
            return nested
    infcx.rollback(snapshot)
    return None
