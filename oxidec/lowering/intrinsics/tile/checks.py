"""Which types of element an operation takes."""

from __future__ import annotations

import operator

from oxidec.lowering.intrinsics.tile.call import (
    BAD_CONSTANT,
    BAD_ELEMENT,
    SHAPES_DIFFER,
    Misfit,
    TileCall,
    TileIntrinsic,
    extents_of,
    spelled,
)
from oxidec.lowering.shapes import shape_of
from oxidec.typeck.printing import show
from oxidec.typeck.ty import Ty

_FLOATS = ("f16", "bf16", "f32", "f64")
_SMALL_FLOATS = ("f8e4m3fn", "f8e5m2", "f4e2m1fn")
_REALS = (*_FLOATS, *_SMALL_FLOATS, "tf32", "f8e8m0fnu")
_INTEGERS = tuple(f"{sign}{bits}" for sign in "iu" for bits in (8, 16, 32, 64))
_CLASSES: dict[str, tuple[str, tuple[str, ...]]] = {
    "floats": ("", _FLOATS),
    "reals": ("floats", _REALS),
    "small floats": ("", _SMALL_FLOATS),
    "scales": ("", ("f8e8m0fnu", "f8e4m3fn")),
    "integers": ("integers", _INTEGERS),
    "resizable": ("integers", (*_INTEGERS, "bool", "i4")),
    "bytes": ("", ("i8", "u8")),
    "addresses": ("", ("i64", "u64")),
    "words": ("", ("i32", "u32", "i64", "u64", "f32", "f64")),
    "atomic integers": ("", ("i32", "u32", "i64", "u64")),
    "atomic floats": ("", ("f16", "f32", "f64")),
    "bits": ("integers or `bool`", (*_INTEGERS, "bool")),
    "numbers": ("integers, `f16`, `bf16`, `f32` or `f64`", (*_INTEGERS, *_FLOATS)),
    "ordered": ("integers, `bool`, `f16`, `bf16`, `f32` or `f64`", (*_INTEGERS, *_FLOATS, "bool")),
    "values": ("unpacked elements", (*_INTEGERS, *_REALS, "bool", "i4")),
}
"""How a message names each class, if not by its members; and the members."""
_WIDTHS = {
    "==": (operator.eq, "keeps the width"),
    "<=": (operator.le, "widens"),
    ">=": (operator.ge, "narrows"),
}


def element_name(ty: Ty) -> str:
    return show(ty).rpartition("::")[2]


def element_bits(ty: Ty) -> int:
    return 4 if element_name(ty) in ("f4e2m1fn", "i4") else shape_of(ty).types[0].bits


def listed(names: tuple[str, ...]) -> str:
    *first, last = [f"`{name}`" for name in names]
    return f"{', '.join(first)} or {last}" if first else last


def expect(ty: Ty, operation: str, kind: str) -> None:
    phrase, members = _CLASSES[kind]
    if element_name(ty) not in members:
        subject = operation if " " in operation else f"`{operation}`"
        wanted = phrase or listed(members)
        raise Misfit(BAD_ELEMENT, f"{subject} takes {wanted}, not `{element_name(ty)}`")


def _expect_widths(call: TileCall) -> None:
    holds, rule = _WIDTHS[call.text(1)]
    if not holds(*map(element_bits, call.generics)):
        source, target = (f"`{element_name(ty)}` has {element_bits(ty)}" for ty in call.generics)
        raise Misfit(BAD_ELEMENT, f"`{call.text(0)}` {rule}, but {source} bits and {target}")


def expect_same_rank(tensor: tuple[int, ...], tile: tuple[int, ...]) -> None:
    if len(tensor) != len(tile):
        raise Misfit(
            SHAPES_DIFFER,
            f"the tensor {spelled(tensor)} has rank {len(tensor)}, "
            f"but the tile {spelled(tile)} has rank {len(tile)}",
        )


INTRINSICS: dict[str, TileIntrinsic] = {
    "tile_expect": lambda call: expect(call.generics[0], call.text(0), call.text(1)),
    "tile_expect_widths": _expect_widths,
    "tile_expect_same_rank": lambda call: expect_same_rank(*map(extents_of, call.generics)),
    "tile_require": lambda call: call.check(call.operand(0), BAD_CONSTANT, [call.text(1), ""]),
}
