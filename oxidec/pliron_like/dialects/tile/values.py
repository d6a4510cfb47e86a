"""Ops that make tiles from scalars and from other tiles. Elements are in row-major order."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from oxidec.pliron_like.core.fields import PURE, attribute, operand, operands, result
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import I32, PTR
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects.tile.types import TileType

MmaFormat = Literal["f16", "bf16", "tf32", "f32", "f64", "i8", "u8", "e4m3", "e5m2"]


class TileOp(Op):
    """Any op of this dialect."""


class BlockId(TileOp, name="tile.block_id", traits=PURE):
    axis: int = attribute()
    value: Value = result(I32)


class BlockCount(TileOp, name="tile.block_count", traits=PURE):
    axis: int = attribute()
    value: Value = result(I32)


class MultipleOf(TileOp, name="tile.multiple_of", traits=PURE):
    """The scalar `source`, promised to be a multiple of `divisor`; bytes, for a pointer."""

    source: Value = operand()
    divisor: int = attribute()
    value: Value = result(like="source")


class Element(TileOp, name="tile.element", traits=PURE):
    """The element at a row-major `position`, which counts modulo the tile's size."""

    source: Value = operand()
    position: Value = operand(I32)
    value: Value = result(like="element_type")

    @property
    def element_type(self) -> object:
        return getattr(self.source.type, "element", None)


class Producer(TileOp, traits=PURE):
    type: TileType = attribute()
    value: Value = result(like="type")


class Splat(Producer, name="tile.splat"):
    scalar: Value = operand()


class Iota(Producer, name="tile.iota"):
    """Each element's row-major position, as an integer."""


class Map(Producer, name="tile.map"):
    """Calls a scalar function for each element. An argument that is no tile is passed as it is.

    `function` is the address of a function with one result. It may be called more than once for an
    element, and for the padding of an edge tile, so it has no effect. Its parameters and its result
    need only be as wide as the elements.
    """

    function: Value = operand(PTR)
    arguments: Sequence[Value] = operands()


class Reshape(Producer, name="tile.reshape"):
    source: Value = operand()


class Broadcast(Producer, name="tile.broadcast"):
    """Repeats `source`, which has the result's rank, along its axes of extent 1."""

    source: Value = operand()


class Permute(Producer, name="tile.permute"):
    """Axis `k` of the result is axis `order[k]` of `source`."""

    source: Value = operand()
    order: tuple[int, ...] = attribute()


class Extract(Producer, name="tile.extract"):
    """A sub-tile. The `i32` indices count sub-tiles, modulo how many there are."""

    source: Value = operand()
    indices: Sequence[Value] = operands()


class Concatenate(Producer, name="tile.concatenate"):
    lhs: Value = operand()
    rhs: Value = operand()
    axis: Value = operand(I32)


class Combining(Producer):
    """`function(earlier, later, *captures)` is associative, and otherwise as for `Map`."""

    source: Value = operand()
    axis: Value = operand(I32)
    function: Value = operand(PTR)
    captures: Sequence[Value] = operands()


class Reduce(Combining, name="tile.reduce"):
    """Removes the axis. The result may have any shape with the right number of elements."""

    is_commutative: bool = attribute(default=False)


class Scan(Combining, name="tile.scan"):
    """Inclusive. If reversed, it starts at the end, and `earlier` is what lies further along."""

    is_reversed: bool = attribute(default=False)


class Mma(TileOp, name="tile.mma", traits=PURE):
    """`lhs * rhs + addend` of matrices, which may have a leading batch axis.

    The addend holds `i32` for integers, `f64` for `f64`, and otherwise `f32` or `f16`.
    """

    lhs: Value = operand()
    rhs: Value = operand()
    addend: Value = operand()
    lhs_format: MmaFormat = attribute()
    rhs_format: MmaFormat = attribute()
    value: Value = result(like="addend")
