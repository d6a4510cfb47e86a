"""Cuts a tile into the boxes that Hopper's copy engine fetches, and describes their tensor map."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.pliron_like.core.types import I32, I64
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import tile
from oxidec.support.node import Node
from oxidec.tile.assumptions import Assumptions, Needs, all_of
from oxidec.tile.emit.machine import Machine
from oxidec.tile.layout import VECTOR_BYTES, apply, axis_masks, coordinate, subsets
from oxidec.tile.shared import Placement
from oxidec.tile.variants import Quantity, TensorMap

MOST_BITS = 8
"""A box has at most 256 elements along an axis."""
_MOST_AXES = 5
_LONGEST_AXIS = 2**30
_LONGEST_STRIDE = 2**36


class Boxes(Node):
    tensor_map: TensorMap
    axes: list[int]
    """The tile's axes, in the map's order."""
    needs: Needs


def plan(load: tile.Load, axis: int, placement: Placement, known: Assumptions) -> Boxes | None:
    shape, size = load.type.shape, load.type.element.size
    axes = [axis, *(other for other in reversed(range(len(shape))) if other != axis)]
    box = [placement.swizzle // size, *(min(shape[n], 1 << MOST_BITS) for n in axes[1:])]
    base = known.quantity(load.base)
    needs = all_of(
        [
            known.for_aligned_rows(load, axis, VECTOR_BYTES // size),
            *(known.within(extent, 1, _LONGEST_AXIS) for extent in load.extents),
            *(known.within(load.strides[n], 1, _LONGEST_STRIDE) for n in axes[1:]),
        ]
    )
    rows = load.type.count // shape[axis]
    if (
        needs is None
        or base is None
        or base.parameter is None
        or len(axes) > _MOST_AXES
        or rows < 8
    ):
        return None
    extents = _quantities(known.quantity(load.extents[n]) for n in axes)
    strides = _quantities(known.quantity(load.strides[n], size) for n in axes[1:])
    tensor_map = TensorMap(base.parameter, size, extents, strides, tuple(box), placement.swizzle)
    return Boxes(tensor_map, axes, needs)


def _quantities(found: Iterator[Quantity | None]) -> tuple[Quantity, ...]:
    return tuple(quantity for quantity in found if quantity is not None)


def corners(
    m: Machine, load: tile.Load, cut: Boxes, placement: Placement
) -> Iterator[tuple[int, list[Value]]]:
    """For each box, its byte offset in the buffer and its coordinates in the tensor."""
    shape, masks = load.type.shape, axis_masks(load.type.shape)
    origin, between = [], 0
    for axis, length in zip(cut.axes, cut.tensor_map.box, strict=True):
        index = m.resize(load.indices[axis], I64, signed=True)
        # Clamped, so that an index far outside stays outside in 32 bits.
        near = m.resize(m.clamp(index, -1, _LONGEST_AXIS // shape[axis]), I32)
        origin.append(m.mul(near, shape[axis]))
        between |= masks[axis] & ~((masks[axis] & -masks[axis]) * (length - 1))
    for first in subsets(between):
        steps = (coordinate(first, masks[axis]) for axis in cut.axes)
        yield apply(placement.strides, first), list(map(m.add, origin, steps))
