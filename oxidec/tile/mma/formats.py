"""The formats of a product's inputs, and exact conversions from them to wider ones."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from oxidec.diagnostics.span import NO_SPAN
from oxidec.pliron_like.core.ir import Module
from oxidec.pliron_like.core.types import BF16, F16, F32, F64, I8, I16, I32, Type
from oxidec.pliron_like.core.values import Value, constant, float_constant
from oxidec.pliron_like.dialects import mir, tile
from oxidec.tile.emit.scalars import ScalarBuilder

ELEMENTS: dict[tile.MmaFormat, Type] = {
    "f16": F16,
    "bf16": BF16,
    "tf32": F32,
    "f32": F32,
    "f64": F64,
    "i8": I8,
    "u8": I8,
    "e4m3": I8,
    "e5m2": I8,
}
FP8 = ("e4m3", "e5m2")
_TF32_BITS = 0xFFFF_E000


def sum_type(format: tile.MmaFormat) -> Type:
    return {"f64": F64, "i8": I32, "u8": I32}.get(format, F32)


def widen(b: ScalarBuilder, element: Value, format: tile.MmaFormat) -> Value:
    """To the type of the sums."""
    if format in ("i8", "u8"):
        return b.resize(element, I32, signed=format == "i8")
    if format == "tf32":
        return b.reinterpret(b.both(b.bits(element), _TF32_BITS), F32)
    if format == "bf16":
        return b.reinterpret(b.shift(b.resize(b.bits(element), I32), 16), F32)
    number = to_half(b, element, format) if format in FP8 else element
    number = b.reinterpret(number, F16 if format in FP8 else ELEMENTS[format])
    return b.pure(mir.FloatCast, number, F32) if number.type is F16 else number


def to_half(b: ScalarBuilder, byte: Value, format: tile.MmaFormat) -> Value:
    high = b.shift(b.resize(byte, I16), 8)
    if format == "e5m2":
        return b.reinterpret(high, F16)
    magnitude = b.shift(b.both(high, 0x7F00), -1)
    unscaled = b.reinterpret(b.xor(magnitude, b.both(high, 0x8000)), F16)
    number = b.value(mir.FMul(unscaled, float_constant(F16, 256.0)))
    return b.select(b.compare("eq", magnitude, 0x3F80), constant(F16, 0x7E00), number)


def define(
    module: Module,
    name: str,
    parameters: Sequence[Type],
    returns: Sequence[Type],
    body: Callable[[ScalarBuilder, Sequence[Value]], Sequence[Value]],
) -> mir.Function:
    """A helper function, which is built the first time that its name is asked for."""
    known = module.symbols.get(f"tile {name}")
    if isinstance(known, mir.Function):
        return known
    function = module.add(mir.Function(f"tile {name}", tuple(parameters), tuple(returns)))
    entry = function.define()
    b = ScalarBuilder(entry, NO_SPAN)
    b.ret(body(b, entry.arguments))
    return function
