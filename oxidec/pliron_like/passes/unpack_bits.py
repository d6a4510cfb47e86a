"""Sees through two numbers packed into one, as the row and the column of an index are."""

from __future__ import annotations

from oxidec.pliron_like.analysis.ranges import Ranges
from oxidec.pliron_like.core.values import Constant, Value
from oxidec.pliron_like.dialects import mir


def unpack_bits(function: mir.Function) -> bool:
    """`(high << n | low) >> n` is `high`, and its last `n` bits are `low`, if each part fits."""
    ops = [op for op in function.body.ops() if isinstance(op, (mir.And, mir.LShr))]
    ops = [op for op in ops if isinstance(op.lhs.producer, mir.Or)]
    ranges = Ranges(function) if ops else None
    parts = [(op, part) for op in ops if ranges and (part := _part_taken(op, ranges))]
    for op, part in reversed(parts):
        op.replace_with([part])
    return bool(parts)


def _part_taken(op: mir.IntegerBinary, ranges: Ranges) -> Value | None:
    assert op.lhs.producer is not None
    upper, low = op.lhs.producer.operands
    shift = upper.producer
    if not (isinstance(shift, mir.Shl) and isinstance(shift.rhs, Constant)):
        return None
    mask = (1 << min(shift.rhs.bits, low.type.bits)) - 1
    if not isinstance(op.rhs, Constant) or ranges.largest(low) > mask:
        return None
    if isinstance(op, mir.And):
        return low if op.rhs.bits == mask else None
    is_whole = ranges.largest(shift.lhs) <= low.type.mask >> shift.rhs.bits
    return shift.lhs if op.rhs is shift.rhs and is_whole else None
