"""How subtyping of a generic argument carries over to the type that takes it.

A variance is two bits, so the join of two is their bitwise or.
"""

from __future__ import annotations

from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect.adt import adt_def
from oxidec.typeck.collect.generics import generics_of
from oxidec.typeck.collect.predicates import opaque_captures
from oxidec.typeck.query import query
from oxidec.typeck.ty import (
    HAS_PARAM,
    HAS_REGION_PARAM,
    Adt,
    Array,
    Dynamic,
    FnPtr,
    Param,
    Pointer,
    RegionParam,
    Slice,
    Term,
    Tuple,
)

BIVARIANT, COVARIANT, CONTRAVARIANT, INVARIANT = range(4)

_Table = dict[Def, list[int]]


def compose(outer: int, inner: int) -> int:
    if outer == BIVARIANT or inner == BIVARIANT:
        return BIVARIANT
    if outer == INVARIANT or inner == INVARIANT:
        return INVARIANT
    return COVARIANT if outer == inner else CONTRAVARIANT


@query
def variances_of(definition: Def) -> tuple[int, ...]:
    params = generics_of(definition).params
    if definition.kind is DefKind.OPAQUE:
        captured = opaque_captures(definition)
        return tuple(INVARIANT if param.index in captured else BIVARIANT for param in params)
    if definition.kind not in (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION):
        return (INVARIANT,) * len(params)
    # Types may be recursive, so grow the variances of all that this one reaches until they settle.
    table: _Table = {}
    _current(table, definition)
    before: _Table = {}
    while table != before:
        before = {adt: list(variances) for adt, variances in table.items()}
        for adt in before:
            for field in adt_def(adt).all_fields() if table[adt] else ():
                _constrain(table, table[adt], field.ty, COVARIANT)
    return tuple(table[definition])


def _current(table: _Table, adt: Def) -> list[int]:
    if adt not in table:
        start = {"phantom_data": COVARIANT, "unsafe_cell": INVARIANT}.get(adt.lang or "", BIVARIANT)
        table[adt] = [INVARIANT if p.kind == "const" else start for p in generics_of(adt).params]
    return table[adt]


def _constrain(table: _Table, variances: list[int], term: Term, ambient: int) -> None:
    if not term.flags & (HAS_PARAM | HAS_REGION_PARAM):
        return
    if type(term) is Param or type(term) is RegionParam:
        variances[term.head[0]] |= ambient
        return
    inner = _current(table, term.head) if type(term) is Adt else structural_variances(term)
    for arg, variance in zip(term.args, list(inner), strict=True):
        _constrain(table, variances, arg, compose(ambient, variance))


def structural_variances(term: Term) -> list[int]:
    """The variances of the arguments of a built-in type constructor."""
    count = len(term.args)
    if isinstance(term, Pointer):
        return [COVARIANT] * (count - 1) + [INVARIANT if term.is_mutable else COVARIANT]
    if type(term) is FnPtr:
        return [CONTRAVARIANT] * (count - 1) + [COVARIANT]
    if type(term) is Array or type(term) is Dynamic:
        return [COVARIANT] + [INVARIANT] * (count - 1)
    return [COVARIANT if type(term) in (Slice, Tuple) else INVARIANT] * count
