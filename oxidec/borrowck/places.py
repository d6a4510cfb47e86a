"""Whether two places may be the same memory, judged by their paths alone.

Two places are walked together from their local. They are apart once they choose different fields
or elements; if one path ends first, it depends on how deep the access goes whether it touches
what the rest of the other leads to. Indexes that are known only at run time may be equal.
"""

from __future__ import annotations

from oxidec.mir import body as mir
from oxidec.mir.types import has_destructor, is_union
from oxidec.typeck.ty import Array, Ref, Ty, Value

_SHALLOW = frozenset(["assign", "dead", "discriminant"])
"""These stop at a pointer."""
_SUPERFICIAL = frozenset(["length", "fake"])
"""These do not even touch a field or an element."""


def prefix(place: mir.Place, depth: int) -> mir.Place:
    return mir.Place(place.local, place.projections[:depth])


def type_before(body: mir.Body, place: mir.Place, depth: int) -> Ty:
    """The type to which `place.projections[depth]` is applied."""
    return place.projections[depth - 1].ty if depth else body.locals[place.local].ty


def path_key(place: mir.Place) -> tuple[object, ...]:
    """Equal for two places that are written alike, but for their run-time indexes."""
    return (place.local, *map(_step_key, place.projections))


def _step_key(step: mir.Projection) -> object:
    if type(step) is mir.Field:
        return (step.variant, step.index)
    if type(step) is mir.ConstantIndex:
        return (mir.ConstantIndex, step.offset, step.min_length, step.from_end)
    if type(step) is mir.Subslice:
        return (mir.Subslice, step.start, step.from_end)
    return type(step)


def is_prefix(shorter: mir.Place, longer: mir.Place) -> bool:
    return path_key(shorter) == path_key(prefix(longer, len(shorter.projections)))


def places_conflict(
    body: mir.Body, borrowed: mir.Place, is_fake: bool, accessed: mir.Place, kind: str
) -> bool:
    """Whether an access of that `kind` can touch what is borrowed. Both have the same local."""
    for depth, steps in enumerate(zip(borrowed.projections, accessed.projections, strict=False)):
        base = type_before(body, borrowed, depth)
        if _are_apart(base, *steps):
            return is_union(base)
    common = len(accessed.projections)
    if len(borrowed.projections) < common:
        return not is_fake
    for depth in range(common, len(borrowed.projections)):
        step, base = borrowed.projections[depth], type_before(body, borrowed, depth)
        if kind in _SUPERFICIAL or (kind in _SHALLOW and type(step) is mir.Deref):
            return False
        if kind in ("drop", "replace"):
            if type(base) is Ref:
                return False
            if type(step) is mir.Field and has_destructor(base):
                return True
    return True


def _are_apart(base: Ty, left: mir.Projection, right: mir.Projection) -> bool:
    if type(left) is mir.Field and type(right) is mir.Field:
        return left.index != right.index or left.variant != right.variant
    if type(right) is mir.ConstantIndex and type(left) is not mir.ConstantIndex:
        left, right = right, left
    length: int | None = None
    if type(base) is Array and type(base.length) is Value:
        length = base.length.head
    if type(left) is mir.ConstantIndex and type(right) is mir.ConstantIndex:
        if left.from_end == right.from_end:
            return left.offset != right.offset
        return left.offset + right.offset < max(left.min_length, right.min_length)
    if type(left) is mir.ConstantIndex and type(right) is mir.Subslice:
        if left.from_end:
            return left.offset <= right.from_end
        is_past = length is not None and left.offset >= length - right.from_end
        return left.offset < right.start or is_past
    if type(left) is mir.Subslice and type(right) is mir.Subslice and length is not None:
        return max(left.start, right.start) >= length - max(left.from_end, right.from_end)
    return False
