"""The shapes of launches, and the wrappers that add a shape to an argument."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any, ClassVar, Self

from oxidec.runtime.errors import LaunchError

Dim3 = tuple[int, int, int]
Extents = int | Sequence[int]
Geometry = tuple[int, int, int, int, int, int, int]
"""Grid, block and dynamic shared bytes, in the order that the driver takes them."""

U32_MAX = 2**32 - 1


def _integer(what: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"`{what}` takes integers, not {type(value).__name__}") from None


def _integers(what: str, extents: Extents) -> tuple[int, ...]:
    # Asking an abstract class is slow, and every tile launch comes here.
    values = extents if isinstance(extents, (tuple, Sequence)) else (extents,)
    return tuple([_integer(what, value) for value in values])


class _Config:
    """Immutable, so that a proof made from it stays true."""

    __slots__ = ("_geometry",)
    ranks: ClassVar[tuple[int, ...]]

    def __init__(self, grid: Extents, block: Extents, shared_bytes: int = 0) -> None:
        shared_bytes = _integer("shared_bytes", shared_bytes)
        if shared_bytes < 0:
            raise LaunchError(f"`shared_bytes` is {shared_bytes}, and cannot be less than 0")
        self._geometry = (*self._dim3("grid", grid), *self._dim3("block", block), shared_bytes)

    def _dim3(self, what: str, extents: Extents) -> Dim3:
        values = _integers(what, extents)
        if len(values) not in self.ranks:
            wanted = " or ".join(map(str, self.ranks))
            raise LaunchError(
                f"`{what}` has {len(values)} extents, but {type(self).__name__} takes {wanted}"
            )
        x, y, z = (*values, 1, 1)[:3]
        return x, y, z

    @property
    def geometry(self) -> Geometry:
        return self._geometry

    @property
    def grid(self) -> Dim3:
        return self._geometry[:3]

    @property
    def block(self) -> Dim3:
        return self._geometry[3:6]

    @property
    def shared_bytes(self) -> int:
        return self._geometry[6]

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other._geometry == self._geometry

    def __hash__(self) -> int:
        return hash(self._geometry)

    def __repr__(self) -> str:
        rank = self.ranks[-1]
        grid, block = (shape[:rank] if rank > 1 else shape[0] for shape in (self.grid, self.block))
        return f"{type(self).__name__}({grid}, {block}, {self.shared_bytes})"


class LaunchConfig(_Config):
    """A launch that no contract vouches for, for `module.unsafe`. Extents are x first."""

    __slots__ = ()
    ranks = (1, 2, 3)

    @classmethod
    def for_num_elems(cls, count: int) -> Self:
        """One thread an element, in blocks of 256."""
        return cls(-(-count // 256), 256)


class LaunchConfig1D(_Config):
    """Blocks, and threads in each, for a kernel with `domain = 1`."""

    __slots__ = ()
    ranks = (1,)


class LaunchConfig2D(_Config):
    """Grid and block as (x, y), for a kernel with `domain = 2`."""

    __slots__ = ()
    ranks = (2,)


class LaunchConfig3D(_Config):
    """Grid and block as (x, y, z), for a kernel with `domain = 3`."""

    __slots__ = ()
    ranks = (3,)


CONFIG_OF_DOMAIN = {1: LaunchConfig1D, 2: LaunchConfig2D, 3: LaunchConfig3D}


class RowWidth:
    """An array and its row width, for a `DisjointSlice` that takes one at run time."""

    __slots__ = ("array", "width")

    def __init__(self, array: object, width: int) -> None:
        self.array = array
        self.width = _integer("width", width)


class Partition:
    """An array cut into equal tiles, one for each block of a tile kernel."""

    __slots__ = ("array", "blocks", "is_prefix", "map_shape", "tile")

    def __init__(self, array: object, tile: tuple[int, ...], *, is_prefix: bool = False) -> None:
        self.array, self.tile, self.is_prefix = array, tile, is_prefix
        self.map_shape: tuple[int, ...] = ()
        self.blocks = 0

    def map(self, shape: Extents, blocks: int) -> Partition:
        """Shares the tiles out among this many blocks, for a `MappedPartitionMut`."""
        mapped = Partition(self.array, self.tile)
        mapped.map_shape, mapped.blocks = _integers("shape", shape), _integer("blocks", blocks)
        return mapped


def partition(array: object, tile: Extents, *, prefix: bool = False) -> Partition:
    """Cuts a tile kernel's output into tiles, which fixes the grid and the tile shape.

    With `prefix`, the grid may be smaller, and comes from `grid=` or from another output.
    """
    extents = _integers("tile", tile)
    if any(extent < 1 for extent in extents):
        raise LaunchError(f"each extent of a tile must be at least 1, but the tile is {extents}")
    return Partition(array, extents, is_prefix=prefix)
