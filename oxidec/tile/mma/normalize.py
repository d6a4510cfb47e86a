"""Converts a product's operands and sums to types that its unit takes, and plans it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from oxidec.pliron_like.analysis.loops import Loop
from oxidec.pliron_like.core.ir import Edge, Module, Op
from oxidec.pliron_like.core.types import F16, F32, Type
from oxidec.pliron_like.core.values import BlockArgument, Value
from oxidec.pliron_like.dialects import gpu, mir, tile
from oxidec.tile.emit.scalars import ScalarBuilder
from oxidec.tile.loops import accumulating_loop, split_edge
from oxidec.tile.mma import formats
from oxidec.tile.mma.plan import WARPGROUP, Product, Unit, best_unit
from oxidec.tile.targets import Target

Conversion = Callable[[ScalarBuilder, Value], Value]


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


def _mapped(
    module: Module, before: Op, source: Value, element: Type, name: str, convert: Conversion
) -> Value:
    b, given = mir.FunctionBuilder.before(before), tile.type_of(source)
    function = formats.define(
        module,
        f"{name} {given.element} {element}",
        [given.element],
        [element],
        lambda inner, arguments: [convert(inner, arguments[0])],
    )
    address = b.value(mir.AddressOf(function))
    return b.value(tile.Map(tile.tile_type(element, given.shape), address, [source]))


def _sums_as(module: Module, before: Op, sums: Value, element: Type) -> Value:
    if tile.type_of(sums).element is element:
        return sums
    return _mapped(module, before, sums, element, "sum", lambda b, x: _as_sum(b, x, element))


def _make_native(module: Module, op: tile.Mma, unit: Unit) -> tile.Mma:
    def operand(source: Value, format: tile.MmaFormat) -> tuple[Value, tile.MmaFormat]:
        if unit == "thread" and format not in ("f32", "f64"):
            widen = partial(formats.widen, format=format)
            return _mapped(module, op, source, total, format, widen), "f32"
        if unit == "warp" and format in formats.FP8:
            to_half = partial(formats.to_half, format=format)
            return _mapped(module, op, source, F16, format, to_half), "f16"
        return source, format

    total = formats.sum_type(op.lhs_format)
    if tile.type_of(op.addend).element is not total and (loop := accumulating_loop(op)):
        _carry_as(module, op, loop, total)
    lhs, lhs_format = operand(op.lhs, op.lhs_format)
    rhs, rhs_format = operand(op.rhs, op.rhs_format)
    native = tile.Mma(lhs, rhs, _sums_as(module, op, op.addend, total), lhs_format, rhs_format)
    mir.FunctionBuilder.before(op).emit(native)
    op.replace_with([_sums_as(module, op, native.value, tile.type_of(op.value).element)])
    return native


def _carry_as(module: Module, op: tile.Mma, loop: Loop, total: Type) -> None:
    """How often a chain of products rounds its sums is unspecified: here, once, after the loop."""
    sums, given = op.addend, tile.type_of(op.addend)
    assert isinstance(sums, BlockArgument)
    position = loop.header.arguments.index(sums)
    for edge in [edge for edge in loop.header.incoming if edge not in loop.back_edges]:
        edge.set_operand(position, _sums_as(module, edge.owner, edge.operands[position], total))
    for edge in [edge for edge in loop.exits() if sums in edge.operands]:
        split_edge(edge)
    sums.type = op.value.type = tile.tile_type(total, given.shape)
    for user in [user for user in sums.users if user is not op]:
        place = user.owner if isinstance(user, Edge) else user
        assert isinstance(place, Op)
        narrow = _sums_as(module, place, sums, given.element)
        user.set_operands([narrow if value is sums else value for value in user.operands])


def _as_sum(b: ScalarBuilder, value: Value, type: Type) -> Value:
    if value.type.bits == 16:
        return b.value(mir.FloatCast(b.reinterpret(value, F16), F32))
    return b.reinterpret(b.value(mir.FloatCast(value, F16)) if type.bits == 16 else value, type)
