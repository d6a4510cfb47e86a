"""Decides which loads go through rings, how deep the rings are, and how the block is shared out."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping

from oxidec.pliron_like.analysis.loops import Loop, LoopForest
from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.fields import READS
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.values import BlockArgument, Value
from oxidec.pliron_like.dialects import gpu, tile
from oxidec.support.node import Node
from oxidec.tile import views
from oxidec.tile.assumptions import Assumptions
from oxidec.tile.hazards import Hazards
from oxidec.tile.layout import VECTOR_BYTES, axis_masks, bits_of, register_mask
from oxidec.tile.mma.operands import staged_bytes
from oxidec.tile.mma.plan import SIDES, STEP_BYTES, WARPGROUP, Product, Side
from oxidec.tile.mma.warpgroup import describe
from oxidec.tile.pipeline import boxes
from oxidec.tile.shared import Placement, in_panels
from oxidec.tile.targets import Target

BARRIER_ROOM = 1024
_LEAST_SCRATCH = 16 * 1024
_AMPLE_STAGES, _MOST_STAGES = 3, 6
_MOST_RINGS = 10


class Ring:
    """Buffers of one size, filled and used in order. Loads in loops that do not nest share one."""

    def __init__(self, size: int, uses_boxes: bool, is_reused: bool) -> None:
        self.size = size
        self.uses_boxes = uses_boxes
        self.is_reused = is_reused
        self.stages = 1


class Feed(Node):
    """A load that goes through a ring."""

    load: tile.Load
    placement: Placement
    boxes: boxes.Boxes | None
    """How the copy engine fetches it. Without that, threads do."""
    loop: Loop | None
    users: list[Product]
    ring: Ring
    last_user: Product | None = None
    """The product after which the tile is dead, if that is plain."""


class Pipeline(Node):
    feeds: dict[Value, Feed]
    rings: list[Ring]
    producers: int
    scratch: int
    blocks_per_core: int
    moves_registers: bool
    """Whether the producers give up most of their registers to the others."""
    overlapped: Collection[Product] = ()
    """The products that run on into their loop's next trip."""
    turn_starters: Collection[Product] = ()
    common_rings: Collection[Ring] = ()
    """Those that the blocks of a pair fill together."""


def largest_stage(target: Target) -> int:
    """In bytes. With fewer buffers than this leaves, a load starts too late to be hidden."""
    return (target.usual_shared_bytes - BARRIER_ROOM - _LEAST_SCRATCH) // _AMPLE_STAGES


def plan_pipeline(
    kernel: gpu.Kernel,
    products: Mapping[tile.Mma, Product],
    assumptions: Assumptions,
    threads: int,
    target: Target,
) -> Pipeline | None:
    if not products or threads > 2 * WARPGROUP:
        return None
    skeleton = _Skeleton(kernel)
    if not skeleton.is_complete():
        return None
    loops, feeds = LoopForest(Dominators(kernel.body)), []
    for op in kernel.body.ops():
        if isinstance(op, tile.Load) and op.block and skeleton.can_fetch(op):
            loop = loops.innermost.get(op.block)
            feeds += _feed(op, loop, products, assumptions, target)
    for feed in feeds:
        feed.last_user = _last_user(feed, loops)
    rings = _share_rings(feeds)
    if not any(ring.is_reused for ring in rings) or len(rings) > _MOST_RINGS:
        return None
    by_value: dict[Value, Feed] = {feed.load.value: feed for feed in feeds}
    return _fit(by_value, rings, list(products.values()), loops, threads, target)


class _Skeleton:
    """What the producers can compute alone: scalars, and tiles of one element.

    They repeat the loads behind those, and the consumers do not wait for that before they store.
    So such a load must be of memory that the kernel never writes.
    """

    def __init__(self, kernel: gpu.Kernel) -> None:
        self._kernel = kernel
        self._hazards = Hazards(kernel)
        self._unsettled = self._hazards.following_conflicts(barriers=False)

    def is_complete(self) -> bool:
        ops = (
            op for op in self._kernel.body.ops() if not isinstance(op, (tile.TileOp, gpu.Printf))
        )
        kept = [op for op in ops if not op.is_removable()]
        operands = (value for op in kept for value in op.operands)
        return not any(map(self._hazards.may_be_overwritten, kept)) and self._computes(operands)

    def can_fetch(self, load: tile.Load) -> bool:
        is_plain = load.ordering == "weak" and load.padding == 0
        return is_plain and load not in self._unsettled and self._computes(load.operands)

    def _computes(self, values: Iterable[Value]) -> bool:
        for value in dependencies(values):
            op = value.producer
            if tile.is_tile(value) and tile.type_of(value).count > 1:
                return False
            if isinstance(op, (tile.Mma, gpu.Printf)) or (
                op and self._hazards.may_be_overwritten(op)
            ):
                return False
            if isinstance(op, tile.Access) and not (op.traits & READS and op.ordering == "weak"):
                return False
        return True


