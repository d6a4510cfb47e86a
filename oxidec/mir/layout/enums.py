"""Laying out an enum: with a tag of its own, or with the tag in a niche of its largest variant.

Both are tried. The smaller wins, and between equals the one that leaves more spare patterns.
"""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.mir.layout.model import Layout, Niche, Repr, Tag, align_up
from oxidec.mir.layout.structs import prefixed_layout, struct_layout

Variants = Sequence[Sequence[Layout]]

_INTEGER_SIZES = (1, 2, 4, 8, 16)
_C_ENUM_BYTES = 4


def enum_layout(variants: Variants, discriminants: Sequence[int], repr_: Repr) -> Layout:
    present = [i for i, fields in enumerate(variants) if repr_.is_c or not _is_absent(fields)]
    if not present or (len(present) == 1 and not repr_.is_fixed):
        layout = _without_tag(variants, present, repr_)
    else:
        layout = _with_own_tag(variants, discriminants, repr_)
        compact = None if repr_.is_fixed else _with_tag_in_niche(variants, present, repr_)
        if compact and (compact.size, -compact.niche_count) < (layout.size, -layout.niche_count):
            layout = compact
    layout.discriminants = tuple(discriminants)
    layout.is_uninhabited = all(variant.is_uninhabited for variant in layout.variants or ())
    return layout


def _is_absent(fields: Sequence[Layout]) -> bool:
    """An uninhabited variant with fields of any size still needs room: it can be half built."""
    return any(f.is_uninhabited for f in fields) and all(f.is_trivial for f in fields)


def _without_tag(variants: Variants, present: list[int], repr_: Repr) -> Layout:
    layouts = tuple(struct_layout(fields, repr_) for fields in variants)
    if not present:
        return Layout(0, 1, variants=layouts)
    only = layouts[present[0]]
    return Layout(only.size, only.align, only.niche, variants=layouts, only_variant=present[0])


def _with_tag_in_niche(variants: Variants, present: list[int], repr_: Repr) -> Layout | None:
    layouts = [struct_layout(fields, repr_) for fields in variants]
    largest = max(range(len(layouts)), key=lambda index: (layouts[index].size, index))
    tagged = [index for index in present if index != largest]
    niche = layouts[largest].niche
    if niche is None or tagged[-1] - tagged[0] >= niche.available:
        return None
    align = max(layout.align for layout in layouts)
    size = align_up(layouts[largest].size, align)
    for index in tagged:
        layout = layouts[index]
        if layout.size > niche.offset:
            shift = align_up(niche.offset + niche.size, layout.align)
            if shift + layout.size > size:
                return None
            layout.offsets = tuple(offset + shift for offset in layout.offsets)
    first, rest = _reserve(niche, tagged[-1] - tagged[0] + 1)
    values: list[int | None] = [None] * len(layouts)
    for index in tagged:
        if not layouts[index].is_uninhabited:
            values[index] = (first + index - tagged[0]) & niche.mask
    tag = Tag(niche.offset, niche.size, tuple(values), largest, niche.is_pointer)
    return Layout(size, align, rest if rest.available else None, variants=tuple(layouts), tag=tag)


def _reserve(niche: Niche, count: int) -> tuple[int, Niche]:
    """Takes `count` patterns from the side nearer to zero: the first of them, and what is left."""
    if niche.start > niche.end:
        from_below = False
    elif niche.start <= niche.mask - niche.end:
        from_below = count <= niche.start
    else:
        from_below = 1 <= (niche.end + count) & niche.mask <= niche.start
    if from_below:
        return niche.start - count, niche.widened(niche.start - count, niche.end)
    return niche.end + 1, niche.widened(niche.start, niche.end + count)


def _with_own_tag(variants: Variants, discriminants: Sequence[int], repr_: Repr) -> Layout:
    exists = [not any(field.is_uninhabited for field in fields) for fields in variants]
    used = sorted(d for d, live in zip(discriminants, exists, strict=True) if live or repr_.is_c)
    used = used or [0]
    tag_size = repr_.tag_size or _smallest_tag(used[0], used[-1], repr_)
    prefix_align = tag_size
    if repr_.is_c:
        prefix_align = max([tag_size, *[field.align for fields in variants for field in fields]])
    layouts = [prefixed_layout(fields, repr_, tag_size, prefix_align) for fields in variants]
    if not repr_.is_fixed:
        tag_size = _widen_tag(layouts, tag_size)
    align = max(layout.align for layout in layouts)
    size = align_up(max(layout.size for layout in layouts), align)
    niche = _valid_tags(used, tag_size)
    pairs = zip(discriminants, exists, strict=True)
    tag = Tag(0, tag_size, tuple(d & niche.mask if live else None for d, live in pairs))
    return Layout(size, align, niche if niche.available else None, variants=tuple(layouts), tag=tag)


def _smallest_tag(least: int, greatest: int, repr_: Repr) -> int:
    signed = least < 0
    bits = max(greatest, ~least, 0).bit_length() + signed
    floor = _C_ENUM_BYTES if repr_.is_c else 1
    return next(size for size in _INTEGER_SIZES if size >= floor and 8 * size >= bits)


def _widen_tag(layouts: list[Layout], tag_size: int) -> int:
    """Grows the tag over the padding that follows it in every variant."""
    first_aligns = []
    for layout in layouts:
        placed = zip(layout.offsets, layout.fields, strict=True)
        solid = [(offset, field.align) for offset, field in placed if not field.is_trivial]
        if solid:
            first_aligns.append(min(solid)[1])
    wider = min(first_aligns, default=0)
    if wider <= tag_size or wider not in _INTEGER_SIZES:
        return tag_size
    for layout in layouts:
        layout.offsets = tuple(max(offset, wider) for offset in layout.offsets)
    return wider


def _valid_tags(used: list[int], tag_size: int) -> Niche:
    return Niche(0, tag_size, 0, 0).widened(used[0], used[-1])
