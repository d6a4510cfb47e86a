"""Splits slots into scalars: afterwards each that can be is one load or store wide.

A slot is cut wherever an access to it starts or ends, and copies between slots carry the cuts
across, so every access covers whole pieces. One that covers several, as when the variants of an
enum overlap, joins or parts them with shifts. No byte is ever dropped, padding included.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import I1, I8, PTR, Type, integer_type
from oxidec.pliron_like.core.values import Constant, Value, constant
from oxidec.pliron_like.dialects import mir
from oxidec.pliron_like.passes.slot_uses import Access, SlotUses, slot_uses

_WIDEST_UNTYPED = 8


class _Plan:
    """How one slot is to be cut, and what is known of its pieces."""

    def __init__(self, uses: SlotUses) -> None:
        self.uses = uses
        self.cuts = {bound for access in uses.accesses for bound in (access.start, access.end)}
        self.types: dict[tuple[int, int], Type] = {}
        self.links: list[tuple[Access, _Plan, int]] = []
        """For each copy to or from another such slot: its plan, and the distance to its bytes."""
        self._pieces: dict[int, Value] = {}
        for access in uses.accesses:
            if access.type is not None:
                self.suggest(access.start, access.end, access.type)

    def suggest(self, start: int, end: int, type: Type) -> bool:
        """A pointer wins, to keep its provenance. No piece is an `i1`, which would lose bits."""
        known = self.types.get((start, end))
        type = I8 if type is I1 else type
        if known is None or (type is PTR and known is not PTR):
            self.types[start, end] = type
            return True
        return False

    def spans(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        return pairwise(bound for bound in range(start, end + 1) if bound in self.cuts)

    def piece(self, start: int, end: int) -> tuple[Value, Type]:
        type = self.types.get((start, end)) or integer_type(8 * (end - start))
        if start not in self._pieces:
            builder = mir.FunctionBuilder.before(self.uses.slot)
            self._pieces[start] = builder.slot(type.size, type.size)
        return self._pieces[start], type


def split_slots(function: mir.Function) -> bool:
    slots = [op for op in function.body.entry if type(op) is mir.Slot]
    plans = [_Plan(uses) for slot in slots if (uses := slot_uses(slot)) and not is_scalar(uses)]
    sides: dict[Op, list[tuple[_Plan, Access]]] = {}
    for plan in plans:
        for access in plan.uses.accesses:
            sides.setdefault(access.op, []).append((plan, access))
    for pair in sides.values():
        if len(pair) == 2:
            for (plan, access), (other, far) in (pair, pair[::-1]):
                plan.links.append((access, other, far.start - access.start))
    _settle_cuts(plans)
    for op, touched in sides.items():
        _rewrite(op, touched)
    for plan in plans:
        for offset in plan.uses.offsets:
            offset.erase()
        plan.uses.slot.erase()
    return bool(plans)


def is_scalar(uses: SlotUses) -> bool:
    """Whether the slot is only ever loaded and stored directly, as one type."""
    types = {access.type for access in uses.accesses}
    return not uses.offsets and len(types) <= 1 and None not in types


def _settle_cuts(plans: list[_Plan]) -> None:
    """Ends with cuts that agree across every copy, and pieces of a size that a scalar has."""
    pending = plans
    while pending:
        _spread(pending)
        pending = [plan for plan in plans if _cut_odd_pieces(plan)]


def _spread(plans: list[_Plan]) -> None:
    pending = dict.fromkeys(plans)
    while pending:
        plan, _ = pending.popitem()
        for access, other, distance in plan.links:
            for start, end in list(plan.spans(access.start, access.end)):
                type = plan.types.get((start, end))
                is_news = type is not None and other.suggest(start + distance, end + distance, type)
                if is_news or end + distance not in other.cuts:
                    other.cuts.add(end + distance)
                    pending[other] = None


def _cut_odd_pieces(plan: _Plan) -> bool:
    count = len(plan.cuts)
    for access in plan.uses.accesses:
        for start, end in list(plan.spans(access.start, access.end)):
            if (start, end) in plan.types:
                continue
            widest = min(_WIDEST_UNTYPED, plan.uses.slot.align)
            while start < end:
                start += min(_alignment(widest, start), 1 << (end - start).bit_length() - 1)
                plan.cuts.add(start)
    return len(plan.cuts) != count


def _alignment(align: int, offset: int) -> int:
    return min(align, offset & -offset) if offset else align


def _rewrite(op: Op, touched: list[tuple[_Plan, Access]]) -> None:
    builder = mir.FunctionBuilder.before(op)
    plan, access = touched[0]
    pieces = [
        (s - access.start, *plan.piece(s, e)) for s, e in plan.spans(access.start, access.end)
    ]
    if isinstance(op, mir.Load):
        parts = [(offset, builder.load(type, slot)) for offset, slot, type in pieces]
        op.value.replace_with(_join(builder, parts, op.type))
    elif isinstance(op, mir.Store):
        for offset, slot, type in pieces:
            builder.store(slot, _part(builder, op.value, offset, type))
    elif isinstance(op, mir.Fill):
        assert isinstance(op.byte, Constant)
        for _, slot, type in pieces:
            builder.store(slot, constant(type, int.from_bytes([op.byte.bits] * type.size)))
    else:
        assert isinstance(op, mir.Copy)
        _rewrite_copy(builder, op, touched, [(offset, type.size) for offset, _, type in pieces])
    op.erase()


def _rewrite_copy(
    builder: mir.FunctionBuilder,
    copy: mir.Copy,
    touched: list[tuple[_Plan, Access]],
    extents: list[tuple[int, int]],
) -> None:
    def places(is_write: bool) -> Iterator[tuple[Value, Type, int]]:
        side = next((side for side in touched if side[1].is_write == is_write), None)
        plan, access = side or touched[0]
        for offset, size in extents:
            slot, type = plan.piece(access.start + offset, access.start + offset + size)
            if side is not None:
                yield slot, type, type.size
            else:
                address = builder.offset(copy.destination if is_write else copy.source, offset)
                yield address, type, _alignment(copy.align, offset)

    values = [builder.load(type, address, align) for address, type, align in places(False)]
    for value, (address, type, align) in zip(values, places(True), strict=True):
        builder.store(address, _convert(builder, value, type), align)


def _convert(builder: mir.FunctionBuilder, value: Value, type: Type) -> Value:
    """Between two types of one size in memory."""
    return builder.resize(value, type) if I1 in (value.type, type) else builder.bitcast(value, type)


def _as_integer(builder: mir.FunctionBuilder, value: Value) -> Value:
    return _convert(builder, value, integer_type(8 * value.type.size))


def _join(builder: mir.FunctionBuilder, parts: list[tuple[int, Value]], type: Type) -> Value:
    if len(parts) == 1:
        return _convert(builder, parts[0][1], type)
    whole = integer_type(type.bits)
    joined: Value = constant(whole, 0)
    for offset, part in parts:
        wide = builder.resize(_as_integer(builder, part), whole)
        shifted = builder.value(mir.Shl(wide, constant(whole, 8 * offset)))
        joined = builder.value(mir.Or(joined, shifted))
    return builder.bitcast(joined, type)


def _part(builder: mir.FunctionBuilder, value: Value, offset: int, type: Type) -> Value:
    if value.type.size != type.size:
        whole = _as_integer(builder, value)
        shifted = builder.value(mir.LShr(whole, constant(whole.type, 8 * offset)))
        value = builder.resize(shifted, integer_type(8 * type.size))
    return _convert(builder, value, type)
