"""Finds races, stray accesses, unwritten shared reads and divergent barriers. Native code.

One worker runs the whole grid, and a clock ticks at each synchronisation. Every granule of memory
has a cell that remembers four accesses: the last plain write, the oldest and the newest plain
read that are not yet ordered, and the oldest such atomic. A new access races with one of them if
they conflict and nothing orders the two.

Barriers order exactly. For flags and locks, an access counts as ordered once its thread has
released (by a fence or an ordered atomic) and ours has since read any atomic; between blocks, its
block must also have released beyond block scope. That can miss a race, but does not invent one.
"""

from __future__ import annotations

from oxidec.cpu.native.language import NULL, Struct, element, exchange_if_zero
from oxidec.cpu.native.state import (
    ATOMIC,
    BLOCK_SCOPE,
    DIVERGED,
    EXITED,
    LANES,
    OUT_OF_BOUNDS,
    RACED,
    READ,
    READ_UNWRITTEN,
    WRITE,
    Block,
    Region,
    Sanitizer,
    Thread,
    Warp,
    Worker,
    claim_stop,
    leave,
)

_ACTION_BITS = 4
_SITE_BITS = 21
_SERIAL_AT = _ACTION_BITS + _SITE_BITS


class Access(Struct):
    who: int
    """The thread's serial, the site and the action; 0 where there has been none."""
    when: int


_PLAIN_WRITE, _OLDEST_READ, _NEWEST_READ, _OLDEST_ATOMIC = range(4)
CELL_BYTES = 4 * Access.SIZE


def tick(sanitizer: Sanitizer) -> int:
    sanitizer.now += 1
    return sanitizer.now


def check_access(thread: Thread, site: int, action: int, origin: int, at: int, size: int) -> None:
    """`origin` is the start of what `at` was computed from, where the compiler could tell."""
    worker = thread.worker
    sanitizer = worker.sanitizer
    if size == 0 or sanitizer.private_start <= at < sanitizer.private_end:
        return
    is_shared = 0 <= origin - thread.shared < worker.shared_stride
    displacement = thread.shared - worker.shared_memory if is_shared else 0
    region = _region_of(sanitizer, origin - displacement, is_shared)
    if not region and sanitizer.has_unknown_memory and not is_shared:
        return
    who = thread.serial << _SERIAL_AT | site << _ACTION_BITS | action
    start = at - displacement
    if not region or start < region.start or size > region.end - start:
        claim_stop(worker, OUT_OF_BOUNDS)
        _describe(worker, who, region, start, size)
        leave(worker)
    if not region.cells:
        return
    shift = sanitizer.granule_shift
    is_unwritten = is_shared and action & READ != 0
    for granule in range(((at + size - 1) >> shift) - (at >> shift) + 1):
        cell = Access(
            region.cells + ((at >> shift) - (region.start >> shift) + granule) * CELL_BYTES
        )
        if is_shared:
            _forget_other_blocks(thread, cell)
            atomic = element(Access, cell, _OLDEST_ATOMIC)
            is_unwritten = is_unwritten and not cell.who and not atomic.who & WRITE
        earlier = _racing_access(thread, cell, action)
        if earlier:
            claim_stop(worker, RACED)
            _describe(worker, who, region, start, size)
            _describe_witness(worker, earlier.who)
            leave(worker)
        _remember(thread, cell, who)
    # The write may only be late, for want of a barrier, and then the race is the better report.
    if is_unwritten and not sanitizer.suspects_unwritten:
        sanitizer.suspects_unwritten = 1
        _describe(worker, who, region, start, size)


def check_local_access(
    thread: Thread, site: int, action: int, start: int, at: int, size: int, local_bytes: int
) -> None:
    """No other thread can reach a local variable, so only its bounds matter."""
    if size != 0 and (at < start or size > start + local_bytes - at):
        launch = claim_stop(thread.worker, OUT_OF_BOUNDS)
        launch.fault_local_bytes = local_bytes
        who = thread.serial << _SERIAL_AT | site << _ACTION_BITS | action
        _describe(thread.worker, who, Region(NULL), at - start, size)
        leave(thread.worker)


def finish_team(worker: Worker) -> None:
    if worker.sanitizer.suspects_unwritten:
        exchange_if_zero(worker.launch.address, READ_UNWRITTEN)


def _region_of(sanitizer: Sanitizer, address: int, is_shared: bool) -> Region:
    """An address at the very end of a region belongs to it, unless another starts there."""
    found: Region = NULL
    number = 0 if is_shared else sanitizer.shared_region_count
    end = sanitizer.shared_region_count if is_shared else sanitizer.region_count
    while number < end:
        region = element(Region, sanitizer.regions, number)
        if region.start <= address < region.end:
            return region
        if address == region.end:
            found = region
        number += 1
    return found


def _block_of(thread: Thread, access: Access) -> int:
    return (access.who >> _SERIAL_AT) // thread.worker.fibres_per_block


def _is_of_block(thread: Thread, access: Access) -> bool:
    count = thread.worker.fibres_per_block
    return 0 <= (access.who >> _SERIAL_AT) - thread.block.number * count < count


def _forget_other_blocks(thread: Thread, cell: Access) -> None:
    for position in range(4):
        access = element(Access, cell, position)
        if not _is_of_block(thread, access):
            access.who = 0


