"""Keeps method lookup fast where hundreds of traits in scope declare the same name."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.resolve.defs import Crate, Def
from oxidec.typeck.collect import impl_trait_ref
from oxidec.typeck.ty import Adt, Float, Int, Primitive, Ref, Term, Ty

_FEW = 8
_NAMED_TYPES = (Adt, Int, Float, Primitive)

_Index = dict[object, list[int]]
"""For the head of a type, the positions of the traits with an impl for it or a reference to it.
Under `None` are the traits that may apply to any type."""


def plausible_traits(traits: Sequence[Def], steps: Sequence[Ty], crate: Crate) -> Sequence[Def]:
    """Leaves out traits that no type in `steps` can have by an impl. The order is kept."""
    if len(traits) <= _FEW or not all(_head_of(ty) for ty in steps):
        return traits
    key = ("traits_by_head", tuple(traits))
    memo = crate.root.memo
    if key not in memo:
        memo[key] = _index(traits, crate)
    index: _Index = memo[key]
    heads = {None, *(_head_of(part) for ty in steps for part in ty.walk())}
    return [traits[at] for at in sorted({at for head in heads for at in index.get(head, ())})]


def _head_of(ty: Term) -> object:
    while type(ty) is Ref:
        ty = ty.pointee
    return ty.head if type(ty) in _NAMED_TYPES else None


def _index(traits: Sequence[Def], crate: Crate) -> _Index:
    index: _Index = {}
    for position, trait in enumerate(traits):
        headers = [] if trait.crate.is_library else map(impl_trait_ref, crate.all_impls_of(trait))
        heads = {_head_of(header.self_ty) if header else None for header in headers}
        for head in heads or {None}:
            index.setdefault(head, []).append(position)
    return index
