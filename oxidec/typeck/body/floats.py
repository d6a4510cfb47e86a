"""Decimal text to IEEE 754 bits, rounded once, to nearest with ties to even."""

from __future__ import annotations

import struct

_FRACTION_BITS = {16: 10, 32: 23, 64: 52}


def float_bits(text: str, width: int) -> int:
    """The bits of the non-negative literal `text` as a float `width` bits wide."""
    as_double = float(text)
    if width == 64:
        return int.from_bytes(struct.pack("<d", as_double), "little")
    # A double settles the extremes, so that a huge exponent never becomes a huge integer.
    if as_double < 1e-60:
        return 0
    if as_double > 1e60:
        return infinity_bits(width)
    return _round_ratio(*_exact_ratio(text), width)


def infinity_bits(width: int) -> int:
    return (1 << width - 1) - (1 << _FRACTION_BITS[width])


def _exact_ratio(text: str) -> tuple[int, int]:
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = (whole + fraction).lstrip("0")
    scale = int(exponent or "0") - len(fraction)
    # Past a few hundred digits, all that matters is whether any is not zero.
    kept, dropped = digits[:400], digits[400:]
    if dropped:
        kept += "1" if dropped.strip("0") else "0"
        scale += len(dropped) - 1
    return (int(kept) * 10**scale, 1) if scale >= 0 else (int(kept), 10**-scale)


def _round_ratio(numerator: int, denominator: int, width: int) -> int:
    fraction_bits = _FRACTION_BITS[width]
    bias = (1 << width - fraction_bits - 2) - 1
    exponent = numerator.bit_length() - denominator.bit_length()
    if numerator << max(-exponent, 0) < denominator << max(exponent, 0):
        exponent -= 1
    exponent = max(exponent, 1 - bias)
    shift = fraction_bits - exponent
    numerator <<= max(shift, 0)
    denominator <<= max(-shift, 0)
    significand, remainder = divmod(numerator, denominator)
    if 2 * remainder + (significand & 1) > denominator:
        significand += 1
    # The hidden bit adds one to the exponent field, which also makes subnormals and carries right.
    return min((exponent + bias - 1 << fraction_bits) + significand, infinity_bits(width))
