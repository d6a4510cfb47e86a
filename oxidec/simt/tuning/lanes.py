"""Runs several threads, called lanes, in step within one. The body's last parameter is the lane.

A value that is the same in all lanes is computed once, and any other once for each. Where lanes
may part ways, each in turn goes alone through its own copy of the code up to the join:

    if a[i] > 0 { f(i) }  g(i)    becomes    if a[i] > 0 { f(i) }  if a[i+1] > 0 { f(i+1) } ...
                                             g(i)  g(i+1) ...

Each lane keeps its own order of effects, so the result is one that the threads could have given.
"""

from __future__ import annotations

from oxidec.pliron_like.analysis.exits import joins, returning_blocks
from oxidec.pliron_like.analysis.loops import home_of
from oxidec.pliron_like.core.dominators import reverse_postorder
from oxidec.pliron_like.core.ir import Block, Edge, Op
from oxidec.pliron_like.core.types import I32
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import cf, gpu, mir
from oxidec.pliron_like.passes.clone import Cloner


class NotMerged(Exception):
    """Its text completes "not merged, because"."""


class Divergence:
    """Which values differ between lanes. The comparisons in `agreed` are known not to."""

    def __init__(self, body: gpu.Kernel, agreed: frozenset[Op] = frozenset()) -> None:
        _keep_one_return(body)
        self.order = reverse_postorder(body.body)
        self.returning = returning_blocks(body.body)
        self.joins = joins(body.body)
        self.varying: set[Value] = {body.body.entry.arguments[-1]}
        self.apart: dict[Block, list[Block]] = {}
        """For each block at whose end lanes may part, the blocks before they meet again."""
        self._number = {block: number for number, block in enumerate(self.order)}
        count = 0
        while count != len(self.varying):
            count = len(self.varying)
            for block in filter(self.returning.__contains__, self.order):
                self._visit(block, agreed)

    def reached(self, edges: list[Edge], end: Block | None) -> list[Block]:
        """In order, the blocks that these edges lead to before `end`."""
        found = dict.fromkeys(edge.target for edge in edges if edge.target is not end)
        pending = list(found)
        for block in pending:
            fresh = [b for b in block.successors() if b is not end and b not in found]
            found.update(dict.fromkeys(fresh))
            pending += fresh
        return sorted(found, key=self._number.__getitem__)

    def has_loop(self, blocks: list[Block], end: Block | None) -> bool:
        pairs = ((block, target) for block in blocks for target in block.successors())
        return any(b is not end and self._number[b] <= self._number[a] for a, b in pairs)

    def _visit(self, block: Block, agreed: frozenset[Op]) -> None:
        varying = self.varying
        for op in block:
            is_own = isinstance(op, mir.Slot) or not op.is_removable()
            if op not in agreed and (is_own or not varying.isdisjoint(op.operands)):
                varying.update(op.results)
        branch = block.terminator
        for edge in branch.edges:
            pairs = zip(edge.operands, edge.target.arguments, strict=True)
            varying.update(argument for value, argument in pairs if value in varying)
        if branch.edges and not varying.isdisjoint(branch.operands) and block not in self.apart:
            self._part_at(block)

    def _part_at(self, block: Block) -> None:
        join = self.joins[block]
        blocks = self.apart[block] = self.reached([*block.terminator.edges], join)
        edges = [edge for edge in join.incoming if edge.source is block or edge.source in blocks]
        for position, argument in enumerate(join.arguments):
            first, *others = dict.fromkeys(edge.operands[position] for edge in edges)
            if others or home_of(first) in blocks:
                self.varying.add(argument)


def _keep_one_return(body: gpu.Kernel) -> None:
    returns = [op for op in body.body.ops() if isinstance(op, cf.Return)]
    if len(returns) > 1:
        end = mir.FunctionBuilder(body.body.add_block(), returns[0].location)
        end.ret()
        for op in returns:
            mir.FunctionBuilder.before(op).jump(end.block)
            op.erase()


