"""Intrinsics about types and control flow."""

from __future__ import annotations

from oxidec.lowering import panics, rvalues, unsized, values
from oxidec.lowering.intrinsics.call import Intrinsic, IntrinsicCall
from oxidec.lowering.values import Data, Leaves
from oxidec.mir.consteval.intrinsics import type_name
from oxidec.mir.instance import drop_glue
from oxidec.pliron_like.core.types import I1, I64
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import mir as ops
from oxidec.resolve.defs import Def
from oxidec.support.cache import digest
from oxidec.typeck.ty import Term


def _type_name(call: IntrinsicCall) -> Leaves:
    text = type_name(call.ty)
    return call.frame.address_of(text), constant(I64, text.length)


def _type_id(call: IntrinsicCall) -> Value:
    """The same in every compilation, since precompiled code compares it with a program's."""
    return constant(I64, int(digest([_spelling(call.ty).encode()])[:16], 16))


def _spelling(part: object) -> str:
    if isinstance(part, Term):
        return f"{type(part).__name__}{_spelling((part.head, *part.args))}"
    if isinstance(part, tuple):
        return f"({','.join(map(_spelling, part))})"
    return f"{part.crate.name}#{part.index}" if isinstance(part, Def) else repr(part)


def _caller_location(call: IntrinsicCall) -> Value:
    if call.frame.options.is_device:
        raise call.frame.refusal("`Location::caller` on a device")
    return call.frame.here()


def _transmute(call: IntrinsicCall) -> Data:
    return values.transmute(call.builder, call.arguments[0], call.output)


def _assume(call: IntrinsicCall) -> None:
    call.builder.emit(ops.Assume(*call.scalars()))


INTRINSICS: dict[str, Intrinsic] = {
    "size_of": lambda call: constant(I64, call.shape.layout.size),
    "align_of": lambda call: constant(I64, call.shape.layout.align),
    "size_of_val": lambda call: unsized.size(
        call.builder, call.shape.layout, call.pointee(0).metadata
    ),
    "align_of_val": lambda call: unsized.alignment(
        call.builder, call.shape.layout, call.pointee(0).metadata
    ),
    "needs_drop": lambda call: constant(I1, drop_glue(call.ty) is not None),
    "is_uninhabited": lambda call: constant(I1, call.shape.layout.is_uninhabited),
    "type_name": _type_name,
    "type_id": _type_id,
    "caller_location": _caller_location,
    "discriminant_value": lambda call: rvalues.discriminant(
        call.frame, call.pointee(0), call.output
    ),
    "transmute": _transmute,
    "transmute_unchecked": _transmute,
    "panic": lambda call: panics.lower_panic(call.frame, *call.arguments),
    "unreachable": lambda call: call.builder.unreachable(),
    "assume": _assume,
}
