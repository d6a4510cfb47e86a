"""Hoists checks to just before a loop, for those whose bounds a kernel's start cannot know.

One test on what the loop is given picks between a copy without the checks and the loop as it was.
A check on a loaded index cannot be hoisted, but if the loop only reads, its exit can go: the copy
notes the failure and goes on, and afterwards the loop as it was runs again, to panic.
"""

from __future__ import annotations

from collections.abc import Iterable

from oxidec.pliron_like.analysis.conditions import comparison, conjuncts, integer_test
from oxidec.pliron_like.analysis.exits import passing_outcome, returning_blocks
from oxidec.pliron_like.analysis.loops import Loop, LoopForest
from oxidec.pliron_like.analysis.ranges import Ranges
from oxidec.pliron_like.core.ir import Block, Edge, Op
from oxidec.pliron_like.core.types import I1
from oxidec.pliron_like.core.values import FALSE, TRUE, BlockArgument, Value, constant
from oxidec.pliron_like.dialects import cf, gpu, mir
from oxidec.pliron_like.passes import copy_loops
from oxidec.pliron_like.passes.pipeline import tidy
from oxidec.pliron_like.passes.promote_slots import promote_slots
from oxidec.simt.tuning.guards import always, may_meet
from oxidec.simt.tuning.spans import GuardBuilder, Spans
from oxidec.support.node import Node

_LARGEST_LOOP = 400
_MOST_DEFERRED_ROUNDS = 2**16
"""A panic is not put off for longer than this."""


class _Plan(Node):
    loop: Loop
    counter: BlockArgument
    choice: cf.Branch
    """On the guard. Both of its edges enter the loop."""
    passing: copy_loops.Round
    """The checks that the guard settles."""
    deferred: list[Edge]
    """The failing edges of the others."""


def guard_loops(kernel: gpu.Kernel) -> list[Op]:
    """Returns how the checks that it has hoisted end when they fail."""
    ranges, returning = Ranges(kernel), returning_blocks(kernel.body)
    counters = [value for value in ranges.counters if isinstance(value, BlockArgument)]
    plans = [
        _plan(kernel, counter, ranges, returning)
        for counter in counters
        if _may_copy(ranges.loops.innermost[counter.block], ranges.loops)
    ]
    endings = [e.target.terminator for p in plans for b in p.passing for e in b.terminator.edges]
    for plan in plans:
        if plan.passing or plan.deferred:
            _copy(plan, ranges.loops)
    if plans:
        promote_slots(kernel)
        tidy(kernel)
    return endings


def _may_copy(loop: Loop, forest: LoopForest) -> bool:
    ops = [op for block in loop.blocks for op in block]
    return (
        len(ops) <= _LARGEST_LOOP
        and all(forest.innermost[block] is loop for block in loop.blocks)
        and not any(may_meet(op) or type(op) is mir.Call for op in ops)
    )


def _plan(
    kernel: gpu.Kernel, counter: BlockArgument, ranges: Ranges, returning: set[Block]
) -> _Plan:
    loop = ranges.loops.innermost[counter.block]
    b = GuardBuilder(copy_loops.new_header(loop), loop.header.terminator.location)
    if loop.header in returning:
        returning.add(b.block)  # An earlier loop may leave straight to it.
    spans = Spans(kernel, b, ranges, {}, around=loop)
    conditions: list[Value] = []
    passing: copy_loops.Round = {}
    for block in loop.blocks:
        if (outcome := passing_outcome(block, returning)) is not None:
            parts = conjuncts(block.terminator.operands[0], outcome)
            holds = b.all(*(always(b, part, wanted, spans) for part, wanted in parts))
            if holds is not FALSE:
                conditions.append(holds)
                passing[block] = [block.terminator.edges[not outcome]]
    deferred = [e for e in loop.exits() if e.source is not loop.header and e.source not in passing]
    is_by_one = ranges.counters[counter].step is constant(counter.type, 1)
    may_defer = (
        is_by_one
        and loop.header not in passing
        and not any(edge.target in returning for edge in deferred)
        and _may_go_on(loop, counter, deferred)
    )
    if may_defer and (rounds := spans.of(counter)):
        most = constant(counter.type, min(_MOST_DEFERRED_ROUNDS, counter.type.mask))
        conditions += rounds.holds, b.fold(mir.ICmp("ult", rounds.extent, most))
    else:
        deferred = []
    copy_loops.enter_at(loop, b.block)
    # A value that only one check reads may be unwritten when that is not reached.
    holds = b.all(*(b.value(mir.Freeze(condition)) for condition in conditions))
    edges = (Edge(loop.header, b.block.arguments) for _ in range(2))
    return _Plan(loop, counter, b.emit(cf.Branch(holds, *edges)), passing, deferred)


