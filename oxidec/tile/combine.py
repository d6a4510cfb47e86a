"""Reductions, scans and sub-tiles, in whatever layout the source has.

Each works one bit of the axis at a time. A bit that tells threads apart is first brought into the
registers, which leaves those threads with copies. Copies always agree bit for bit, since a scalar
taken from them may decide a branch.
"""

from __future__ import annotations

from collections.abc import Callable

from oxidec.pliron_like.core.values import TRUE, Value
from oxidec.tile.emit.machine import Machine
from oxidec.tile.exchange import convert, select_registers, through_shared
from oxidec.tile.layout import LANE_BITS, Fragment, bits_of, copy_mask, without

Combiner = Callable[[Value, Value], Value]


def reduce(m: Machine, source: Fragment, axis: int, combine: Combiner, in_order: bool) -> Fragment:
    """The bits of `axis` are gone from the result, and the others have not moved."""
    if in_order:
        for bit in bits_of(axis):
            source = _fold(_gather(m, source, bit), bit, combine)
        return source
    own = axis & source.registers
    if not own:
        # A lane would fuse the multiply that made its own term, but not its partner's.
        own = next((bit for bit in source.layout[:LANE_BITS] if bit & axis), 0)
    source = _fold(_gather(m, source, own), own, combine)
    for position, bit in enumerate(source.layout[:LANE_BITS]):
        if bit & axis:
            partner = m.xor(m.both(m.team.thread, 31), 1 << position)
            values = {at: combine(v, m.shuffle(v, partner)) for at, v in source.values.items()}
            source = Fragment(without(source.layout, bit), values)
    across_warps = axis & sum(source.layout)
    return _fold(_gather(m, source, across_warps), across_warps, combine)


def scan(m: Machine, source: Fragment, axis: int, combine: Combiner, is_reversed: bool) -> Fragment:
    """After each bit, `totals` has the total of each run so far, and `values` its prefixes."""
    values, totals = source.values, source
    for bit in bits_of(axis):
        totals = _gather(m, totals, bit)
        first = bit if is_reversed else 0
        done = axis & (2 * bit - 1)
        is_later: Value = TRUE
        if bit in source.layout:
            own = m.both(m.team.thread, 1 << source.layout.index(bit))
            is_later = m.compare("eq" if is_reversed else "ne", own, 0)
        values = {
            at: m.select(is_later, combine(totals.values[at & ~done | first], value), value)
            if bit in source.layout or at & bit != first
            else value
            for at, value in values.items()
        }
        totals = _fold(totals, bit, (lambda a, b: combine(b, a)) if is_reversed else combine)
    return Fragment(source.layout, values)


def pick(m: Machine, source: Fragment, choices: dict[int, Value]) -> Fragment:
    """The elements whose position has each bit of `choices` just if its condition holds."""
    own = {bit: is_set for bit, is_set in choices.items() if bit not in source.layout}
    part = select_registers(m, source, without(source.layout, sum(choices)), own)
    if len(own) == len(choices):
        return part
    is_holder = m.is_first_copy(copy_mask(source.layout))
    for position, bit in enumerate(source.layout):
        if bit in choices:
            has_bit = m.has_bit(m.team.thread, 1 << position)
            is_holder = m.both(is_holder, m.compare("eq", has_bit, choices[bit]))
    return through_shared(m, part, part.layout, is_holder)


def _gather(m: Machine, source: Fragment, mask: int) -> Fragment:
    return convert(m, source, without(source.layout, mask))


def _fold(source: Fragment, mask: int, combine: Combiner) -> Fragment:
    values = source.values
    for bit in bits_of(mask):
        values = {at: combine(v, values[at | bit]) for at, v in values.items() if not at & bit}
    return Fragment(source.layout, values)
