"""Views of tensors, the windows of tiles on them, and loads and stores.

The leaves of the library's `View` are its base, six extents and six strides; those of a `Window`
are six first indices, six counts and the padding.
"""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.lowering import panics
from oxidec.lowering.intrinsics.tile.call import (
    BAD_ELEMENT,
    DYNAMIC,
    MOST_AXES,
    SHAPES_DIFFER,
    Misfit,
    TileCall,
    TileIntrinsic,
    extents_of,
    marker_name,
    spelled,
    tile_extents,
)
from oxidec.lowering.intrinsics.tile.checks import element_bits, element_name, expect_same_rank
from oxidec.lowering.intrinsics.tile.shapes import GRID_AXES, padded, permuted
from oxidec.lowering.values import Leaves
from oxidec.pliron_like.core.types import I32, I64, PTR
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import deferred, tile
from oxidec.pliron_like.dialects import mir as ops
from oxidec.typeck.ty import Ty

_I32_MAX = constant(I64, 2**31 - 1)


def view_leaves(base: Value, extents: Sequence[Value], strides: Sequence[Value]) -> list[Value]:
    return [base, *padded(extents, I64), *padded(strides, I64)]


def _view(call: TileCall, rank: int) -> tuple[Value, Leaves, Leaves]:
    base, *rest = call.leaves(0)
    return base, rest[:rank], rest[MOST_AXES : MOST_AXES + rank]


def _make_view(call: TileCall) -> Leaves:
    shape, steps = map(extents_of, call.generics)
    if len(shape) != len(steps):
        message = f"the shape {spelled(shape)} needs {len(shape)} strides, not {spelled(steps)}"
        raise Misfit(SHAPES_DIFFER, message)
    extents, strides = (
        [call.builder.resize(leaf, I64, signed=True) for leaf in call.leaves(position)]
        for position in (1, 2)
    )
    return view_leaves(call.operand(0), extents, strides)


def _permute_view(call: TileCall) -> Leaves:
    shape, order = call.generics
    base, extents, strides = _view(call, len(extents_of(shape)))
    return view_leaves(base, permuted(extents, order), permuted(strides, order))


def _dynamic_extents(call: TileCall) -> Leaves:
    shape, builder = extents_of(call.generics[0]), call.builder
    extents = _view(call, len(shape))[1]
    dynamic = [extent for extent, known in zip(extents, shape, strict=True) if known == DYNAMIC]
    address = builder.slot(I32.size * len(dynamic), I32.size) if dynamic else constant(PTR, 4)
    for position, extent in enumerate(dynamic):
        template = "an extent of {} does not fit the `i32` of a shape"
        is_too_long = call.emit(ops.ICmp("sgt", extent, _I32_MAX))
        panics.panic_if(call.frame, is_too_long, template, [("signed", [extent])])
        builder.store(builder.offset(address, position * I32.size), builder.resize(extent, I32))
    return address, constant(I64, len(dynamic))


def _window(call: TileCall) -> Leaves:
    shape, order, cut = extents_of(call.generics[0]), call.generics[1], call.generics[2]
    sizes, is_slab = tile_extents(cut), call.operand(1)
    expect_same_rank(shape, sizes)
    axes = permuted(range(len(shape)), order) if order.args else range(len(shape))
    could_be_slab = len(shape) <= GRID_AXES and DYNAMIC not in shape
    firsts, counts = [], []
    for axis, size, extent in zip(axes, sizes, _view(call, len(shape))[1], strict=True):
        first, count = constant(I32, 0), _tile_count(call, extent, size)
        if could_be_slab:
            start, local = _slab_tiles(call, is_slab, axis, shape[axis], size)
            firsts.append(call.emit(ops.Select(is_slab, start, first)))
            counts.append(call.emit(ops.Select(is_slab, local, count)))
        else:
            firsts.append(first)
            counts.append(count)
    return [*padded(firsts, I32, 0), *padded(counts, I32), call.operand(2)]


def _tile_count(call: TileCall, extent: Value, size: int) -> Value:
    rounded = call.emit(ops.Add(extent, constant(I64, size - 1), ""))
    count = call.emit(ops.AShr(rounded, constant(I64, size.bit_length() - 1)))
    return call.builder.resize(call.emit(ops.SMin(count, _I32_MAX)), I32)


def _slab_tiles(
    call: TileCall, is_slab: Value, axis: int, extent: int, size: int
) -> tuple[Value, Value]:
    """The first tile of this block's slab, and how many it has."""
    count = constant(I32, -(-extent // size))
    if extent % size:
        is_shared = call.emit(ops.ICmp("ne", call.emit(tile.BlockCount(axis)), constant(I32, 1)))
        message = f"tiles of {size} do not line up with several slabs of {extent} on axis {axis}"
        panics.panic_if(call.frame, call.emit(ops.And(is_slab, is_shared)), message)
    return call.emit(ops.Mul(call.emit(tile.BlockId(axis)), count, "")), count


def _locate(call: TileCall) -> Leaves:
    window, is_checked, located = call.leaves(0), call.generics[1].head, []
    for axis, index in enumerate(call.leaves(1)[:MOST_AXES]):
        if is_checked:
            call.check_index(index, window[MOST_AXES + axis], axis)
        located.append(call.emit(ops.Add(window[axis], index, "")))
    return padded(located, I32, 0)


def expect_addressable(element: Ty) -> None:
    if element_bits(element) == 4:
        message = f"`{element_name(element)}` exists only in tiles; memory holds it packed"
        raise Misfit(BAD_ELEMENT, message)


def _access(call: TileCall, type: tile.TileType) -> tuple[Value, list[Value]]:
    expect_addressable(call.generics[2])
    rank = len(type.shape)
    base, extents, strides = _view(call, rank)
    return base, [*extents, *strides, *call.leaves(1)[:rank]]


def _load(call: TileCall) -> Value:
    type, (ordering, scope) = call.result_type, map(marker_name, call.generics[:2])
    base, geometry = _access(call, type)
    loaded = call.emit(tile.Load(type, base, geometry, 0, ordering, scope))
    return call.result(deferred.Padded(loaded, call.operand(2)))


def _store(call: TileCall) -> None:
    value, (ordering, scope) = call.operand(2), map(marker_name, call.generics[:2])
    base, geometry = _access(call, tile.type_of(value))
    call.builder.emit(tile.Store(value, base, geometry, ordering, scope))


INTRINSICS: dict[str, TileIntrinsic] = {
    "tile_make_view": _make_view,
    "tile_permute_view": _permute_view,
    "tile_dynamic_extents": _dynamic_extents,
    "tile_window": _window,
    "tile_locate": _locate,
    "tile_load": _load,
    "tile_store": _store,
}
