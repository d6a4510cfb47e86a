"""Keeps LLVM's time in proportion on long flat code."""

from __future__ import annotations

from oxidec.pliron_like.core.types import I32, I64
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu, mir

_LONGEST_CHAIN = 128


def cut_long_chains(function: mir.Function) -> None:
    """Reassociation is quadratic in the length of one sum, so a move now and then hides the rest."""
    lengths: dict[Value, int] = {}
    for op in function.body.ops():
        if not isinstance(op, mir.Wrapping) or op.value.type not in (I32, I64):
            continue
        for position, operand in enumerate(op.operands):
            if lengths.get(operand, 0) >= _LONGEST_CHAIN:
                move = gpu.InstructionSpec("", ptx=f"mov.b{operand.type.bits} $0, $1;", pure=True)
                hidden = gpu.Instruction(move, [operand], (operand.type,))
                op.set_operand(position, mir.FunctionBuilder.before(op).value(hidden))
        lengths[op.value] = 1 + max(lengths.get(operand, 0) for operand in op.operands)
