"""Tiles in shared memory: where each element lies, and the widest instructions that move it.

A placement maps the bits of a position to byte offsets, which are combined by xor. A swizzle is
then no special case: it is a bit whose offset has a second bit set.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from oxidec.pliron_like.core.types import Type, integer_type
from oxidec.pliron_like.core.values import TRUE, Value, constant
from oxidec.support.node import Node
from oxidec.tile.emit.machine import Address, Machine
from oxidec.tile.layout import (
    LANE_BITS,
    VECTOR_BYTES,
    BitMap,
    Fragment,
    Layout,
    apply,
    bits_of,
    combinations,
    leading_registers,
    log2,
    rename,
)

BANK_BYTES = 128
_SWIZZLED_ROWS = 8


class Placement(Node):
    """Element bit `b` moves `strides[b]` bytes, and then rows of `swizzle` bytes are shuffled."""

    strides: BitMap
    swizzle: int = 0

    def seen_through(self, bits: BitMap) -> Placement:
        return Placement({bit: self.strides[image] for bit, image in bits.items()}, self.swizzle)

    def offsets(self) -> BitMap:
        """As the copy engine and the tensor cores do it: bits 7 and up flip bits 4 and up."""
        flipped = max(0, self.swizzle - VECTOR_BYTES)
        return {
            bit: stride ^ (stride // _SWIZZLED_ROWS & flipped)
            for bit, stride in self.strides.items()
        }


class SharedTile(Node):
    address: Value
    element: Type
    offsets: BitMap


def packed(order: Sequence[int], size: int) -> BitMap:
    return {bit: size << n for n, bit in enumerate(order)}


def in_panels(inner: int, outer: Sequence[int], size: int, last: Sequence[int] = ()) -> Placement:
    """Cuts the axis whose mask is `inner` into panels of up to 128 bytes, each with every row."""
    across = log2(BANK_BYTES // size)
    row, panels = bits_of(inner)[:across], bits_of(inner)[across:]
    return Placement(packed([*row, *outer, *panels, *last], size), size << len(row))


def contiguous_bits(tile: SharedTile) -> list[int]:
    """Those of the longest aligned vector that no swizzle breaks up."""
    found = []
    for step in bits_of(VECTOR_BYTES - tile.element.size):
        touching = [bit for bit, offset in tile.offsets.items() if offset & step]
        if len(touching) != 1 or tile.offsets[touching[0]] != step:
            break
        found.append(touching[0])
    return found


def addresses(m: Machine, tile: SharedTile, layout: Layout) -> Callable[[int], Address]:
    """Gives a register's address. Most of its offset is a constant of the instruction."""
    images = rename(tile.offsets, layout)
    own, varying = m.spread(m.team.thread, images), 0
    for image in images:
        varying |= image

    def address(register: int) -> Address:
        offset = apply(tile.offsets, register)
        return Address(m.add(tile.address, m.xor(own, offset & varying)), offset & ~varying)

    return address


def blank_words(element: Type, count: int) -> list[Value]:
    size = element.size * count
    each = max(element.size, min(size, 4))
    return [constant(integer_type(8 * each), 0)] * (size // each)


class _Transfer(Node):
    """Each instruction moves the registers of `bits`, at an address that follows `addressing`."""

    bits: list[int]
    addressing: Layout
    is_matrix: bool = False
    is_transposed: bool = False

    def groups(self, registers: Sequence[int], fixed: int) -> Iterator[list[int]]:
        inner = combinations(self.bits)
        for outer in combinations(bit for bit in registers if bit not in self.bits):
            yield [fixed | outer | offset for offset in inner]


def _transfer(
    tile: SharedTile, layout: Layout, registers: Sequence[int], has_matrices: bool
) -> _Transfer:
    row, size = contiguous_bits(tile), tile.element.size
    vector = leading_registers(row, (*layout, *set(row) - set(registers)), 1 << len(row))
    lanes, warps = layout[:LANE_BITS], layout[LANE_BITS:]
    if has_matrices and size << len(row) == VECTOR_BYTES and size <= 4 and all(lanes):
        if [*vector, *lanes[:2]] == row:
            matrices = [bit for bit in registers if bit not in vector][:2]
            addressing = (*lanes[2:], *[*matrices, 0, 0][:2], *warps)
            return _Transfer(vector + matrices, addressing, True)
        if size == 2 and list(lanes[2:]) == row and registers:
            pair, *matrices = registers[:3]
            addressing = (pair, *lanes[:2], *[*matrices, 0, 0][:2], *warps)
            return _Transfer([pair, *matrices], addressing, True, True)
    return _Transfer(vector, layout)


def read(
    m: Machine, tile: SharedTile, layout: Layout, registers: Sequence[int], fixed: int = 0
) -> dict[int, Value]:
    """The offsets that are `fixed` plus some of `registers`, whose first bits arrive together."""
    transfer = _transfer(tile, layout, registers, True)
    address = addresses(m, tile, transfer.addressing)
    blank = blank_words(tile.element, 1 << len(transfer.bits))
    values: dict[int, Value] = {}
    for group in transfer.groups(registers, fixed):
        if transfer.is_matrix:
            words = m.read_matrices(address(group[0]), len(blank), transfer.is_transposed)
        else:
            words = m.read(address(group[0]), blank)
        values.update(zip(group, m.unpack(words, tile.element), strict=True))
    return values


def write(m: Machine, tile: SharedTile, fragment: Fragment, guard: Value = TRUE) -> None:
    """`guard` may tell only copies apart."""
    registers = bits_of(fragment.registers)
    transfer = _transfer(tile, fragment.layout, registers, m.has_matrix_stores)
    address = addresses(m, tile, transfer.addressing)
    for group in transfer.groups(registers, 0):
        words = m.pack([fragment.values[offset] for offset in group])
        if transfer.is_matrix:
            m.write_matrices(address(group[0]), words, transfer.is_transposed, guard)
        else:
            m.write(address(group[0]), words, guard)
