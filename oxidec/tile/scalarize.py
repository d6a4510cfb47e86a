"""Turns tiles of one element back into scalars, so that addresses made of them can be analysed."""

from __future__ import annotations

from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu, mir, tile
from oxidec.pliron_like.passes.inline import inline_call
from oxidec.tile import views
from oxidec.tile.emit.scalars import ScalarBuilder
from oxidec.tile.prepare import function_at


def scalarize(kernel: gpu.Kernel) -> None:
    b = ScalarBuilder(kernel.body.entry, kernel.location)
    scalars: dict[Value, Value] = {}
    calls: list[mir.Call] = []

    def scalar_of(value: Value) -> Value:
        if tile.is_tile(value) and value not in scalars:
            scalars[value] = compute(value)
        return scalars.get(value, value)

    def compute(value: Value) -> Value:
        op, element = value.producer, tile.type_of(value).element
        if isinstance(op, views.View) and views.is_bijection(op):
            return scalar_of(op.operands[0])
        if not isinstance(op, (tile.Splat, tile.Map)):
            return value
        arguments = [scalar_of(operand) for operand in op.operands]
        if any(map(tile.is_tile, arguments)):
            return value
        b.move_before(op)
        if isinstance(op, tile.Splat):
            return b.reinterpret(op.scalar, element)
        function = function_at(op.function)
        assert function is not None
        passed = list(map(b.reinterpret, arguments[1:], function.parameters))
        calls.append(b.emit(mir.Call(function, passed)))
        return b.reinterpret(calls[-1].values[0], element)

    for op in list(kernel.body.ops()):
        if isinstance(op, tile.Element) and not tile.is_tile(scalar := scalar_of(op.source)):
            op.replace_with([scalar])
    for call in calls:
        if not call.callee.is_external:
            inline_call(call)
