"""Keeps LLVM's time in proportion on long flat code."""

from __future__ import annotations

from oxidec.pliron_like.core.ir import Edge
from oxidec.pliron_like.core.types import I32, I64
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import cf, gpu, mir

_LONGEST_CHAIN = 128
_WIDEST_SWITCH = 128


def cut_long_chains(function: mir.Function) -> None:
    """Reassociation is quadratic in the length of one sum, so a move now and then cuts it."""
    lengths: dict[Value, int] = {}
    for op in function.body.ops():
        if not isinstance(op, mir.Wrapping) or op.value.type not in (I32, I64):
            continue
        for position, operand in enumerate(op.operands):
            if lengths.get(operand, 0) >= _LONGEST_CHAIN:
                op.set_operand(position, _hidden(mir.FunctionBuilder.before(op), operand))
        lengths[op.value] = 1 + max(lengths.get(operand, 0) for operand in op.operands)


def split_wide_switches(function: mir.Function) -> None:
    """Simplifying a switch is quadratic in its cases, so a first one picks among smaller ones."""
    for op in [block.terminator for block in function.body.blocks]:
        if (
            not isinstance(op, cf.Switch)
            or len(op.keys) <= 2 * _WIDEST_SWITCH
            or op.selector.type.bits > 64
        ):
            continue
        cases = sorted(zip(op.keys, op.cases, strict=True), key=lambda case: case[0])
        b = mir.FunctionBuilder.before(op)
        selector = b.resize(op.selector, I64 if op.selector.type is I64 else I32)
        _search(b, selector, cases, op.otherwise)
        op.erase()


def _search(
    b: mir.FunctionBuilder, selector: Value, cases: list[tuple[int, Edge]], otherwise: Edge
) -> None:
    if len(cases) <= _WIDEST_SWITCH:
        first, *rest = (
            Edge(e.target, e.operands) for e in (otherwise, *(edge for _, edge in cases))
        )
        b.emit(cf.Switch(_hidden(b, selector), tuple(key for key, _ in cases), first, rest))
        return
    middle, halves = len(cases) // 2, (b.new_block(), b.new_block())
    b.branch(b.value(mir.ICmp("ult", selector, constant(selector.type, cases[middle][0]))), *halves)
    for block, part in zip(halves, (cases[:middle], cases[middle:]), strict=True):
        _search(mir.FunctionBuilder(block, b.location), selector, part, otherwise)


def _hidden(b: mir.FunctionBuilder, value: Value) -> Value:
    move = gpu.InstructionSpec("", ptx=f"mov.b{value.type.bits} $0, $1;", pure=True)
    return b.value(gpu.Instruction(move, [value], (value.type,)))
