"""What building and analysing a body's MIR need to know about its types."""

from __future__ import annotations

from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect import adt_def, associated_item, destructor_of, generics_of
from oxidec.typeck.traits import ParamEnv, field_type
from oxidec.typeck.ty import (
    ERASED,
    Adt,
    Closure,
    Float,
    FnDef,
    FnPtr,
    Int,
    Pointer,
    Primitive,
    RawPtr,
    Ty,
)

SCALAR_TYPES = frozenset([Int, Float, Primitive, RawPtr, FnPtr, FnDef])


def is_box(ty: Ty) -> bool:
    return type(ty) is Adt and ty.head.lang == "owned_box"


def is_enum(ty: Ty) -> bool:
    return type(ty) is Adt and ty.head.kind is DefKind.ENUM


def is_union(ty: Ty) -> bool:
    return type(ty) is Adt and ty.head.kind is DefKind.UNION


def has_destructor(ty: Ty) -> bool:
    return type(ty) is Adt and destructor_of(ty.head) is not None


def pointee_of(ty: Ty) -> Ty:
    """Of a reference, a raw pointer or a box."""
    return ty.pointee if isinstance(ty, Pointer) else ty.args[0]


def field_types(ty: Ty, variant: int | None, env: ParamEnv) -> list[Ty]:
    """Of a tuple, a closure, or one variant of a struct, union or enum."""
    if type(ty) is Adt:
        fields = adt_def(ty.head).variants[variant or 0].fields
        return [field_type(field, ty.args, env) for field in fields]
    return list(ty.upvars.args if type(ty) is Closure else ty.args)


def trait_method(trait: Def, name: str, *trait_args: Ty) -> FnDef:
    """The function item of a method whose own generic parameters are all lifetimes."""
    method = associated_item(trait, name)
    assert method is not None
    return FnDef.make(method, trait_args + (ERASED,) * len(generics_of(method).own))