def _is_ordered(thread: Thread, access: Access) -> bool:
    """Whether `access`, if there was one, happened before what `thread` does now."""
    serial, when = access.who >> _SERIAL_AT, access.when
    if not access.who or serial == thread.serial or when < thread.worker.grid.passed_at:
        return True
    if _is_of_block(thread, access):
        if when < thread.block.passed_at:
            return True
        lane = serial - thread.serial + thread.laneid
        if 0 <= lane < LANES and when < _known_until(thread.warp, thread.laneid, lane):
            return True
    if when >= max(thread.acquired_at, thread.block.block_acquired_at):
        return False
    sanitizer = thread.worker.sanitizer
    block = _block_of(thread, access)
    if block != thread.block.number and when >= sanitizer.published_at[block]:
        return False
    return when < max(sanitizer.thread_released_at[serial], sanitizer.block_released_at[block])


def _known_until(warp: Warp, lane: int, other: int) -> int:
    return max(warp.converged_at, warp.clocks[lane * LANES + other])


def _are_atomic(thread: Thread, earlier: Access, action: int) -> bool:
    """Two accesses are atomic to each other only if the scope of each takes in both threads."""
    if not earlier.who & action & ATOMIC:
        return False
    return not (earlier.who | action) & BLOCK_SCOPE or _is_of_block(thread, earlier)


def _racing_access(thread: Thread, cell: Access, action: int) -> Access:
    for position in range(4):
        earlier = element(Access, cell, position)
        conflicts = (earlier.who | action) & WRITE and not _are_atomic(thread, earlier, action)
        if conflicts and not _is_ordered(thread, earlier):
            return earlier
    return Access(NULL)


def _remember(thread: Thread, cell: Access, who: int) -> None:
    if who & ATOMIC:
        kept = element(Access, cell, _OLDEST_ATOMIC)
        is_stronger = who & ~kept.who & WRITE or (
            who & ~kept.who & BLOCK_SCOPE and _is_of_block(thread, kept)
        )
        if who & WRITE < kept.who & WRITE or not (is_stronger or _is_ordered(thread, kept)):
            return
    elif who & WRITE:
        kept = element(Access, cell, _PLAIN_WRITE)
    else:
        kept = element(Access, cell, _OLDEST_READ)
        if not _is_ordered(thread, kept):
            kept = element(Access, cell, _NEWEST_READ)
    kept.who, kept.when = who, thread.worker.sanitizer.now


def acquire(thread: Thread) -> None:
    thread.acquired_at = tick(thread.worker.sanitizer)


def release(thread: Thread, reaches_other_blocks: bool) -> None:
    """Publishes what this thread has done, and what barriers have told it of others."""
    sanitizer, warp = thread.worker.sanitizer, thread.warp
    released_at = sanitizer.thread_released_at
    for lane in range(LANES):
        serial = thread.serial - thread.laneid + lane
        if serial < (thread.block.number + 1) * thread.worker.fibres_per_block:
            released_at[serial] = max(released_at[serial], _known_until(warp, thread.laneid, lane))
    released_at[thread.serial] = tick(sanitizer)
    sanitizer.block_released_at[thread.block.number] = thread.block.passed_at
    if reaches_other_blocks:
        sanitizer.published_at[thread.block.number] = sanitizer.now


def pass_warp_barrier(sanitizer: Sanitizer, warp: Warp, members: int) -> None:
    now, acquired_at = tick(sanitizer), 0
    for lane in range(LANES):
        if members >> lane & 1:
            acquired_at = max(acquired_at, element(Thread, warp.first_lane, lane).acquired_at)
    for lane in range(LANES):
        if members >> lane & 1:
            element(Thread, warp.first_lane, lane).acquired_at = acquired_at
    if members == warp.live_lanes:
        warp.converged_at = now
        return
    for other in range(LANES):
        known = now if members >> other & 1 else 0
        for lane in range(LANES):
            if members >> lane & 1:
                known = max(known, warp.clocks[lane * LANES + other])
        for lane in range(LANES):
            if members >> lane & 1:
                warp.clocks[lane * LANES + other] = known


def pass_block_barrier(worker: Worker, block: Block) -> None:
    """Every thread of the block must be here, and at the same barrier."""
    first = block.head
    lowest = element(Thread, first, block.number * worker.fibres_per_block - first.serial)
    for rank in range(worker.fibres_per_block):
        thread = element(Thread, lowest, rank)
        block.block_acquired_at = max(block.block_acquired_at, thread.acquired_at)
        if thread.state == EXITED or thread.site != first.site:
            launch = claim_stop(worker, DIVERGED)
            launch.culprit, launch.culprit_site = first.serial, first.site
            launch.witness, launch.witness_site = thread.serial, thread.site
            launch.witness_action = thread.state
            leave(worker)


def _describe(worker: Worker, who: int, region: Region, address: int, size: int) -> None:
    launch = worker.launch
    launch.culprit = who >> _SERIAL_AT
    launch.culprit_site = who >> _ACTION_BITS & (1 << _SITE_BITS) - 1
    launch.culprit_action = who & (1 << _ACTION_BITS) - 1
    launch.fault_address, launch.fault_size, launch.fault_region = address, size, region.address


def _describe_witness(worker: Worker, who: int) -> None:
    launch = worker.launch
    launch.witness = who >> _SERIAL_AT
    launch.witness_site = who >> _ACTION_BITS & (1 << _SITE_BITS) - 1
    launch.witness_action = who & (1 << _ACTION_BITS) - 1
