"""Tiles from scalars and from other tiles."""

from __future__ import annotations

from typing import Any

from oxidec.lowering import values
from oxidec.lowering.intrinsics.tile.call import (
    BAD_CONSTANT,
    BAD_ELEMENT,
    SHAPES_DIFFER,
    Misfit,
    TileCall,
    TileIntrinsic,
    marker_name,
    role_of,
    spelled,
)
from oxidec.lowering.intrinsics.tile.checks import element_bits, element_name, listed
from oxidec.lowering.intrinsics.tile.shapes import permuted
from oxidec.lowering.values import Leaves
from oxidec.pliron_like.core.types import I32, I64
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import tile
from oxidec.typeck import ty as types

_PRODUCTS: dict[str, tuple[Any, tuple[str, ...]]] = {
    "f16": ("f16", ("f16", "f32")),
    "f8e4m3fn": ("e4m3", ("f16", "f32")),
    "f8e5m2": ("e5m2", ("f16", "f32")),
    "bf16": ("bf16", ("f32",)),
    "tf32": ("tf32", ("f32",)),
    "f32": ("f32", ("f32",)),
    "f64": ("f64", ("f64",)),
    "i8": ("i8", ("i32",)),
    "u8": ("u8", ("i32",)),
}
"""For each input of a matrix product, its format in the IR and what it accumulates in."""


def _misfit(message: str) -> Misfit:
    return Misfit(SHAPES_DIFFER, message)


def _tile(call: TileCall, position: int = 0) -> tuple[Value, tile.TileType]:
    value = call.operand(position)
    return value, tile.type_of(value)


def _element(call: TileCall, source: Value) -> Value:
    return call.emit(tile.Element(source, constant(I32, 0)))


def _multiple_of(call: TileCall) -> Leaves | Value:
    """A promise about anything but one integer or address is dropped."""
    ty, divisor = call.generics[0], call.generics[1].head
    if divisor < 1:
        raise Misfit(BAD_CONSTANT, f"the divisor must be positive, but is {divisor}")
    is_single = role_of(ty) == "tile" and not ty.args[1].args
    if not isinstance(ty.args[0] if is_single else ty, (types.Int, types.RawPtr)):
        return call.leaves(0)
    scalar = _element(call, call.operand(0)) if is_single else call.operand(0)
    promised = call.emit(tile.MultipleOf(scalar, divisor))
    return call.result(tile.Splat(call.result_type, promised)) if is_single else promised


def _map(call: TileCall) -> Value:
    function, *arguments = map(call.operand, range(len(call.arguments)))
    return call.result(tile.Map(call.result_type, function, arguments))


def _convert(call: TileCall) -> Leaves | Value:
    return call.leaves(1) if call.ty(1) is call.output.ty else _map(call)


def _same_bits(call: TileCall) -> Leaves:
    """The caller has reported widths that differ."""
    value, wanted = call.operand(0), call.output.types[0]
    if value.type.bits != wanted.bits:
        return values.undefined_leaves(call.output)
    return [call.builder.bitcast(value, wanted)]


def _reshape(call: TileCall) -> Value:
    (source, old), new = _tile(call), call.result_type
    if old.count != new.count:
        raise _misfit(
            f"cannot reshape {spelled(old.shape)}, which has {old.count} elements, "
            f"to {spelled(new.shape)}, which has {new.count}"
        )
    return call.handle(source) if old is new else call.result(tile.Reshape(new, source))


def _broadcast(call: TileCall) -> Value:
    (source, old), new = _tile(call), call.result_type
    opening = f"cannot broadcast {spelled(old.shape)} to {spelled(new.shape)}"
    if len(old.shape) != len(new.shape):
        raise _misfit(f"{opening}: the ranks differ, so reshape it first")
    for axis, (extent, wanted) in enumerate(zip(old.shape, new.shape, strict=True)):
        if extent not in (1, wanted):
            raise _misfit(f"{opening}: axis {axis} is {extent}, and must be 1 or {wanted}")
    return call.handle(source) if old is new else call.result(tile.Broadcast(new, source))


