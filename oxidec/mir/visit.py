"""The operands, places and edges inside MIR's nodes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from oxidec.mir import body as mir


def rvalue_operands(value: mir.Rvalue) -> Sequence[mir.Operand]:
    if type(value) is mir.BinaryOp:
        return (value.left, value.right)
    if type(value) is mir.Aggregate:
        return value.operands
    if isinstance(value, (mir.Use, mir.UnaryOp, mir.Cast, mir.Repeat)):
        return (value.operand,)
    return ()


def rvalue_place(value: mir.Rvalue) -> mir.Place | None:
    """The place that `value` borrows or inspects, without consuming it."""
    if isinstance(value, (mir.Borrow, mir.RawBorrow, mir.Len, mir.Discriminant)):
        return value.place
    return None


def terminator_operands(terminator: mir.Terminator) -> Sequence[mir.Operand]:
    if type(terminator) is mir.Call:
        return (terminator.callee, *terminator.args)
    if type(terminator) is mir.SwitchInt:
        return (terminator.operand,)
    if type(terminator) is mir.Assert:
        return (terminator.condition, *terminator.operands)
    return ()


def retargeted(end: mir.Terminator, new: Callable[[int], int]) -> mir.Terminator:
    """`end` with each successor replaced. `end` itself may be shared, and stays as it is."""
    span = end.span
    if type(end) is mir.Goto:
        return mir.Goto(span, new(end.target))
    if type(end) is mir.Call and end.target is not None:
        target = new(end.target)
        return mir.Call(
            span, end.callee, end.args, end.destination, target, end.origin, end.name_span
        )
    if type(end) is mir.SwitchInt:
        cases = [(value, new(block)) for value, block in end.cases]
        return mir.SwitchInt(span, end.operand, cases, new(end.otherwise))
    if type(end) is mir.Assert:
        target = new(end.target)
        return mir.Assert(span, end.condition, end.expected, end.check, end.operands, target)
    if type(end) is mir.Drop:
        return mir.Drop(span, end.place, new(end.target), end.is_replace)
    if type(end) is mir.FalseEdge:
        return mir.FalseEdge(span, new(end.target), new(end.imaginary))
    return end
