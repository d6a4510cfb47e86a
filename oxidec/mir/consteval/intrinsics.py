"""The intrinsics that a constant may use. One without an entry here runs its Rust body."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from oxidec.mir.consteval import floats
from oxidec.mir.consteval.errors import EvalError
from oxidec.mir.consteval.memory import NOWHERE, Pointer, literal_allocation
from oxidec.mir.consteval.operations import EXACT, binary_operation
from oxidec.mir.consteval.places import require_aligned
from oxidec.mir.consteval.values import (
    NOTHING,
    Value,
    aggregate_builder,
    load,
    read_variant,
    size_and_align,
    transmute,
    writer,
)
from oxidec.mir.instance import Instance, drop_glue
from oxidec.mir.instance.templates import pieces
from oxidec.mir.layout import layout_of
from oxidec.typeck import ty as types
from oxidec.typeck.printing import show_qualified
from oxidec.typeck.ty import Float, Int, Ty

Intrinsic = Callable[..., Value]
"""Takes the type arguments, and then the values."""

_OPERATORS = {"add": "+", "sub": "-", "mul": "*"}


def implementation(instance: Instance) -> Callable[[list[Value]], Value] | None:
    intrinsic = _INTRINSICS.get(instance.definition.name)
    if intrinsic is None:
        return None
    generics = [arg for arg in instance.args if arg is not types.ERASED]
    return lambda arguments: intrinsic(*generics, *arguments)


def type_name(ty: Ty) -> Pointer:
    text = show_qualified(ty).encode()
    return Pointer(literal_allocation(text), 0, len(text))


def _discriminant(ty: Ty, place: Pointer) -> int:
    layout = layout_of(ty)
    if layout.variants is None:
        return 0
    return layout.discriminants[read_variant(layout, place.target, place.offset)]


def _fail(message: str) -> NoReturn:
    raise EvalError(message)


def _text(pointer: Pointer) -> str:
    return pointer.target.read_bytes(pointer.offset, pointer.length).decode(errors="replace")


def _panic(list_ty: Ty, template: Pointer, arguments: Value) -> NoReturn:
    shown = _shown_arguments(list_ty, arguments)
    message = "".join(
        [next(shown, "..") for _ in range(count)][-1]
        if count
        else text.replace("{{", "{").replace("}}", "}")
        for text, count in pieces(_text(template))
    )
    raise EvalError(f"evaluation panicked: {message}")


def _shown_arguments(ty: Ty, arguments: Value) -> Iterator[str]:
    place = arguments if isinstance(arguments, Pointer) else Pointer(arguments, 0)
    layout = layout_of(ty.pointee if isinstance(ty, types.Ref) else ty)
    while layout.fields:
        argument, rest = layout.fields
        held = next(field.ty for field in argument.fields if field.size)
        value = place.moved(layout.offsets[0])
        while isinstance(held, types.Ref):
            value, held = load(value, held), held.pointee
        if held is types.STR:
            yield _text(value)
        else:
            yield str(load(value, held)) if isinstance(held, Int) else ".."
        place, layout = place.moved(layout.offsets[1]), rest


def _integer_family(name: str, op: str) -> dict[str, Intrinsic]:
    exact = EXACT[op]

    def with_overflow(ty: Int, left: int, right: int) -> Value:
        value = exact(left, right)
        pair = aggregate_builder(types.tuple_of([ty, types.BOOL]), 0)
        return pair([ty.wrap(value), ty.wrap(value) != value])

    return {
        f"wrapping_{name}": lambda ty, a, b: binary_operation(op, ty, ty, False)(a, b),
        f"unchecked_{name}": lambda ty, a, b: binary_operation(op, ty, ty, True)(a, b),
        f"saturating_{name}": lambda ty, a, b: max(ty.min, min(ty.max, exact(a, b))),
        f"{name}_with_overflow": with_overflow,
    }


def _on_bits(compute: Callable[..., int], *, is_count: bool = False) -> Intrinsic:
    """`compute` takes the unsigned bits and their number."""

    def apply(ty: Int, value: int, *more: int) -> int:
        result = compute(value % (1 << ty.bits), ty.bits, *more)
        return result if is_count else ty.wrap(result)

    return apply


def _rotate_left(bits: int, width: int, amount: int) -> int:
    return bits << amount % width | bits >> width - amount % width


def _rounding(to_integer: Callable[[float], int]) -> Intrinsic:
    def apply(ty: Float, bits: int) -> int:
        value = floats.decode(bits, ty.bits)
        if not math.isfinite(value):
            return bits
        return floats.encode(math.copysign(to_integer(value), value), ty.bits)

    return apply


def _extreme(choose: Callable[..., Any]) -> Intrinsic:
    def apply(ty: Float, *operands: int) -> int:
        numbers = [bits for bits in operands if not math.isnan(floats.decode(bits, ty.bits))]
        chosen: int = choose(
            numbers, key=lambda bits: floats.decode(bits, ty.bits), default=operands[0]
        )
        return chosen

    return apply


def _copysign(ty: Float, magnitude: int, sign: int) -> int:
    mask = floats.sign_bit(ty.bits)
    return magnitude & ~mask | sign & mask


def _fma(ty: Float, *operands: int) -> int:
    left, right, addend = (floats.decode(bits, ty.bits) for bits in operands)
    if not (math.isfinite(left) and math.isfinite(right)):
        return floats.encode(left * right + addend, ty.bits)
    if not math.isfinite(addend):
        return operands[2]
    (a, a_scale), (b, b_scale), (c, c_scale) = (x.as_integer_ratio() for x in (left, right, addend))
    numerator = a * b * c_scale + c * a_scale * b_scale
    if not numerator:
        return floats.encode(left * right + addend, ty.bits)
    return floats.from_ratio(numerator, a_scale * b_scale * c_scale, ty.bits)


def _offset(ty: Ty, pointer: Pointer, count: int) -> Pointer:
    distance = count * layout_of(ty).size
    if distance and not 0 <= pointer.offset + distance <= _extent(pointer):
        raise EvalError("in-bounds pointer arithmetic failed: the result leaves its allocation")
    return pointer.moved(distance)


def _extent(pointer: Pointer) -> int:
    return -1 if pointer.target is NOWHERE or pointer.target.is_dead else len(pointer.target.data)


def _byte_distance(to: Pointer, origin: Pointer) -> int:
    if to.target is not origin.target:
        raise EvalError("taking the distance between pointers into different allocations")
    return types.ISIZE.wrap(to.offset - origin.offset)


def _read(ty: Ty, source: Pointer) -> Value:
    return load(require_aligned(source, layout_of(ty).align), ty)


def _write(ty: Ty, target: Pointer, value: Value) -> Value:
    require_aligned(target, layout_of(ty).align)
    writer(ty)(target.target, target.offset, value)
    return NOTHING


def _copy(ty: Ty, source: Pointer, target: Pointer, count: int) -> Value:
    size = count * layout_of(ty).size
    target.target.copy_from(target.offset, source.target, source.offset, size)
    return NOTHING


def _copy_nonoverlapping(ty: Ty, source: Pointer, target: Pointer, count: int) -> Value:
    gap = abs(source.offset - target.offset)
    if source.target is target.target and gap < count * layout_of(ty).size:
        raise EvalError("`copy_nonoverlapping` called on overlapping ranges")
    return _copy(ty, source, target, count)


def _write_bytes(ty: Ty, target: Pointer, byte: int, count: int) -> Value:
    size = count * layout_of(ty).size
    target.target.check_write(target.offset, size)
    target.target.write_bytes(target.offset, bytes([byte]) * size)
    return NOTHING


_INTRINSICS: dict[str, Intrinsic] = {
    "size_of": lambda ty: layout_of(ty).size,
    "align_of": lambda ty: layout_of(ty).align,
    "size_of_val": lambda ty, place: size_and_align(layout_of(ty), place)[0],
    "align_of_val": lambda ty, place: size_and_align(layout_of(ty), place)[1],
    "needs_drop": lambda ty: drop_glue(ty) is not None,
    "type_name": type_name,
    "discriminant_value": _discriminant,
    "transmute": lambda source, target, value: transmute(value, source, target),
    "transmute_unchecked": lambda source, target, value: transmute(value, source, target),
    "panic": _panic,
    "unreachable": lambda: _fail("entering unreachable code"),
    "assume": lambda holds: NOTHING if holds else _fail("`assume` called with `false`"),
    **{k: v for name, op in _OPERATORS.items() for k, v in _integer_family(name, op).items()},
    "ctpop": _on_bits(lambda bits, width: bits.bit_count(), is_count=True),
    "ctlz": _on_bits(lambda bits, width: width - bits.bit_length(), is_count=True),
    "cttz": _on_bits(
        lambda bits, width: ((bits - 1 & ~bits) % (1 << width)).bit_count(), is_count=True
    ),
    "bswap": _on_bits(lambda bits, width: int.from_bytes(bits.to_bytes(width // 8, "little"))),
    "bitreverse": _on_bits(lambda bits, width: int(f"{bits:0{width}b}"[::-1], 2)),
    "rotate_left": _on_bits(_rotate_left),
    "rotate_right": _on_bits(lambda bits, width, amount: _rotate_left(bits, width, -amount)),
    "fabs": lambda ty, bits: _copysign(ty, bits, 0),
    "copysign": _copysign,
    "minnum": _extreme(min),
    "maxnum": _extreme(max),
    "floor": _rounding(math.floor),
    "ceil": _rounding(math.ceil),
    "trunc": _rounding(math.trunc),
    "round_ties_even": _rounding(round),
    "fma": _fma,
    "offset": _offset,
    "wrapping_offset": lambda ty, pointer, count: pointer.moved(count * layout_of(ty).size),
    "byte_distance": _byte_distance,
    "is_null": lambda pointer: pointer.is_null,
    "slice_len": lambda ty, pointer: pointer.length,
    "slice_from_raw_parts": lambda ty, pointer, length: pointer.moved(0, length),
    "read": _read,
    "write": _write,
    "copy": _copy,
    "copy_nonoverlapping": _copy_nonoverlapping,
    "write_bytes": _write_bytes,
}
