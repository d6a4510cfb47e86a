"""Converts a product's operands and sums to types that its unit takes, and plans it."""

from __future__ import annotations

from collections.abc import Callable

from oxidec.pliron_like.core.ir import Module
from oxidec.pliron_like.core.types import F16, F32, Type
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu, mir, tile
from oxidec.tile.emit.scalars import ScalarBuilder
from oxidec.tile.mma import formats
from oxidec.tile.mma.plan import WARPGROUP, Product, Unit, best_unit
from oxidec.tile.targets import Target


def plan_products(
    module: Module, kernel: gpu.Kernel, threads: int, target: Target
) -> dict[tile.Mma, Product]:
    ops = list(kernel.body.ops())
    products = [op for op in ops if isinstance(op, tile.Mma)]
    by_rows = len(products) > 1 or any(isinstance(op, tile.Combining) for op in ops)
    planned = {}
    for op in products:
        unit = best_unit(op, target, threads in (WARPGROUP, 2 * WARPGROUP))
        native = _make_native(module, op, unit)
        planned[native] = Product(native, unit, threads, by_rows)
    return planned


def _make_native(module: Module, op: tile.Mma, unit: Unit) -> tile.Mma:
    b = mir.FunctionBuilder.before(op)

    def mapped(
        name: str, source: Value, element: Type, convert: Callable[[ScalarBuilder, Value], Value]
    ) -> Value:
        given = tile.type_of(source)
        function = formats.define(
            module,
            f"{name} {given.element} {element}",
            [given.element],
            [element],
            lambda inner, arguments: [convert(inner, arguments[0])],
        )
        address = b.value(mir.AddressOf(function))
        return b.value(tile.Map(tile.tile_type(element, given.shape), address, [source]))

    def operand(source: Value, format: tile.MmaFormat) -> tuple[Value, tile.MmaFormat]:
        if unit == "thread" and format not in ("f32", "f64"):
            return mapped(format, source, total, lambda b, x: formats.widen(b, x, format)), "f32"
        if unit == "warp" and format in formats.FP8:
            return mapped(format, source, F16, lambda b, x: formats.to_half(b, x, format)), "f16"
        return source, format

    total, given = formats.sum_type(op.lhs_format), tile.type_of(op.addend).element
    lhs, lhs_format = operand(op.lhs, op.lhs_format)
    rhs, rhs_format = operand(op.rhs, op.rhs_format)
    addend = op.addend
    if given is not total:
        addend = mapped("sum", addend, total, lambda b, x: _as_sum(b, x, total))
    native = b.emit(tile.Mma(lhs, rhs, addend, lhs_format, rhs_format))
    result = native.value
    if given is not total:
        result = mapped("sum", result, given, lambda b, x: _as_sum(b, x, given))
    op.replace_with([result])
    return native


def _as_sum(b: ScalarBuilder, value: Value, type: Type) -> Value:
    if value.type.bits == 16:
        return b.value(mir.FloatCast(b.reinterpret(value, F16), F32))
    return b.reinterpret(b.value(mir.FloatCast(value, F16)) if type.bits == 16 else value, type)
