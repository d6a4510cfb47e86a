"""Layouts: which thread holds which element of a tile.

Every extent is a power of two, so an element's row-major position is a string of bits, and each
axis owns some of them. A layout gives, for each bit of a thread's number, the one bit of the
position that it sets, or 0 if threads that differ there hold copies. The bits of the position that
no thread bit sets tell a thread's registers apart, so a register is named by an *offset*: the
position of its element in thread 0. A reshape therefore changes nothing, and a permutation, a
broadcast or a reduction only renames or drops bits.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from oxidec.pliron_like.core.types import Type
from oxidec.pliron_like.core.values import Value
from oxidec.support.node import Node

Layout = tuple[int, ...]
BitMap = Mapping[int, int]
"""A map that is linear over xor, given by what it does to each bit. It drops any other bit."""

LANE_BITS = 5
VECTOR_BYTES = 16


class Fragment(Node):
    """One thread's share of a tile: a value for each offset."""

    layout: Layout
    values: dict[int, Value]

    @property
    def registers(self) -> int:
        return max(self.values)

    @property
    def element(self) -> Type:
        return self.values[0].type

    def renamed(self, bits: BitMap) -> Fragment:
        values = {apply(bits, offset): value for offset, value in self.values.items()}
        return Fragment(rename(bits, self.layout), values)


def log2(power: int) -> int:
    return power.bit_length() - 1


def bits_of(mask: int) -> list[int]:
    return [1 << n for n in range(mask.bit_length()) if mask >> n & 1]


def combinations(bits: Iterable[int]) -> list[int]:
    """Every sum of some of `bits`, with the first varying fastest."""
    sums = [0]
    for bit in bits:
        sums += [earlier | bit for earlier in sums]
    return sums


def subsets(mask: int) -> list[int]:
    return combinations(bits_of(mask))


def apply(bits: BitMap, position: int) -> int:
    image = 0
    while position:
        lowest = position & -position
        image ^= bits.get(lowest, 0)
        position ^= lowest
    return image


def rename(bits: BitMap, layout: Layout) -> Layout:
    return tuple(bits.get(bit, 0) for bit in layout)


def inverse(bits: BitMap) -> BitMap:
    return {image: bit for bit, image in bits.items() if image}


def compacting(mask: int) -> BitMap:
    """Closes the gaps between the bits of `mask`, and drops the others."""
    return {bit: 1 << n for n, bit in enumerate(bits_of(mask))}


def without(layout: Layout, mask: int) -> Layout:
    return tuple(bit & ~mask for bit in layout)


def register_mask(layout: Layout, count: int) -> int:
    return (count - 1) & ~sum(layout)


def copy_mask(layout: Layout) -> int:
    """The bits of a thread's number that make no difference to what it holds."""
    return sum(1 << n for n, bit in enumerate(layout) if not bit)


def axis_masks(shape: Sequence[int]) -> list[int]:
    masks, step = [], 1
    for extent in reversed(shape):
        masks.append((extent - 1) * step)
        step *= extent
    return masks[::-1]


def coordinate(position: int, axis_mask: int) -> int:
    return (position & axis_mask) // (axis_mask & -axis_mask) if axis_mask else 0


def memory_order(shape: Sequence[int], fastest_axis: int | None) -> list[int]:
    """The bits of a position, from the one that moves least far in memory."""
    masks = axis_masks(shape)
    first = 0 if fastest_axis is None else masks[fastest_axis]
    return bits_of(first) + bits_of(sum(masks) & ~first)


def coalesced(order: Sequence[int], vector: int, thread_bits: int) -> Layout:
    """A thread takes up to `vector` neighbours, and a warp neighbouring vectors.

    Warps take the slowest bits, so that a row stays within one warp wherever there are enough rows.
    """
    skipped = min(log2(vector), max(0, len(order) - thread_bits))
    lanes, rest = order[skipped : skipped + LANE_BITS], order[skipped + LANE_BITS :]
    warps = rest[max(0, len(rest) - (thread_bits - LANE_BITS)) :]
    return (*lanes, *warps, *[0] * thread_bits)[:thread_bits]


def leading_registers(order: Sequence[int], layout: Layout, most: int) -> list[int]:
    """The bits of the longest vector along `order`, of at most `most` elements, in one thread."""
    found: list[int] = []
    for bit in order[: log2(most)]:
        if bit in layout:
            break
        found.append(bit)
    return found
