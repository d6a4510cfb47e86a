"""Placing the fields of a struct, tuple, union or variant.

Without `repr(C)`, fields are sorted to leave little padding and to keep the largest niche near
an edge, where an enclosing enum can fit its other variants beside it. Programs observe the
outcome through `size_of` and kernel parameters, so each tie is broken as rustc breaks it.
"""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.mir.layout.model import Layout, Niche, Repr, align_up


def struct_layout(fields: Sequence[Layout], repr_: Repr, *, keeps_tail: bool = False) -> Layout:
    """`keeps_tail` leaves the last field last, since some instance of the type may unsize it."""
    layout = _place(fields, _order(fields, repr_, keeps_tail, False), repr_, 0, 1, False)
    niche = layout.niche
    if keeps_tail or niche is None:
        return layout
    before, after = niche.offset, layout.size - niche.offset - niche.size
    if len(fields) > 1 and before and after:
        other = _place(fields, _order(fields, repr_, False, True), repr_, 0, 1, True)
        if other.niche is not None and other.niche.offset > max(before, after):
            return other
    return layout


def prefixed_layout(fields: Sequence[Layout], repr_: Repr, size: int, align: int) -> Layout:
    """A variant after a tag. Small fields come first, to fill the gap that the tag leaves."""
    order = list(range(len(fields)))
    if not repr_.is_fixed:
        groups = _alignment_groups(fields, repr_, False)
        order.sort(key=lambda index: (groups[index], fields[index].niche_count))
    return _place(fields, order, repr_, align_up(size, align), align, False)


def union_layout(fields: Sequence[Layout], repr_: Repr) -> Layout:
    align = max([repr_.align, *[_packed(field.align, repr_) for field in fields]])
    size = align_up(max([field.size for field in fields], default=0), align)
    offsets = (0,) * len(fields)
    return Layout(size, align, fields=tuple(fields), offsets=offsets, is_union=True)


def _packed(align: int, repr_: Repr) -> int:
    return align if repr_.pack is None else min(align, repr_.pack)


def _alignment_groups(fields: Sequence[Layout], repr_: Repr, niche_last: bool) -> list[int]:
    """Each field's rank: its size counts as its alignment, so `[u8; 4]` sits beside a `u32`."""
    if repr_.pack is not None:
        return [_packed(field.align, repr_) for field in fields]
    most_niches = max([field.niche_count for field in fields], default=0)
    most_align = max([field.align for field in fields], default=1)
    groups = []
    for field in fields:
        extent = max(field.align, field.size)
        group = extent & -extent
        if most_niches and not niche_last:
            group = min(group, most_align)
        elif most_niches and field.niche_count == most_niches:
            group = field.align
        groups.append(group)
    return groups


def _order(fields: Sequence[Layout], repr_: Repr, keeps_tail: bool, niche_last: bool) -> list[int]:
    order = list(range(len(fields)))
    if repr_.is_fixed or len(fields) < 2:
        return order
    movable = len(fields) - keeps_tail
    groups = _alignment_groups(fields[:movable], repr_, niche_last)

    def rank(index: int) -> tuple[int, int, int]:
        field = fields[index]
        niche = field.niche
        if niche is None:
            return -groups[index], 0, 0
        if niche_last:
            return -groups[index], niche.available, niche.offset + niche.size - field.size
        return -groups[index], -niche.available, niche.offset

    return sorted(order[:movable], key=rank) + order[movable:]


def _place(
    fields: Sequence[Layout], order: list[int], repr_: Repr, end: int, align: int, niche_last: bool
) -> Layout:
    offsets = [0] * len(fields)
    niche: Niche | None = None
    for index in order:
        field = fields[index]
        field_align = _packed(field.align, repr_)
        align = max(align, field_align)
        offset = offsets[index] = align_up(end, field_align)
        end = offset + field.size
        if field.niche and field.niche_count + niche_last > (niche.available if niche else 0):
            niche = field.niche.shifted(offset)
    align = max(align, repr_.align)
    return Layout(
        align_up(end, align),
        align,
        niche,
        is_uninhabited=any(field.is_uninhabited for field in fields),
        is_sized=all(field.is_sized for field in fields),
        fields=tuple(fields),
        offsets=tuple(offsets),
        pack=repr_.pack,
    )
