"""Makes the producers' copy of a kernel, and lets a loop's product run on into its next trip."""

from __future__ import annotations

from collections.abc import Iterable

from oxidec.pliron_like.analysis.loops import Loop
from oxidec.pliron_like.core.fields import PURE, attribute, operand, result
from oxidec.pliron_like.core.ir import Block, Edge, Op
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import cf, gpu, mir, tile
from oxidec.pliron_like.passes.clone import Cloner
from oxidec.pliron_like.passes.dead_code import remove_dead_code
from oxidec.tile import views
from oxidec.tile.loops import accumulating_loop, block_of, split_edge
from oxidec.tile.mma.plan import Product
from oxidec.tile.pipeline.plan import Feed, Pipeline


class Fetch(tile.Load, name="tile.fetch"):
    """The producers' half of a load: it starts to fill the next buffer of the feed's ring."""

    feed: Feed = attribute(default=None)

    def is_removable(self) -> bool:
        return False


class Finish(tile.TileOp, name="tile.finish", traits=PURE):
    """The sums of a product that was left running."""

    sums: Value = operand()
    product: Product = attribute()
    value: Value = result(like="sums")


def feeds_of(product: Product, pipeline: Pipeline) -> list[Feed | None]:
    return [pipeline.feeds.get(views.underlying(value)[0]) for value in product.op.operands[:2]]


def overlap_products(products: Iterable[Product], pipeline: Pipeline) -> list[Product]:
    """Those whose sums nothing reads until their loop ends, where each is given a `Finish`."""
    found = []
    for product in products:
        loop = accumulating_loop(product.op)
        if loop is None or product.unit != "warpgroup":
            continue
        exits = [edge for edge in loop.exits() if not _is_left_to_producers(edge, pipeline)]
        if len(exits) == 1 and all(_can_wait(feed, loop) for feed in feeds_of(product, pipeline)):
            _finish_on(exits[0], product, loop)
            found.append(product)
    return found


def passing_edge(check: Op) -> Edge | None:
    """The way on from a branch whose other way only panics."""
    onward = [edge for edge in check.edges if not isinstance(edge.target.terminator, gpu.Panic)]
    return onward[0] if isinstance(check, cf.Branch) and len(onward) == 1 else None


def _is_left_to_producers(edge: Edge, pipeline: Pipeline) -> bool:
    """Whether it leads to a panic, and consumers that ignored it would only wait for a buffer."""
    onward, seen = passing_edge(edge.owner), set()
    if onward is edge:
        return False
    while onward is not None and onward.target not in seen:
        seen.add(onward.target)
        *ops, end = onward.target
        for op in ops:
            if isinstance(op, tile.Load) and op.value in pipeline.feeds:
                return True
            if not op.traits & PURE or isinstance(op, (mir.Division, tile.Map, tile.Combining)):
                return False
        onward = end.to if isinstance(end, cf.Jump) else passing_edge(end)
    return False


def _can_wait(feed: Feed | None, loop: Loop) -> bool:
    """A buffer is held for one trip more, so there must be another, and no other reader."""
    if feed is None:
        return False
    return feed.load.block not in loop.blocks or (feed.ring.stages > 1 and len(feed.users) == 1)


def _finish_on(exit: Edge, product: Product, loop: Loop) -> None:
    block = split_edge(exit)
    sums = product.op.addend
    later = [user for user in sums.users if block_of(user) not in loop.blocks]
    finished = mir.FunctionBuilder.before(block.terminator).value(Finish(sums, product))
    for user in later:
        user.set_operands([finished if value is sums else value for value in user.operands])


def add_producers(kernel: gpu.Kernel, pipeline: Pipeline) -> list[Block]:
    """Gives their blocks, the first of which nothing leads to yet.

    Producers come to every panic first, so they alone report it. That leaves the loops of
    products without a call or a second exit, either of which makes the assembler wait for each one.
    """
    consumers = list(kernel.body.blocks)
    cloner = Cloner(kernel.body)
    blocks = cloner.clone_blocks(kernel.body, kernel.body.add_block())
    for loaded, feed in pipeline.feeds.items():
        twin = cloner.values[loaded].producer
        assert isinstance(twin, tile.Load)
        fetch = Fetch(twin.type, twin.base, twin.geometry, feed=feed)
        mir.FunctionBuilder.before(twin).emit(fetch)
    for op in [op for block in blocks for op in block if _is_for_consumers(op)]:
        op.erase()
    for block in consumers:
        check = block.terminator
        onward = passing_edge(check)
        if onward and any(_is_left_to_producers(edge, pipeline) for edge in check.edges):
            mir.FunctionBuilder.before(check).jump(onward.target, onward.operands)
            check.erase()
    for block in consumers:
        if isinstance(panic := block.terminator, gpu.Panic):
            mir.FunctionBuilder.before(panic).ret()
            panic.erase()
    remove_dead_code(kernel)
    return blocks


def _is_for_consumers(op: Op) -> bool:
    has_effect = isinstance(op, (tile.TileOp, gpu.Printf)) and not op.is_removable()
    return has_effect and not isinstance(op, Fetch)
