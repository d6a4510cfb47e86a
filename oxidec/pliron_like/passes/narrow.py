"""Does 64-bit arithmetic in 32 bits wherever ranges show that it fits: a GPU's registers are 32.

Sums and products that cannot wrap are marked so, which lets LLVM fold them into addresses.
"""

from __future__ import annotations

from oxidec.pliron_like.analysis.ranges import Ranges
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import I32, I64
from oxidec.pliron_like.core.values import BlockArgument, Value
from oxidec.pliron_like.dialects import mir

_NARROWED = (mir.Add, mir.Mul, mir.UDiv, mir.URem, mir.UMin, mir.UMax, mir.ICmp)


def narrow_integers(function: mir.Function) -> bool:
    """Leaves pairs of casts for `fold`."""
    ranges = Ranges(function)
    ops = [op for op in function.body.ops() if isinstance(op, _NARROWED)]
    fitting = [op for op in ops if op.operands[0].type is I64 and _fits(op, ranges)]
    wide = [c for c in ranges.counters if c.type is I64 and ranges.largest(c) <= I32.mask]
    for op in ops:
        if isinstance(op, mir.Wrapping) and not op.no_wrap:
            largest = ranges.unwrapped(op)
            op.no_wrap = "unsigned" if largest is not None and largest <= op.lhs.type.mask else ""
    for op in fitting:
        _narrow_op(op)
    for counter in wide:
        assert isinstance(counter, BlockArgument)
        _narrow_argument(counter)
    return bool(fitting or wide)


def _fits(op: Op, ranges: Ranges) -> bool:
    limit = I32.mask >> (isinstance(op, mir.ICmp) and op.predicate[0] == "s")
    return all(ranges.largest(value) <= limit for value in (*op.operands, *op.results))


def _narrow_op(op: Op) -> None:
    b = mir.FunctionBuilder.before(op)
    left, right = (b.resize(value, I32) for value in op.operands)
    if isinstance(op, mir.ICmp):
        op.replace_with([b.value(mir.ICmp(op.predicate, left, right))])
        return
    narrow = type(op)(left, right)
    if isinstance(narrow, mir.Wrapping):
        narrow.no_wrap = "unsigned"
    op.replace_with([b.resize(b.value(narrow), I64)])


def _narrow_argument(argument: BlockArgument) -> None:
    block = argument.block
    position = block.arguments.index(argument)
    for edge in block.incoming:
        passed: Value = mir.FunctionBuilder.before(edge.owner).resize(edge.operands[position], I32)
        edge.set_operand(position, passed)
    narrow = block.arguments[position] = BlockArgument(I32, block)
    argument.replace_with(mir.FunctionBuilder.before(next(iter(block))).resize(narrow, I64))
