"""How a kernel's code finds its thread: every function gets a first parameter that points to it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from oxidec.cpu.native.language import OFFSETS
from oxidec.cpu.native.translate import symbol_of
from oxidec.pliron_like.core.ir import Module
from oxidec.pliron_like.core.location import Location, line_and_column, user_span
from oxidec.pliron_like.core.types import I64, PTR, Type
from oxidec.pliron_like.core.values import BlockArgument, Value, constant
from oxidec.pliron_like.dialects import mir
from oxidec.pliron_like.dialects.mir import FunctionBuilder
from oxidec.pliron_like.to_llvm.calls import call


class Sites:
    """Numbers places in the source for reports. Each op gets its own number, in program order."""

    def __init__(self) -> None:
        self.texts: list[str] = []

    def add(self, location: Location) -> Value:
        self.texts.append(line_and_column(user_span(location)))
        return constant(I64, len(self.texts) - 1)


def add_context_parameter(function: mir.Function) -> Value:
    entry = function.body.entry
    function.parameters = (PTR, *function.parameters)
    entry.arguments.insert(0, BlockArgument(PTR, entry))
    return entry.arguments[0]


def pass_context(module: Module, reporters: Collection[mir.Function]) -> None:
    """A panic's reporter gets the worker instead, so that the thread can stay in registers."""
    for function in module.all(mir.Function):
        if function.is_external or function in reporters:
            continue
        thread = add_context_parameter(function)
        for op in function.body.ops():
            if isinstance(op, mir.CallIndirect):
                op.set_operands([op.callee, thread, *op.arguments])
            elif isinstance(op, mir.Call) and op.callee in reporters:
                op.set_operands([field(FunctionBuilder.before(op), "worker", PTR), *op.operands])
            elif isinstance(op, mir.Call) and not op.callee.is_external:
                op.set_operands([thread, *op.operands])


def context(b: FunctionBuilder) -> Value:
    return b.block.region.entry.arguments[0]


def field(b: FunctionBuilder, name: str, type: Type = I64) -> Value:
    """A field of this thread's `state.Thread`."""
    return b.load(type, b.offset(context(b), OFFSETS[name]))


def call_native(b: FunctionBuilder, function: Callable[..., object], *given: Value) -> Value:
    words: Sequence[Value] = [
        b.bitcast(value, I64) if value.type is PTR else b.resize(value, I64) for value in given
    ]
    return call(b, symbol_of(function), words, [I64])[0]
