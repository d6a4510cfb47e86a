"""A call of a tile intrinsic, in terms of tiles and shapes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

from oxidec.lowering import panics, values
from oxidec.lowering.intrinsics.call import IntrinsicCall
from oxidec.lowering.shapes import shape_of
from oxidec.lowering.values import Data, Leaves
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import I64
from oxidec.pliron_like.core.values import Constant, Value
from oxidec.pliron_like.dialects import deferred, tile
from oxidec.typeck import ty as types
from oxidec.typeck.printing import show
from oxidec.typeck.ty import Term, Ty

BAD_TILE = "OX0201"
SHAPES_DIFFER = "OX0202"
BAD_ELEMENT = "OX0203"
BAD_CONSTANT = "OX0204"

MOST_AXES = 6
MOST_ELEMENTS = 1 << 24
DYNAMIC = -1

Extents = tuple[int, ...]


class Misfit(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code, self.message = code, message


def role_of(ty: Ty) -> str | None:
    """What the library's `#[tile_type]` calls it: "tile", "tensor" or "mapped"."""
    is_library = isinstance(ty, types.Adt) and ty.head.crate.is_library
    attribute = ty.head.attribute("tile_type") if is_library else None
    return attribute.string() if attribute else None


def extents_of(shape: Term) -> Extents:
    if len(shape.args) > MOST_AXES:
        raise Misfit(BAD_TILE, f"a shape has at most {MOST_AXES} axes, not {len(shape.args)}")
    if problem := uncomputable(shape):
        raise Misfit(BAD_TILE, problem)
    return tuple([extent.head for extent in shape.args])


def uncomputable(shape: Term) -> str | None:
    """Why a shape has no value, although its generic parameters have."""
    for extent in shape.args:
        if type(extent) is not types.Value and not extent.flags & types.HAS_PARAM:
            return f"the extent `{show(extent)}` cannot be computed"
    return None


def spelled(extents: Sequence[int]) -> str:
    return f"`{list(extents)}`"


def tile_extents(shape: Term) -> Extents:
    extents = extents_of(shape)
    for extent in extents:
        if extent < 1 or extent.bit_count() != 1:
            rule = f"{extent} is not a power of two"
            reason = "a tile's extents must be static" if extent == DYNAMIC else rule
            raise Misfit(BAD_TILE, f"a tile cannot have the shape {spelled(extents)}: {reason}")
    if prod(extents) > MOST_ELEMENTS:
        counts = f"{prod(extents)} elements, and the limit is {MOST_ELEMENTS}"
        raise Misfit(BAD_TILE, f"a tile of shape {spelled(extents)} has {counts}")
    return extents


def type_of_tile(ty: Ty) -> tile.TileType:
    element, shape = ty.args
    return tile.tile_type(shape_of(element).types[0], tile_extents(shape))


def marker_name(marker: Ty) -> Any:
    attribute = marker.head.attribute("tile_name") if isinstance(marker, types.Adt) else None
    return attribute.string() if attribute else None


class TileCall:
    def __init__(self, call: IntrinsicCall) -> None:
        self.frame, self.builder = call.frame, call.builder
        self.generics, self.arguments, self.output = call.generics, call.arguments, call.output
        self.leaves = call.leaves

    def emit(self, op: Op) -> Value:
        return self.builder.value(op)

    def ty(self, position: int) -> Ty:
        return self.arguments[position].shape.ty

    def text(self, position: int) -> str:
        return panics.known_text(self.frame, self.arguments[position])

    def operand(self, position: int) -> Value:
        """A tile, or a scalar."""
        return self.value_of(self.arguments[position])

    def value_of(self, data: Data) -> Value:
        (leaf,) = values.leaves_of(self.builder, data)
        ty = data.shape.ty
        return self.builder.bitcast(leaf, type_of_tile(ty)) if role_of(ty) == "tile" else leaf

    @property
    def result_type(self) -> tile.TileType:
        return type_of_tile(self.output.ty)

    def handle(self, value: Value) -> Value:
        return self.builder.bitcast(value, I64)

    def result(self, op: Op) -> Value:
        return self.handle(self.emit(op))

    def check(
        self, selector: Value, code: str, messages: Sequence[str], otherwise: str = ""
    ) -> None:
        is_known = isinstance(selector, Constant) and selector.bits < len(messages)
        if not (is_known and isinstance(selector, Constant) and not messages[selector.bits]):
            self.builder.emit(deferred.Check(selector, code, tuple(messages), otherwise))

    def check_axis(self, axis: Value, rank: int, misfits: Sequence[str] = ()) -> None:
        """`misfits` has the error, if any, that each axis would be."""
        missing = f"there is no axis {{}} in {rank} dimension{'s' * (rank != 1)}"
        self.check(axis, BAD_CONSTANT, [""] * rank, missing)
        if any(misfits):
            self.check(axis, SHAPES_DIFFER, misfits)

    def check_index(self, index: Value, count: Value, axis: int) -> None:
        template = f"index out of bounds: axis {axis} has {{}} tiles but the index is {{}}"
        shown: list[panics.Shown] = [("signed", [count]), ("signed", [index])]
        in_range = self.emit(deferred.InRange(index, count, axis))
        panics.panic_if(self.frame, in_range, template, shown, when=False)


TileIntrinsic = Callable[[TileCall], Leaves | Value | None]
