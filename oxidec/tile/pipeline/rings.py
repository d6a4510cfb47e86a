"""The two ends of the rings. Each buffer has one barrier for being full and one for being free.

A buffer is freed after the last product that reads it where that is plain to see, and at the
latest when its ring is next asked for one, by which time the tile in it is dead.
"""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.pliron_like.core.types import I32
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu
from oxidec.tile import shared
from oxidec.tile.access import view_pieces
from oxidec.tile.assumptions import Assumptions
from oxidec.tile.emit.machine import Address, Machine
from oxidec.tile.emit.ptx import HopperMachine
from oxidec.tile.emit.scalars import Variable, word
from oxidec.tile.layout import VECTOR_BYTES, coalesced, copy_mask, log2
from oxidec.tile.mma.operands import Staged
from oxidec.tile.mma.plan import Product
from oxidec.tile.pipeline import boxes
from oxidec.tile.pipeline.pairs import Cluster
from oxidec.tile.pipeline.plan import BARRIER_ROOM, Feed, Pipeline, Ring
from oxidec.tile.pipeline.roles import Fetch, feeds_of

_BARRIER_BYTES = 8


class _State:
    """Where a ring is, and how far round it a thread has come."""

    def __init__(self, m: Machine, ring: Ring, buffers: Value, barriers: Value) -> None:
        self._m, self._ring, self._buffers, self.barriers = m, ring, buffers, barriers
        self._stage, self._parity = Variable(m, word(0)), Variable(m, word(0))
        self.threads_per_arrival = gpu.WARP_SIZE
        self.held = Variable(m, word(0))
        """The barrier that frees the buffer in use, or 0."""
        self.retiring = Variable(m, word(0))
        """The same, for the buffer of a product that is still running."""
        self.cluster: Cluster | None = None
        """The blocks that fill it together."""
        self.fills = Variable(m, word(0))

    def advance(self) -> tuple[Value, Address, Address, Value]:
        """The next buffer, its two barriers, and the parity of the phase in which it fills."""
        m, stage, parity = self._m, self._stage.get(), self._parity.get()
        wraps = m.compare("eq", stage, self._ring.stages - 1)
        self._stage.set(m.select(wraps, word(0), m.add(stage, 1)))
        self._parity.set(m.xor(parity, m.resize(wraps, I32)))
        barriers = m.add(self.barriers, m.mul(stage, 2 * _BARRIER_BYTES))
        buffer = m.add(self._buffers, m.mul(stage, self._ring.size))
        return buffer, Address(barriers), Address(barriers, _BARRIER_BYTES), parity


