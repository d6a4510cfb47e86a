"""Inlines calls, within a budget that keeps the module's growth linear.

Callers are visited after their callees have been simplified, so what is copied is already small.
A call that the budget leaves is LLVM's to judge.
"""

from __future__ import annotations

from collections import Counter

from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.dialects import cf, mir
from oxidec.pliron_like.passes.clone import Cloner

TRIVIAL_SIZE = 12
"""A callee of this many ops costs little more than its call, and is always inlined."""
LARGEST_SHARED_CALLEE = 600
LARGEST_CALLER = 20_000
BASE_BUDGET = 60_000
BUDGET_PER_OP = 4


def size_of(function: mir.Function) -> int:
    return sum(1 for block in function.body.blocks for _ in block)


class Inliner:
    def __init__(self, graph: CallGraph) -> None:
        self._graph = graph
        self._uses = Counter(target for targets in graph.references.values() for target in targets)
        self._sizes: dict[mir.Function, int] = {}
        self._budget = BASE_BUDGET + BUDGET_PER_OP * sum(map(size_of, graph.functions()))

    def finished(self, function: mir.Function) -> None:
        """From now on `function` may be inlined."""
        if function.inline != "never" and function not in self._graph.recursive:
            self._sizes[function] = size_of(function)

    def inline_calls(self, caller: mir.Function) -> bool:
        ops = list(caller.body.ops())
        size = len(ops)
        chosen = []
        for op in ops:
            if type(op) is mir.Call and self._is_worthwhile(op.callee, size):
                size += self._sizes[op.callee]
                self._budget -= self._sizes[op.callee]
                chosen.append(op)
        # In order, a chain's results have few users when they are replaced. But calls that split
        # their block go last first, so that each op moves only once.
        splitting = [
            call for call in chosen if not isinstance(call.callee.body.entry.last, cf.Return)
        ]
        skipped = set(splitting)
        for call in [*(call for call in chosen if call not in skipped), *reversed(splitting)]:
            inline_call(call)
        return bool(chosen)

    def _is_worthwhile(self, callee: mir.Function, caller_size: int) -> bool:
        size = self._sizes.get(callee)
        if size is None or size <= TRIVIAL_SIZE:
            return size is not None
        is_wanted = size <= LARGEST_SHARED_CALLEE or callee.inline or self._uses[callee] == 1
        return bool(is_wanted) and size <= min(self._budget, LARGEST_CALLER - caller_size)


def inline_call(call: mir.Call) -> None:
    block, body = call.block, call.callee.body
    assert block is not None and call.next is not None
    cloner = Cloner(block.region, call.location)
    cloner.values.update(zip(body.entry.arguments, call.operands, strict=True))
    if len(body.blocks) == 1 and isinstance(last := body.entry.last, cf.Return):
        for op in body.entry:
            if op is not last:
                cloner.clone_op(op, block, call)
        call.replace_with(cloner.mapped(last.operands))
        return
    after = block.region.add_block(call.types)
    after.take_tail(call.next)
    call.replace_with(after.arguments)
    for copy in cloner.clone_blocks(body, block):
        if isinstance(last := copy.last, cf.Return):
            mir.FunctionBuilder.before(last).jump(after, last.operands)
            last.erase()
