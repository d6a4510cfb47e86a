"""Gathers, scatters and atomics, through tiles of addresses."""

from __future__ import annotations

from typing import Any

from oxidec.lowering.intrinsics.tile.call import TileCall, TileIntrinsic, marker_name
from oxidec.lowering.intrinsics.tile.checks import expect
from oxidec.lowering.intrinsics.tile.tensors import expect_addressable
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import tile

_ATOMIC_CLASSES = {"fadd": "atomic floats", "swap": "words"}


def _fields(call: TileCall, *between: object) -> list[Any]:
    """The operands, any attributes of the op's own, then the ordering and the scope."""
    expect_addressable(call.generics[-2])
    operands = map(call.operand, range(len(call.arguments)))
    return [*operands, *between, *map(marker_name, call.generics[:2])]


def _scatter(call: TileCall) -> None:
    call.builder.emit(tile.Scatter(*_fields(call)))


def _atomic(call: TileCall) -> Value:
    mode, element = call.generics[2], call.generics[-2]
    operation = marker_name(mode)
    expect(element, f"atomic::{mode.head.name}", _ATOMIC_CLASSES.get(operation, "atomic integers"))
    return call.result(tile.AtomicUpdate(*_fields(call, operation)))


INTRINSICS: dict[str, TileIntrinsic] = {
    "tile_gather": lambda call: call.result(tile.Gather(*_fields(call))),
    "tile_scatter": _scatter,
    "tile_atomic": _atomic,
    "tile_compare_exchange": lambda call: call.result(tile.CompareExchange(*_fields(call))),
}
