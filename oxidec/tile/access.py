"""Loads, stores and atomics of global memory, for each thread's share of a tile."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from oxidec.pliron_like.core.types import I32, I64, PTR
from oxidec.pliron_like.core.values import TRUE, Constant, Value, constant
from oxidec.pliron_like.dialects import mir, tile
from oxidec.support.node import Node
from oxidec.tile.assumptions import Assumptions, accessed_type
from oxidec.tile.emit.machine import Address, Machine
from oxidec.tile.emit.scalars import word
from oxidec.tile.exchange import through_shared
from oxidec.tile.layout import (
    Fragment,
    Layout,
    axis_masks,
    combinations,
    coordinate,
    copy_mask,
    leading_registers,
    register_mask,
    subsets,
)

_LARGEST_IMMEDIATE = 2**23


class Piece(Node):
    """Registers that are adjacent in memory, to be accessed only if `guard` holds."""

    offsets: list[int]
    address: Address
    guard: Value


def view_pieces(
    m: Machine, op: tile.ViewAccess, layout: Layout, assumptions: Assumptions
) -> Iterator[Piece]:
    type, contiguity = accessed_type(op), assumptions.contiguity(op)
    vector = leading_registers(contiguity.order, layout, contiguity.width)
    assumptions.rely_on(assumptions.for_vectors(op, contiguity.axis, 1 << len(vector)))
    axes = [_Axis(m, op, n, mask, layout) for n, mask in enumerate(axis_masks(type.shape))]
    start: Value = constant(I64, 0)
    for axis in axes:
        start = m.add(start, axis.start)
    origin = m.pure(mir.Offset, op.base, start, type.element.size, True)
    for first in subsets(register_mask(layout, type.count) & ~sum(vector)):
        pointer, immediate = origin, 0
        guard: Value = TRUE
        for axis in axes:
            along = coordinate(first, axis.mask)
            guard = m.both(guard, m.compare("sgt", axis.room, along))
            distance = m.mul(axis.stride, along * type.element.size)
            if isinstance(distance, Constant) and distance.bits < _LARGEST_IMMEDIATE:
                immediate += distance.bits
            else:
                pointer = m.pure(mir.Offset, pointer, distance, 1, True)
        offsets = [first | offset for offset in combinations(vector)]
        yield Piece(offsets, Address(pointer, immediate), guard)


class _Axis:
    """Where a thread's first element lies along an axis, and how many from there are inside."""

    def __init__(self, m: Machine, op: tile.ViewAccess, axis: int, mask: int, layout: Layout):
        extent, stride, index = (
            m.resize(part[axis], I64, signed=True) for part in (op.extents, op.strides, op.indices)
        )
        length = coordinate(mask, mask) + 1
        own = m.spread(m.team.thread, [coordinate(bit, mask) for bit in layout])
        corner = m.mul(index, length)
        inside = m.resize(m.clamp(m.sub(extent, corner), 0, length), I32)
        # An index that is negative, or so large that its corner wraps, is outside as well.
        is_sane = m.compare("ult", index, 2**62 // length)
        self.mask, self.stride = mask, stride
        self.start = m.mul(m.add(corner, m.resize(own, I64)), stride)
        self.room = m.sub(m.select(is_sane, inside, word(0)), own)
        if inside is word(length) and is_sane is TRUE:
            self.room = inside


def pointer_pieces(m: Machine, addresses: Fragment, mask: Fragment) -> Iterator[Piece]:
    for offset, address in addresses.values.items():
        flag = mask.values[offset]
        guard = flag if flag.type.bits == 1 else m.compare("ne", flag, 0)
        yield Piece([offset], Address(m.reinterpret(address, PTR)), guard)


def load(
    m: Machine, op: tile.Access, pieces: Iterator[Piece], padding: Fragment, is_fixed: bool
) -> Fragment:
    element = padding.element
    if op.ordering != "weak":
        ordering, type = op.ordering, m.bits(padding.values[0]).type
        return _each_once(
            m, pieces, padding, lambda at, _: m.value(mir.AtomicLoad(at, ordering, op.scope, type))
        )
    values: dict[int, Value] = {}
    for piece in pieces:
        otherwise = m.pack([padding.values[offset] for offset in piece.offsets])
        words = m.read(piece.address, otherwise, piece.guard, is_fixed)
        values.update(zip(piece.offsets, m.unpack(words, element), strict=True))
    return Fragment(padding.layout, values)


def store(m: Machine, op: tile.Access, pieces: Iterator[Piece], source: Fragment) -> None:
    is_writer = m.is_first_copy(copy_mask(source.layout))

    def store_atomically(at: Address, value: Value) -> Sequence[Value]:
        assert op.ordering != "weak"
        return m.emit(mir.AtomicStore(_pointer(m, at), op.ordering, op.scope, value)).results

    for piece in pieces:
        words = m.pack([source.values[offset] for offset in piece.offsets])
        guard = m.both(piece.guard, is_writer)
        if op.ordering == "weak":
            m.write(piece.address, words, guard)
        else:
            m.choose(guard, [], partial(store_atomically, piece.address, words[0]))


def update(
    m: Machine,
    op: tile.AtomicUpdate | tile.CompareExchange,
    pieces: Iterator[Piece],
    operands: Sequence[Fragment],
) -> Fragment:
    ordering = "relaxed" if op.ordering == "weak" else op.ordering

    def perform(at: Value, offset: int) -> Value:
        values = [operand.values[offset] for operand in operands]
        if isinstance(op, tile.CompareExchange):
            return m.value(mir.CompareExchange(at, ordering, op.scope, *map(m.bits, values)))
        value = values[0] if op.operation in ("fadd", "fsub") else m.bits(values[0])
        return m.value(mir.AtomicUpdate(at, ordering, op.scope, op.operation, value))

    zeros = filled(operands[0].layout, operands[0].registers, constant(operands[0].element, 0))
    return _each_once(m, pieces, zeros, perform, is_used=bool(op.old.users))


def filled(layout: Layout, registers: int, value: Value) -> Fragment:
    return Fragment(layout, dict.fromkeys(subsets(registers), value))


def _pointer(m: Machine, at: Address) -> Value:
    return m.offset(at.base, at.offset)


def _each_once(
    m: Machine,
    pieces: Iterator[Piece],
    otherwise: Fragment,
    perform: Callable[[Value, int], Value],
    is_used: bool = True,
) -> Fragment:
    """One thread accesses each element, and hands the result to those that hold its copies."""
    copies = copy_mask(otherwise.layout)
    is_first, values = m.is_first_copy(copies), {}

    def access(piece: Piece) -> Sequence[Value]:
        result = perform(_pointer(m, piece.address), piece.offsets[0])
        return [m.reinterpret(result, otherwise.element)]

    for piece in pieces:
        (offset,) = piece.offsets
        guard = m.both(piece.guard, is_first)
        (values[offset],) = m.choose(guard, [otherwise.values[offset]], partial(access, piece))
    result = Fragment(otherwise.layout, values)
    return through_shared(m, result, result.layout, is_first) if copies and is_used else result
