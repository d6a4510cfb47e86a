"""Unrolls, in full, loops whose course is fixed by constants.

A loop is first run on the constants that enter it. If it ends within its budget, that trace says
which blocks each round reaches, and only those are copied. Budgets are largest for a loop that
asks to be unrolled, and for one that indexes a local array, which can then live in registers.
"""

from __future__ import annotations

from oxidec.pliron_like.analysis.loops import Loop, LoopForest
from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.ir import Block, Edge, Op
from oxidec.pliron_like.core.values import BlockArgument, Constant, Value
from oxidec.pliron_like.dialects import cf, mir
from oxidec.pliron_like.passes import copy_loops, evaluate
from oxidec.pliron_like.passes.clone import can_repeat
from oxidec.pliron_like.passes.copy_loops import Round
from oxidec.pliron_like.passes.fold import edge_taken
from oxidec.pliron_like.passes.inline import LARGEST_CALLER, size_of

_ORDINARY_OPS, _ORDINARY_ROUNDS = 640, 17
_ARRAY_OPS = 4_000
_LARGEST_ARRAY = 1024
"""In bytes: all the registers that a thread can have."""


def unroll_loops(function: mir.Function) -> bool:
    """Unrolls no loop around one that it has unrolled. Leaves slots for `promote_slots`."""
    forest = LoopForest(Dominators(function.body))
    room = LARGEST_CALLER - size_of(function) if forest.loops else 0
    plans: list[tuple[Loop, list[Round]]] = []
    busy: set[Loop | None] = set()
    for loop in forest.loops:
        if loop not in busy and (trace := _trace(loop, forest, room)):
            plans.append((loop, trace[0]))
            room -= trace[1]
            busy.add(loop)
        if loop in busy:
            busy.add(loop.parent)
    for loop, _ in plans:
        copy_loops.isolate(loop)
    for loop, rounds in plans:
        _lay_out(loop, rounds, forest)
    return bool(plans)


def _budget(loop: Loop, forest: LoopForest) -> tuple[int, int]:
    """The most ops and the most rounds."""
    ops = [op for block in loop.blocks for op in block]
    if not all(map(can_repeat, ops)):
        return 0, 0
    for hint in copy_loops.own_hints(loop, forest):
        return LARGEST_CALLER, hint.count + 1 if hint.count else LARGEST_CALLER
    if any(_indexes_array(op, loop) for op in ops):
        return _ARRAY_OPS, _ARRAY_OPS
    has_inner_loop = any(inner.parent is loop for inner in forest.loops)
    return (0, 0) if has_inner_loop else (_ORDINARY_OPS, _ORDINARY_ROUNDS)


def _indexes_array(op: Op, loop: Loop) -> bool:
    if not isinstance(op, mir.Offset):
        return False
    base = op.base
    while isinstance(base.producer, mir.Offset):
        base = base.producer.base
    is_small = isinstance(base.producer, mir.Slot) and base.producer.size <= _LARGEST_ARRAY
    return is_small and _changes_with(op.index, loop, 6)


def _changes_with(value: Value, loop: Loop, depth: int) -> bool:
    op = value.producer
    if op is None:
        return isinstance(value, BlockArgument) and value.block in loop.blocks
    is_arithmetic = depth > 0 and isinstance(op, (mir.IntegerBinary, mir.Cast))
    return is_arithmetic and any(_changes_with(v, loop, depth - 1) for v in op.operands)


def _agreed(block: Block, edges: list[Edge], known: dict[Value, Value]) -> dict[Value, Value]:
    """The arguments of `block` for which all these edges pass one constant."""
    agreed: dict[Value, Value] = {}
    for position, argument in enumerate(block.arguments):
        first, *rest = (known.get(e.operands[position], e.operands[position]) for e in edges)
        if isinstance(first, Constant) and all(other is first for other in rest):
            agreed[argument] = first
    return agreed


def _trace(loop: Loop, forest: LoopForest, room: int) -> tuple[list[Round], int] | None:
    """Each round, and how many ops they will leave in all."""
    most_ops, most_rounds = _budget(loop, forest)
    state = _agreed(loop.header, forest.entries(loop.header), {})
    rounds: list[Round] = []
    size = 0
    while state and len(rounds) < most_rounds:
        known, reached = dict(state), {}
        arriving: dict[Block, list[Edge]] = {}
        for block in loop.blocks:
            if block is not loop.header and block not in arriving:
                continue
            if forest.innermost[block].header is not block:
                known.update(_agreed(block, arriving[block], known))
            size += _run(block, known)
            reached[block] = _ways_out(block.terminator, known)
            for edge in reached[block]:
                arriving.setdefault(edge.target, []).append(edge)
        rounds.append(reached)
        if size + len(rounds) > min(most_ops, room):
            return None
        if loop.header not in arriving:
            return rounds, size
        previous, state = state, _agreed(loop.header, arriving[loop.header], known)
        if state == previous:
            return None
    return None


def _run(block: Block, known: dict[Value, Value]) -> int:
    """Returns how many ops do not fold."""
    left = 0
    for op in block:
        value = evaluate.result(op, [known.get(v, v) for v in op.operands])
        if isinstance(value, Constant):
            known[op.results[0]] = value
        else:
            left += not op.edges
    return left


def _ways_out(terminator: Op, known: dict[Value, Value]) -> list[Edge]:
    if isinstance(terminator, (cf.Branch, cf.Switch)):
        selector = known.get(terminator.operands[0], terminator.operands[0])
        if isinstance(selector, Constant):
            return [edge_taken(terminator, selector)]
    return list(terminator.edges)


def _lay_out(loop: Loop, rounds: list[Round], forest: LoopForest) -> None:
    for hint in copy_loops.own_hints(loop, forest):
        hint.erase()
    headers = [copy_loops.new_header(loop) for _ in rounds]
    copy_loops.enter_at(loop, headers[0])
    for reached, header, following in zip(
        rounds, headers, [*headers[1:], loop.header], strict=True
    ):
        copy_loops.copy_round(loop, reached, header, following)
    for block in loop.blocks:
        block.clear()
    region = loop.header.region
    region.blocks = [block for block in region.blocks if block not in loop.blocks]
