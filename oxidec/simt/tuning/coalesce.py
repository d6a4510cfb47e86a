"""Joins a block's neighbouring accesses to a parameter into accesses of up to 16 bytes.

No byte is touched that was not before. Loads move up to the first of their group, and stores down
to the last, past nothing that could tell. The alignment that this needs is asked of the launcher.

In a fast entry an index into a slice is below 2^31, so it is enough to know it modulo 2^32. That
is what shows `(i + 1) as usize` to be next to `i as usize`, though `i + 1` might wrap.
"""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.pliron_like.analysis.polynomials import Polynomial, plus
from oxidec.pliron_like.analysis.ranges import Ranges
from oxidec.pliron_like.core.ir import Block, Op
from oxidec.pliron_like.core.types import I1, I8, Type, integer_type
from oxidec.pliron_like.core.values import Constant, Value
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.simt.tuning.promises import Divisibility, Promises, Signature
from oxidec.support.node import Node

WIDEST = 16
_FARTHEST = 2**20

Access = mir.Load | mir.Store


class Address(Node):
    """`root + variable + offset` bytes. The atoms are those of the residues of `bits`."""

    root: Value
    variable: Polynomial
    offset: int
    bits: int

    def identity(self) -> tuple[object, ...]:
        """Equal for two addresses only if their offsets tell their distance."""
        return self.root, self.bits, *sorted(self.variable.items())


def root_of(address: Value) -> Value:
    while isinstance(address.producer, mir.Offset):
        address = address.producer.base
    return address


def type_of(access: Access) -> Type:
    return access.type if isinstance(access, mir.Load) else access.value.type


