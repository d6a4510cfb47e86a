"""Operators and casts. Each is specialised to its types once, and then applied many times."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cache

from oxidec.mir.consteval import floats
from oxidec.mir.consteval.errors import EvalError
from oxidec.mir.consteval.memory import (
    ADDRESS_MASK,
    NOWHERE,
    Allocation,
    Metadata,
    Pointer,
    function_pointer,
)
from oxidec.mir.consteval.values import (
    Value,
    is_number,
    is_pointer,
    read_variant,
    reader,
    vtable_for,
    vtable_origin,
    writer,
)
from oxidec.mir.instance import closure_as_function, reify, vtables
from oxidec.mir.layout import POINTER_BYTES, is_wide_pointee, layout_of
from oxidec.typeck import ty as types
from oxidec.typeck.ty import Float, Int, Ty

Unary = Callable[[Value], Value]
Binary = Callable[[Value, Value], Value]


def truncating_divide(left: int, right: int) -> int:
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


def truncating_remainder(left: int, right: int) -> int:
    return left - right * truncating_divide(left, right)


COMPARISONS: dict[str, Binary] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_BITWISE: dict[str, Binary] = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
EXACT: dict[str, Binary] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": truncating_divide,
    "%": truncating_remainder,
}


def show_int(value: int, ty: Ty) -> str:
    assert isinstance(ty, Int)
    name = ty.head[0]
    if value == ty.max:
        return f"{name}::MAX"
    return f"{name}::MIN" if value == ty.min and ty.is_signed else f"{value}_{name}"


@cache
def binary_operation(op: str, ty: Ty, right_ty: Ty, is_checked: bool) -> Binary:
    if isinstance(ty, Float):
        return _float_operation(op, ty.bits)
    if is_pointer(ty):
        return lambda left, right: COMPARISONS[op](address_of(left), address_of(right))
    simple = COMPARISONS.get(op) or _BITWISE.get(op)
    if simple is not None:
        return simple
    assert isinstance(ty, Int)
    if op in ("<<", ">>"):
        return _shift(op, ty, right_ty, is_checked)
    exact, least, greatest, modulus = EXACT[op], ty.min, ty.max, 1 << ty.bits

    def apply(left: int, right: int) -> int:
        value: int = exact(left, right)
        if least <= value <= greatest:
            return value
        if is_checked:
            shown = f"{show_int(left, ty)} {op} {show_int(right, ty)}"
            raise EvalError(f"attempt to compute `{shown}`, which would overflow")
        return (value - least) % modulus + least

    return apply


def _shift(op: str, ty: Int, amount_ty: Ty, is_checked: bool) -> Binary:
    bits, least, mask, goes_left = ty.bits, ty.min, (1 << ty.bits) - 1, op == "<<"

    def apply(value: int, amount: int) -> int:
        if not 0 <= amount < bits:
            if is_checked:
                how = f"{'left' if goes_left else 'right'} by `{show_int(amount, amount_ty)}`"
                raise EvalError(f"attempt to shift {how}, which would overflow")
            amount %= bits
        return ((value << amount) - least & mask) + least if goes_left else value >> amount

    return apply


def _float_operation(op: str, width: int) -> Binary:
    decode, encode = floats.decode, floats.encode
    if op in COMPARISONS:
        compare = COMPARISONS[op]
        return lambda left, right: compare(decode(left, width), decode(right, width))
    compute = floats.ARITHMETIC[op]
    return lambda left, right: encode(compute(decode(left, width), decode(right, width)), width)


@cache
def unary_operation(op: str, ty: Ty, is_checked: bool) -> Unary:
    if isinstance(ty, Float):
        sign = floats.sign_bit(ty.bits)
        return lambda bits: bits ^ sign
    if not isinstance(ty, Int):
        return lambda value: not value
    if op == "!":
        ones = -1 if ty.is_signed else ty.max
        return lambda value: value ^ ones

    def negate(value: int) -> int:
        if value == ty.min and is_checked:
            raise EvalError(f"attempt to negate `{show_int(value, ty)}`, which would overflow")
        return ty.wrap(-value)

    return negate


def address_of(pointer: Pointer) -> int:
    if pointer.target is not NOWHERE:
        raise EvalError("unable to turn pointer into integer")
    return pointer.offset


@cache
def cast_operation(kind: str, source: Ty, target: Ty) -> Unary:
    if kind == "unsize":
        return _unsize(source, target)
    if isinstance(source, types.FnDef):
        function = function_pointer(reify(source))
        return lambda value: function
    if isinstance(source, types.Closure):
        function = function_pointer(closure_as_function(source))
        return lambda value: function
    if source is target:
        return lambda value: value
    if is_pointer(source):
        return _from_pointer(target)
    if is_pointer(target):
        return lambda value: Pointer(NOWHERE, value & ADDRESS_MASK)
    if is_number(source):
        return _between_numbers(source, target)
    layout, convert = layout_of(source), _between_numbers(types.ISIZE, target)
    return lambda value: convert(layout.discriminants[read_variant(layout, value, 0)])


def _from_pointer(target: Ty) -> Unary:
    if isinstance(target, Int):
        return lambda pointer: target.wrap(address_of(pointer))
    if layout_of(target).size == POINTER_BYTES:
        return lambda pointer: pointer.moved(0)
    return lambda pointer: pointer


def _between_numbers(source: Ty, target: Ty) -> Unary:
    if isinstance(source, Float):
        if isinstance(target, Float):
            return lambda bits: floats.encode(floats.decode(bits, source.bits), target.bits)
        assert isinstance(target, Int)
        return lambda bits: floats.to_int(bits, source.bits, target.min, target.max)
    if isinstance(target, Float):
        return lambda value: floats.from_ratio(value, 1, target.bits)
    if not isinstance(target, Int):
        return lambda value: value
    least, mask = target.min, (1 << target.bits) - 1
    return lambda value: (value - least & mask) + least


def _unsize(source: Ty, target: Ty) -> Unary:
    if not isinstance(source, types.Pointer):
        return _unsize_wrapper(source, target)
    tail, unsized = vtables.unsized_tails(source, target)

    def metadata(pointer: Pointer) -> Metadata:
        if not isinstance(unsized, types.Dynamic):
            return layout_of(tail).count
        concrete = vtable_origin(pointer.vtable).ty if is_wide_pointee(tail) else tail
        return vtable_for(concrete, vtables.principal_for(concrete, unsized))

    return lambda pointer: pointer.moved(0, metadata(pointer))


def _unsize_wrapper(source: Ty, target: Ty) -> Unary:
    before, after = layout_of(source), layout_of(target)

    def convert(value: Value) -> Value:
        result = Allocation(after.size, after.align)
        for index, (old, new) in enumerate(zip(before.fields, after.fields, strict=True)):
            field = reader(old.ty)(value, before.offsets[index])
            if old is not new and old.size:
                field = _unsize(old.ty, new.ty)(field)
            writer(new.ty)(result, after.offsets[index], field)
        return result

    return convert
