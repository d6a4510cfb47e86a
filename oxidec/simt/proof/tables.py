"""Turns a read of a small local array, at an index known only at run time, into a choice of reads.

The walk knows nothing of what slots hold. With only fixed offsets left, a slot becomes values: so
the proof can follow `for half in [64, 32, 16]`, whose counter lives beside the array.
"""

from __future__ import annotations

from oxidec.pliron_like.core.types import I64
from oxidec.pliron_like.core.values import Constant, Value, constant
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.simt.proof.touches import touches
from oxidec.support.node import Node

_MOST_ENTRIES = 36


class _Place(Node):
    """`offset + index * scale` bytes into a slot."""

    slot: mir.Slot
    offset: int = 0
    index: Value | None = None
    scale: int = 0


def expand_table_reads(kernel: gpu.Kernel) -> bool:
    reads: list[tuple[mir.Load, _Place]] = []
    fields: dict[mir.Slot, set[tuple[int, int]]] = {}
    written_anywhere: set[mir.Slot] = set()
    for op in kernel.body.ops():
        for touch in touches(op):
            if (place := _place_of(touch.address)) is None:
                continue
            if place.index is None:
                if isinstance(op, (mir.Load, mir.Store)) and isinstance(touch.size, int):
                    fields.setdefault(place.slot, set()).add((place.offset, touch.size))
            elif isinstance(op, mir.Load) and op.type.kind != "float":
                reads.append((op, place))
            else:
                written_anywhere.add(place.slot)
    reads = [
        (load, place)
        for load, place in reads
        if place.slot not in written_anywhere and place.slot.size <= _MOST_ENTRIES * place.scale
    ]
    for load, place in reads:
        _expand(load, place, fields.get(place.slot, set()))
    return bool(reads)


def _place_of(address: Value) -> _Place | None:
    op = address.producer
    if isinstance(op, mir.Slot):
        return _Place(op)
    if not isinstance(op, mir.Offset) or (place := _place_of(op.base)) is None:
        return None
    if isinstance(op.index, Constant):
        place.offset += op.index.signed * op.scale
        return place
    return None if place.index else _Place(place.slot, place.offset, op.index, op.scale)


def _expand(load: mir.Load, place: _Place, fields: set[tuple[int, int]]) -> None:
    """Where a field of another size lies, the result is unknown, as any slot's contents are."""
    assert place.index is not None
    b, size = mir.FunctionBuilder.before(load), load.type.size
    offsets = range(place.offset % place.scale, place.slot.size - size + 1, place.scale)
    entries = [
        offset
        for offset in offsets
        if all(f == (offset, size) or not -f[1] < f[0] - offset < size for f in fields)
    ]
    is_whole = entries and len(entries) == len(offsets)
    last = b.offset(place.slot.address, entries.pop()) if is_whole else b.slot(size, size)
    result = b.value(mir.Load(load.type, last, 1, volatile=not is_whole))
    for offset in entries:
        position = constant(I64, (offset - place.offset) // place.scale)
        entry = b.load(load.type, b.offset(place.slot.address, offset), 1)
        result = b.value(mir.Select(b.value(mir.ICmp("eq", place.index, position)), entry, result))
    load.replace_with([result])
