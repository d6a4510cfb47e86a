"""Tile types.

To the passes that know no tiles, a tile is a 64-bit handle: `mir.Bitcast` turns it into an `i64`
and back, so it can sit in any slot, struct or argument until those have been optimised away.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from oxidec.pliron_like.core.types import Type, type_named
from oxidec.pliron_like.core.values import Value

Shape = tuple[int, ...]


class TileType(Type):
    """`element` only holds the bits: what they mean is up to the op, as with integers' signs."""

    __slots__ = ("count", "element", "shape")

    def __init__(self, name: str, element: Type, shape: Shape) -> None:
        super().__init__(name, "struct", 64)
        self.element = element
        self.shape = shape
        self.count = prod(shape)


def tile_type(element: Type, shape: Sequence[int]) -> TileType:
    name = "_".join(["tile", *map(str, shape), element.name])
    known = type_named(name)
    return known if isinstance(known, TileType) else TileType(name, element, tuple(shape))


def is_tile(value: Value) -> bool:
    return type(value.type) is TileType


def type_of(value: Value) -> TileType:
    assert isinstance(value.type, TileType)
    return value.type