class Addresses:
    def __init__(self, kernel: gpu.Kernel, signature: Signature) -> None:
        self._kernel, self._signature = kernel, signature
        self.divisibility = Divisibility(kernel, len(kernel.descriptions), Ranges(kernel).counters)

    def of(self, op: Op) -> Address | None:
        """For a plain access of a number through a pointer parameter."""
        if not isinstance(op, Access) or op.volatile or type_of(op).kind == "pointer":
            return None
        steps, root = [], op.address
        while isinstance(step := root.producer, mir.Offset):
            steps.append(step)
            root = step.base
        position = self.divisibility.positions.get(root)
        if position is None or self._kernel.descriptions[position].kind == "aggregate":
            return None
        offset = sum(s.index.signed * s.scale for s in steps if isinstance(s.index, Constant))
        steps = [step for step in steps if not isinstance(step.index, Constant)]
        unit = self._signature.element_bytes.get(position, 0)
        bits = 32 if unit and not any(step.scale % unit for step in steps) else 64
        unit, residues = unit if bits == 32 else 1, self.divisibility.residues[bits]
        index: Polynomial = {}
        for step in steps:
            index = plus(index, residues.of(step.index), step.scale // unit)
        variable = plus({}, residues.reduced(index), unit)
        offset += variable.pop((), 0)
        is_usable = abs(offset) < _FARTHEST and type_of(op).size < WIDEST
        return Address(root, variable, offset, bits) if is_usable else None

    def are_apart(self, first: Value, second: Value) -> bool:
        """Whether two roots cannot overlap. The launch has checked that of exclusive memory."""
        kinds = [self._kind(root) for root in (first, second)]
        return first is not second and None not in kinds and bool({"exclusive", "own"} & {*kinds})

    def _kind(self, root: Value) -> str | None:
        op, position = root.producer, self.divisibility.positions.get(root)
        if position is not None:
            kind = self._kernel.descriptions[position].kind
            return None if kind == "raw" else kind
        is_shared = isinstance(op, mir.AddressOf) and getattr(op.symbol, "is_shared", False)
        return "own" if is_shared or isinstance(op, mir.Slot) else None


class _Group(Node):
    """Accesses of one size and direction, at fixed distances from each other."""

    address: Address
    members: list[tuple[Access, int]]
    written: set[int]
    """The offsets of the bytes that have been stored since its first member."""

    @property
    def is_of_loads(self) -> bool:
        return isinstance(self.members[0][0], mir.Load)


def coalesce(kernel: gpu.Kernel, signature: Signature, promises: Promises) -> int:
    """Returns how many wide accesses it has made."""
    addresses = Addresses(kernel, signature)
    groups = [group for block in kernel.body.blocks for group in _groups(block, addresses)]
    plans = [(g, _plan(g, addresses, promises)) for g in groups if len(g.members) > 1]
    for group, pieces in plans:
        (_load if group.is_of_loads else _store)(group, pieces)
    return sum(len(piece) > 1 for _, pieces in plans for piece in pieces)


def _groups(block: Block, addresses: Addresses) -> Iterator[_Group]:
    open_groups: dict[tuple[object, ...], _Group] = {}
    for op in block:
        if not isinstance(op, Access) or op.volatile:
            if not (op.is_removable() or isinstance(op, mir.Assume)):
                yield from open_groups.values()
                open_groups = {}
            continue
        address, size = addresses.of(op), type_of(op).size
        key = address and (type(op), size, address.offset % size, *address.identity())
        for other, group in list(open_groups.items()):
            if not _may_go_on(group, op, address, other == key, addresses):
                yield open_groups.pop(other)
        if address and key:
            group = open_groups.setdefault(key, _Group(address, [], set()))
            group.members.append((op, address.offset))
            if isinstance(op, mir.Store):
                group.written.update(range(address.offset, address.offset + size))
                # Its earlier members will move down to here, which later loads must not pass.
                for reads in open_groups.values():
                    if reads.is_of_loads and reads.address.identity() == address.identity():
                        reads.written |= group.written
    yield from open_groups.values()


def _may_go_on(
    group: _Group, op: Access, address: Address | None, is_member: bool, addresses: Addresses
) -> bool:
    """Whether a group can stay open past `op`."""
    op_reads = isinstance(op, mir.Load)
    if address is None or address.identity() != group.address.identity():
        return (group.is_of_loads and op_reads) or addresses.are_apart(
            group.address.root, root_of(op.address)
        )
    touched = range(address.offset, address.offset + type_of(op).size)
    # A load that joins must move above the stores so far; stores must move below any other op.
    return is_member != group.is_of_loads or group.written.isdisjoint(touched)


def _plan(group: _Group, addresses: Addresses, promises: Promises) -> list[range]:
    """The offsets that each access will cover."""
    size, address = type_of(group.members[0][0]).size, group.address
    offsets = {offset for _, offset in group.members}
    widest = WIDEST
    while True:
        pieces = _cover(offsets, size, widest)
        if (widest := size * max(map(len, pieces))) == size:
            return pieces
        demands = addresses.divisibility.of_polynomial(address.variable, address.bits, widest)
        if demands is not None:
            promises.demand(demands)
            promises.demand({addresses.divisibility.positions[address.root]: widest})
            return pieces
        widest //= 2


def _cover(offsets: set[int], size: int, widest: int) -> list[range]:
    pieces: list[range] = []
    for start in sorted(offsets):
        if pieces and start in pieces[-1]:
            continue
        width = widest
        while width > size and (
            start % width or not offsets >= {*range(start, start + width, size)}
        ):
            width //= 2
        pieces.append(range(start, start + width, size))
    return pieces


def _place(b: mir.FunctionBuilder, group: _Group, piece: range) -> tuple[Value, int]:
    """A piece's address and alignment."""
    leader, at = group.members[0]
    align = len(piece) * piece.step if len(piece) > 1 else min(op.align for op, _ in group.members)
    return b.offset(leader.address, piece.start - at), align


def _convert(b: mir.FunctionBuilder, value: Value, type: Type) -> Value:
    return b.resize(value, type) if I1 in (value.type, type) else b.bitcast(value, type)


def _element(group: _Group) -> Type:
    type = type_of(group.members[0][0])
    return I8 if type is I1 else type


def _load(group: _Group, pieces: list[range]) -> None:
    b, element = mir.FunctionBuilder.before(group.members[0][0]), _element(group)
    loaded: dict[int, Value] = {}
    for piece in pieces:
        if len(piece) == 1:
            loaded[piece.start] = b.load(element, *_place(b, group, piece))
        else:
            whole = b.load(integer_type(len(piece) * element.bits), *_place(b, group, piece))
            parts = b.emit(mir.Split(whole, (element,) * len(piece))).results
            loaded.update(zip(piece, parts, strict=True))
    for op, offset in reversed(group.members):
        op.replace_with([_convert(b, loaded[offset], type_of(op))])


def _store(group: _Group, pieces: list[range]) -> None:
    b, element = mir.FunctionBuilder.before(group.members[-1][0]), _element(group)
    stored = {offset: op.operands[1] for op, offset in group.members}
    for piece in pieces:
        parts = [_convert(b, stored[offset], element) for offset in piece]
        if len(parts) > 1:
            parts = [b.value(mir.Join(integer_type(len(piece) * element.bits), parts))]
        address, align = _place(b, group, piece)
        b.store(address, parts[0], align)
    for op, _ in group.members:
        op.erase()
