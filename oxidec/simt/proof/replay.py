"""Runs single threads of one concrete launch, and compares what they do.

What other threads have written is unknown here. A branch on it is stepped over if its arms meet
again without a barrier, and ends the trace otherwise. So all that a trace holds does happen, unless
the launch panics first.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from oxidec.pliron_like.analysis.exits import joins, passing_outcome, returning_blocks
from oxidec.pliron_like.core.ir import Block, Edge, Op
from oxidec.pliron_like.core.types import I1, I32, PTR, Type
from oxidec.pliron_like.core.values import Constant, Value, constant
from oxidec.pliron_like.dialects import cf, gpu, mir
from oxidec.pliron_like.passes import evaluate
from oxidec.pliron_like.passes.fold import edge_taken
from oxidec.simt.proof.constants import BIT_COUNTS, entry_at
from oxidec.simt.proof.subject import Root
from oxidec.simt.proof.touches import touches
from oxidec.support.node import Node

Extents = tuple[int, int, int]
_DEEPEST_CALL = 16
_COMPUTED = (mir.IntegerBinary, mir.IntegerUnary, mir.Cast, mir.ICmp, mir.Select, mir.WithOverflow)
_MORE_RULES: dict[type[Op], Callable[..., int]] = {
    mir.USubSat: lambda a, b: max(a.bits - b.bits, 0),
    mir.UAddSat: lambda a, b: min(a.bits + b.bits, a.type.mask),
    **BIT_COUNTS,
    mir.ReverseBits: lambda a: int(f"{a.bits:0{a.type.bits}b}"[::-1], 2),
}


class Thread(Node):
    position: Extents
    block: Extents


class Launch(Node):
    """What is `None` is unknown, and a trace then holds for any value of it."""

    shape: Extents | None
    grid: Extents | None
    arguments: list[int | None]
    """For each parameter that is no pointer."""
    has_zeroed_inputs: bool

    def rank(self, thread: Thread) -> int:
        (x, y, z), (width, height, _) = thread.position, self.shape or (1, 1, 1)
        return x + width * (y + height * z)


class Address(Node):
    root: Root
    offset: int


class Event(Node):
    """An access by a thread."""

    op: Op
    thread: Thread
    root: Root
    offset: int
    size: int
    writes: bool
    epoch: int
    has_synchronized: bool
    """Whether it has used atomics, fences or the like so far, which may order it after anything."""
    has_met_its_warp: bool
    """Since the last barrier."""


class Trace(Node):
    thread: Thread
    events: list[Event]
    barriers: list[Op]
    has_returned: bool = False
    panic: Op | None = None
    has_read_input: bool = False


class _Stop(Exception):
    pass


class Replay:
    def __init__(self, kernel: gpu.Kernel) -> None:
        self._kernel = kernel
        self.steps_taken = 0
        self.returning = cache(returning_blocks)
        self.joins = cache(joins)
        self.between = cache(_between)

    def trace(self, launch: Launch, thread: Thread, steps: int) -> Trace:
        runner = _Runner(self, self._kernel, launch, Trace(thread, [], []), steps)
        arguments = [
            Address(n, 0) if type is PTR else None if given is None else constant(type, given)
            for n, (type, given) in enumerate(
                zip(self._kernel.parameters, launch.arguments, strict=True)
            )
        ]
        try:
            runner.call(self._kernel, arguments, 0)
            runner.trace.has_returned = True
        except _Stop:
            pass
        self.steps_taken += steps - runner.steps_left
        return runner.trace


def _between(start: Block, join: Block) -> list[Op]:
    blocks = dict.fromkeys(block for block in start.successors() if block is not join)
    pending = list(blocks)
    for block in pending:
        for target in block.successors():
            if target is not join and target not in blocks:
                blocks[target] = None
                pending.append(target)
    return [op for block in blocks for op in block]


class _Runner:
    def __init__(
        self, replay: Replay, kernel: gpu.Kernel, launch: Launch, trace: Trace, steps: int
    ) -> None:
        self.trace = trace
        self._replay = replay
        self._kernel = kernel
        self._launch = launch
        self.steps_left = steps
        self._has_synchronized = self._has_met_its_warp = False
        self._slots: dict[Root, dict[int, tuple[Any, Any]]] = {}

    def call(self, function: mir.Function, arguments: Sequence[Any], depth: int) -> list[Any]:
        block = function.body.entry
        values: dict[Value, Any] = dict(zip(block.arguments, arguments, strict=True))
        while True:
            for op in block:
                self.steps_left -= 1
                given = [v if type(v) is Constant else values.get(v) for v in op.operands]
                if op is not block.last:
                    results = self._run(op, given, depth) or [None] * len(op.results)
                    values.update(zip(op.results, results, strict=True))
            if isinstance(block.last, cf.Return):
                return given
            self.trace.panic = None if block.terminator.edges else block.terminator
            if self.steps_left < 0 or self.trace.panic:
                raise _Stop
            if edge := self._edge(block, given):
                passed = [v if type(v) is Constant else values.get(v) for v in edge.operands]
                block = edge.target
                values.update(zip(block.arguments, passed, strict=True))
            else:
                block = self._step_over(block, values)

    def _edge(self, block: Block, given: list[Any]) -> Edge | None:
        last = block.terminator
        if not isinstance(last, (cf.Branch, cf.Switch)):
            return last.edges[0]
        if isinstance(given[0], Constant):
            return edge_taken(last, given[0])
        outcome = passing_outcome(block, self._replay.returning(block.region))
        return None if outcome is None else edge_taken(last, constant(I1, outcome))

    def _step_over(self, block: Block, values: dict[Value, Any]) -> Block:
        join: Block | None = self._replay.joins(block.region).get(block)
        if join is None:
            raise _Stop
        for op in self._replay.between(block, join):
            self.steps_left -= 1
            if isinstance(op, (gpu.Barrier, mir.CallIndirect)) or _is_defined_call(op):
                raise _Stop
            self._note_ordering(op)
            if any(touch.writes for touch in touches(op)):
                self._slots.clear()
            assert op.block is not None
            values.update(dict.fromkeys((*op.results, *op.block.arguments)))
        values.update(dict.fromkeys(join.arguments))
        return join

    def _run(self, op: Op, given: list[Any], depth: int) -> list[Any] | None:
        if isinstance(op, _COMPUTED):
            return _computed(op, given)
        if isinstance(op, mir.Offset):
            base, index = given
            is_known = isinstance(base, Address) and isinstance(index, Constant)
            return [Address(base.root, base.offset + index.signed * op.scale)] if is_known else None
        if isinstance(op, gpu.Register):
            number = self._register(op.register)
            return None if number is None else [constant(I32, number)]
        if isinstance(op, (mir.Slot, gpu.SharedArray, mir.AddressOf)):
            return [Address(op.symbol if isinstance(op, mir.AddressOf) else op, 0)]
        if isinstance(op, mir.Call) and _is_defined_call(op) and depth < _DEEPEST_CALL:
            return self.call(op.callee, given, depth + 1)
        if isinstance(op, mir.CallIndirect) or _is_defined_call(op):
            raise _Stop
        self._note_ordering(op)
        if isinstance(op, gpu.Barrier):
            self.trace.barriers.append(op)
            self._has_met_its_warp = False
        return self._access(op, dict(zip(op.operands, given, strict=True)))

    def _note_ordering(self, op: Op) -> None:
        if isinstance(op, gpu.Barrier):
            self._has_synchronized |= op.scope == "grid"
        elif op.is_convergent() and (
            not isinstance(op, gpu.Instruction) or "warp" in op.spec.llvm or op.spec.pure
        ):
            self._has_met_its_warp = True
        elif isinstance(op, gpu.Instruction) and not (op.spec.pure or op.spec.libdevice):
            self._has_synchronized = True
            self._slots.clear()
        elif isinstance(op, (mir.Atomic, mir.Fence)) or getattr(op, "volatile", False):
            self._has_synchronized = True
        elif isinstance(op, mir.Call):
            self._slots.clear()

    def _access(self, op: Op, given: dict[Value, Any]) -> list[Any] | None:
        trace = self.trace
        for touch in touches(op):
            address = given[touch.address]
            size = (
                touch.size if isinstance(touch.size, int) else getattr(given[touch.size], "bits", 0)
            )
            if not isinstance(address, Address):
                if touch.writes:
                    self._slots.clear()
            elif isinstance(address.root, mir.Slot):
                if touch.writes:
                    self._write_slot(op, address, size, given)
                elif isinstance(op, mir.Load):
                    type, value = self._slots.get(address.root, {}).get(
                        address.offset, (None, None)
                    )
                    return [value if type is op.type else None]
            elif isinstance(op, mir.Load) and (entry := _constant_at(address, op.type)) is not None:
                return [constant(op.type, entry)]
            elif isinstance(op, mir.Load) and self._is_zeroed(address.root) and op.type is not PTR:
                trace.has_read_input = True
                return [constant(op.type, 0)]
            elif size and not isinstance(op, mir.Atomic):
                ordering = len(trace.barriers), self._has_synchronized, self._has_met_its_warp
                place = address.root, address.offset, size
                trace.events.append(Event(op, trace.thread, *place, touch.writes, *ordering))
        return None

    def _write_slot(self, op: Op, address: Address, size: int, given: dict[Value, Any]) -> None:
        held, start = self._slots.setdefault(address.root, {}), address.offset
        for offset, (type, _) in list(held.items()):
            if not size or -type.size < offset - start < size:
                del held[offset]
        if isinstance(op, mir.Store):
            held[start] = op.value.type, given[op.value]

    def _is_zeroed(self, root: Root) -> bool:
        is_input = isinstance(root, int) and self._kernel.descriptions[root].kind in (
            "shared",
            "aggregate",
        )
        return is_input and self._launch.has_zeroed_inputs

    def _register(self, register: str) -> int | None:
        name, _, axis = register.partition(".")
        launch, thread = self._launch, self.trace.thread
        if not axis:
            return launch.rank(thread) % gpu.WARP_SIZE if name == "laneid" else None
        by_name = {"tid": thread.position, "ntid": launch.shape, "ctaid": thread.block}
        extents = by_name.get(name, launch.grid)
        return extents["xyz".index(axis)] if extents else None


def _is_defined_call(op: Op) -> bool:
    return isinstance(op, mir.Call) and not op.callee.is_external


def _constant_at(address: Address, type: Type) -> int | None:
    root = address.root
    return entry_at(root, address.offset, type) if isinstance(root, mir.Global) else None


def _computed(op: Op, given: list[Any]) -> list[Any] | None:
    if isinstance(op, mir.ICmp) and isinstance(given[0], Address):
        is_null_test = given[1] is constant(PTR, 0) and op.predicate in ("eq", "ne")
        return [constant(I1, op.predicate == "ne")] if is_null_test else None
    if isinstance(op, mir.WithOverflow):
        if not all(isinstance(each, Constant) for each in given):
            return None
        number, overflowed = evaluate.with_overflow(op.operation, *given)
        return [constant(op.lhs.type, number), constant(I1, overflowed)]
    if type(op) in _MORE_RULES and all(isinstance(each, Constant) for each in given):
        return [constant(op.results[0].type, _MORE_RULES[type(op)](*given))]
    return [evaluate.result(op, given)]