def run_in_step(body: gpu.Kernel, lanes: int, agreed: frozenset[Op]) -> gpu.Kernel:
    """Takes the same parameters, and ignores the lane. Raises `NotMerged`."""
    merged = body.copy([])
    assert isinstance(merged, gpu.Kernel)
    _Widener(body, merged, lanes, Divergence(body, agreed)).run()
    return merged


class _Widener:
    def __init__(self, body: gpu.Kernel, merged: gpu.Kernel, lanes: int, known: Divergence) -> None:
        self._region, self._known = merged.body, known
        self._lanes = [Cloner(merged.body) for _ in range(lanes)]
        entry = merged.define()
        self._copies = {body.body.entry: entry}
        for number, lane in enumerate(self._lanes):
            given = [*entry.arguments[:-1], constant(I32, number)]
            lane.values.update(zip(body.body.entry.arguments, given, strict=True))

    def run(self) -> None:
        for block in self._known.order:
            if (copy := self._copies.get(block)) is None:
                continue
            *ops, branch = block
            for op in ops:
                self._widen(op, copy)
            if block in self._known.apart:
                self._go_apart(block, copy)
            else:
                edges = [self._follow(edge) for edge in branch.edges]
                copy.insert(branch.copy(self._lanes[0].mapped(branch.operands), edges))

    def _widen(self, op: Op, block: Block) -> None:
        varying = self._known.varying
        if op.results:
            is_shared = op.results[0] not in varying
        else:
            is_plain = isinstance(op, (mir.Store, mir.Assume, mir.UnrollHint))
            is_shared = is_plain and varying.isdisjoint(op.operands)
        for lane in self._lanes[: 1 if is_shared else None]:
            lane.clone_op(op, block, None)
        for lane in self._lanes[1:] if is_shared else ():
            lane.values.update((value, self._lanes[0].values[value]) for value in op.results)

    def _edge_to(self, target: Block, passed: list[list[Value]]) -> Edge:
        """`passed` has what each lane gives for the target's arguments."""
        varying = self._known.varying
        if target not in self._copies:
            copy = self._copies[target] = self._region.add_block()
            for argument in target.arguments:
                shared = None if argument in varying else copy.add_argument(argument.type)
                for lane in self._lanes:
                    lane.values[argument] = shared or copy.add_argument(argument.type)
        operands = [
            values[position]
            for position, argument in enumerate(target.arguments)
            for values in passed[: None if argument in varying else 1]
        ]
        return Edge(self._copies[target], operands)

    def _follow(self, edge: Edge) -> Edge:
        if edge.target in self._known.returning:
            return self._edge_to(edge.target, [lane.mapped(edge.operands) for lane in self._lanes])
        # All lanes are bound to panic, and the first ends the launch.
        alone = self._alone(self._lanes[0], self._known.reached([edge], None), None, {})
        return Edge(alone.blocks[edge.target], alone.mapped(edge.operands))

    def _go_apart(self, block: Block, copy: Block) -> None:
        join, blocks = self._known.joins[block], self._known.apart[block]
        passed: list[list[Value]] = []
        for lane in self._lanes:
            after = self._region.add_block(argument.type for argument in join.arguments)
            self._alone(lane, blocks, join, {join: after}).clone_op(block.terminator, copy, None)
            passed.append([*after.arguments])
            copy = after
        mir.FunctionBuilder(copy, block.terminator.location).emit(
            cf.Jump(self._edge_to(join, passed))
        )

    def _alone(
        self, lane: Cloner, blocks: list[Block], end: Block | None, exits: dict[Block, Block]
    ) -> Cloner:
        """Copies `blocks` for one lane. Nothing that they define is used beyond them."""
        if self._known.has_loop(blocks, end):
            raise NotMerged("neighbouring threads may go round a loop different numbers of times")
        alone = Cloner(self._region)
        alone.values, alone.blocks = dict(lane.values), exits
        for block in blocks:
            copy = alone.blocks[block] = self._region.add_block(a.type for a in block.arguments)
            alone.values.update(zip(block.arguments, copy.arguments, strict=True))
        for block in blocks:
            for op in block:
                alone.clone_op(op, alone.blocks[block], None)
        return alone
