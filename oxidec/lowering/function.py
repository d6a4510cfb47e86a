"""Lowers one body: its arguments, then the statements and terminator of each block reached."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.lowering import calls, panics, rvalues, values
from oxidec.lowering.frame import Frame
from oxidec.lowering.shapes import Shape
from oxidec.lowering.symbols import body_shapes
from oxidec.lowering.values import Data, Scalars
from oxidec.mir import body as mir
from oxidec.mir.consteval import operand_value
from oxidec.mir.instance.usage import usage_of
from oxidec.pliron_like.core.types import I1
from oxidec.pliron_like.core.values import Constant, Value
from oxidec.pliron_like.dialects import cf
from oxidec.pliron_like.dialects import mir as ops

_RESULT = mir.Place(mir.RETURN_LOCAL)


def bind_arguments(frame: Frame) -> None:
    """As `symbols.signature_of` passes them."""
    inputs, output = body_shapes(frame.instance)
    parameters = iter(frame.builder.block.arguments)
    if output.in_memory:
        frame.bind(mir.RETURN_LOCAL, _receive(output, parameters))
    for local, shape in enumerate(inputs, 1):
        frame.bind(local, _receive(shape, parameters))
    frame.caller_location = next(parameters, None)


def _receive(shape: Shape, parameters: Iterator[Value]) -> Data:
    if shape.in_memory:
        return values.pointee(shape, [next(parameters)])
    return Scalars(shape, [next(parameters) for _ in shape.types])


def lower_body(frame: Frame, *, checks_bounds: bool) -> None:
    builder = frame.builder
    for operand in usage_of(frame.body).constants:
        # A constant that fails is an error even in a branch that is pruned.
        builder.location = operand.span
        frame.symbols.reached[operand.definition] = None
        operand_value(frame.instance, frame.body, operand)
    for index in frame.flow.blocks():
        block = frame.body.blocks[index]
        for statement in block.statements:
            builder.location = statement.span
            if type(statement) is mir.Assign:
                rvalues.assign(frame, statement.place, statement.value)
            elif type(statement) is mir.UnrollHint:
                builder.emit(ops.UnrollHint(frame.instance.monomorphize(statement.count).head))
        builder.location = block.terminator.span
        _terminator(frame, block.terminator, checks_bounds)


def _terminator(frame: Frame, terminator: mir.Terminator, checks_bounds: bool) -> None:
    match terminator:
        case mir.Call():
            calls.lower_call(frame, terminator)
        case mir.Goto() | mir.FalseEdge():
            frame.flow.goto(terminator.target)
        case mir.SwitchInt():
            _switch(frame, terminator)
        case mir.Return():
            result = frame.peek(_RESULT)
            builder = frame.builder
            builder.ret(() if result.shape.in_memory else values.leaves_of(builder, result))
        case mir.Assert():
            if checks_bounds or terminator.check != "bounds":
                panics.lower_assert(frame, terminator)
            if not frame.builder.block.is_terminated:
                frame.flow.goto(terminator.target)
        case mir.Drop():
            calls.lower_drop(frame, terminator)
        case _:
            frame.builder.unreachable()


def _switch(frame: Frame, switch: mir.SwitchInt) -> None:
    flow, builder = frame.flow, frame.builder
    (selector,) = frame.leaves(switch.operand)
    cases: dict[int, int] = {}
    for value, target in switch.cases:
        cases.setdefault(value & selector.type.mask, target)
    if isinstance(selector.producer, ops.ZeroExtend):
        selector = selector.producer.source
        cases = {key: target for key, target in cases.items() if key <= selector.type.mask}
    if isinstance(selector, Constant):
        flow.goto(cases.get(selector.bits, switch.otherwise))
    elif selector.type is I1:
        if_false, if_true = (cases.get(key, switch.otherwise) for key in (0, 1))
        builder.emit(cf.Branch(selector, flow.edge(if_true), flow.edge(if_false)))
    else:
        otherwise = flow.edge(switch.otherwise)
        edges = [flow.edge(target) for target in cases.values()]
        builder.emit(cf.Switch(selector, tuple(cases), otherwise, edges))