def dependencies(values: Iterable[Value]) -> Iterator[Value]:
    """The values themselves, and all that they are computed from."""
    pending = list(dict.fromkeys(values))
    seen = set(pending)
    for value in pending:
        yield value
        sources = value.producer.operands if value.producer else []
        if isinstance(value, BlockArgument):
            sources = value.passed()
        pending += [source for source in dict.fromkeys(sources) if source not in seen]
        seen.update(sources)


def _uses(value: Value, products: Mapping[tile.Mma, Product]) -> list[tuple[Product, Side]] | None:
    """`None` if anything but the tensor cores needs the tile."""
    found: list[tuple[Product, Side]] = []
    for user in value.users:
        if isinstance(user, Op) and views.is_bijection(user):
            onward = _uses(user.results[0], products)
            if onward is None:
                return None
            found += onward
        elif isinstance(user, tile.Mma) and products[user].unit != "thread":
            if user.addend is value:
                return None
            found += [(products[user], side) for side in SIDES if getattr(user, side) is value]
        else:
            return None
    return found


def _feed(
    load: tile.Load,
    loop: Loop | None,
    products: Mapping[tile.Mma, Product],
    assumptions: Assumptions,
    target: Target,
) -> list[Feed]:
    uses, contiguity = _uses(load.value, products), assumptions.contiguity(load)
    size, axis = load.type.element.size, contiguity.axis
    if not uses or axis is None or load.type.shape[axis] * size < STEP_BYTES:
        return []
    masks = axis_masks(load.type.shape)
    others = [bits_of(mask) for mask in reversed(masks) if mask != masks[axis]]
    rows = [bit for bits in others for bit in bits[: boxes.MOST_BITS]]
    beyond = [bit for bits in others for bit in bits[boxes.MOST_BITS :]]
    placement = in_panels(masks[axis], rows, size, beyond)
    for product, side in uses:
        seen = placement.seen_through(views.underlying(getattr(product.op, side))[1])
        if product.unit == "warpgroup" and describe(product, side, seen) is None:
            return []
    cut = boxes.plan(load, axis, placement, assumptions) if target.is_hopper else None
    if cut is None and contiguity.width * size < VECTOR_BYTES:
        return []
    ring = Ring(staged_bytes(load.value), cut is not None, loop is not None)
    return [Feed(load, placement, cut, loop, [product for product, _ in uses], ring)]


def _last_user(feed: Feed, loops: LoopForest) -> Product | None:
    block, *others = dict.fromkeys(product.op.block for product in feed.users)
    if others or block is None or feed.loop is None or loops.innermost.get(block) is not feed.loop:
        return None
    return max(feed.users, key=lambda product: list(block).index(product.op))


def _share_rings(feeds: list[Feed]) -> list[Ring]:
    members: dict[Ring, list[Feed]] = {}
    for feed in feeds:
        fitting = (
            ring
            for ring, others in members.items()
            if (ring.size, ring.uses_boxes) == (feed.ring.size, feed.ring.uses_boxes)
            and all(_take_turns(feed, other) and _take_turns(other, feed) for other in others)
        )
        feed.ring = next(fitting, feed.ring)
        members.setdefault(feed.ring, []).append(feed)
    return list(members)


def _take_turns(feed: Feed, other: Feed) -> bool:
    if feed.loop is None or other.load.block in feed.loop.blocks:
        return False
    return all(product.op.block in feed.loop.blocks for product in feed.users)


def _fit(
    feeds: dict[Value, Feed],
    rings: list[Ring],
    products: list[Product],
    loops: LoopForest,
    threads: int,
    target: Target,
) -> Pipeline | None:
    """Two blocks on a core hide each other's starts and ends, so that is tried first."""
    scratch, live = _LEAST_SCRATCH, dict[Loop | None, int]()
    for product in products:
        operands = (getattr(product.op, side) for side in SIDES)
        unfed = [value for value in operands if views.underlying(value)[0] not in feeds]
        scratch = max(scratch, sum(staged_bytes(v) for v in unfed if v is product.op.rhs))
        registers = 1 << register_mask(product.layout, product.count).bit_count()
        registers += sum(staged_bytes(value) // 4 // threads for value in unfed)
        loop = loops.innermost.get(product.op.block) if product.op.block else None
        live[loop] = live.get(loop, 0) + registers
    fixed = BARRIER_ROOM + sum(ring.size for ring in rings if not ring.is_reused)
    each = sum(ring.size for ring in rings if ring.is_reused)
    options = [(1, target.usual_shared_bytes, 1)]
    if target.is_hopper and max(live.values()) <= (128 if threads <= WARPGROUP else 64):
        options.insert(0, (2, target.usual_shared_bytes // 2 - 512, 2 + (threads > WARPGROUP)))
    for blocks, room, least in options:
        stages = min(_MOST_STAGES, (room - fixed - scratch) // each)
        if stages >= least:
            for ring in rings:
                ring.stages = stages if ring.is_reused else 1
            moves_registers = target.is_hopper and blocks == 1 and threads > WARPGROUP
            copiers = gpu.WARP_SIZE if target.is_hopper else max(gpu.WARP_SIZE, threads // 2)
            producers = WARPGROUP if moves_registers else copiers
            spare = room - fixed - stages * each
            return Pipeline(feeds, rings, producers, spare, blocks, moves_registers)
    return None
