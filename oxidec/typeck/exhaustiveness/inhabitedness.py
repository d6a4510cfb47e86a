"""Whether a type has any value, as far as the code that asks can see.

A private field counts as inhabited, so that a library may change it. So does any reference.
"""

from __future__ import annotations

from oxidec.resolve.defs import Def
from oxidec.typeck.collect import VariantDef, adt_def
from oxidec.typeck.traits import ParamEnv, field_type
from oxidec.typeck.ty import NEVER, Adt, Array, Tuple, Ty, Value

_DEPTH_LIMIT = 64
"""Only a type of infinite size, which has been reported, is nested deeper."""


def is_inhabited(ty: Ty, viewer: Def, env: ParamEnv, depth: int = 0) -> bool:
    if type(ty) is Tuple:
        return all(is_inhabited(field, viewer, env, depth) for field in ty.args)
    if type(ty) is Array:
        may_be_empty = type(ty.length) is not Value or ty.length.head == 0
        return may_be_empty or is_inhabited(ty.element, viewer, env, depth)
    if type(ty) is not Adt or depth > _DEPTH_LIMIT:
        return ty is not NEVER
    known: dict[Ty, bool] = viewer.memo.setdefault("is_inhabited", {})
    if ty not in known:
        known[ty] = True
        adt = adt_def(ty.head)
        known[ty] = (
            adt.is_union
            or any(is_variant_inhabited(each, ty, viewer, env, depth) for each in adt.variants)
            or is_open_enum(ty, viewer)
        )
    return known[ty]


def is_variant_inhabited(
    variant: VariantDef, ty: Ty, viewer: Def, env: ParamEnv, depth: int = 0
) -> bool:
    return all(
        is_inhabited(field_type(field, ty.args, env), viewer, env, depth + 1)
        for field in variant.fields
        if viewer.can_see(field.visibility)
    )


def is_open_enum(ty: Ty, viewer: Def) -> bool:
    """Whether another crate's enum may gain variants."""
    enum: Def = ty.head
    return enum.crate is not viewer.crate and enum.attribute("non_exhaustive") is not None
