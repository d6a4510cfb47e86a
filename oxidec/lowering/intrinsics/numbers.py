"""Intrinsics on integers and floats."""

from __future__ import annotations

from collections.abc import Callable

from oxidec.lowering import arithmetic
from oxidec.lowering.intrinsics.call import Intrinsic, IntrinsicCall
from oxidec.lowering.shapes import is_signed
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import I8, I32
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import mir as ops

OpClass = Callable[..., Op]


def _plain(op: OpClass) -> Intrinsic:
    return lambda call: call.builder.value(op(*call.scalars()))


def _by_signedness(unsigned: OpClass, signed: OpClass) -> Intrinsic:
    return lambda call: call.builder.value(
        (signed if is_signed(call.ty) else unsigned)(*call.scalars())
    )


def _integer_family(name: str, symbol: str, op: OpClass) -> dict[str, Intrinsic]:
    def unchecked(call: IntrinsicCall) -> Value:
        promise = "signed" if is_signed(call.ty) else "unsigned"
        return call.builder.value(op(*call.scalars(), promise))

    return {
        f"wrapping_{name}": lambda call: arithmetic.binary(
            call.builder, symbol, call.ty, *call.scalars()
        ),
        f"{name}_with_overflow": lambda call: arithmetic.with_overflow(
            call.builder, symbol, call.ty, *call.scalars()
        ),
        f"unchecked_{name}": unchecked,
    }


def _count(op: OpClass) -> Intrinsic:
    return lambda call: call.builder.resize(call.builder.value(op(*call.scalars())), I32)


def _rotate(op: OpClass) -> Intrinsic:
    def rotate(call: IntrinsicCall) -> Value:
        value, amount = call.scalars()
        return call.builder.value(
            op(value, arithmetic.resize(call.builder, amount, value.type, False))
        )

    return rotate


def _swap_bytes(call: IntrinsicCall) -> Value:
    (value,) = call.scalars()
    return value if value.type is I8 else call.builder.value(ops.SwapBytes(value))


INTRINSICS: dict[str, Intrinsic] = {
    **_integer_family("add", "+", ops.Add),
    **_integer_family("sub", "-", ops.Sub),
    **_integer_family("mul", "*", ops.Mul),
    "saturating_add": _by_signedness(ops.UAddSat, ops.SAddSat),
    "saturating_sub": _by_signedness(ops.USubSat, ops.SSubSat),
    "ctpop": _count(ops.CountOnes),
    "ctlz": _count(ops.LeadingZeros),
    "cttz": _count(ops.TrailingZeros),
    "bswap": _swap_bytes,
    "bitreverse": _plain(ops.ReverseBits),
    "rotate_left": _rotate(ops.RotateLeft),
    "rotate_right": _rotate(ops.RotateRight),
    "fabs": _plain(ops.FAbs),
    "copysign": _plain(ops.CopySign),
    "minnum": _plain(ops.FMin),
    "maxnum": _plain(ops.FMax),
    "floor": _plain(ops.Floor),
    "ceil": _plain(ops.Ceil),
    "trunc": _plain(ops.RoundToZero),
    "round_ties_even": _plain(ops.RoundTiesEven),
    "fma": _plain(ops.Fma),
    "sqrt": _plain(ops.Sqrt),
}
