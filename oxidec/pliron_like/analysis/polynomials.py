"""Integers as polynomials in the values that cannot be taken apart, which are called atoms.

A monomial is a sorted tuple of atoms' numbers, and the empty one holds the constant term. No
coefficient is zero. Polynomials are never changed in place.
"""

from __future__ import annotations

from oxidec.pliron_like.core.values import Constant, Value
from oxidec.pliron_like.dialects import mir

Monomial = tuple[int, ...]
Polynomial = dict[Monomial, int]

_MOST_TERMS = 24
_HIGHEST_DEGREE = 4


def number(value: int) -> Polynomial:
    return {(): value} if value else {}


def plus(left: Polynomial, right: Polynomial, factor: int = 1) -> Polynomial:
    """`left + factor * right`."""
    total = dict(left)
    for monomial, coefficient in right.items():
        if summed := total.get(monomial, 0) + factor * coefficient:
            total[monomial] = summed
        else:
            total.pop(monomial, None)
    return total


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    total: Polynomial = {}
    for monomial, factor in left.items():
        total = plus(total, {tuple(sorted(monomial + m)): c for m, c in right.items()}, factor)
    return total


class Polynomials:
    """Gives each value a polynomial that is congruent to it, modulo its type's range."""

    def __init__(self) -> None:
        self.atoms: list[Value] = []
        self._numbers: dict[Value, int] = {}
        self._known: dict[Value, Polynomial] = {}

    def atom(self, value: Value) -> Polynomial:
        if value not in self._numbers:
            self._numbers[value] = len(self.atoms)
            self.atoms.append(value)
        return {(self._numbers[value],): 1}

    def of(self, value: Value) -> Polynomial:
        if isinstance(value, Constant):
            return self.reduced(number(value.signed))
        if value not in self._known:
            found = self._expand(value)
            if found is None or _is_unwieldy(found):
                found = self.atom(value)
            self._known[value] = self.reduced(found)
        return self._known[value]

    def reduced(self, polynomial: Polynomial) -> Polynomial:
        return polynomial

    def extended(self, op: mir.Extend) -> Polynomial | None:
        """Widening ends a congruence, so in general its result is an atom."""
        return None

    def _expand(self, value: Value) -> Polynomial | None:
        op = value.producer
        if isinstance(op, (mir.Add, mir.Sub)):
            return plus(self.of(op.lhs), self.of(op.rhs), 1 if isinstance(op, mir.Add) else -1)
        if isinstance(op, mir.Mul):
            return times(self.of(op.lhs), self.of(op.rhs))
        if isinstance(op, mir.Shl) and isinstance(op.rhs, Constant):
            return plus({}, self.of(op.lhs), 1 << min(op.rhs.bits, op.rhs.type.bits))
        if isinstance(op, mir.Truncate):
            return self.of(op.source)
        return self.extended(op) if isinstance(op, mir.Extend) else None


class Residues(Polynomials):
    """Of values at least `bits` wide, modulo `2 ** bits`: casts among those change nothing."""

    def __init__(self, bits: int) -> None:
        super().__init__()
        self.bits = bits

    def reduced(self, polynomial: Polynomial) -> Polynomial:
        half = 1 << self.bits - 1
        return {m: r for m, c in polynomial.items() if (r := (c + half) % (2 * half) - half)}

    def extended(self, op: mir.Extend) -> Polynomial | None:
        return self.of(op.source) if op.source.type.bits >= self.bits else None


def _is_unwieldy(polynomial: Polynomial) -> bool:
    return len(polynomial) > _MOST_TERMS or any(
        len(monomial) > _HIGHEST_DEGREE or coefficient.bit_length() > 128
        for monomial, coefficient in polynomial.items()
    )
