"""Runs short inner loops several rounds at a time, so that their loads overlap.

Where the step is 1, a hint has LLVM do it. It cannot count the rounds of a grid's stride, so:

    while i < n && n - i > 3 * step { body; body; body; body }    while i < n { body }
"""

from __future__ import annotations

from oxidec.pliron_like.analysis.loops import Loop, LoopForest
from oxidec.pliron_like.analysis.ranges import Counter, counters
from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.ir import Edge
from oxidec.pliron_like.core.values import FALSE, TRUE, BlockArgument, Value, constant
from oxidec.pliron_like.dialects import cf, gpu, mir
from oxidec.pliron_like.passes import copy_loops
from oxidec.pliron_like.passes.clone import can_repeat
from oxidec.pliron_like.passes.promote_slots import promote_slots

_ROUNDS = 4
_SHORT_BODY, _LONGEST_BODY = 40, 96


def overlap_rounds(function: mir.Function) -> bool:
    forest, changed = LoopForest(Dominators(function.body)), False
    headers = {v.block: (v, c) for v, c in counters(forest).items() if isinstance(v, BlockArgument)}
    for loop in [loop for loop in forest.loops if loop.header in headers and _gains(loop, forest)]:
        value, counter = headers[loop.header]
        is_short = sum(1 for block in loop.blocks for _ in block) <= _SHORT_BODY
        if counter.step is constant(value.type, 1) and len(loop.exits()) == 1:
            hint = mir.UnrollHint(2 * _ROUNDS if is_short else _ROUNDS)
            mir.FunctionBuilder.before(loop.header.terminator).emit(hint)
        elif is_short and counter.step is not constant(value.type, 1):
            copy_loops.isolate(loop)
            _unroll(loop, value, counter)
            changed = True
    if changed:
        promote_slots(function)
    return changed


def _gains(loop: Loop, forest: LoopForest) -> bool:
    ops = [op for block in loop.blocks for op in block]
    return (
        len(ops) <= _LONGEST_BODY
        and all(forest.innermost[block] is loop for block in loop.blocks)
        and any(isinstance(op, mir.Load) for op in ops)
        and all(can_repeat(op) and not op.is_convergent() for op in ops)
        and not any(isinstance(op, (mir.UnrollHint, mir.Call, mir.Division)) for op in ops)
        and not any(isinstance(op, gpu.Instruction) and op.spec.libdevice for op in ops)
    )


def _unroll(loop: Loop, value: BlockArgument, counter: Counter) -> None:
    branch = loop.header.terminator
    test = branch.operands[0].producer
    assert isinstance(test, mir.ICmp)
    # Read afresh, because isolating an earlier loop may have put a load in their place.
    step = loop.back_edges[0].operands[loop.header.arguments.index(value)].producer
    if step is None or loop.defines(step.operands[1]) or loop.defines(test.rhs):
        return
    top, *headers = (copy_loops.new_header(loop) for _ in range(_ROUNDS + 1))
    copy_loops.enter_at(loop, top)
    reached = copy_loops.whole_round(loop) | {loop.header: [branch.edges[0]]}
    for header, following in zip(headers, [*headers[1:], top], strict=True):
        copy_loops.copy_round(loop, reached, header, following)
    b, position = mir.FunctionBuilder(top, branch.location), loop.header.arguments.index(value)
    now: Value = top.arguments[position]
    ahead = b.emit(mir.WithOverflow("umul", counter.step, constant(now.type, _ROUNDS - 1)))
    has_room = b.value(mir.ICmp("ugt", b.value(mir.Sub(counter.limit, now)), ahead.value))
    is_true = b.value(mir.And(has_room, b.value(mir.Xor(ahead.overflowed, TRUE))))
    goes_on = b.value(mir.Select(b.value(test.copy([now, counter.limit])), is_true, FALSE))
    b.emit(cf.Branch(goes_on, Edge(headers[0], top.arguments), Edge(loop.header, top.arguments)))
    copy_loops.keep_rolled(top)
    copy_loops.keep_rolled(loop.header)
