"""Intrinsics on pointers and memory, atomic operations among them."""

from __future__ import annotations

from typing import Any, get_args

from oxidec.lowering import arithmetic, values
from oxidec.lowering.intrinsics.call import Intrinsic, IntrinsicCall
from oxidec.lowering.shapes import is_signed
from oxidec.lowering.values import Data, Leaves, Memory, Scalars
from oxidec.pliron_like.core.types import I64, PTR, Type, integer_type
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import mir as ops
from oxidec.typeck.ty import USIZE

_ORDERINGS = get_args(ops.Ordering)
_SCOPES = get_args(ops.Scope)
_UPDATES = ("swap", "add", "sub", "and", "or", "xor", "min", "max", "nand")
_WIDEST_VOLATILE_BYTES = 8


def _offset(call: IntrinsicCall, wraps: bool) -> Value:
    pointer, count = call.scalars()
    return call.builder.value(ops.Offset(pointer, count, call.shape.layout.size, wraps))


def _byte_distance(call: IntrinsicCall) -> Value:
    to, origin = (call.builder.bitcast(pointer, I64) for pointer in call.scalars())
    return call.builder.value(ops.Sub(to, origin, ""))


def _byte_count(call: IntrinsicCall, count: Value) -> Value:
    return arithmetic.binary(call.builder, "*", USIZE, count, constant(I64, call.shape.layout.size))


def _copy(call: IntrinsicCall, may_overlap: bool) -> None:
    source, target, count = call.scalars()
    size, align = _byte_count(call, count), call.shape.layout.align
    call.builder.emit(ops.Copy(target, source, size, align, may_overlap))


def _write_bytes(call: IntrinsicCall) -> None:
    target, byte, count = call.scalars()
    call.builder.emit(ops.Fill(target, byte, _byte_count(call, count), call.shape.layout.align))


def _volatile_parts(call: IntrinsicCall) -> list[tuple[int, Type]]:
    """The leaves, where their places are fixed; otherwise all the bytes, as words."""
    shape = call.shape
    if shape.offsets is not None:
        return list(zip(shape.offsets, shape.types, strict=True))
    word = min(shape.layout.align, _WIDEST_VOLATILE_BYTES)
    return [(offset, integer_type(8 * word)) for offset in range(0, shape.layout.size, word)]


def _volatile_load(call: IntrinsicCall) -> Data:
    builder, source, parts = call.builder, call.pointee(0), _volatile_parts(call)
    loaded = [
        builder.value(
            ops.Load(
                type, builder.offset(source.address, at), values.align_at(source.align, at), True
            )
        )
        for at, type in parts
    ]
    if call.shape.offsets is not None:
        return Scalars(call.shape, loaded)
    copy = values.temporary(builder, call.shape)
    for (at, _), word in zip(parts, loaded, strict=True):
        values.store_scalar(builder, copy, word, at)
    return copy


def _volatile_store(call: IntrinsicCall) -> None:
    builder, target, parts = call.builder, call.pointee(0), _volatile_parts(call)
    if call.shape.offsets is not None:
        stored = call.leaves(1)
    else:
        source: Memory = values.spill(builder, call.arguments[1])
        stored = [values.load_scalar(builder, source, type, at) for at, type in parts]
    for (at, _), value in zip(parts, stored, strict=True):
        align = values.align_at(target.align, at)
        builder.emit(ops.Store(builder.offset(target.address, at), value, align, True))


def _ordering_and_scope(call: IntrinsicCall) -> tuple[ops.Ordering, ops.Scope]:
    ordering, scope = call.generics[-2:]
    return _ORDERINGS[ordering.head], _SCOPES[scope.head]


def _atomic_load(call: IntrinsicCall) -> Value:
    (source,), (type,) = call.scalars(), call.output.types
    return call.builder.value(ops.AtomicLoad(source, *_ordering_and_scope(call), type))


def _atomic_store(call: IntrinsicCall) -> None:
    target, value = call.scalars()
    call.builder.emit(ops.AtomicStore(target, *_ordering_and_scope(call), value))


def _atomic_update(call: IntrinsicCall) -> Value:
    target, value = call.scalars()
    update: Any = _UPDATES[call.generics[1].head]
    if value.type.kind == "float" and update != "swap":
        if update not in ("add", "sub"):
            raise call.frame.refusal(f"an atomic `{update}` of floats")
        update = "f" + update
    elif update in ("min", "max"):
        update = ("s" if is_signed(call.ty) else "u") + update
    return call.builder.value(ops.AtomicUpdate(target, *_ordering_and_scope(call), update, value))


def _compare_exchange(call: IntrinsicCall) -> Leaves:
    target, expected, replacement = call.scalars()
    exchange = ops.CompareExchange(target, *_ordering_and_scope(call), expected, replacement)
    return call.builder.emit(exchange).results


def _fence(call: IntrinsicCall) -> None:
    call.builder.emit(ops.Fence(*_ordering_and_scope(call)))


INTRINSICS: dict[str, Intrinsic] = {
    "offset": lambda call: _offset(call, False),
    "wrapping_offset": lambda call: _offset(call, True),
    "byte_distance": _byte_distance,
    "is_null": lambda call: call.builder.value(ops.ICmp("eq", call.leaves(0)[0], constant(PTR, 0))),
    "slice_len": lambda call: call.leaves(0)[1],
    "slice_from_raw_parts": IntrinsicCall.scalars,
    "read": lambda call: call.pointee(0),
    "write": lambda call: values.store(call.builder, call.pointee(0), call.arguments[1]),
    "volatile_load": _volatile_load,
    "volatile_store": _volatile_store,
    "copy": lambda call: _copy(call, True),
    "copy_nonoverlapping": lambda call: _copy(call, False),
    "write_bytes": _write_bytes,
    "atomic_load": _atomic_load,
    "atomic_store": _atomic_store,
    "atomic_rmw": _atomic_update,
    "atomic_compare_exchange": _compare_exchange,
    "atomic_fence": _fence,
}
