"""Has a loop load the tiles of several trips at once, since one tile in flight leaves memory idle.

    while the next four trips will all run { load; load; load; load; body; body; body; body }
    while the next trip will run { load; body }

A load is moved only if nothing in the loop may write what it reads, and only ahead of panics, so
results are the same, bit for bit.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from oxidec.pliron_like.analysis.loops import Loop, LoopForest
from oxidec.pliron_like.analysis.ranges import counters
from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.fields import PURE
from oxidec.pliron_like.core.ir import Block, Edge, Op
from oxidec.pliron_like.core.values import TRUE, BlockArgument, Constant, Value
from oxidec.pliron_like.dialects import cf, gpu, mir, tile
from oxidec.pliron_like.passes import copy_loops
from oxidec.pliron_like.passes.clone import can_repeat
from oxidec.pliron_like.passes.promote_slots import promote_slots
from oxidec.tile.emit.scalars import ScalarBuilder
from oxidec.tile.hazards import Hazards
from oxidec.tile.layout import log2
from oxidec.tile.prepare import simplify
from oxidec.tile.sizing import registers_per_thread

_MOST_TRIPS = 8
_MOST_REGISTERS = 32
"""For what is loaded ahead, and again for what the loop carries."""
_MOST_ELEMENTS = 1024
"""That a thread makes in all the copies of the body, which is what compiling them costs."""


def read_ahead(kernel: gpu.Kernel, threads: int) -> bool:
    seen: set[Block] = set()
    while _widen_next(kernel, threads, seen):
        promote_slots(kernel)
    if seen:
        simplify(kernel)
    return bool(seen)


def _widen_next(kernel: gpu.Kernel, threads: int, seen: set[Block]) -> bool:
    dominators, hazards = Dominators(kernel.body), Hazards(kernel)
    forest = LoopForest(dominators)
    for loop in forest.loops:
        if loop.header not in seen and _is_plain(loop, forest):
            loads = [
                op
                for op in _loads(loop.blocks)
                if not hazards.conflicts_within(op, loop.blocks)
                and op.block
                and dominators.dominates(op.block, loop.back_edges[0].source)
                and any(map(loop.defines, op.operands))
                and _is_foreseeable(loop, op.operands)
            ]
            if loads and (trips := _trips(loop, forest, loads, threads)) > 1:
                seen.update((loop.header, _widen(loop, loads, trips)))
                return True
    return False


def _loads(blocks: Iterable[Block]) -> list[tile.Load]:
    return [op for block in blocks for op in block if isinstance(op, tile.Load)]


def _is_plain(loop: Loop, forest: LoopForest) -> bool:
    """Whether it is an inner loop that, but for panics, ends only by a test at its top."""
    test = loop.header.terminator
    exits = [edge for edge in loop.exits() if not isinstance(edge.target.terminator, gpu.Panic)]
    return (
        isinstance(test, cf.Branch)
        and len(loop.back_edges) == len(exits) == 1
        and exits[0].owner is test
        and all(forest.innermost[block] is loop for block in loop.blocks)
        and all(can_repeat(op) for block in loop.blocks for op in block)
        and not _loads([loop.header])
        and _is_foreseeable(loop, [test.condition])
    )


def _is_foreseeable(loop: Loop, values: Sequence[Value]) -> bool:
    """Whether harmless scalar ops give them for any trip, from the state at the loop's top."""
    pending = list(dict.fromkeys(values))
    for value in pending:
        if not loop.defines(value):
            continue
        op = value.producer
        if tile.is_tile(value):
            return False
        if isinstance(value, BlockArgument) and value.block is loop.header:
            sources = [loop.back_edges[0].operands[loop.header.arguments.index(value)]]
        elif op and op.traits & PURE and not _may_trap(op):
            sources = op.operands
        else:
            return False
        pending += [source for source in dict.fromkeys(sources) if source not in pending]
    return True


