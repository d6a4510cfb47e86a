"""What loops and recursion need on the CPU: to notice a stop, to take turns, and a stack check."""

from __future__ import annotations

from oxidec.cpu.context import Sites, call_native, context, field
from oxidec.cpu.native import scheduler, state
from oxidec.cpu.native.language import OFFSETS, WORD
from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.analysis.loops import Loop, LoopForest
from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.ir import Block, Op, Symbol
from oxidec.pliron_like.core.types import I64, PTR
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import mir
from oxidec.pliron_like.dialects.mir import FunctionBuilder
from oxidec.pliron_like.passes.lower import insert_latch


class LoopSurvey:
    """The loops of every function. One spins if it watches memory that another thread may set."""

    def __init__(self, graph: CallGraph) -> None:
        self._watchers: set[Symbol] = set()
        self.loops: dict[mir.Function, list[Loop]] = {}
        self.spinning: set[Loop] = set()
        for function in graph.functions():
            watching = {op.block for op in function.body.ops() if self._watches(op)}
            if watching:
                self._watchers.add(function)
            self.loops[function] = LoopForest(Dominators(function.body)).loops
            self.spinning.update(
                loop for loop in self.loops[function] if not watching.isdisjoint(loop.blocks)
            )

    def _watches(self, op: Op) -> bool:
        if isinstance(op, mir.Call):
            return op.callee in self._watchers
        is_fresh = isinstance(op, mir.Atomic) or (isinstance(op, mir.Load) and op.volatile)
        return is_fresh and any(value.users for value in op.results)

    def guard_loops(self) -> None:
        for loops in self.loops.values():
            for loop in loops:
                b = FunctionBuilder.before(insert_latch(loop).terminator)
                if loop in self.spinning:
                    call_native(b, scheduler.let_others_run, context(b))
                _leave_if_stopped(b.block.terminator)


def _divert(op: Op, condition: Value) -> FunctionBuilder:
    """Splits the block before `op`, and gives a builder for where `condition` leads instead."""
    block = op.block
    assert block is not None
    b = FunctionBuilder(block, op.location)
    aside, onward = b.new_block(), b.new_block()
    onward.take_tail(op)
    b.branch(condition, aside, onward)
    b.block = aside
    return b


def _leave_if_stopped(op: Op) -> None:
    b = FunctionBuilder.before(op)
    flag = b.offset(field(b, "launch", PTR), OFFSETS["stop"])
    stop = b.value(mir.Load(I64, flag, WORD, volatile=True))
    b = _divert(op, b.value(mir.ICmp("ne", stop, constant(I64, 0))))
    call_native(b, state.leave, field(b, "worker"))
    b.unreachable()


def guard_recursion(function: mir.Function, sites: Sites) -> None:
    start = _after_slots(function.body.entry)
    b = FunctionBuilder.before(start)
    depth = b.bitcast(b.slot(1, 1), I64)
    b = _divert(start, b.value(mir.ICmp("ult", depth, field(b, "stack_limit"))))
    call_native(b, scheduler.overflow_stack, field(b, "worker"), sites.add(function.location))
    b.unreachable()
    _leave_if_stopped(start)


def _after_slots(entry: Block) -> Op:
    for slot in [op for op in entry if isinstance(op, mir.Slot)]:
        slot.erase()
        entry.insert(slot, entry.first)
    return next(op for op in entry if not isinstance(op, mir.Slot))
