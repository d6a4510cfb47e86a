"""What the integer ops give for constants. Floats are left to LLVM."""

from __future__ import annotations

import operator
from collections.abc import Callable

from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import I1
from oxidec.pliron_like.core.values import Constant, Value, constant
from oxidec.pliron_like.dialects import mir


def _signed_quotient(a: Constant, b: Constant) -> int:
    magnitude = abs(a.signed) // abs(b.signed)
    return -magnitude if (a.signed < 0) != (b.signed < 0) else magnitude


BINARY: dict[type[Op], Callable[[Constant, Constant], int | None]] = {
    mir.Add: lambda a, b: a.bits + b.bits,
    mir.Sub: lambda a, b: a.bits - b.bits,
    mir.Mul: lambda a, b: a.bits * b.bits,
    mir.And: lambda a, b: a.bits & b.bits,
    mir.Or: lambda a, b: a.bits | b.bits,
    mir.Xor: lambda a, b: a.bits ^ b.bits,
    mir.UDiv: lambda a, b: a.bits // b.bits if b.bits else None,
    mir.URem: lambda a, b: a.bits % b.bits if b.bits else None,
    mir.SDiv: lambda a, b: _signed_quotient(a, b) if b.bits else None,
    mir.SRem: lambda a, b: a.signed - _signed_quotient(a, b) * b.signed if b.bits else None,
    mir.Shl: lambda a, b: a.bits << b.bits if b.bits < a.type.bits else None,
    mir.LShr: lambda a, b: a.bits >> b.bits if b.bits < a.type.bits else None,
    mir.AShr: lambda a, b: a.signed >> b.bits if b.bits < a.type.bits else None,
    mir.UMin: lambda a, b: min(a.bits, b.bits),
    mir.UMax: lambda a, b: max(a.bits, b.bits),
    mir.SMin: lambda a, b: min(a.signed, b.signed),
    mir.SMax: lambda a, b: max(a.signed, b.signed),
}
"""Each gives a number still to be wrapped, or `None` where the op is undefined."""

_OPERATORS: dict[str, Callable[[int, int], int]] = {
    name: getattr(operator, name)
    for name in ("eq", "ne", "lt", "le", "gt", "ge", "add", "sub", "mul")
}


def compare(predicate: str, a: Value, b: Value) -> bool | None:
    """Nothing is above the largest number, which is how an invalid index fails its check."""
    if not isinstance(a, Constant):
        return None
    if not isinstance(b, Constant):
        return False if predicate == "ult" and a.bits == a.type.mask else None
    left, right = (a.signed, b.signed) if predicate[0] == "s" else (a.bits, b.bits)
    return bool(_OPERATORS[predicate[-2:]](left, right))


def with_overflow(operation: str, a: Constant, b: Constant) -> tuple[int, bool]:
    is_signed = operation[0] == "s"
    left, right = (a.signed, b.signed) if is_signed else (a.bits, b.bits)
    exact = _OPERATORS[operation[1:]](left, right)
    lowest = -(1 << (a.type.bits - 1)) if is_signed else 0
    return exact, not lowest <= exact <= lowest + a.type.mask


def result(op: Op, operands: list[Value]) -> Value | None:
    """What an integer op would give for these operands, if their constants settle it."""
    if not operands or not isinstance(first := operands[0], Constant):
        return None
    if isinstance(op, mir.Select):
        return operands[1] if first.bits else operands[2]
    if isinstance(op, (mir.Truncate, mir.Extend, mir.Bitcast)):
        return constant(op.type, first.signed if type(op) is mir.SignExtend else first.bits)
    if isinstance(op, mir.ICmp):
        outcome = compare(op.predicate, first, operands[1])
        return None if outcome is None else constant(I1, outcome)
    if type(op) not in BINARY or not isinstance(second := operands[1], Constant):
        return None
    number = BINARY[type(op)](first, second)
    return None if number is None else constant(first.type, number)