def _may_trap(op: Op) -> bool:
    divisor = op.operands[1] if isinstance(op, mir.Division) else None
    return divisor is not None and not (isinstance(divisor, Constant) and divisor.signed > 0)


def _trips(loop: Loop, forest: LoopForest, loads: Sequence[tile.Load], threads: int) -> int:
    def share(value: Value) -> int:
        return -(-tile.type_of(value).count // threads)

    def registers(values: Sequence[Value]) -> int:
        return sum(-(-share(value) * tile.type_of(value).element.size // 4) for value in values)

    if registers([*filter(tile.is_tile, loop.header.arguments)]) > _MOST_REGISTERS:
        return 1
    made = (value for block in loop.blocks for op in block for value in op.results)
    room = min(_MOST_REGISTERS, registers_per_thread(threads) // 4)
    limits = [
        _MOST_TRIPS,
        room // registers([load.value for load in loads]),
        _MOST_ELEMENTS // sum(map(share, filter(tile.is_tile, made))),
        *_known_trips(loop, forest),
    ]
    return 1 << log2(max(1, min(limits)))


def _known_trips(loop: Loop, forest: LoopForest) -> Iterator[int]:
    for value, counter in counters(forest).items():
        bounds = [counter.start, counter.limit, counter.step]
        numbers = [bound.signed for bound in bounds if isinstance(bound, Constant)]
        if value in loop.header.arguments and len(numbers) == 3 and numbers[2] > 0:
            yield len(range(numbers[0], numbers[1] + counter.is_inclusive, numbers[2]))


class _Foresight:
    """Computes a loop's scalars for the trips after one whose state is `start`."""

    def __init__(self, b: ScalarBuilder, loop: Loop, start: Sequence[Value]) -> None:
        self._b, self._loop, self._start = b, loop, start
        self._known: dict[tuple[Value, int], Value] = {}

    def at(self, value: Value, trip: int) -> Value:
        loop, op = self._loop, value.producer
        if not loop.defines(value):
            return value
        if op is None:
            assert isinstance(value, BlockArgument)
            position = loop.header.arguments.index(value)
            following = loop.back_edges[0].operands[position]
            return self.at(following, trip - 1) if trip else self._start[position]
        if (value, trip) not in self._known:
            results = zip(op.results, self.copy(op, trip).results, strict=True)
            self._known.update(((old, trip), new) for old, new in results)
        return self._known[value, trip]

    def copy(self, op: Op, trip: int) -> Op:
        copy = op.copy([self.at(value, trip) for value in op.operands])
        if isinstance(copy, mir.Wrapping):
            copy.no_wrap = ""
        return self._b.emit(copy)


def _widen(loop: Loop, loads: Sequence[tile.Load], trips: int) -> Block:
    """Gives the top of the new loop."""
    test, region = loop.header.terminator, loop.header.region
    onward = next(edge for edge in test.edges if edge.target in loop.blocks)
    copy_loops.isolate(loop)
    top, *headers = (copy_loops.new_header(loop) for _ in range(trips + 1))
    copy_loops.enter_at(loop, top)
    b, loading = ScalarBuilder(top, test.location), region.add_block()
    foresight = _Foresight(b, loop, top.arguments)
    all_run: Value = TRUE
    for trip in range(trips):
        outcome = foresight.at(test.operands[0], trip)
        all_run = b.both(all_run, outcome if onward is test.edges[0] else b.xor(outcome, TRUE))
    b.emit(cf.Branch(all_run, Edge(loading), Edge(loop.header, top.arguments)))
    b.continue_in(loading)
    reached = copy_loops.whole_round(loop) | {loop.header: [onward]}
    for trip, following in enumerate([*headers[1:], top]):
        copies = copy_loops.copy_round(loop, reached, headers[trip], following)
        for load, twin in zip(_loads(copies), _loads(copies.values()), strict=True):
            if load in loads:
                twin.replace_with(foresight.copy(load, trip).results)
    b.jump(headers[0], top.arguments)
    copy_loops.keep_rolled(top)
    copy_loops.keep_rolled(loop.header)
    return top
