"""Changes a tile's layout: by selecting within a thread, by shuffles, or through shared memory."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.pliron_like.core.values import Value
from oxidec.tile import shared
from oxidec.tile.emit.machine import Machine
from oxidec.tile.layout import (
    LANE_BITS,
    VECTOR_BYTES,
    BitMap,
    Fragment,
    Layout,
    apply,
    bits_of,
    combinations,
    copy_mask,
    log2,
    subsets,
)

_MOST_SHUFFLES = 32
"""Beyond this many for each thread, vectors through shared memory are cheaper."""


def convert(m: Machine, source: Fragment, layout: Layout) -> Fragment:
    if source.layout == layout:
        return source
    stays = [old in (0, new) for old, new in zip(source.layout, layout, strict=True)]
    if all(stays):
        return select_registers(m, source, layout, _thread_choices(m, layout, source.registers))
    shuffles = len(subsets(_registers_after(source, layout) | sum(layout) & source.registers))
    if all(stays[LANE_BITS:]) and shuffles <= _MOST_SHUFFLES:
        return _shuffle(m, source, layout)
    return through_shared(m, source, layout, m.is_first_copy(copy_mask(source.layout)))


def select_registers(
    m: Machine, source: Fragment, layout: Layout, choices: dict[int, Value]
) -> Fragment:
    """Keeps, for each bit of `choices`, the registers that have it or those that lack it."""
    values = source.values
    for bit, is_set in choices.items():
        kept = [offset for offset in values if not offset & bit]
        values = {at: m.select(is_set, values[at | bit], values[at]) for at in kept}
    return Fragment(layout, values)


def _thread_choices(m: Machine, layout: Layout, mask: int) -> dict[int, Value]:
    return {bit: m.has_bit(m.team.thread, 1 << n) for n, bit in enumerate(layout) if bit & mask}


def _registers_after(source: Fragment, layout: Layout) -> int:
    return (source.registers | sum(source.layout)) & ~sum(layout)


def _shuffle(m: Machine, source: Fragment, layout: Layout) -> Fragment:
    """A lane cannot say which register it wants, so it fetches all that it might."""
    lane_of = {bit: 1 << n for n, bit in enumerate(source.layout[:LANE_BITS]) if bit}
    lane = m.spread(m.team.thread, [lane_of.get(bit, 0) for bit in layout])
    fetched = {
        at: m.shuffle(source.values[at & source.registers], m.xor(lane, apply(lane_of, at)))
        for at in subsets(_registers_after(source, layout) | source.registers)
    }
    choices = _thread_choices(m, layout, source.registers)
    return select_registers(m, Fragment(layout, fetched), layout, choices)


def through_shared(m: Machine, source: Fragment, layout: Layout, is_writer: Value) -> Fragment:
    """Of the threads that hold copies, exactly one is the writer."""
    size, registers = source.element.size, _registers_after(source, layout)
    moved = source.registers | sum(source.layout)
    rounds = []
    for bit in reversed(bits_of(source.registers & registers)):
        if size << moved.bit_count() > m.team.scratch_limit:
            rounds.append(bit)
            moved ^= bit
    offsets = _conflict_free(moved, source.layout, layout, size)
    values: dict[int, Value] = {}
    for fixed in combinations(rounds):
        tile = shared.SharedTile(m.claim_scratch(size << len(offsets)), source.element, offsets)
        part = {at: source.values[at | fixed] for at in subsets(source.registers & moved)}
        shared.write(m, tile, Fragment(source.layout, part), is_writer)
        m.sync()
        values |= shared.read(m, tile, layout, bits_of(registers & moved), fixed)
    return Fragment(layout, values)


def _conflict_free(mask: int, writer: Layout, reader: Layout, size: int) -> BitMap:
    """A vector comes first, then the writer's lanes across the banks. The reader's flip those."""
    vector = _vector(bits_of(mask), writer, reader)[: log2(VECTOR_BYTES // size)]
    banks = log2(shared.BANK_BYTES // size) - len(vector)
    writing, reading = (
        [bit for bit in layout[:LANE_BITS] if bit and bit not in vector][:banks]
        for layout in (writer, reader)
    )
    order = list(dict.fromkeys([*vector, *writing, *reading, *bits_of(mask)]))
    offsets = dict(shared.packed(order, size))
    across = order[len(vector) : len(vector) + banks]
    unused = [bit for bit in across if bit not in reading]
    for bit, bank in zip([bit for bit in reading if bit not in across], unused, strict=False):
        offsets[bit] ^= offsets[bank]
    return offsets


def _vector(bits: Sequence[int], writer: Layout, reader: Layout) -> list[int]:
    """Bits along which one side can move a vector without scattering the other's accesses."""
    common = [bit for bit in bits if bit not in writer and bit not in reader]
    near_lanes = [bit for bit in writer[:2] if bit and bit not in reader]
    near_lanes += [bit for bit in reader[:2] if bit and bit not in writer]
    gathered = [bit for bit in writer[LANE_BITS:] if bit and bit not in reader]
    return sorted(common + near_lanes) + gathered
