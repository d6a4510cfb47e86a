"""Which crate may write an impl, and so which impls a crate can rule out."""

from __future__ import annotations

from oxidec.resolve.defs import Crate
from oxidec.typeck.collect import generics_of
from oxidec.typeck.ty import Adt, Dynamic, Error, Param, Ref, Term, Ty, is_type_var

_FUNDAMENTAL_TRAITS = ("sized", "fn", "fn_mut", "fn_once")


def peel_fundamental(ty: Ty) -> Ty:
    """References and boxes belong to whoever owns what they point to."""
    while type(ty) is Ref or (type(ty) is Adt and ty.definition.lang == "owned_box" and ty.args):
        ty = ty.pointee if type(ty) is Ref else ty.args[0]
    return ty


def is_local(ty: Ty, crate: Crate) -> bool:
    ty = peel_fundamental(ty)
    if type(ty) is Dynamic:
        return ty.head[0] is not None and ty.head[0].crate is crate
    return type(ty) is Error or (type(ty) is Adt and ty.definition.crate is crate)


def input_types(trait_ref: Term) -> list[Ty]:
    params = generics_of(trait_ref.head).params
    return [arg for param, arg in zip(params, trait_ref.args, strict=True) if param.kind == "type"]


def first_local_input(trait_ref: Term, crate: Crate) -> Ty | None:
    return next((ty for ty in input_types(trait_ref) if is_local(ty, crate)), None)


def uncovered_param(trait_ref: Term, crate: Crate) -> Ty | None:
    """A parameter that comes before every local type, which another crate could fill."""
    for ty in input_types(trait_ref):
        if is_local(ty, crate):
            break
        if type(peel_fundamental(ty)) is Param:
            return peel_fundamental(ty)
    return None


def is_knowable(trait_ref: Term, crate: Crate) -> bool:
    """Whether no other crate, now or in a later version, could implement this."""
    if any(is_type_var(peel_fundamental(ty)) for ty in input_types(trait_ref)):
        return False
    trait = trait_ref.head
    if trait.crate is crate or trait.lang in _FUNDAMENTAL_TRAITS:
        return True
    return first_local_input(trait_ref, crate) is not None
