"""Leads an edge past a block that only tests a value which that edge passes as a constant.

This is what an inlined `Option` looks like: each arm passes its tag to a join, which branches on
it. Threading turns a `for` into a plain counted loop. Loop headers are left alone, which keeps
control flow reducible. The join's arguments go through slots, for `promote_slots` to repair SSA.
"""

from __future__ import annotations

from itertools import islice

from oxidec.pliron_like.core.dominators import reverse_postorder
from oxidec.pliron_like.core.ir import Block
from oxidec.pliron_like.core.values import Constant, User, Value
from oxidec.pliron_like.dialects import cf, mir
from oxidec.pliron_like.passes import evaluate
from oxidec.pliron_like.passes.fold import edge_taken
from oxidec.pliron_like.passes.promote_slots import demote, op_of

_LONGEST_TEST = 6
_TEST_OPS = (mir.ICmp, mir.Truncate, mir.ZeroExtend, mir.Bitcast, mir.Select, *evaluate.BINARY)


def thread_jumps(function: mir.Function) -> bool:
    """May leave blocks unreachable."""
    earlier: set[Block] = set()
    joins = []
    for block in reverse_postorder(function.body):
        if block.arguments and earlier.issuperset(block.predecessors()):
            joins.append(block)
        earlier.add(block)
    # Last first, so that no join is tested with what an earlier one has just put into slots.
    return sum(map(_thread_through, reversed(joins))) > 0


def _thread_through(join: Block) -> bool:
    *test, branch = islice(join, _LONGEST_TEST + 1)
    if not isinstance(branch, (cf.Branch, cf.Switch)):
        return False
    for op in test:
        if not isinstance(op, _TEST_OPS) or any(_is_outside(u, join) for u in op.results[0].users):
            return False
    routes = []
    for edge in join.incoming:
        known: dict[Value, Value] = dict(zip(join.arguments, edge.operands, strict=True))
        for op in test:
            if (value := evaluate.result(op, [known.get(v, v) for v in op.operands])) is not None:
                known[op.results[0]] = value
        if isinstance(selector := known.get(branch.operands[0]), Constant):
            onward = edge_taken(branch, selector)
            if all(v in known or v.producer not in test for v in onward.operands):
                routes.append((edge, onward.target, [known.get(v, v) for v in onward.operands]))
    if not routes:
        return False
    slots = [demote(argument, join, (join,)) for argument in join.arguments]
    for edge, target, operands in routes:
        bypass = mir.FunctionBuilder(join.region.add_block(), branch.location)
        for slot, value in zip(slots, edge.operands, strict=True):
            if slot is not None:
                bypass.store(slot, value)
        bypass.jump(target, operands)
        edge.redirect(bypass.block, [])
    return True


def _is_outside(user: User, block: Block) -> bool:
    return op_of(user).block is not block
