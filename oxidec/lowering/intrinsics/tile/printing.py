"""`cuda_tile_print!`: a format with `{}` for each scalar or tile, as calls of `printf`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from oxidec.lowering import values
from oxidec.lowering.intrinsics.tile.call import (
    BAD_CONSTANT,
    Misfit,
    TileCall,
    TileIntrinsic,
    role_of,
)
from oxidec.lowering.intrinsics.tile.checks import element_name, expect
from oxidec.lowering.shapes import is_signed
from oxidec.lowering.values import Data
from oxidec.pliron_like.core.types import F32, F64, I32, I64
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import gpu, tile
from oxidec.pliron_like.dialects import mir as ops
from oxidec.typeck import ty as types
from oxidec.typeck.ty import Ty

_PIECE = r"\{\{|\}\}|\{:?(\d*(?:\.\d+)?)\??\}|[\s\S]"
"""An escaped brace, a placeholder with its width and precision, or any other character."""


def _print(call: TileCall, arguments: Sequence[Data]) -> None:
    pieces = list(re.finditer(_PIECE, call.text(0)))
    if (count := sum(piece[1] is not None for piece in pieces)) != len(arguments):
        message = f"the format has {count} `{{}}`, but there are {len(arguments)} arguments"
        raise Misfit(BAD_CONSTANT, message)
    # One call for a whole line keeps the lines of different blocks apart.
    text, remaining = "", iter(arguments)
    scalars: list[Value] = []
    for piece in pieces:
        if piece[1] is None:
            text += piece[0][0].replace("%", "%%")
            continue
        argument = next(remaining)
        is_tile = role_of(argument.shape.ty) == "tile"
        element = argument.shape.ty.args[0] if is_tile else argument.shape.ty
        conversion, value = f"%{piece[1]}{_conversion(element)}", call.value_of(argument)
        if is_tile and tile.type_of(value).shape:
            call.emit(gpu.Printf(f"{text}[", scalars))
            _print_elements(call, value, element, conversion)
            text, scalars = "]", []
        else:
            text += conversion
            scalar = call.emit(tile.Element(value, constant(I32, 0))) if is_tile else value
            scalars.append(_promoted(call, scalar, element))
    call.emit(gpu.Printf(text, scalars))


def _conversion(element: Ty) -> str:
    if isinstance(element, types.Int) or element is types.BOOL:
        return "lld" if is_signed(element) else "llu"
    expect(element, "cuda_tile_print!", "ordered")
    return "f"


def _promoted(call: TileCall, scalar: Value, element: Ty) -> Value:
    builder = call.builder
    if element_name(element) == "bf16":
        bits = call.emit(ops.Shl(builder.resize(scalar, I32), constant(I32, 16)))
        scalar = builder.bitcast(bits, F32)
    if scalar.type.kind != "float":
        return builder.resize(scalar, I64, signed=is_signed(element))
    return scalar if scalar.type is F64 else call.emit(ops.FloatCast(scalar, F64))


def _print_elements(call: TileCall, source: Value, element: Ty, conversion: str) -> None:
    def print_at(position: Value, separator: str) -> None:
        scalar = _promoted(call, call.emit(tile.Element(source, position)), element)
        call.emit(gpu.Printf(separator + conversion, [scalar]))

    builder, count = call.builder, constant(I32, tile.type_of(source).count)
    print_at(constant(I32, 0), "")
    header, body, after = builder.new_block([I32]), builder.new_block(), builder.new_block()
    (position,) = header.arguments
    builder.jump(header, [constant(I32, 1)])
    builder.block = header
    builder.branch(call.emit(ops.ICmp("ult", position, count)), body, after)
    builder.block = body
    print_at(position, ", ")
    builder.jump(header, [call.emit(ops.Add(position, constant(I32, 1), ""))])
    builder.block = after


def _print_tuple(call: TileCall) -> None:
    fields = range(len(call.ty(1).args))
    _print(call, [values.field_of(call.builder, call.arguments[1], index) for index in fields])


INTRINSICS: dict[str, TileIntrinsic] = {
    "tile_print": _print_tuple,
    "print_tko": lambda call: _print(call, call.arguments[1:2]),
}
