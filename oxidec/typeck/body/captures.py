"""Decides what each closure captures and how, and so whether it is `Fn`, `FnMut` or `FnOnce`.

A closure captures the places that it uses, each cut back to what can be captured apart, and
then only the outermost of those that overlap. This runs after fallback, on inner closures first.
"""

from __future__ import annotations

from oxidec.resolve.defs import Def, Local
from oxidec.typeck import thir
from oxidec.typeck.body.calls import choose_call_trait
from oxidec.typeck.body.closures import PendingClosure
from oxidec.typeck.body.context import FnCtxt
from oxidec.typeck.body.errors.mismatch import closure_contains_itself
from oxidec.typeck.body.uses import OPAQUE_STEP, Mode, Place, Use, UseFinder
from oxidec.typeck.collect import adt_def, destructor_of
from oxidec.typeck.ty import (
    ERROR,
    FN,
    FN_MUT,
    FN_ONCE,
    Adt,
    RawPtr,
    Ref,
    Term,
    Ty,
    ref,
    tuple_of,
)


def analyze_closures(fcx: FnCtxt) -> None:
    finders: dict[object, UseFinder] = {}
    for definition, closure in fcx.closures.items():
        finder = finders[definition] = UseFinder(fcx, closure.mentioned, finders)
        if closure.mentioned:
            finder.consume(fcx.bodies[definition].value)
        uses = [_restrict_precision(use) for use in finder.uses]
        fcx.unify(closure.ty.kind, _kind_of(uses))
        finder.uses = _merge([_fit_to_closure(fcx, use, closure.is_move) for use in uses])
        _record(fcx, definition, closure, finder.uses)
        matched = (_capture(fcx, _restrict_precision(use)) for use in finder.matched)
        fcx.bodies[definition].matched = tuple(matched)


def _record(fcx: FnCtxt, definition: Def, closure: PendingClosure, captures: list[Use]) -> None:
    fcx.bodies[definition].captures = tuple(_capture(fcx, use) for use in captures)
    if not fcx.unify(closure.ty.upvars, tuple_of([_field_type(use) for use in captures])):
        fcx.emit(closure_contains_itself(definition.span))
        fcx.unify(closure.ty.upvars, ERROR)
    for call in closure.calls:
        choose_call_trait(fcx, call, fcx.shallow(closure.ty.kind))
    fcx.select()


def _kind_of(uses: list[Use]) -> Term:
    strongest = max((use.mode for use in uses), default=Mode.SHARED)
    return FN if strongest is Mode.SHARED else FN_ONCE if strongest is Mode.VALUE else FN_MUT


def _truncate(use: Use, length: int) -> Use:
    """To write behind a `&mut` that is cut off, the closure needs only sole access to it."""
    place, mode = use.place, use.mode
    dropped = zip(place.steps[length:], place.types[length:], strict=False)
    if mode is Mode.MUTABLE and any(step is None and _is_ref(ty, True) for step, ty in dropped):
        mode = Mode.UNIQUE
    return Use(
        Place(place.variable, place.steps[:length], place.types[: length + 1]), mode, use.span
    )


def _is_ref(ty: Ty, mutable: bool) -> bool:
    return type(ty) is Ref and ty.is_mutable == mutable


def _restrict_precision(use: Use) -> Use:
    """Stops before an index and before anything that it would be unsafe to borrow."""
    steps, types = use.place.steps, use.place.types
    if use.mode is not Mode.VALUE and any(type(ty) is RawPtr for ty in types[:-1]):
        use = Use(use.place, Mode.SHARED, use.span)
    for length, (step, ty) in enumerate(zip(steps, types, strict=False)):
        adt = adt_def(ty.head) if type(ty) is Adt and step is not None else None
        is_packed = adt is not None and adt.repr.pack is not None and use.mode is not Mode.VALUE
        if step == OPAQUE_STEP or type(ty) is RawPtr or is_packed or (adt and adt.is_union):
            use = _truncate(use, length)
            break
    # Nothing is gained by telling apart the fields behind a shared reference.
    derefs = [index for index, step in enumerate(use.place.steps) if step is None]
    if derefs and _is_ref(types[derefs[-1]], False):
        use = _truncate(use, derefs[-1] + 1)
    return use


def _fit_to_closure(fcx: FnCtxt, use: Use, is_move: bool) -> Use:
    """Nothing can be moved from behind a pointer, or out of a type with a destructor."""
    if not is_move and use.mode is not Mode.VALUE:
        return use
    use = Use(use.place, Mode.VALUE, use.span)
    if None in use.place.steps:
        use = _truncate(use, use.place.steps.index(None))
    for length, ty in enumerate(use.place.types[:-1]):
        has_destructor = type(ty) is Adt and destructor_of(ty.head) is not None
        if has_destructor and not fcx.may_hold(fcx.trait_ref("copy", use.place.types[-1])):
            return _truncate(use, length)
    return use


def _merge(uses: list[Use]) -> list[Use]:
    """Variables come in order of first use, and the places of one in order of declaration."""
    by_variable: dict[Local, dict[tuple[int | None, ...], Use]] = {
        use.place.variable: {} for use in uses
    }
    for use in sorted(uses, key=lambda use: len(use.place.steps)):
        kept, steps = by_variable[use.place.variable], use.place.steps
        outer = next((steps[:n] for n in range(len(steps)) if steps[:n] in kept), steps)
        use = _truncate(use, len(outer))
        if outer not in kept or use.mode > kept[outer].mode:
            kept[outer] = use
    return [
        kept[steps]
        for kept in by_variable.values()
        for steps in sorted(kept, key=lambda steps: [step or 0 for step in steps])
    ]


def _field_type(use: Use) -> Ty:
    ty = use.place.types[-1]
    return ty if use.mode is Mode.VALUE else ref(ty, use.mode is not Mode.SHARED)


def _capture(fcx: FnCtxt, use: Use) -> thir.Capture:
    place = use.place
    pointers = [ty for step, ty in zip(place.steps, place.types, strict=False) if step is None]
    is_mutable = fcx.bindings[place.variable].is_mutable or any(_is_ref(p, True) for p in pointers)
    is_mutable &= not any(_is_ref(pointer, False) for pointer in pointers)
    mode = use.mode.name.lower()
    return thir.Capture(place.variable, place.steps, place.types[-1], mode, is_mutable, use.span)
