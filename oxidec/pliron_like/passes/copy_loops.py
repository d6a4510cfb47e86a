"""Copies one round of a loop, which is what unrolling and versioning are made of."""

from __future__ import annotations

from oxidec.pliron_like.analysis.loops import Loop, LoopForest
from oxidec.pliron_like.core.ir import Block, Edge
from oxidec.pliron_like.dialects import mir
from oxidec.pliron_like.passes.clone import Cloner
from oxidec.pliron_like.passes.promote_slots import demote

Round = dict[Block, list[Edge]]
"""The blocks that one round reaches, in order, each with the edges by which it may leave."""


def whole_round(loop: Loop) -> Round:
    return {block: list(block.terminator.edges) for block in loop.blocks}


def own_hints(loop: Loop, forest: LoopForest) -> list[mir.UnrollHint]:
    blocks = (block for block in loop.blocks if forest.innermost[block] is loop)
    return [op for block in blocks for op in block if isinstance(op, mir.UnrollHint)]


def isolate(loop: Loop) -> None:
    """Sends the values that leave the loop through slots, for `promote_slots` to restore."""
    for block in loop.blocks:
        for value in [*block.arguments, *(value for op in block for value in op.results)]:
            demote(value, block, loop.blocks)


def new_header(loop: Loop) -> Block:
    return loop.header.region.add_block(argument.type for argument in loop.header.arguments)


def enter_at(loop: Loop, block: Block) -> None:
    for edge in [edge for edge in loop.header.incoming if edge.source not in loop.blocks]:
        edge.redirect(block, edge.operands)


def copy_round(loop: Loop, reached: Round, header: Block, following: Block) -> dict[Block, Block]:
    """Of an isolated loop. The copy starts in `header`, and its back edges lead to `following`."""
    cloner = Cloner(header.region)
    copies = {loop.header: header}
    for block in reached:
        if block not in copies:
            copies[block] = header.region.add_block(argument.type for argument in block.arguments)
        cloner.values.update(zip(block.arguments, copies[block].arguments, strict=True))
    cloner.blocks = {e.target: e.target for e in loop.exits()} | copies | {loop.header: following}
    for block, edges in reached.items():
        for op in block:
            if len(edges) == 1 and op is block.last:
                b = mir.FunctionBuilder(copies[block], op.location)
                b.jump(cloner.blocks[edges[0].target], cloner.mapped(edges[0].operands))
            else:
                cloner.clone_op(op, copies[block], None)
    return copies


def keep_rolled(block: Block) -> None:
    """Spares LLVM the unrolling of a loop that is seldom run."""
    mir.FunctionBuilder.before(block.terminator).emit(mir.UnrollHint(1))
