"""Conversions between floats and 128-bit integers, in terms of 64-bit ones.

LLVM would call a run-time library for them, and a GPU has none.
"""

from __future__ import annotations

from oxidec.pliron_like.core.types import F32, F64, I64, I128, Type, integer_type
from oxidec.pliron_like.core.values import Value, constant, float_constant
from oxidec.pliron_like.dialects import mir

_FRACTION_BITS_AND_BIAS = {F32: (23, 127), F64: (52, 1023)}


def integer_to_float(b: mir.FunctionBuilder, op: mir.IntegerToFloat) -> Value:
    if op.type not in (F32, F64):
        return b.value(mir.FloatCast(b.value(type(op)(op.source, F64)), op.type))
    if isinstance(op, mir.UnsignedToFloat):
        return _magnitude_to_float(b, op.source, op.type)
    is_negative = b.value(mir.ICmp("slt", op.source, constant(I128, 0)))
    number = _magnitude_to_float(b, _negated_if(b, is_negative, op.source), op.type)
    return b.value(mir.Select(is_negative, b.value(mir.FNeg(number)), number))


def float_to_integer(b: mir.FunctionBuilder, op: mir.FloatToInteger) -> Value:
    number = op.source if op.source.type is F64 else b.value(mir.FloatCast(op.source, F64))
    if isinstance(op, mir.FloatToUnsigned):
        return _float_to_magnitude(b, number)
    is_negative = b.value(mir.FCmp("olt", number, float_constant(F64, 0.0)))
    largest = b.value(mir.Add(constant(I128, 2**127 - 1), b.resize(is_negative, I128)))
    magnitude = _float_to_magnitude(b, b.value(mir.FAbs(number)))
    return _negated_if(b, is_negative, b.value(mir.UMin(magnitude, largest)))


def _negated_if(b: mir.FunctionBuilder, condition: Value, value: Value) -> Value:
    return b.value(mir.Select(condition, b.value(mir.Sub(constant(I128, 0), value)), value))


def _magnitude_to_float(b: mir.FunctionBuilder, magnitude: Value, type: Type) -> Value:
    """Keeps the top 64 bits, the lowest of them set if any below was, so it rounds only once."""
    dropped = b.value(mir.USubSat(constant(I128, 64), b.value(mir.LeadingZeros(magnitude))))
    top = b.value(mir.LShr(magnitude, dropped))
    is_inexact = b.value(mir.ICmp("ne", b.value(mir.Shl(top, dropped)), magnitude))
    sticky = b.value(mir.Or(b.resize(top, I64), b.resize(is_inexact, I64)))
    bits = integer_type(type.bits)
    fraction_bits, bias = _FRACTION_BITS_AND_BIAS[type]
    exponent = b.value(mir.Add(b.resize(dropped, bits), constant(bits, bias)))
    scale = b.bitcast(b.value(mir.Shl(exponent, constant(bits, fraction_bits))), type)
    return b.value(mir.FMul(b.value(mir.UnsignedToFloat(sticky, type)), scale))


def _float_to_magnitude(b: mir.FunctionBuilder, number: Value) -> Value:
    scaled = b.value(mir.FMul(number, float_constant(F64, 2.0**-64)))
    high = b.value(mir.FloatToUnsigned(scaled, I64))
    taken = b.value(mir.FMul(b.value(mir.UnsignedToFloat(high, F64)), float_constant(F64, 2.0**64)))
    low = b.value(mir.FloatToUnsigned(b.value(mir.FSub(number, taken)), I64))
    shifted = b.value(mir.Shl(b.resize(high, I128), constant(I128, 64)))
    joined = b.value(mir.Or(shifted, b.resize(low, I128)))
    is_too_large = b.value(mir.FCmp("oge", number, float_constant(F64, 2.0**128)))
    return b.value(mir.Select(is_too_large, constant(I128, -1), joined))
