"""Shapes as values, and the grid."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from oxidec.lowering import values
from oxidec.lowering.intrinsics.tile.call import (
    BAD_CONSTANT,
    DYNAMIC,
    MOST_AXES,
    SHAPES_DIFFER,
    Misfit,
    TileCall,
    TileIntrinsic,
    extents_of,
    spelled,
)
from oxidec.lowering.values import Leaves
from oxidec.pliron_like.core.types import I32, I64, Type
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import tile
from oxidec.typeck.ty import Term

T = TypeVar("T")
GRID_AXES = 3


def padded(entries: Sequence[Value], type: Type, filler: int = 1) -> list[Value]:
    return [*entries, *[constant(type, filler)] * (MOST_AXES - len(entries))]


def permuted(entries: Sequence[T], order: Term) -> list[T]:
    axes = extents_of(order)
    if sorted(axes) != list(range(len(entries))):
        raise Misfit(SHAPES_DIFFER, f"{spelled(axes)} is not an order of {len(entries)} axes")
    return [entries[axis] for axis in axes]


def _static_shape(call: TileCall) -> Leaves:
    return padded([constant(I32, extent) for extent in extents_of(call.generics[0])], I32)


def _complete_shape(call: TileCall) -> Leaves:
    extents, builder = extents_of(call.generics[0]), call.builder
    address, length = call.leaves(0)
    wanted = extents.count(DYNAMIC)
    if wanted:
        problem = f"`dims` lists the {wanted} entries that are -1 in {spelled(extents)}, not {{}}"
        call.check(length, BAD_CONSTANT, [*map(problem.format, range(wanted)), ""], problem)
    given = iter([builder.load(I32, builder.offset(address, n * I32.size)) for n in range(wanted)])
    return padded([next(given) if e == DYNAMIC else constant(I32, e) for e in extents], I32)


def _axis(call: TileCall) -> Value:
    call.check_axis(call.operand(0), len(extents_of(call.generics[0])))
    return call.builder.resize(call.operand(0), I64)


def _keep(call: TileCall) -> Value:
    return values.spill(call.builder, call.arguments[0]).address


INTRINSICS: dict[str, TileIntrinsic] = {
    "tile_rank": lambda call: constant(I64, len(extents_of(call.generics[0]))),
    "tile_static_shape": _static_shape,
    "tile_complete_shape": _complete_shape,
    "tile_axis": _axis,
    "tile_leading": lambda call: padded(call.leaves(0), I32)[: call.generics[0].head],
    "tile_permute_array": lambda call: permuted(call.leaves(0), call.generics[0]),
    "tile_keep": _keep,
    "tile_block_id": lambda call: [call.emit(tile.BlockId(k)) for k in range(GRID_AXES)],
    "tile_block_count": lambda call: [call.emit(tile.BlockCount(k)) for k in range(GRID_AXES)],
}
