"""Leads an edge past a block that only tests a value which that edge passes as a constant.

This is what an inlined `Option` looks like: each arm passes its tag to a join, which branches on
it. Threading turns a `for` into a plain counted loop. Loop headers are left alone, which keeps
control flow reducible. The join's arguments go through slots, for `promote_slots` to repair SSA.
"""

from __future__ import annotations

from itertools import islice

from oxidec.pliron_like.core.dominators import reverse_postorder
from oxidec.pliron_like.core.ir import Block, Edge, Op
from oxidec.pliron_like.core.types import I1
from oxidec.pliron_like.core.values import Constant, User, Value, constant
from oxidec.pliron_like.dialects import cf, mir
from oxidec.pliron_like.passes import evaluate
from oxidec.pliron_like.passes.fold import edge_taken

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
            if (value := _evaluate(op, [known.get(v, v) for v in op.operands])) is not None:
                known[op.results[0]] = value
        if isinstance(selector := known.get(branch.operands[0]), Constant):
            onward = edge_taken(branch, selector)
            if all(v in known or v.producer not in test for v in onward.operands):
                routes.append((edge, onward.target, [known.get(v, v) for v in onward.operands]))
    if not routes:
        return False
    slots = [_demote(argument, join) for argument in join.arguments]
    for edge, target, operands in routes:
        bypass = mir.FunctionBuilder(join.region.add_block(), branch.location)
        for slot, value in zip(slots, edge.operands, strict=True):
            if slot is not None:
                bypass.store(slot, value)
        bypass.jump(target, operands)
        edge.redirect(bypass.block, [])
    return True


def _evaluate(op: Op, operands: list[Value]) -> Value | None:
    first = operands[0]
    if not isinstance(first, Constant):
        return None
    if isinstance(op, mir.Select):
        return operands[1] if first.bits else operands[2]
    if isinstance(op, mir.Cast):
        return constant(op.type, first.bits)
    if isinstance(op, mir.ICmp):
        outcome = evaluate.compare(op.predicate, first, operands[1])
        return None if outcome is None else constant(I1, outcome)
    if not isinstance(second := operands[1], Constant):
        return None
    number = evaluate.BINARY[type(op)](first, second)
    return None if number is None else constant(first.type, number)


def _op_of(user: User) -> Op:
    op = user.owner if isinstance(user, Edge) else user
    assert isinstance(op, Op)
    return op


def _is_outside(user: User, block: Block) -> bool:
    return _op_of(user).block is not block


def _demote(argument: Value, join: Block) -> Value | None:
    """Makes the other blocks read `argument` from a slot, if any of them uses it."""
    outside = [user for user in argument.users if _is_outside(user, join)]
    if not outside:
        return None
    builder = mir.FunctionBuilder.before(join.terminator)
    slot = builder.slot(argument.type.size, argument.type.size)
    builder.store(slot, argument)
    for user in outside:
        loaded = mir.FunctionBuilder.before(_op_of(user)).load(argument.type, slot)
        user.set_operands([loaded if value is argument else value for value in user.operands])
    return slot
