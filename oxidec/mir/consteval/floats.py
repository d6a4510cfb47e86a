"""IEEE 754 arithmetic on bit patterns, for 16, 32 and 64 bits.

Narrow operations are done in double precision and rounded again. For the basic operations that
equals rounding once, because a double has more than twice their precision.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from struct import Struct

_FORMATS = {16: Struct("<e"), 32: Struct("<f"), 64: Struct("<d")}
_PRECISION = {16: 11, 32: 24, 64: 53}


def sign_bit(width: int) -> int:
    return 1 << width - 1


def decode(bits: int, width: int) -> float:
    value: float = _FORMATS[width].unpack(bits.to_bytes(width // 8, "little"))[0]
    return value


def encode(value: float, width: int) -> int:
    """Rounds to nearest, ties to even. Every NaN becomes the positive quiet one."""
    if value != value:
        return sign_bit(width) - (1 << _PRECISION[width] - 2)
    try:
        packed = _FORMATS[width].pack(value)
    except OverflowError:
        packed = _FORMATS[width].pack(math.copysign(math.inf, value))
    return int.from_bytes(packed, "little")


def from_ratio(numerator: int, denominator: int, width: int) -> int:
    """Rounds an exact value once. `denominator` is a power of two."""
    precision = _PRECISION[width]
    least_exponent = 3 - (1 << width - precision - 1) - precision
    magnitude, exponent = abs(numerator), 1 - denominator.bit_length()
    excess = max(magnitude.bit_length() - precision, least_exponent - exponent)
    if excess > 0:
        kept, dropped = divmod(magnitude, 1 << excess)
        half = 1 << excess - 1
        magnitude = kept + (dropped > half or (dropped == half and kept & 1))
        exponent += excess
    try:
        value = math.ldexp(magnitude, exponent)
    except OverflowError:
        value = math.inf
    return encode(-value if numerator < 0 else value, width)


def to_int(bits: int, width: int, least: int, greatest: int) -> int:
    """Truncates and saturates, as `as` does."""
    value = decode(bits, width)
    return 0 if value != value else int(max(least, min(greatest, value)))


def _divide(left: float, right: float) -> float:
    if right != 0:
        return left / right
    return left * math.copysign(math.inf, right)


def _remainder(left: float, right: float) -> float:
    return math.nan if right == 0 or math.isinf(left) else math.fmod(left, right)


ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": _remainder,
}
