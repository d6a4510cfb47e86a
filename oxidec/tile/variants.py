"""What a launcher must know of the SIMT kernels that a tile kernel becomes.

A parameter is named by its position in the tile kernel.
"""

from __future__ import annotations

from typing import Literal

from oxidec.pliron_like.dialects import gpu
from oxidec.support.node import Node

Relation = Literal["equals", "multiple_of", "at_least", "at_most"]


class Condition(Node):
    """On the argument of `parameter`: an address, or a signed integer."""

    parameter: int
    relation: Relation
    value: int


class Quantity(Node):
    """`scale` times the argument of `parameter`, or `scale` itself if there is none."""

    parameter: int | None
    scale: int


class TensorMap(Node):
    """The arguments of `cuTensorMapEncodeTiled`, innermost axis first, with zeros for padding."""

    address: int
    element_bytes: int
    extents: tuple[Quantity, ...]
    strides: tuple[Quantity, ...]
    """In bytes, of every axis but the first."""
    box: tuple[int, ...]
    swizzle_bytes: int


class Variant(Node):
    """`entry` takes the tile kernel's parameters, the grid as three `i32`, and the tensor maps.

    For a grid of `(x, y, z)` it is launched on `(ceil(x / merged_blocks), y, z)`.
    """

    entry: gpu.Kernel
    threads: int
    shared_bytes: int
    """Dynamic shared memory."""
    merged_blocks: int
    conditions: tuple[Condition, ...]
    tensor_maps: tuple[TensorMap, ...] = ()
    paired_axis: int | None = None
    """If the grid is even along this axis and along x, it may be launched in clusters of two."""
