"""What the scalar ops give, as terms.

Invariant: a value's term is congruent to it modulo its type's range, and is reduced only where an
op looks at its magnitude. An `i1` is exactly 0 or 1. A pointer is exact: see `memory`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence

from oxidec.pliron_like.analysis.polynomials import Polynomial, number, plus, times
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import I1, PTR
from oxidec.pliron_like.core.values import constant
from oxidec.pliron_like.dialects import mir
from oxidec.simt.proof.conditions import Condition
from oxidec.simt.proof.constants import BIT_COUNTS
from oxidec.simt.proof.terms import Kind, Terms, constant_of, scaled, shifted

WIDE_XOR = "xor"
"""Names the function that stands for an exclusive or too wide to take bit by bit."""
POWER_OF_TWO = "power of two"

_MOST_PRODUCTS = 64
_HIGHEST_DEGREE = 4
_WIDEST_BITWISE = 12
_MOST_RUNS = 4
_BITWISE: dict[type[Op], Kind] = {mir.And: "and", mir.Or: "or", mir.Xor: "xor"}
BIT_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}


class Arithmetic:
    """At one point of a path, where the `given` conditions hold. They rule out most wrapping."""

    def __init__(self, terms: Terms, given: Sequence[Condition]) -> None:
        self.terms = terms
        self.given = given

    def fits(self, term: Polynomial, low: int, high: int) -> bool:
        least, most = self.terms.interval(term)
        if least < low or most > high:
            least, most = self.terms.bounds(term, self.given)
        return low <= least and most <= high

    def unsigned(self, term: Polynomial, bits: int) -> Polynomial:
        if self.fits(term, 0, (1 << bits) - 1):
            return term
        return self.terms.remainder(term, 1 << bits)

    def signed(self, term: Polynomial, bits: int) -> Polynomial:
        half = 1 << bits - 1
        if self.fits(term, -half, half - 1):
            return term
        if self.fits(reduced := self.unsigned(term, bits), 0, half - 1):
            return reduced
        return shifted(self.terms.remainder(shifted(term, half), 2 * half), -half)

    def truth(self, term: Polynomial) -> Condition:
        return self.terms.below({}, term)

    def results(self, op: Op, operands: list[Polynomial]) -> list[Polynomial]:
        """Of a pure op. What is not modelled is some function of its operands."""
        if isinstance(op, mir.WithOverflow):
            return self._with_overflow(op, *operands)
        result = self._result(op, operands)
        if result is None:
            return [
                self.terms.compound("apply", (op, position), operands, 0, value.type.mask)
                for position, value in enumerate(op.results)
            ]
        return [self.terms.remainder(result, 2) if op.results[0].type is I1 else result]

    def _result(self, op: Op, operands: list[Polynomial]) -> Polynomial | None:
        if isinstance(op, mir.IntegerBinary):
            return self._binary(op, *operands)
        if isinstance(op, mir.ICmp):
            return self.terms.bit(self._comparison(op, *operands))
        if isinstance(op, mir.Offset):
            return plus(operands[0], self.signed(operands[1], 64), op.scale)
        if isinstance(op, mir.Select):
            return self.terms.choice(self.truth(operands[0]), operands[1], operands[2])
        if isinstance(op, mir.Extend):
            read = self.signed if isinstance(op, mir.SignExtend) else self.unsigned
            return read(operands[0], op.source.type.bits)
        if isinstance(op, mir.ReverseBits):
            return self._reversed(operands[0], op.value.type.bits)
        if type(op) in BIT_COUNTS:
            return self._bit_count(op, operands[0])
        return operands[0] if isinstance(op, mir.Truncate) else None

    def _bit_count(self, op: Op, term: Polynomial) -> Polynomial:
        source = op.operands[0].type
        if (known := constant_of(term)) is not None:
            return number(BIT_COUNTS[type(op)](constant(source, known)))
        return self.terms.compound("apply", op, (term,), 0, source.bits)

    def _reversed(self, term: Polynomial, bits: int) -> Polynomial | None:
        width = min(self.terms.interval(term)[1].bit_length(), bits)
        if width > _WIDEST_BITWISE or not self.fits(term, 0, (1 << width) - 1):
            return None
        total: Polynomial = {}
        for bit in range(width):
            digit = self.terms.remainder(self.terms.quotient(term, 1 << bit), 2)
            total = plus(total, digit, 1 << bits - 1 - bit)
        return total

    def _comparison(self, op: mir.ICmp, left: Polynomial, right: Polynomial) -> Condition:
        if op.lhs.type is not PTR:
            read = self.signed if op.predicate[0] == "s" else self.unsigned
            left, right = read(left, op.lhs.type.bits), read(right, op.lhs.type.bits)
        relation, terms = op.predicate[-2:], self.terms
        if relation in ("eq", "ne"):
            equal = terms.equal(left, right)
            return equal if relation == "eq" else terms.logic.negated(equal)
        left, right = (left, right) if relation[0] == "l" else (right, left)
        return terms.below(left, right) if relation[1] == "t" else terms.at_most(left, right)

    def _binary(self, op: mir.IntegerBinary, a: Polynomial, b: Polynomial) -> Polynomial | None:
        bits, terms = op.value.type.bits, self.terms
        if isinstance(op, (mir.Add, mir.Sub)):
            return plus(a, b, 1 if isinstance(op, mir.Add) else -1)
        if isinstance(op, mir.Mul):
            return _product(a, b, bits)
        if isinstance(op, mir.Shl):
            return _product(a, self._power_of_two(b, bits), bits)
        if kind := _BITWISE.get(type(op)):
            return self._logical(kind, a, b) if bits == 1 else self._bitwise(kind, a, b, bits)
        is_signed = isinstance(op, (mir.SDiv, mir.SRem, mir.AShr, mir.SMin, mir.SMax))
        read = self.signed if is_signed else self.unsigned
        if isinstance(op, mir.Shift):
            return self._divide("quotient", read(a, bits), self._power_of_two(b, bits))
        a, b = read(a, bits), read(b, bits)
        if isinstance(op, mir.Division):
            return self._truncating("quotient" if "div" in op.op_name else "remainder", a, b)
        if isinstance(op, (mir.UMin, mir.SMin)):
            return terms.choice(terms.at_most(a, b), a, b)
        if isinstance(op, (mir.UMax, mir.SMax)):
            return terms.choice(terms.at_most(a, b), b, a)
        if isinstance(op, mir.USubSat):
            return terms.choice(terms.at_most(b, a), plus(a, b, -1), {})
        if isinstance(op, mir.UAddSat):
            total, most = plus(a, b), number(op.value.type.mask)
            return terms.choice(terms.at_most(total, most), total, most)
        return None

    def _power_of_two(self, amount: Polynomial, bits: int) -> Polynomial:
        amount = self.unsigned(amount, bits)
        if (known := constant_of(amount)) is not None:
            return number(1 << min(known, bits - 1))
        highest = min(max(self.terms.interval(amount)[1], 0), bits - 1)
        return self.terms.compound("apply", POWER_OF_TWO, (amount,), 1, 1 << highest)

    def _is_power_of_two(self, term: Polynomial, bits: int) -> bool:
        """Or else 0, where the one bit has been shifted out."""
        match list(term.items()):
            case [((atom,), factor)] if 0 < factor < 1 << bits and factor.bit_count() == 1:
                return self.terms.atoms[atom].detail == POWER_OF_TWO
        return False

    def _masked_by_power(self, term: Polynomial, mask: Polynomial, bits: int) -> Polynomial | None:
        """`x & (1 << n)`, and `x & ((1 << n) - 1)`."""
        if self._is_power_of_two(shifted(mask, 1), bits):
            return self._divide("remainder", self.unsigned(term, bits), shifted(mask, 1))
        if not self._is_power_of_two(mask, bits):
            return None
        above = self._divide("quotient", self.unsigned(term, bits), mask)
        assert above is not None
        return self.terms.choice(self.truth(self.terms.remainder(above, 2)), mask, {})

    def _truncating(self, kind: Kind, a: Polynomial, b: Polynomial) -> Polynomial | None:
        if self.terms.bounds(b, self.given)[0] < 0:
            return None
        if self.terms.bounds(a, self.given)[0] >= 0:
            return self._divide(kind, a, b)
        upward, downward = self._divide(kind, a, b), self._divide(kind, scaled(a, -1), b)
        if upward is None or downward is None:
            return None
        return self.terms.choice(self.terms.is_natural(a), upward, scaled(downward, -1))

    def _divide(self, kind: Kind, a: Polynomial, b: Polynomial) -> Polynomial | None:
        """Rounds down. Where `b` is not positive, which no thread does, it gives any value."""
        if (divisor := constant_of(b)) is not None:
            divide = self.terms.quotient if kind == "quotient" else self.terms.remainder
            return divide(a, divisor) if divisor > 0 else None
        low, high = self.terms.interval(a)
        if kind == "quotient":
            return self.terms.compound(kind, None, (a, b), min(low, 0), max(high, 0))
        return self.terms.compound(kind, None, (a, b), 0, max(self.terms.interval(b)[1] - 1, 0))

    def _logical(self, kind: Kind, a: Polynomial, b: Polynomial) -> Polynomial:
        logic, left, right = self.terms.logic, self.truth(a), self.truth(b)
        if kind == "xor":
            return self.terms.bit(logic.choose(left, logic.negated(right), right))
        return self.terms.bit((logic.both if kind == "and" else logic.either)(left, right))

    def _bitwise(self, kind: Kind, a: Polynomial, b: Polynomial, bits: int) -> Polynomial | None:
        a, b = (b, a) if constant_of(a) is not None else (a, b)
        if (mask := constant_of(b)) is not None:
            mask %= 1 << bits
            if (first := constant_of(a)) is not None:
                return number(BIT_OPERATORS[kind](first % (1 << bits), mask))
            if kind == "and":
                return self._masked(a, mask)
            is_narrow = self.fits(a, 0, (1 << _WIDEST_BITWISE) - 1) and not mask >> _WIDEST_BITWISE
            if not is_narrow or self.fits(a, 0, 1):
                return plus(shifted(a, mask), self._masked(a, mask), -1 if kind == "or" else -2)
        for term, other in ((a, b), (b, a)) if kind != "xor" else ():
            if (masked := self._masked_by_power(term, other, bits)) is not None:
                return masked if kind == "and" else plus(plus(a, b), masked, -1)
        a, b = self.unsigned(a, bits), self.unsigned(b, bits)
        (a_low, a_high), (b_low, b_high) = self.terms.interval(a), self.terms.interval(b)
        for low_part, high_part in ((a, b), (b, a)):
            step = min((c & -c for c in high_part.values()), default=1)
            if self.fits(low_part, 0, step - 1):
                return {} if kind == "and" else plus(a, b)
        width = max(a_high, b_high).bit_length()
        if width > _WIDEST_BITWISE or min(a_low, b_low) < 0:
            most = min(a_high, b_high) if kind == "and" else (1 << width) - 1
            return self.terms.compound("apply", kind, (a, b), 0, max(most, 1))
        return self.terms.compound(kind, width, (a, b), 0, (1 << width) - 1)

    def _masked(self, term: Polynomial, mask: int) -> Polynomial:
        """Takes each run of ones in `mask` by itself."""
        edges = mask ^ mask << 1
        ends = [bit for bit in range(edges.bit_length()) if edges >> bit & 1]
        if len(ends) > 2 * _MOST_RUNS:
            return self.terms.compound("apply", ("mask", mask), (term,), 0, mask)
        total: Polynomial = {}
        for start, end in zip(ends[::2], ends[1::2], strict=True):
            field = self.unsigned(self.terms.quotient(term, 1 << start), end - start)
            total = plus(total, field, 1 << start)
        return total

    def _with_overflow(
        self, op: mir.WithOverflow, a: Polynomial, b: Polynomial
    ) -> list[Polynomial]:
        bits, terms, is_signed = op.value.type.bits, self.terms, op.operation[0] == "s"
        read = self.signed if is_signed else self.unsigned
        a, b = read(a, bits), read(b, bits)
        name = op.operation[1:]
        exact = _product(a, b, None) if name == "mul" else plus(a, b, 1 if name == "add" else -1)
        if exact is None:
            return [terms.compound("apply", v, (a, b), 0, v.type.mask) for v in op.results]
        low = -is_signed << bits - 1
        fits = terms.within(exact, low, low + op.value.type.mask)
        return [exact, terms.bit(terms.logic.negated(fits))]


def _product(a: Polynomial, b: Polynomial, bits: int | None) -> Polynomial | None:
    """Modulo `2 ** bits`, if they are given."""
    if len(a) * len(b) > _MOST_PRODUCTS:
        return None
    product = times(a, b)
    if any(len(monomial) > _HIGHEST_DEGREE for monomial in product):
        return None
    if bits is None:
        return product
    half = 1 << bits - 1
    return {m: r for m, c in product.items() if (r := (c + half - 1) % (2 * half) - half + 1)}
