"""The ops that only rearrange a tile, as maps on the bits of a position."""

from __future__ import annotations

from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.values import Constant, Value
from oxidec.pliron_like.dialects import tile
from oxidec.tile.layout import BitMap, apply, axis_masks, bits_of, compacting, inverse

View = tile.Reshape | tile.Permute | tile.Broadcast | tile.Concatenate


def source_bits(op: View | tile.Extract) -> BitMap:
    """For each bit of a position in the result, the bit in the source, if it has one."""
    if isinstance(op, tile.Reshape):
        return compacting(op.type.count - 1)
    sources = axis_masks(tile.type_of(op.operands[0]).shape)
    if isinstance(op, tile.Permute):
        sources = [sources[axis] for axis in op.order]
    return {
        bit: source_bit
        for mask, source in zip(axis_masks(op.type.shape), sources, strict=True)
        for bit, source_bit in zip(bits_of(mask), bits_of(source), strict=False)
    }


def result_bits(op: View | tile.Extract | tile.Reduce) -> BitMap:
    if isinstance(op, tile.Reduce):
        return compacting((tile.type_of(op.source).count - 1) & ~combined_mask(op))
    return inverse(source_bits(op))


def combined_mask(op: tile.Combining) -> int:
    assert isinstance(op.axis, Constant)
    return axis_masks(tile.type_of(op.source).shape)[op.axis.bits]


def is_bijection(op: Op | None) -> bool:
    if isinstance(op, tile.Broadcast):
        return op.type.count == tile.type_of(op.source).count
    return isinstance(op, (tile.Reshape, tile.Permute))


def underlying(value: Value) -> tuple[Value, BitMap]:
    """The tile of which `value` is a rearrangement, and where each of `value`'s bits is in it."""
    bits = compacting(tile.type_of(value).count - 1)
    while isinstance(view := value.producer, View) and is_bijection(view):
        step = source_bits(view)
        bits = {bit: apply(step, image) for bit, image in bits.items()}
        value = view.operands[0]
    return value, bits