class Rings:
    """Made by every thread at the start of the kernel. Shared memory is theirs up to `size`."""

    def __init__(self, m: Machine, pipeline: Pipeline, memory: Value) -> None:
        self._m, self.pipeline = m, pipeline
        self.tensor_maps: dict[Feed, Value] = {}
        self._states: dict[Ring, _State] = {}
        buffer, barrier = 0, sum(ring.size * ring.stages for ring in pipeline.rings)
        self.size = barrier + BARRIER_ROOM
        for ring in pipeline.rings:
            self._states[ring] = _State(m, ring, m.add(memory, buffer), m.add(memory, barrier))
            buffer += ring.size * ring.stages
            barrier += 2 * _BARRIER_BYTES * ring.stages
        self.team_barrier = Address(memory, barrier)
        for feed in pipeline.feeds.values():
            if any(product.unit == "warp" for product in feed.users):
                self._states[feed.ring].threads_per_arrival = 1
        self.cluster: Cluster | None = None
        if pipeline.common_rings:
            assert isinstance(m, HopperMachine)
            self.cluster = Cluster(m)
        for ring in pipeline.common_rings:
            self._states[ring].cluster = self.cluster

    def initialize(self, consumers: int) -> Sequence[Value]:
        m = self._m
        m.init_barrier(self.team_barrier, word(consumers))
        for ring, state in self._states.items():
            fillers = 1 if ring.uses_boxes else self.pipeline.producers
            blocks = state.cluster.size if state.cluster else word(1)
            arrivals = word(fillers), m.mul(blocks, consumers // state.threads_per_arrival)
            for n in range(2 * ring.stages):
                m.init_barrier(Address(state.barriers, n * _BARRIER_BYTES), arrivals[n % 2])
        if isinstance(m, HopperMachine):
            m.publish_shared()
        return []

    def fill(self, fetch: Fetch, assumptions: Assumptions) -> None:
        m, feed = self._m, fetch.feed
        buffer, full, free, parity = self._states[feed.ring].advance()
        if feed.ring.is_reused:
            m.wait(free, m.xor(parity, 1))
        if feed.boxes:
            assumptions.rely_on(feed.boxes.needs)
            is_first = m.compare("eq", m.team.thread, 0)
            m.choose(is_first, [], lambda: self._fetch_boxes(fetch, buffer, full))
            return
        element = fetch.type.element
        order = assumptions.contiguity(fetch).order
        width = VECTOR_BYTES // element.size
        layout = coalesced(order[log2(width) :], 1, log2(m.team.size))
        address = shared.addresses(m, Staged(buffer, element, feed.placement).as_tile(), layout)
        is_writer = m.is_first_copy(copy_mask(layout))
        for piece in view_pieces(m, fetch, layout, assumptions):
            m.start_copy(address(piece.offsets[0]), piece.address, piece.guard, is_writer)
        m.arrive_after_copies(full)

    def _fetch_boxes(self, fetch: Fetch, buffer: Value, full: Address) -> Sequence[Value]:
        m, feed = self._m, fetch.feed
        assert isinstance(m, HopperMachine) and feed.boxes
        m.expect_bytes(full, fetch.type.count * fetch.type.element.size)
        state = self._states[feed.ring]
        fills = state.fills.get()
        state.fills.set(m.add(fills, 1))
        for n, (offset, corner) in enumerate(boxes.corners(m, fetch, feed.boxes, feed.placement)):
            box = Address(buffer, offset), self.tensor_maps[feed], corner, full
            if state.cluster:
                m.load_box(*box, state.cluster.members(), state.cluster.has_turn(m.add(fills, n)))
            else:
                m.load_box(*box)
        return []

    def drain(self) -> None:
        """Keeps a block alive until its partner has no more to do with its memory."""
        m = self._m
        for ring in self.pipeline.common_rings:
            for _ in range(ring.stages):
                _, _, free, parity = self._states[ring].advance()
                m.wait(free, m.xor(parity, 1))

    def leave(self) -> None:
        """Frees the buffers that `drain` waits for."""
        for ring in self.pipeline.common_rings:
            self._free(self._states[ring], self._states[ring].held)

    def take(self, feed: Feed) -> Staged:
        m, state = self._m, self._states[feed.ring]
        if feed.ring.is_reused:
            self._free(state, state.held)
        buffer, full, free, parity = state.advance()
        m.wait(full, parity)
        if feed.ring.is_reused:
            state.held.set(m.add(free.base, free.offset))
        if isinstance(m, HopperMachine) and not feed.boxes:
            m.publish_shared()
        return Staged(buffer, feed.load.type.element, feed.placement)

    def after(self, product: Product, is_running: bool) -> None:
        for state in self._ended_by(product):
            self._free(state, state.retiring if is_running else state.held)
            if is_running:
                state.retiring.set(state.held.get())
                state.held.set(word(0))

    def after_finish(self, product: Product) -> None:
        for state in self._ended_by(product):
            self._free(state, state.retiring)

    def _ended_by(self, product: Product) -> list[_State]:
        feeds = dict.fromkeys(feeds_of(product, self.pipeline))
        return [self._states[feed.ring] for feed in feeds if feed and feed.last_user is product]

    def _free(self, state: _State, barrier: Variable) -> None:
        """Each thread that reads a buffer frees it. After a `wgmma`, a lane speaks for its warp."""
        m, address = self._m, barrier.get()
        is_held = m.compare("ne", address, 0)
        if state.cluster:
            state.cluster.arrive_everywhere(Address(address), is_held)
        else:
            speaks = m.is_first_copy(state.threads_per_arrival - 1)
            m.arrive(Address(address), m.both(speaks, is_held))
        barrier.set(word(0))
