"""Ops on scalars. Integers wrap; floats are IEEE 754, rounded to nearest."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from oxidec.pliron_like.core.fields import (
    COMMUTATIVE,
    PURE,
    attribute,
    operand,
    operands,
    result,
    results,
)
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import I1, Type
from oxidec.pliron_like.core.values import Value

IntegerPredicate = Literal["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]
FloatPredicate = Literal["oeq", "une", "olt", "ole", "ogt", "oge", "one", "ord", "uno"]


class IntegerBinary(Op, traits=PURE):
    lhs: Value = operand("integer")
    rhs: Value = operand(like="lhs")
    value: Value = result(like="lhs")


class Wrapping(IntegerBinary):
    """`no_wrap` is a promise that the true result fits, read as signed or as unsigned."""

    no_wrap: Literal["", "signed", "unsigned"] = attribute(default="")


class Add(Wrapping, name="mir.add", traits=COMMUTATIVE): ...


class Sub(Wrapping, name="mir.sub"): ...


class Mul(Wrapping, name="mir.mul", traits=COMMUTATIVE): ...


class And(IntegerBinary, name="mir.and", traits=COMMUTATIVE): ...


class Or(IntegerBinary, name="mir.or", traits=COMMUTATIVE): ...


class Xor(IntegerBinary, name="mir.xor", traits=COMMUTATIVE): ...


class Division(IntegerBinary):
    """Truncates. A zero divisor, or a signed overflow, must have been ruled out."""


class UDiv(Division, name="mir.udiv"): ...


class SDiv(Division, name="mir.sdiv"): ...


class URem(Division, name="mir.urem"): ...


class SRem(Division, name="mir.srem"): ...


class Shift(IntegerBinary):
    """The amount has the type of the value, and must be below its width."""


class Shl(Shift, name="mir.shl"): ...


class LShr(Shift, name="mir.lshr"): ...


class AShr(Shift, name="mir.ashr"): ...


class RotateLeft(IntegerBinary, name="mir.rotate_left"):
    """The amount counts modulo the width."""


class RotateRight(IntegerBinary, name="mir.rotate_right"): ...


class UMin(IntegerBinary, name="mir.umin", traits=COMMUTATIVE): ...


class UMax(IntegerBinary, name="mir.umax", traits=COMMUTATIVE): ...


class SMin(IntegerBinary, name="mir.smin", traits=COMMUTATIVE): ...


class SMax(IntegerBinary, name="mir.smax", traits=COMMUTATIVE): ...


class UAddSat(IntegerBinary, name="mir.uadd_sat", traits=COMMUTATIVE): ...


class SAddSat(IntegerBinary, name="mir.sadd_sat", traits=COMMUTATIVE): ...


class USubSat(IntegerBinary, name="mir.usub_sat"): ...


class SSubSat(IntegerBinary, name="mir.ssub_sat"): ...


class WithOverflow(Op, name="mir.with_overflow", traits=PURE):
    """The wrapped result, and whether it differs from the true one."""

    operation: Literal["uadd", "sadd", "usub", "ssub", "umul", "smul"] = attribute()
    lhs: Value = operand("integer")
    rhs: Value = operand(like="lhs")
    value: Value = result(like="lhs")
    overflowed: Value = result(I1)


class IntegerUnary(Op, traits=PURE):
    """Defined for every input. A count has the type of what it counts in."""

    source: Value = operand("integer")
    value: Value = result(like="source")


class CountOnes(IntegerUnary, name="mir.count_ones"): ...


class LeadingZeros(IntegerUnary, name="mir.leading_zeros"): ...


class TrailingZeros(IntegerUnary, name="mir.trailing_zeros"): ...


class SwapBytes(IntegerUnary, name="mir.swap_bytes"): ...


class ReverseBits(IntegerUnary, name="mir.reverse_bits"): ...


class ICmp(Op, name="mir.icmp", traits=PURE):
    """Compares integers or pointers."""

    predicate: IntegerPredicate = attribute()
    lhs: Value = operand()
    rhs: Value = operand(like="lhs")
    value: Value = result(I1)

    def problem(self) -> str | None:
        return "floats need mir.fcmp" if self.lhs.type.kind == "float" else None


class FloatBinary(Op, traits=PURE):
    lhs: Value = operand("float")
    rhs: Value = operand(like="lhs")
    value: Value = result(like="lhs")


class FAdd(FloatBinary, name="mir.fadd"): ...


class FSub(FloatBinary, name="mir.fsub"): ...


class FMul(FloatBinary, name="mir.fmul"): ...


class FDiv(FloatBinary, name="mir.fdiv"): ...


class FRem(FloatBinary, name="mir.frem"):
    """The exact remainder, with the sign of `lhs`."""


class FMin(FloatBinary, name="mir.fmin"):
    """Passes over a NaN, as `f32::min` does."""


class FMax(FloatBinary, name="mir.fmax"): ...


class CopySign(FloatBinary, name="mir.copy_sign"): ...


class FloatUnary(Op, traits=PURE):
    source: Value = operand("float")
    value: Value = result(like="source")


class FNeg(FloatUnary, name="mir.fneg"): ...


class FAbs(FloatUnary, name="mir.fabs"): ...


class Sqrt(FloatUnary, name="mir.sqrt"): ...


class Floor(FloatUnary, name="mir.floor"): ...


class Ceil(FloatUnary, name="mir.ceil"): ...


class RoundToZero(FloatUnary, name="mir.round_to_zero"): ...


class RoundTiesAway(FloatUnary, name="mir.round_ties_away"): ...


class RoundTiesEven(FloatUnary, name="mir.round_ties_even"): ...


class Fma(Op, name="mir.fma", traits=PURE):
    """`lhs * rhs + addend`, rounded once."""

    lhs: Value = operand("float")
    rhs: Value = operand(like="lhs")
    addend: Value = operand(like="lhs")
    value: Value = result(like="lhs")


class FCmp(Op, name="mir.fcmp", traits=PURE):
    """Where an operand is NaN, the `o` predicates are false and the `u` ones true."""

    predicate: FloatPredicate = attribute()
    lhs: Value = operand("float")
    rhs: Value = operand(like="lhs")
    value: Value = result(I1)


class Select(Op, name="mir.select", traits=PURE):
    """Yields `if_true` when `condition` holds, else `if_false`. Both are already evaluated."""

    condition: Value = operand(I1)
    if_true: Value = operand()
    if_false: Value = operand(like="if_true")
    value: Value = result(like="if_true")


class Freeze(Op, name="mir.freeze", traits=PURE):
    """Its source; or if that came from unwritten memory, some value that is safe to branch on."""

    source: Value = operand()
    value: Value = result(like="source")


class Cast(Op, traits=PURE):
    source: Value = operand()
    type: Type = attribute()
    value: Value = result(like="type")

    def admits(self, source: Type, target: Type) -> bool:
        raise NotImplementedError

    def problem(self) -> str | None:
        if self.admits(self.source.type, self.type):
            return None
        return f"cannot turn {self.source.type} into {self.type}"


class Truncate(Cast, name="mir.truncate"):
    def admits(self, source: Type, target: Type) -> bool:
        return source.kind == target.kind == "integer" and source.bits > target.bits


class Extend(Cast):
    def admits(self, source: Type, target: Type) -> bool:
        return source.kind == target.kind == "integer" and source.bits < target.bits


class ZeroExtend(Extend, name="mir.zero_extend"): ...


class SignExtend(Extend, name="mir.sign_extend"): ...


class FloatCast(Cast, name="mir.float_cast"):
    """From any float type to any other, rounding once."""

    def admits(self, source: Type, target: Type) -> bool:
        return source.kind == target.kind == "float" and source is not target


class FloatToInteger(Cast):
    """Truncates and saturates, and takes NaN to zero, as `as` does."""

    def admits(self, source: Type, target: Type) -> bool:
        return source.kind == "float" and target.kind == "integer"


class FloatToSigned(FloatToInteger, name="mir.float_to_signed"): ...


class FloatToUnsigned(FloatToInteger, name="mir.float_to_unsigned"): ...


class IntegerToFloat(Cast):
    def admits(self, source: Type, target: Type) -> bool:
        return source.kind == "integer" and target.kind == "float"


class SignedToFloat(IntegerToFloat, name="mir.signed_to_float"): ...


class UnsignedToFloat(IntegerToFloat, name="mir.unsigned_to_float"): ...


class Bitcast(Cast, name="mir.bitcast"):
    """The same bits as another type of the same width, pointers included."""

    def admits(self, source: Type, target: Type) -> bool:
        return source.bits == target.bits and source is not target


class Split(Op, name="mir.split", traits=PURE):
    """An integer's bits as several numbers of one type, the lowest first."""

    source: Value = operand("integer")
    types: tuple[Type, ...] = attribute()
    parts: Sequence[Value] = results(like="types")


class Join(Op, name="mir.join", traits=PURE):
    """Undoes a `Split`."""

    type: Type = attribute()
    parts: Sequence[Value] = operands()
    value: Value = result(like="type")
