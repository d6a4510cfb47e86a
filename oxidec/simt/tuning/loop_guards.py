"""Hoists checks to just before a loop, for those whose bounds a kernel's start cannot know.

One test on what the loop is given picks between a copy without the checks and the loop as it was.
"""

from __future__ import annotations

from oxidec.pliron_like.analysis.conditions import conjuncts
from oxidec.pliron_like.analysis.exits import passing_outcome, returning_blocks
from oxidec.pliron_like.analysis.loops import Loop
from oxidec.pliron_like.analysis.ranges import Ranges
from oxidec.pliron_like.core.ir import Block, Edge, Op
from oxidec.pliron_like.core.values import FALSE, BlockArgument, Value
from oxidec.pliron_like.dialects import cf, gpu, mir
from oxidec.pliron_like.passes import copy_loops
from oxidec.pliron_like.passes.pipeline import tidy
from oxidec.pliron_like.passes.promote_slots import promote_slots
from oxidec.simt.tuning.guards import always, may_meet
from oxidec.simt.tuning.spans import GuardBuilder, Spans

_LARGEST_LOOP = 400


def guard_loops(kernel: gpu.Kernel) -> list[Op]:
    """Returns how the checks that it has hoisted end when they fail."""
    ranges, returning = Ranges(kernel), returning_blocks(kernel.body)
    headers = [value.block for value in ranges.counters if isinstance(value, BlockArgument)]
    loops = [ranges.loops.innermost[header] for header in headers]
    plans = [
        (loop, *_plan(kernel, loop, ranges, returning))
        for loop in loops
        if _may_copy(loop) and all(ranges.loops.innermost[block] is loop for block in loop.blocks)
    ]
    endings = []
    for loop, choice, passing in plans:
        if passing:
            endings += [e.target.terminator for b in passing for e in b.terminator.edges]
            copy_loops.isolate(loop)
            unchecked = copy_loops.new_header(loop)
            copy_loops.copy_round(
                loop, copy_loops.whole_round(loop) | passing, unchecked, unchecked
            )
            choice.if_true.redirect(unchecked, choice.if_true.operands)
            for hint in copy_loops.own_hints(loop, ranges.loops):
                hint.erase()
            copy_loops.keep_rolled(loop.header)
    if plans:
        promote_slots(kernel)
        tidy(kernel)
    return endings


def _may_copy(loop: Loop) -> bool:
    ops = [op for block in loop.blocks for op in block]
    return len(ops) <= _LARGEST_LOOP and not any(may_meet(op) or type(op) is mir.Call for op in ops)


def _plan(
    kernel: gpu.Kernel, loop: Loop, ranges: Ranges, returning: set[Block]
) -> tuple[cf.Branch, copy_loops.Round]:
    """A branch on the guard, whose edges both enter the loop, and the checks that it settles."""
    b = GuardBuilder(copy_loops.new_header(loop), loop.header.terminator.location)
    spans = Spans(kernel, b, ranges, {}, around=loop)
    conditions: list[Value] = []
    passing: copy_loops.Round = {}
    for block in loop.blocks:
        if (outcome := passing_outcome(block, returning)) is not None:
            parts = conjuncts(block.terminator.operands[0], outcome)
            holds = b.all(*(always(b, part, wanted, spans) for part, wanted in parts))
            if holds is not FALSE:
                # A value that only this check reads may be unwritten when it is not reached.
                conditions.append(b.value(mir.Freeze(holds)))
                passing[block] = [block.terminator.edges[not outcome]]
    copy_loops.enter_at(loop, b.block)
    edges = (Edge(loop.header, b.block.arguments) for _ in range(2))
    return b.emit(cf.Branch(b.all(*conditions), *edges)), passing
