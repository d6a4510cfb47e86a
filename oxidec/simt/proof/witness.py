"""Races and divergent barriers that are seen to happen, in the traces of one launch."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations
from math import prod

from oxidec.pliron_like.analysis.polynomials import number
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.location import user_span
from oxidec.pliron_like.core.types import PTR
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu
from oxidec.simt.proof.replay import Event, Extents, Launch, Replay, Thread, Trace
from oxidec.simt.proof.subject import Root, Subject, is_shared
from oxidec.support.node import Node

LONG = 1 << 16
"""A length at which few threads would run off the end of a slice."""
_GRANULE = 16
_STEPS_FOR_PANICS = 100_000
_STEPS_TO_A_PANIC = 1_000
_WIDEST_COMPARED = 256


class Race(Node):
    launch: Launch
    first: Event
    second: Event
    depends_on_input: bool
    both_write: bool
    """Whether each thread writes the element before the next barrier, so that none would help."""
    spans_iterations: bool
    """Whether a barrier stands between the two in the source, so that a loop must join them."""


class Parting(Node):
    launch: Launch
    barrier: Op
    waiting: Thread
    absent: Thread
    other_barrier: Op | None
    """Where the absent thread waits instead, if it has not returned."""


def find_race(
    launch: Launch, traces: Sequence[Trace], matters: Callable[[Root], bool]
) -> Race | None:
    seen: dict[tuple[Root, int], dict[tuple[object, ...], Event]] = {}
    for trace in traces:
        for event in trace.events if not trace.panic else ():
            if not matters(event.root):
                continue
            end = event.offset + min(event.size, _WIDEST_COMPARED)
            for granule in range(event.offset // _GRANULE, (end - 1) // _GRANULE + 1):
                earlier = seen.setdefault((event.root, granule), {})
                for other in earlier.values():
                    if _conflict(launch, other, event):
                        return _race(launch, traces, other, event, trace)
                kind = event.thread, event.offset, event.size, event.writes, event.epoch
                earlier.setdefault(kind, event)
    return None


def _race(launch: Launch, traces: Sequence[Trace], a: Event, b: Event, b_trace: Trace) -> Race:
    own = [trace for trace in traces if trace.thread in (a.thread, b.thread)]
    both_write = all(
        any(
            each.writes and (each.root, each.offset, each.epoch) == (e.root, e.offset, e.epoch)
            for each in trace.events
        )
        for trace, e in zip(own, (a, b), strict=True)
    )
    has_read_input = any(trace.has_read_input for trace in own)
    return Race(launch, a, b, has_read_input, both_write, _straddle(b_trace, a, b))


def _straddle(trace: Trace, a: Event, b: Event) -> bool:
    if a.thread.block != b.thread.block or not a.epoch:
        return False
    barrier, *spans = (user_span(op.location) for op in (trace.barriers[b.epoch - 1], a.op, b.op))
    starts = sorted(span.lo for span in spans if span.file is barrier.file)
    return len(starts) == 2 and starts[0] < barrier.lo < starts[1]


def _conflict(launch: Launch, a: Event, b: Event) -> bool:
    if a.thread is b.thread or not (a.writes or b.writes):
        return False
    if not -b.size < b.offset - a.offset < a.size or a.has_synchronized or b.has_synchronized:
        return False
    if a.thread.block != b.thread.block:
        return not is_shared(a.root)
    warps = {launch.rank(event.thread) // gpu.WARP_SIZE for event in (a, b)}
    may_be_ordered = len(warps) == 1 and (a.has_met_its_warp or b.has_met_its_warp)
    return a.epoch == b.epoch and not may_be_ordered and a.thread.position != b.thread.position


def find_parting(launch: Launch, traces: Sequence[Trace]) -> Parting | None:
    for pair in combinations(traces, 2):
        if pair[0].thread.block != pair[1].thread.block or any(t.panic for t in pair):
            continue
        shorter, longer = sorted(pair, key=lambda trace: len(trace.barriers))
        for position, barrier in enumerate(longer.barriers):
            other = shorter.barriers[position] if position < len(shorter.barriers) else None
            if other is not barrier and (other or shorter.has_returned):
                return Parting(launch, barrier, longer.thread, shorter.thread, other)
    return None


def find_panic(replay: Replay, race: Race) -> Trace | None:
    """Of another thread, which may end the launch before the race. Its blocks are tried first."""
    launch, limit = race.launch, replay.steps_taken + _STEPS_FOR_PANICS
    assert launch.shape and launch.grid
    own = dict.fromkeys(event.thread.block for event in (race.first, race.second))
    for block in chain(own, (each for each in _places(launch.grid) if each not in own)):
        for position in _places(launch.shape):
            trace = replay.trace(launch, Thread(position, block), _STEPS_TO_A_PANIC)
            if isinstance(trace.panic, gpu.Panic):
                return trace
            if replay.steps_taken > limit:
                return None
    return None


def _places(extents: Extents) -> Iterator[Extents]:
    width, height, depth = extents
    return ((x, y, z) for z in range(depth) for y in range(height) for x in range(width))


def sample_launch(
    subject: Subject, length: int, scalar: int | None, *, has_zeroed_inputs: bool
) -> Launch | None:
    """Two blocks along each axis, with slices and numbers all alike, if that is admitted."""
    kernel, signature = subject.kernel, subject.signature
    arguments: list[int | None] = []
    for position, type in enumerate(kernel.parameters):
        is_number = type.kind == "integer" and scalar is not None and scalar <= type.mask >> 1
        is_length = position - 1 in signature.element_bytes
        arguments.append(
            None if type is PTR else length if is_length else scalar if is_number else None
        )
    x, y, z = (min(most, 2) for most in subject.most_blocks)
    launch = Launch(
        kernel.block_shape, (x, y, z) if subject.contract else None, arguments, has_zeroed_inputs
    )
    return launch if is_admitted(subject, launch) else None


def is_admitted(subject: Subject, launch: Launch) -> bool:
    kernel, signature = subject.kernel, subject.signature
    if not signature.requires:
        return True
    sizes = {name: launch.arguments[position] for name, position in signature.sizes.items()}
    known: dict[Value, int | None] = dict(
        zip(kernel.body.entry.arguments, launch.arguments, strict=True)
    )
    gaps = signature.axioms(kernel, lambda value: number(known[value] or 0))
    is_complete = None not in sizes.values() and all(r.operator != "!=" for r in signature.requires)
    return is_complete and all(gap.get((), 0) >= 0 for gap in gaps)


def sample_threads(launch: Launch) -> Iterator[Thread]:
    """Those at which mistakes tend to show: the ends of a block, of its halves and of a warp."""
    width, height, depth = launch.shape or (gpu.WARP_SIZE, 1, 1)
    count = prod((width, height, depth))
    ranks = (0, 1, count - 1, count // 2, width, gpu.WARP_SIZE)
    for rank in dict.fromkeys(rank for rank in ranks if rank < count):
        yield Thread((rank % width, rank // width % height, rank // width // height), (0, 0, 0))
