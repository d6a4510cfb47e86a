"""Where the regions are in a term, and which of them a binder owns.

In the borrow checker's terms an erased region is one that does not matter: it stands for a
late-bound lifetime of a function item, or for what an annotation leaves open.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from oxidec.resolve.defs import Def
from oxidec.typeck.collect import fn_sig, generics_of, opaque_captures
from oxidec.typeck.query import query
from oxidec.typeck.traits import alias_bounds, fn_trait_kind
from oxidec.typeck.traits.env import empty_env
from oxidec.typeck.ty import (
    ERASED,
    HAS_PARAM,
    HAS_REGION,
    BoundRegion,
    Closure,
    Dynamic,
    FnDef,
    FnPtr,
    Opaque,
    Outlives,
    Param,
    Projection,
    Region,
    Term,
    fold,
    substitute,
)

T = TypeVar("T", bound=Term)

_has_regions: dict[Term, bool] = {}


def has_regions(term: Term) -> bool:
    """Whether a type has a place for a region, erased or not."""
    known = _has_regions.get(term)
    if known is None:
        known = _has_regions[term] = isinstance(term, Region) or any(
            map(has_regions, relevant_args(term))
        )
    return known


@query
def late_bound(function: Def) -> tuple[int, ...]:
    return tuple(param.index for param in generics_of(function).params if param.is_late_bound)


def relevant_args(term: Term) -> Sequence[Term]:
    """The arguments whose regions a value of the type may use."""
    kind = type(term)
    if kind is Closure:
        return term.args[-2:]
    if kind is Opaque:
        return [term.args[index] for index in opaque_captures(term.head)]
    if kind is FnDef and (late := late_bound(term.head)):
        return [arg for index, arg in enumerate(term.args) if index not in late]
    return term.args


def free_regions(term: Term) -> Iterator[Term]:
    if not term.flags & HAS_REGION:
        return
    if not isinstance(term, Region):
        for arg in relevant_args(term):
            yield from free_regions(arg)
    elif type(term) is not BoundRegion:
        yield term


def components(term: Term) -> Iterator[Term]:
    """The regions, parameters and aliases that must outlive a region for `term` to do so."""
    kind = type(term)
    if not term.flags & (HAS_PARAM | HAS_REGION) or kind is BoundRegion:
        return
    if (
        kind is Param
        or isinstance(term, Region)
        or ((kind is Projection or kind is Opaque) and not binder_keys(term.args))
    ):
        yield term
    else:
        for arg in term.args[-1:] if kind is Closure else relevant_args(term):
            yield from components(arg)


def binder_keys(terms: Sequence[Term]) -> set[object]:
    """The binders of the bound regions in `terms` that no type inside them binds."""
    keys: set[object] = set()
    pending = list(terms)
    while pending:
        term = pending.pop()
        kind = type(term)
        if not term.flags & HAS_REGION or kind is FnPtr or kind is Closure:
            continue
        if kind is BoundRegion:
            keys.add(term.head[0])
        elif kind is Dynamic:
            pending.append(term.args[0])
            # Only `dyn Fn(&T)` binds what it elides; `dyn Trait<'_>` leaves that to its context.
            if term.head[0] is None or fn_trait_kind(term.head[0]) is None:
                inside = (part for arg in term.args[1:] for part in arg.walk())
                pending += [p for p in inside if type(p) is BoundRegion and p.head[2] == "'_"]
        else:
            pending += term.args
    return keys


def instantiate(
    terms: Sequence[Term], new_region: Callable[[Term], Term], keep: Term | None = None
) -> tuple[Term, ...]:
    """The contents of a binder, with a new region for each that it binds. `keep` stays as it is."""
    keys = binder_keys(terms)
    if not keys:
        return tuple(terms)
    chosen: dict[Term, Term] = {}

    def replace(term: Term) -> Term | None:
        if type(term) is BoundRegion and term.head[0] in keys:
            if term not in chosen:
                chosen[term] = new_region(term)
            return chosen[term]
        return term if type(term) is Closure or term is keep else None

    return tuple([fold(term, HAS_REGION, replace) for term in terms])


def signature_of(callee: Term) -> FnPtr:
    """Of a function item, pointer or closure, with its late-bound lifetimes bound."""
    if type(callee) is Closure:
        return callee.signature
    if type(callee) is FnPtr:
        return callee
    args, params = list(callee.args), generics_of(callee.head).params
    for index in late_bound(callee.head):
        if args[index] is ERASED:
            args[index] = BoundRegion.make((callee.head, index, params[index].name))
    return substitute(fn_sig(callee.head), args)


def declared_outlives(alias: Term) -> list[Term]:
    """The regions that an associated or opaque type outlives by its own bounds."""
    declared = alias_bounds(alias, empty_env(alias.head.crate))
    bounds = (bound for bound in declared if type(bound) is Outlives)
    return list(dict.fromkeys(bound.args[1] for bound in bounds if bound.args[0] is alias))
