"""Questions about loops that several passes ask."""

from __future__ import annotations

from oxidec.pliron_like.analysis.loops import Loop, LoopForest
from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.ir import Block, Edge
from oxidec.pliron_like.core.values import BlockArgument, User
from oxidec.pliron_like.dialects import mir, tile


def block_of(user: User) -> Block | None:
    return user.source if isinstance(user, Edge) else getattr(user, "block", None)


def split_edge(edge: Edge) -> Block:
    block = edge.target.region.add_block()
    mir.FunctionBuilder(block, edge.owner.location).jump(edge.target, edge.operands)
    edge.redirect(block, [])
    return block


def accumulating_loop(op: tile.Mma) -> Loop | None:
    """The loop that carries a product's sums straight back to it, and reads them nowhere else."""
    assert op.block is not None
    sums, loop = op.addend, LoopForest(Dominators(op.block.region)).innermost.get(op.block)
    if loop is None or not isinstance(sums, BlockArgument) or sums.block is not loop.header:
        return None
    position, exits = loop.header.arguments.index(sums), loop.exits()
    if any(edge.operands[position] is not op.value for edge in loop.back_edges):
        return None
    inside = [user for user in sums.users if block_of(user) in loop.blocks and user not in exits]
    return loop if inside == [op] and op.value.users == dict.fromkeys(loop.back_edges, 1) else None