def _repeat(call: TileCall) -> Value:
    (source, old), new = _tile(call), call.result_type
    axis, runs = len(old.shape) - call.generics[3].head, new.count // old.count
    before, after = old.shape[: axis + 1], old.shape[axis + 1 :]
    if axis < 0 or (*before[:-1], before[-1] * runs, *after) != new.shape:
        raise _misfit(f"scales of {spelled(old.shape)} do not suit inputs of {spelled(new.shape)}")
    single, repeated = (tile.tile_type(old.element, (*before, n, *after)) for n in (1, runs))
    spread = call.emit(tile.Broadcast(repeated, call.emit(tile.Reshape(single, source))))
    return call.result(tile.Reshape(new, spread))


def _permute(call: TileCall) -> Value:
    (source, old), new, order = _tile(call), call.result_type, call.generics[3]
    found, axes = permuted(old.shape, order), tuple(permuted(range(len(old.shape)), order))
    if tuple(found) != new.shape:
        raise _misfit(
            f"{spelled(old.shape)} in the order {spelled(axes)} is {spelled(found)}, "
            f"not {spelled(new.shape)}"
        )
    return call.result(tile.Permute(new, source, axes))


def _extract(call: TileCall) -> Value:
    (source, old), new = _tile(call), call.result_type
    if len(old.shape) != len(new.shape) or any(map(int.__lt__, old.shape, new.shape)):
        raise _misfit(f"{spelled(old.shape)} cannot be cut into tiles of {spelled(new.shape)}")
    scalar = tile.tile_type(I32, ())
    indices = [_element(call, call.builder.bitcast(leaf, scalar)) for leaf in call.leaves(1)]
    for axis, (index, whole, part) in enumerate(zip(indices, old.shape, new.shape, strict=True)):
        call.check_index(index, constant(I32, whole // part), axis)
    return call.result(tile.Extract(new, source, indices))


def _concatenate(call: TileCall) -> Value:
    (lhs, left), (rhs, right), new = _tile(call, 0), _tile(call, 1), call.result_type

    def misfit(axis: int) -> str:
        doubled = tuple(extent << (k == axis) for k, extent in enumerate(left.shape))
        if left is right and doubled == new.shape:
            return ""
        operands = f"{spelled(left.shape)} and {spelled(right.shape)}"
        return f"joining {operands} on axis {axis} does not give {spelled(new.shape)}"

    rank = len(left.shape)
    call.check_axis(call.operand(2), rank, [misfit(axis) for axis in range(rank)])
    return call.result(tile.Concatenate(new, lhs, rhs, call.operand(2)))


def _repack(call: TileCall) -> Value:
    """Works on a column of 64-bit words."""
    (source, old), new = _tile(call), call.result_type
    part, join, widen, narrow = map(call.operand, range(1, 5))
    old_bits, new_bits = (element_bits(ty) for ty in call.generics[:2])
    if old.count * old_bits != new.count * new_bits:
        raise _misfit(
            f"{spelled(old.shape)} holds {old.count * old_bits} bits, "
            f"but {spelled(new.shape)} holds {new.count * new_bits}"
        )
    rows = min(old.count, new.count)
    column = tile.tile_type(I64, (rows, 1))
    words = call.emit(tile.Map(tile.tile_type(I64, old.shape), widen, [source]))
    words = call.emit(tile.Reshape(tile.tile_type(I64, (rows, old.count // rows)), words))
    if old_bits < new_bits:
        words = _joined(call, words, column, join, old_bits)
    elif old_bits > new_bits:
        mask = constant(I64, (1 << new_bits) - 1)
        shifts = [constant(I32, shift) for shift in range(0, old_bits, new_bits)]
        parts = [call.emit(tile.Map(column, part, [words, shift, mask])) for shift in shifts]
        words = _side_by_side(call, parts)
    words = call.emit(tile.Reshape(tile.tile_type(I64, new.shape), words))
    return call.result(tile.Map(new, narrow, [words]))


def _joined(call: TileCall, rows: Value, column: tile.TileType, join: Value, bits: int) -> Value:
    first, *rest = [
        call.emit(tile.Extract(column, rows, [constant(I32, 0), constant(I32, k)]))
        for k in range(tile.type_of(rows).shape[1])
    ]
    for position, part in enumerate(rest, 1):
        first = call.emit(tile.Map(column, join, [first, part, constant(I32, position * bits)]))
    return first


def _side_by_side(call: TileCall, columns: list[Value]) -> Value:
    if len(columns) == 1:
        return columns[0]
    half = len(columns) // 2
    lhs, rhs = _side_by_side(call, columns[:half]), _side_by_side(call, columns[half:])
    joined = tile.tile_type(I64, (tile.type_of(lhs).shape[0], len(columns)))
    return call.emit(tile.Concatenate(joined, lhs, rhs, constant(I32, 1)))


def _reduce(call: TileCall) -> Value:
    (source, old), new = _tile(call), call.result_type
    axis, function, *context = map(call.operand, range(1, len(call.arguments)))
    misfits = [
        f"reducing axis {k} of {spelled(old.shape)} gives "
        f"{spelled(old.shape[:k] + old.shape[k + 1 :])}, not {spelled(new.shape)}"
        * (old.count != new.count * extent)
        for k, extent in enumerate(old.shape)
    ]
    call.check_axis(axis, len(old.shape), misfits)
    return call.result(tile.Reduce(new, source, axis, function, context, not context))


def _scan(call: TileCall) -> Value:
    source, axis, function, context = map(call.operand, range(4))
    type, is_reversed = tile.type_of(source), marker_name(call.generics[2]) == "reverse"
    call.check_axis(axis, len(type.shape))
    return call.result(tile.Scan(type, source, axis, function, [context], is_reversed))


def _mma(call: TileCall) -> Value:
    operands = [call.operand(position) for position in range(3)]
    a, b, c = (tile.type_of(operand).shape for operand in operands)
    fits = len(a) == len(b) == len(c) in (2, 3) and a[:-2] == b[:-2] and a[-1] == b[-2]
    if not fits or c != (*a[:-1], b[-1]):
        raise _misfit(f"cannot add the product of {spelled(a)} and {spelled(b)} to {spelled(c)}")
    inputs, accumulator = call.generics[2:4], element_name(call.generics[4])
    formats = []
    for sign, name in zip(call.generics[:2], map(element_name, inputs), strict=True):
        if name not in _PRODUCTS:
            wanted = listed(tuple(_PRODUCTS))
            raise Misfit(BAD_ELEMENT, f"a matrix product takes {wanted}, not `{name}`")
        format_, accumulators = _PRODUCTS[name]
        if accumulator not in accumulators:
            wanted = f"{listed(accumulators)}, not `{accumulator}`"
            raise Misfit(BAD_ELEMENT, f"a product of `{name}` matrices accumulates in {wanted}")
        formats.append(marker_name(sign) or format_)
    return call.result(tile.Mma(operands[0], operands[1], operands[2], formats[0], formats[1]))


INTRINSICS: dict[str, TileIntrinsic] = {
    "tile_splat": lambda call: call.result(tile.Splat(call.result_type, call.operand(0))),
    "tile_iota": lambda call: call.result(tile.Iota(call.result_type)),
    "tile_element": lambda call: _element(call, call.operand(0)),
    "tile_multiple_of": _multiple_of,
    **dict.fromkeys(("tile_map1", "tile_map2", "tile_map3", "tile_map_with"), _map),
    "tile_convert": _convert,
    "tile_same_bits": _same_bits,
    "tile_reshape": _reshape,
    "tile_broadcast": _broadcast,
    "tile_repeat": _repeat,
    "tile_permute": _permute,
    "tile_extract": _extract,
    "tile_concatenate": _concatenate,
    "tile_repack": _repack,
    "tile_reduce": _reduce,
    "tile_reduce_with": _reduce,
    "tile_scan": _scan,
    "tile_mma": _mma,
}
