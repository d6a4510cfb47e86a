"""Which unit computes a product, and how its sums and its operands lie across the threads."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from oxidec.pliron_like.dialects import tile
from oxidec.tile.layout import LANE_BITS, Layout, axis_masks, bits_of, coalesced, log2
from oxidec.tile.mma.formats import ELEMENTS, FP8
from oxidec.tile.targets import Target

Unit = Literal["thread", "warp", "warpgroup"]
Side = Literal["lhs", "rhs"]
SIDES: tuple[Side, Side] = ("lhs", "rhs")

WARPGROUP = 128
STEP_BYTES = 32
"""How far along the inner dimension one tensor-core instruction goes."""


def best_unit(op: tile.Mma, target: Target, has_warpgroups: bool = True) -> Unit:
    rows, depth = tile.type_of(op.lhs).shape[-2:]
    columns, format = tile.type_of(op.rhs).shape[-1], op.lhs_format
    if format in ("f32", "f64") or rows < 16 or columns < 8 or not target.has_tensor_cores:
        return "thread"
    size = ELEMENTS[format].size
    is_large = has_warpgroups and rows >= 64 and depth * size >= STEP_BYTES
    if target.is_hopper and is_large and (format in FP8 or format == op.rhs_format):
        return "warpgroup"
    return "warp" if depth * (2 if format in FP8 else size) >= STEP_BYTES else "thread"


class Product:
    """`by_rows` keeps each row of the sums in one warp, for what will be done with them next."""

    def __init__(self, op: tile.Mma, unit: Unit, threads: int, by_rows: bool) -> None:
        self.op = op
        self.unit = unit
        self.rows, self.depth = tile.type_of(op.lhs).shape[-2:]
        self.columns = tile.type_of(op.rhs).shape[-1]
        self.count = tile.type_of(op.addend).count
        self.size = tile.type_of(op.lhs).element.size
        self.step = STEP_BYTES // self.size
        self.layout = self._sum_layout(log2(threads), by_rows)

    def _sum_layout(self, thread_bits: int, by_rows: bool) -> Layout:
        if self.unit == "thread":
            return coalesced(bits_of(self.count - 1), 16 // self.size, thread_bits)
        row = self.columns
        lanes = (2, 4, row, 2 * row, 4 * row)
        rows = [bit * row for bit in bits_of(self.rows - 1)[4:]]
        batches = bits_of(self.count - self.rows * row)
        columns = bits_of(self.columns - 1)[:2:-1]
        if by_rows or self.unit == "warpgroup":
            warps = [*rows, *batches, *columns]
        else:
            # The squarest share reads the least from shared memory.
            halvings = [(bit // row, bit) for bit in rows] + [(bit, bit) for bit in columns]
            warps = batches + [bit for _, bit in sorted(halvings, reverse=True)]
        return (*lanes, *warps, *[0] * thread_bits)[:thread_bits]

    def at(self, side: Side, sum_position: int, k: int = 0) -> int:
        """The position of the element of an operand that goes into that sum at step `k`."""
        if side == "lhs":
            return sum_position // self.columns * self.depth + k
        batch = sum_position // (self.rows * self.columns)
        return (batch * self.depth + k) * self.columns + sum_position % self.columns

    def operand_bits(self, side: Side, sum_bits: Sequence[int]) -> list[int]:
        return [image for bit in sum_bits if (image := self.at(side, bit))]

    def masks(self, side: Side) -> tuple[int, int]:
        """Those of an operand's outer and inner dimensions."""
        first, second = axis_masks(tile.type_of(getattr(self.op, side)).shape)[-2:]
        return (first, second) if side == "lhs" else (second, first)

    def operand_layout(self, side: Side) -> Layout:
        threads = [self.at(side, bit) for bit in self.layout]
        if self.unit != "thread":
            each = 4 // self.size
            outer = bits_of(self.masks(side)[0])[:3]
            threads[:LANE_BITS] = self.at(side, 0, each), self.at(side, 0, 2 * each), *outer
        return tuple(threads)

    def step_bits(self, side: Side) -> list[int]:
        """The register bits of an operand of one instruction, in the order that it takes them."""
        each = 4 // self.size
        in_word = [self.at(side, 0, bit) for bit in bits_of(each - 1)]
        lower_rows = [8 * self.depth] if side == "lhs" else []
        return [*in_word, *lower_rows, self.at(side, 0, 4 * each)]

    def quad_bits(self) -> list[int]:
        """The register bits of the four sums that every tensor-core instruction has."""
        return [1, 8 * self.columns]