def _may_go_on(loop: Loop, counter: BlockArgument, failing: list[Edge]) -> bool:
    """Whether rounds that the program never reaches, after a failed check, are safe to run.

    Their reads must not owe their safety to an earlier round. So what a round passes on steers
    no read, and a check says only that a loaded index is in range, and nothing of the counter.
    """
    ops = [op for block in loop.blocks for op in block]
    passed_on = _computed_from({*loop.header.arguments} - {counter}, ops)
    steering = (v for op in ops if op.edges or isinstance(op, mir.Load) for v in op.operands)
    counted = _computed_from([counter], ops)
    return (
        bool(failing)
        and all(op.edges or op.is_removable() for op in ops)
        and passed_on.isdisjoint(steering)
        and all(_checks_an_index(e) and counted.isdisjoint(e.owner.operands) for e in failing)
    )


def _computed_from(sources: Iterable[Value], ops: list[Op]) -> set[Value]:
    """Within one round, and not through memory."""
    found = set(sources)
    for op in ops:
        if not (isinstance(op, mir.Load) or found.isdisjoint(op.operands)):
            found.update(op.results)
        for edge in op.edges:
            if edge.target is not ops[0].block:
                pairs = zip(edge.target.arguments, edge.operands, strict=True)
                found.update(argument for argument, value in pairs if value in found)
    return found


def _checks_an_index(failing: Edge) -> bool:
    branch = failing.owner
    if not (isinstance(branch, cf.Branch) and (test := integer_test(branch.condition))):
        return False
    predicate, index, _ = comparison(test, failing is branch.if_false)
    return predicate == "ult" and any(isinstance(user, mir.Offset) for user in index.users)


def _copy(plan: _Plan, forest: LoopForest) -> None:
    loop, entry = plan.loop, plan.choice.if_true
    copy_loops.isolate(loop)
    unchecked = copy_loops.new_header(loop)
    rounds = copy_loops.whole_round(loop) | plan.passing
    copies = copy_loops.copy_round(loop, rounds, unchecked, unchecked)
    entry.redirect(unchecked, entry.operands)
    if plan.deferred:
        _defer(plan, copies)
    for hint in copy_loops.own_hints(loop, forest):
        hint.erase()
    copy_loops.keep_rolled(loop.header)


def _defer(plan: _Plan, copies: dict[Block, Block]) -> None:
    """In the copy, a check that fails ends only its round."""
    entry, place = plan.choice.if_true, plan.loop.header.arguments.index(plan.counter)
    header = entry.target
    following: list[Value] = [*header.arguments]
    b = mir.FunctionBuilder.before(header.terminator)
    following[place] = b.value(mir.Add(following[place], constant(plan.counter.type, 1)))
    has_failed = header.add_argument(I1)
    for edge in header.incoming:
        if edge is not entry:
            edge.set_operand(place, following[place])
        edge.append_operand(FALSE if edge is entry else has_failed)
    for edge in plan.deferred:
        twin = copies[edge.source].terminator.edges[edge.owner.edges.index(edge)]
        twin.redirect(header, [*following, TRUE])
    end, after = header.terminator.edges[1], mir.FunctionBuilder(b.new_block(), b.location)
    ways = (Edge(way.target, way.operands) for way in (plan.choice.if_false, end))
    after.emit(cf.Branch(has_failed, *ways))
    end.redirect(after.block, [])
