"""Operators and `as` on scalars. Integer constants are folded, so that branches on them go."""

from __future__ import annotations

from typing import Any

from oxidec.lowering import panics
from oxidec.lowering.frame import Frame
from oxidec.lowering.shapes import Shape, is_signed
from oxidec.lowering.values import Leaves
from oxidec.mir.consteval.operations import binary_operation
from oxidec.pliron_like.core.types import I1, I64, PTR, Type
from oxidec.pliron_like.core.values import Constant, Value, constant
from oxidec.pliron_like.dialects import mir as ops
from oxidec.pliron_like.dialects.mir import FunctionBuilder
from oxidec.typeck.ty import Ty

_FLOAT_OPS = {"+": ops.FAdd, "-": ops.FSub, "*": ops.FMul, "/": ops.FDiv, "%": ops.FRem}
_FLOAT_PREDICATES: dict[str, ops.FloatPredicate] = {
    "==": "oeq",
    "!=": "une",
    "<": "olt",
    "<=": "ole",
    ">": "ogt",
    ">=": "oge",
}
_PREDICATES: dict[str, tuple[ops.IntegerPredicate, ops.IntegerPredicate]] = {
    "==": ("eq", "eq"),
    "!=": ("ne", "ne"),
    "<": ("ult", "slt"),
    "<=": ("ule", "sle"),
    ">": ("ugt", "sgt"),
    ">=": ("uge", "sge"),
}
_WRAPPING_OPS = {"+": ops.Add, "-": ops.Sub, "*": ops.Mul}
_BY_SIGNEDNESS = {
    "&": (ops.And, ops.And),
    "|": (ops.Or, ops.Or),
    "^": (ops.Xor, ops.Xor),
    "/": (ops.UDiv, ops.SDiv),
    "%": (ops.URem, ops.SRem),
    "<<": (ops.Shl, ops.Shl),
    ">>": (ops.LShr, ops.AShr),
}
_OVERFLOW_NAMES = {"+": "add", "-": "sub", "*": "mul"}
_VERBS = {"+": "add", "-": "subtract", "*": "multiply", "<<": "shift left", ">>": "shift right"}


def checks_overflow(frame: Frame) -> bool:
    if not frame.options.overflow_checks or frame.instance.kind != "item":
        return False
    definition = frame.instance.definition
    return not definition.crate.is_library or bool(definition.attribute("inherit_overflow_checks"))


def binary(builder: FunctionBuilder, op: str, ty: Ty, left: Value, right: Value) -> Value:
    """Wraps on overflow, as does the amount of a shift. A divisor has been checked."""
    if left.type.kind == "float":
        if op in _FLOAT_OPS:
            return builder.value(_FLOAT_OPS[op](left, right))
        return builder.value(ops.FCmp(_FLOAT_PREDICATES[op], left, right))
    signed = is_signed(ty)
    if op in ("<<", ">>"):
        right = _shift_amount(builder, right, left.type)
    is_comparison = op in _PREDICATES
    if isinstance(left, Constant) and isinstance(right, Constant) and left.type is not PTR:
        operands = (left.signed, right.signed) if signed else (left.bits, right.bits)
        if operands[1] or op not in ("/", "%"):
            folded = binary_operation(op, ty, ty, False)(*operands)
            return constant(I1 if is_comparison else left.type, folded)
    if is_comparison:
        return builder.value(ops.ICmp(_PREDICATES[op][signed], left, right))
    if op in _WRAPPING_OPS:
        return builder.value(_WRAPPING_OPS[op](left, right, ""))
    return builder.value(_BY_SIGNEDNESS[op][signed](left, right))


def _shift_amount(builder: FunctionBuilder, amount: Value, type: Type) -> Value:
    if isinstance(amount, Constant):
        return constant(type, amount.bits % type.bits)
    return builder.value(ops.And(builder.resize(amount, type), constant(type, type.bits - 1)))


def with_overflow(builder: FunctionBuilder, op: str, ty: Ty, left: Value, right: Value) -> Leaves:
    operation: Any = ("s" if is_signed(ty) else "u") + _OVERFLOW_NAMES[op]
    return builder.emit(ops.WithOverflow(operation, left, right)).results


def checked_binary(frame: Frame, op: str, ty: Ty, left: Value, right: Value) -> Value:
    builder = frame.builder
    if left.type.kind != "integer" or op not in _VERBS:
        return binary(builder, op, ty, left, right)
    if op in _OVERFLOW_NAMES:
        value, overflowed = with_overflow(builder, op, ty, left, right)
    else:
        value = binary(builder, op, ty, left, right)
        overflowed = builder.value(ops.ICmp("uge", right, constant(right.type, left.type.bits)))
    panics.panic_if(frame, overflowed, f"attempt to {_VERBS[op]} with overflow")
    return value


def compare_wide_pointers(builder: FunctionBuilder, op: str, left: Leaves, right: Leaves) -> Value:
    """By address, and then by length or vtable."""
    predicate = _PREDICATES[op][0]
    first, second = (builder.value(ops.ICmp(predicate, left[i], right[i])) for i in (0, 1))
    is_tied = builder.value(ops.ICmp("eq", left[0], right[0]))
    return builder.value(ops.Select(is_tied, second, first))


def unary(frame: Frame, op: str, ty: Ty, value: Value) -> Value:
    builder, type = frame.builder, value.type
    if type.kind == "float":
        return builder.value(ops.FNeg(value))
    if op == "!":
        return binary(builder, "^", ty, value, constant(type, -1))
    if checks_overflow(frame):
        is_least = binary(builder, "==", ty, value, constant(type, 1 << type.bits - 1))
        panics.panic_if(frame, is_least, "attempt to negate with overflow")
    return binary(builder, "-", ty, constant(type, 0), value)


def resize(builder: FunctionBuilder, value: Value, type: Type, signed: bool) -> Value:
    if isinstance(value, Constant):
        return constant(type, value.signed if signed else value.bits)
    return builder.resize(value, type, signed=signed)


def convert(builder: FunctionBuilder, value: Value, source: Ty, target: Shape) -> Value:
    """`value as target`, between numbers and thin pointers."""
    (type,) = target.types
    if value.type is type:
        return value
    if value.type is PTR:
        return builder.resize(builder.bitcast(value, I64), type)
    if type is PTR:
        return builder.bitcast(resize(builder, value, I64, is_signed(source)), PTR)
    if value.type.kind == "float":
        if type.kind == "float":
            return builder.value(ops.FloatCast(value, type))
        to_integer = ops.FloatToSigned if is_signed(target.ty) else ops.FloatToUnsigned
        return builder.value(to_integer(value, type))
    if type.kind == "float":
        to_float = ops.SignedToFloat if is_signed(source) else ops.UnsignedToFloat
        return builder.value(to_float(value, type))
    return resize(builder, value, type, is_signed(source))
