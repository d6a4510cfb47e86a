"""Patterns as constructors applied to fields, and scalars as ranges of integers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from oxidec.diagnostics.span import Span
from oxidec.support.node import Node
from oxidec.typeck import thir
from oxidec.typeck.ty import BOOL, CHAR, Float, Int, Ty

_MANTISSA_BITS = {16: 10, 32: 23, 64: 52}

Range = tuple[int, int]
"""Both ends are included."""


class Pattern(Node):
    """`head` depends on `kind`:

    - "wild" and "or" have none; the `fields` of "or" are its alternatives;
    - "fields": the variant's index, or 0, and the position of each of `fields`;
    - "deref" has one field, and "string" has the bytes;
    - "range": a `Range` of ordinals, which for a constant has one member;
    - "slice": the number of `fields` before the `..`, or `None` if there is no `..`.
    """

    kind: str
    head: Any
    fields: Sequence[Pattern]
    span: Span | None


WILDCARD = Pattern("wild", None, (), None)


def deconstruct(pattern: thir.Pat) -> Pattern:
    span, ty = pattern.span, pattern.ty
    if type(pattern) is thir.BindingPat and pattern.subpattern is not None:
        return deconstruct(pattern.subpattern)
    if type(pattern) is thir.FieldsPat:
        head = (pattern.variant or 0, [index for index, _ in pattern.fields])
        return Pattern("fields", head, [deconstruct(field) for _, field in pattern.fields], span)
    if type(pattern) is thir.DerefPat:
        return Pattern("deref", None, [deconstruct(pattern.inner)], span)
    if type(pattern) is thir.OrPat:
        return Pattern("or", None, [deconstruct(each) for each in pattern.alternatives], span)
    if type(pattern) is thir.SlicePat:
        before = None if pattern.rest is None else len(pattern.prefix)
        elements = [deconstruct(each) for each in pattern.prefix + pattern.suffix]
        return Pattern("slice", before, elements, span)
    if type(pattern) is thir.ConstPat:
        value = _literal(pattern.value)
        if isinstance(value, bytes):
            return Pattern("string", value, (), span)
        return Pattern("range", (ordinal(value, ty),) * 2, (), span)
    if type(pattern) is thir.RangePat:
        return Pattern("range", _range_of(pattern), (), span)
    return Pattern("wild", None, (), span)


def _literal(value: thir.Expr) -> int | bytes:
    assert type(value) is thir.Literal
    return value.value


def _range_of(pattern: thir.RangePat) -> Range:
    values = value_ranges(pattern.ty)
    low, high = values[0][0], values[-1][1]
    if pattern.low is not None:
        low = ordinal(int(_literal(pattern.low)), pattern.ty)
    if pattern.high is not None:
        high = ordinal(int(_literal(pattern.high)), pattern.ty) - (not pattern.is_inclusive)
    return low, high


def ordinal(value: int, ty: Ty) -> int:
    """An integer that sorts as the value does. Both zeros of a float give 0."""
    if type(ty) is Float and value >> ty.bits - 1:
        return (1 << ty.bits - 1) - value
    return int(value)


def _infinity(ty: Float) -> int:
    return (1 << ty.bits - 1) - (1 << _MANTISSA_BITS[ty.bits])


def is_nan(bits: int, ty: Float) -> bool:
    return abs(ordinal(bits, ty)) > _infinity(ty)


def type_bounds(ty: Ty) -> Range:
    if type(ty) is Int:
        return ty.min, ty.max
    if type(ty) is Float:
        return -_infinity(ty), _infinity(ty)
    return (0, 1) if ty is BOOL else (0, 0x10FFFF)


def value_ranges(ty: Ty) -> list[Range]:
    """What patterns must cover. The width of `usize` is not theirs to assume, so it has one value
    more at each end that may move, which only an open range reaches."""
    if ty is CHAR:
        return [(0, 0xD7FF), (0xE000, 0x10FFFF)]
    low, high = type_bounds(ty)
    if type(ty) is Int and ty.head[0].endswith("size"):
        return [(low - ty.is_signed, high + 1)]
    return [(low, high)]
