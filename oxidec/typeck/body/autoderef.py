"""Repeated dereferencing, built in or through `Deref`, and the THIR that spells it out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from oxidec.diagnostics.span import Span
from oxidec.resolve.defs import Def
from oxidec.typeck import thir
from oxidec.typeck.body.context import FnCtxt
from oxidec.typeck.body.errors import exprs as errors
from oxidec.typeck.collect import associated_item
from oxidec.typeck.query import query
from oxidec.typeck.traits import Cause
from oxidec.typeck.ty import (
    ERROR,
    Adt,
    Dynamic,
    FnDef,
    Opaque,
    Param,
    Pointer,
    Projection,
    RawPtr,
    Ref,
    TraitRef,
    Ty,
    raw_ptr,
    ref,
)

DEREF_LIMIT = 128
_MAY_IMPLEMENT_DEREF = (Adt, Param, Projection, Opaque, Dynamic)


@query
def _deref_limit(root: Def) -> int:
    """`#![recursion_limit]` can lower it, but never raises one of our limits."""
    attribute = None if root.crate.is_library else root.attribute("recursion_limit")
    asked = (attribute and attribute.string()) or ""
    return min(int(asked), DEREF_LIMIT) if asked.isdecimal() and len(asked) < 9 else DEREF_LIMIT


def is_box(ty: Ty) -> bool:
    return type(ty) is Adt and ty.head.lang == "owned_box"


def project(fcx: FnCtxt, trait_ref: TraitRef, name: str, span: Span) -> Ty:
    """The associated type `name` of `trait_ref`."""
    item = associated_item(trait_ref.definition, name, is_type=True)
    projection: Ty = Projection.make(item, trait_ref.args)
    return fcx.normalize(projection, span)


def deref_target(fcx: FnCtxt, ty: Ty, span: Span) -> Ty | None:
    """What `*` gives for the resolved type `ty`, which is not a raw pointer."""
    if type(ty) is Ref:
        return ty.args[1]
    if type(ty) not in _MAY_IMPLEMENT_DEREF:
        return None
    if is_box(ty):
        return ty.args[0]
    trait_ref = fcx.trait_ref("deref", fcx.resolve(ty))
    return project(fcx, trait_ref, "Target", span) if fcx.may_hold(trait_ref) else None


def autoderef(fcx: FnCtxt, ty: Ty, span: Span) -> Iterator[Ty]:
    """`ty` and each type that it dereferences to. Only the last can be a variable."""
    current: Ty | None = ty
    for _ in range(_deref_limit(fcx.crate.root) + 2):
        if current is None:
            return
        current = fcx.known(current)
        yield current
        current = deref_target(fcx, current, span)
    fcx.emit(errors.endless_autoderef(fcx.show(ty), span))
    yield ERROR


def deref(fcx: FnCtxt, base: thir.Expr, target: Ty, span: Span) -> thir.Expr:
    source = fcx.shallow(base.ty)
    if isinstance(source, Pointer) or is_box(source) or target is ERROR:
        return thir.Deref(span, target, base)
    callee = fcx.trait_method(fcx.trait_ref("deref", source), "deref", span)
    call = thir.Call(span, ref(target), callee, [autoref(fcx, base, False)], "deref", span)
    return thir.Deref(span, target, call, "deref")


def apply_derefs(fcx: FnCtxt, expr: thir.Expr, targets: Iterable[Ty]) -> thir.Expr:
    for target in targets:
        expr = deref(fcx, expr, target, expr.span)
    return expr


def autoref(fcx: FnCtxt, place: thir.Expr, mutable: bool, two_phase: bool = False) -> thir.Borrow:
    if mutable:
        make_mutable(fcx, place)
    ty = ref(place.ty, mutable)
    return thir.Borrow(place.span, ty, place, mutable, mutable and two_phase, True)


def raw_reborrow(reference: thir.Expr, pointee: Ty, mutable: bool) -> thir.Expr:
    place = thir.Deref(reference.span, pointee, reference)
    return thir.RawBorrow(reference.span, raw_ptr(pointee, mutable), place, mutable)


def make_mutable(fcx: FnCtxt, place: thir.Expr) -> None:
    """Turns the overloaded steps of `place` into `DerefMut` and `IndexMut`.

    A step without a mutable form stays as it is, for the borrow checker to explain.
    """
    while True:
        if isinstance(place, thir.Field | thir.Index):
            place = place.base
        elif type(place) is not thir.Deref:
            return
        elif place.overloaded is None:
            place = place.base
            if type(fcx.shallow(place.ty)) is RawPtr:
                return
        else:
            receiver = _switch_to_mutable(fcx, place)
            if receiver is None:
                return
            place = receiver


def _switch_to_mutable(fcx: FnCtxt, step: thir.Deref) -> thir.Expr | None:
    """Returns the place that the step borrows, if the step changed."""
    call = step.base
    assert type(call) is thir.Call and type(call.callee.ty) is FnDef
    if step.overloaded not in ("deref", "index"):
        return None
    name = f"{step.overloaded}_mut"
    trait_ref = fcx.trait_ref(name, *call.callee.ty.args[: len(call.args)])
    if not fcx.may_hold(trait_ref):
        return None
    fcx.obligations.register(trait_ref, Cause(step.span))
    step.overloaded = name
    call.callee = fcx.trait_method(trait_ref, name, call.callee.span)
    call.ty = ref(step.ty, True)
    borrow = call.args[0]
    if type(borrow) is thir.Coerce:
        borrow.ty = ref(trait_ref.self_ty, True)
        borrow = borrow.operand
    assert type(borrow) is thir.Borrow
    borrow.is_mutable = True
    borrow.ty = ref(borrow.place.ty, True)
    return borrow.place
