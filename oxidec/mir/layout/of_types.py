"""The layout of each kind of type. Types must be normalised, and their regions erased."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, Literal

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.mir.layout.enums import enum_layout
from oxidec.mir.layout.model import POINTER_BYTES, RUST_REPR, Layout, Niche, Repr
from oxidec.mir.layout.structs import struct_layout, union_layout
from oxidec.resolve.library import library_crate
from oxidec.support.limits import NESTING
from oxidec.typeck import ty as types
from oxidec.typeck.collect import AdtDef, adt_def
from oxidec.typeck.printing import show
from oxidec.typeck.traits import (
    ParamEnv,
    field_type,
    is_sized,
    normalize,
    param_env,
    reveal_all_env,
    struct_tail,
)
from oxidec.typeck.ty import HAS_ERROR, HAS_PARAM, Ty

_SIZE_BOUND = 1 << 61
_DEEPEST_TYPE = 16 * NESTING
_LAST_CHAR = 0x10FFFF
_NON_NULL = Niche(0, POINTER_BYTES, 1, (1 << 8 * POINTER_BYTES) - 1, is_pointer=True)

_known: dict[Ty, Layout] = {}
_in_progress: set[Ty] = set()


class LayoutError(Exception):
    """`ty` depends on a parameter, is "broken" by an error already reported, or is too big."""

    def __init__(self, ty: Ty, reason: Literal["generic", "broken", "too_big"]) -> None:
        super().__init__(reason)
        self.ty = ty
        self.reason = reason

    def describe(self, span: Span | None, code: str | None = None) -> Diagnostic:
        message = f"values of the type `{show(self.ty)}` are too big for the target architecture"
        return error(code, message, span)


@cache
def concrete_env() -> ParamEnv:
    """Serves every question about types without parameters, whichever crates they come from."""
    return reveal_all_env(library_crate("core"))


def layout_of(ty: Ty, env: ParamEnv | None = None) -> Layout:
    """`env` is needed only for a type with parameters, such as `&T`."""
    layout = _known.get(ty)
    if layout is not None:
        return layout
    if ty.flags & HAS_ERROR or ty in _in_progress:
        raise LayoutError(ty, "broken")
    if len(_in_progress) > _DEEPEST_TYPE:
        raise LayoutError(ty, "too_big")
    is_generic = ty.flags & HAS_PARAM
    compute = _BY_KIND.get(type(ty))
    if compute is None or (is_generic and env is None):
        raise LayoutError(ty, "generic" if is_generic else "broken")
    _in_progress.add(ty)
    try:
        layout = compute(ty, env if is_generic and env else concrete_env())
    finally:
        _in_progress.remove(ty)
    if layout.size >= _SIZE_BOUND:
        raise LayoutError(ty, "too_big")
    layout.ty = ty
    if not is_generic:
        _known[ty] = layout
    return layout


def is_wide_pointee(ty: Ty, env: ParamEnv | None = None) -> bool:
    """Whether a pointer to `ty` also holds a length or a vtable."""
    if isinstance(ty, (types.Int, types.Float, types.Array, types.Pointer)):
        return False
    env = env or concrete_env()
    if is_sized(ty, env):
        return False
    tail = struct_tail(ty, env)
    if tail is types.STR or isinstance(tail, (types.Slice, types.Dynamic)):
        return True
    raise LayoutError(ty, "generic" if ty.flags & HAS_PARAM else "broken")


def _number(ty: types.Int | types.Float, env: ParamEnv) -> Layout:
    return Layout(ty.bits // 8, ty.bits // 8)


def _primitive(ty: Ty, env: ParamEnv) -> Layout:
    if ty is types.BOOL:
        return Layout(1, 1, Niche(0, 1, 0, 1))
    if ty is types.CHAR:
        return Layout(4, 4, Niche(0, 4, 0, _LAST_CHAR))
    if ty is types.STR:
        return Layout(0, 1, is_sized=False, element=layout_of(types.U8))
    return Layout(0, 1, is_uninhabited=True)


def _pointer(ty: types.Pointer, env: ParamEnv) -> Layout:
    niche = _NON_NULL if type(ty) is types.Ref else None
    if not is_wide_pointee(ty.pointee, env):
        return Layout(POINTER_BYTES, POINTER_BYTES, niche)
    if niche is None and type(struct_tail(ty.pointee, env)) is types.Dynamic:
        niche = _NON_NULL.shifted(POINTER_BYTES)
    return Layout(2 * POINTER_BYTES, POINTER_BYTES, niche)


def _array(ty: types.Array, env: ParamEnv) -> Layout:
    if type(ty.length) is not types.Value:
        raise LayoutError(ty, "generic" if ty.flags & HAS_PARAM else "broken")
    element, count = layout_of(ty.element, env), ty.length.head
    return Layout(
        element.size * count,
        element.align,
        element.niche if count else None,
        is_uninhabited=count > 0 and element.is_uninhabited,
        element=element,
        count=count,
    )


def _slice(ty: types.Slice, env: ParamEnv) -> Layout:
    element = layout_of(ty.element, env)
    return Layout(0, element.align, is_sized=False, element=element)


def _tuple(ty: Ty, env: ParamEnv) -> Layout:
    fields = [layout_of(field, env) for field in ty.args]
    return struct_layout(fields, RUST_REPR, keeps_tail=bool(fields))


def _closure(ty: types.Closure, env: ParamEnv) -> Layout:
    return struct_layout([layout_of(field, env) for field in ty.upvars.args], RUST_REPR)


def _adt(ty: types.Adt, env: ParamEnv) -> Layout:
    adt = adt_def(ty.definition)
    written = adt.repr
    tag_size = written.int.bits // 8 if written.int else None
    repr_ = Repr(written.is_c, tag_size, written.align or 1, written.pack)
    variants = [
        [layout_of(field_type(field, ty.args, env), env) for field in variant.fields]
        for variant in adt.variants
    ]
    if adt.is_enum:
        return enum_layout(variants, adt.discriminants(), repr_)
    if adt.is_union:
        return union_layout(variants[0], repr_)
    layout = struct_layout(variants[0], repr_, keeps_tail=_may_be_unsized(adt))
    lang = ty.definition.lang
    if lang == "unsafe_cell":
        layout.niche = None
    elif lang == "non_null":
        layout.niche = _NON_NULL
    elif lang == "non_zero":
        layout.niche = Niche(0, layout.size, 1, (1 << 8 * layout.size) - 1)
    return layout


def _may_be_unsized(adt: AdtDef) -> bool:
    """Whether some instance of the struct has an unsized last field."""
    fields = adt.variants[0].fields
    if len(fields) < 2:
        return False
    env = param_env(adt.definition)
    return not is_sized(normalize(fields[-1].ty, env), env)


_BY_KIND: dict[type, Callable[[Any, ParamEnv], Layout]] = {
    types.Int: _number,
    types.Float: _number,
    types.Primitive: _primitive,
    types.Ref: _pointer,
    types.RawPtr: _pointer,
    types.FnPtr: lambda ty, env: Layout(POINTER_BYTES, POINTER_BYTES, _NON_NULL),
    types.FnDef: lambda ty, env: Layout(0, 1),
    types.Dynamic: lambda ty, env: Layout(0, 1, is_sized=False),
    types.Array: _array,
    types.Slice: _slice,
    types.Tuple: _tuple,
    types.Closure: _closure,
    types.Adt: _adt,
}
