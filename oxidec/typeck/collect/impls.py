"""Finds impls through the resolver's indexes, which know only the head of each self type."""

from __future__ import annotations

from oxidec.resolve.defs import Crate, Def, ImplKey
from oxidec.typeck.collect import signatures
from oxidec.typeck.query import query
from oxidec.typeck.ty import (
    FLOATS,
    INTS,
    Adt,
    Array,
    Dynamic,
    Float,
    FnPtr,
    Infer,
    Int,
    Primitive,
    RawPtr,
    Ref,
    Slice,
    Tuple,
    Ty,
)

_KEYS: dict[type, str] = {Slice: "slice", Array: "array", Tuple: "tuple", FnPtr: "fn"}


def impl_keys(ty: Ty) -> tuple[ImplKey, ...]:
    """The index keys under which impls for `ty` are filed, besides the one for any type."""
    kind = type(ty)
    if kind is Adt or kind is Primitive:
        return (ty.head,)
    if kind is Int or kind is Float:
        return (ty.head[0],)
    if kind is Ref:
        return ("&mut" if ty.head else "&",)
    if kind is RawPtr:
        return ("*mut" if ty.head else "*const",)
    if kind is Infer:
        return tuple(INTS if ty.head[0] == "int" else FLOATS if ty.head[0] == "float" else ())
    if kind is Dynamic:
        principal, _, autos = ty.head
        return tuple(("dyn", trait) for trait in (principal, *autos) if trait is not None)
    return (_KEYS[kind],) if kind in _KEYS else ()


def inherent_impls(ty: Ty, crate: Crate) -> list[Def]:
    """The inherent impls that may be for `ty`."""
    keys = impl_keys(ty) or (None,)
    return list(dict.fromkeys(impl for key in keys for impl in crate.inherent_impls_of(key)))


def impls_for_adt(trait: Def, adt: Def) -> list[Def]:
    """The impls of `trait` for this very struct, enum or union that its own crate has."""
    candidates = adt.crate.impls_of(trait, adt)
    return [impl for impl in candidates if signatures.type_of(impl).head is adt]


@query
def destructor_of(adt: Def) -> Def | None:
    """The `drop` method of the type's `Drop` impl."""
    impls = impls_for_adt(adt.crate.lang("drop"), adt)
    return impls[0].child("drop") if impls else None
