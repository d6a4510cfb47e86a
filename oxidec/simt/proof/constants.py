"""What reads of constant tables, and counts of a constant's bits, give."""

from __future__ import annotations

from collections.abc import Callable
from math import gcd

from oxidec.pliron_like.analysis.polynomials import Polynomial, number
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import Type
from oxidec.pliron_like.core.values import Constant
from oxidec.pliron_like.dialects import mir
from oxidec.simt.proof.terms import Terms

BIT_COUNTS: dict[type[Op], Callable[[Constant], int]] = {
    mir.CountOnes: lambda a: a.bits.bit_count(),
    mir.LeadingZeros: lambda a: a.type.bits - a.bits.bit_length(),
    mir.TrailingZeros: lambda a: (~a.bits & a.bits - 1 & a.type.mask).bit_count(),
}
_MOST_ENTRIES = 256


def entry_at(table: mir.Global, offset: int, type: Type) -> int | None:
    if table.never_changes and not table.relocations and 0 <= offset <= table.size - type.size:
        return int.from_bytes(table.data[offset : offset + type.size], "little") & type.mask
    return None


def constant_entry(
    terms: Terms, table: mir.Global, offset: Polynomial, type: Type
) -> Polynomial | None:
    """A choice among the entries that `offset` may name, by bisection."""
    step = gcd(*(coefficient for monomial, coefficient in offset.items() if monomial)) or 1
    low, high = terms.interval(offset)
    low = max(low, 0)
    offsets = range(
        low + (offset.get((), 0) - low) % step, min(high, table.size - type.size) + 1, step
    )
    if type.kind != "integer" or not 0 < len(offsets) <= _MOST_ENTRIES:
        return None

    def among(offsets: range) -> Polynomial:
        if not (half := len(offsets) // 2):
            return number(entry_at(table, offsets[0], type) or 0)
        is_early = terms.below(offset, number(offsets[half]))
        return terms.choice(is_early, among(offsets[:half]), among(offsets[half:]))

    return None if entry_at(table, offsets[0], type) is None else among(offsets)
