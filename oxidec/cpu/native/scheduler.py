"""Runs a launch's threads as fibres, with true barriers and warp collectives. Native code.

A thread runs until it must wait, and then switches straight to the next that is ready. Only when
none is does the worker's own loop run, to answer active masks, wake spinning threads or find a
deadlock. Within a team the order is fixed, so runs repeat. As on a GPU, a thread that has exited
is not waited for.
"""

from __future__ import annotations

from oxidec.cpu.native import sanitizer
from oxidec.cpu.native.language import (
    NULL,
    OFFSETS,
    WORD,
    Words,
    call_address,
    copy_bytes,
    element,
    exchange_if_zero,
    fetch_add,
    switch_stacks,
    zero_bytes,
)
from oxidec.cpu.native.state import (
    AT_ACTIVE_MASK,
    AT_BLOCK_BARRIER,
    AT_EXCHANGE,
    AT_GRID_BARRIER,
    DEADLOCKED,
    EXITED,
    LANES,
    PANICKED,
    RUNNABLE,
    STACK_OVERFLOWED,
    Barrier,
    Block,
    Queue,
    Thread,
    Warp,
    Worker,
    claim_stop,
    leave,
)

_NEXT_BLOCK_AT = OFFSETS["next_block"]
_ALL_LANES = (1 << LANES) - 1
_PATIENCE = 256
"""The turns that spinning threads get, with none of the team exiting, before the team grows."""


def work(worker: Worker) -> None:
    """Runs teams until the grid is done or the launch stops."""
    launch = worker.launch
    count = _block_count(worker)
    while not launch.stop:
        first = fetch_add(launch.address + _NEXT_BLOCK_AT, worker.blocks_per_claim)
        if first >= count:
            return
        end = min(first + worker.blocks_per_claim, count)
        while first < end and not launch.stop:
            _run_team(worker, first)
            first += worker.team_blocks


def _block_count(worker: Worker) -> int:
    return worker.grid_x * worker.grid_y * worker.grid_z


def _warps_per_block(worker: Worker) -> int:
    return (worker.fibres_per_block + LANES - 1) // LANES


def _set_up_block(worker: Worker, slot: int) -> None:
    """Fills in what is the same for every block that will use this place in the team."""
    for rank in range(worker.fibres_per_block):
        position = slot * worker.fibres_per_block + rank
        thread = element(Thread, worker.threads, position)
        thread.launch = worker.launch
        thread.worker = worker
        thread.tid_x = rank % worker.block_x
        thread.tid_y = rank // worker.block_x % worker.block_y
        thread.tid_z = rank // worker.block_x // worker.block_y
        thread.ntid_x, thread.ntid_y, thread.ntid_z = worker.block_x, worker.block_y, worker.block_z
        thread.nctaid_x, thread.nctaid_y = worker.grid_x, worker.grid_y
        thread.nctaid_z = worker.grid_z
        thread.laneid = rank % LANES
        thread.dynamic_smem_size = worker.dynamic_bytes
        thread.shared = worker.shared_memory + slot * worker.shared_stride
        thread.stack_limit = worker.stacks + position * worker.stack_bytes + worker.stack_reserve
        thread.parameters = worker.arguments
        thread.block = element(Block, worker.blocks, slot)
        number = slot * _warps_per_block(worker) + rank // LANES
        warp = element(Warp, worker.warps, number)
        thread.warp = warp
        if thread.laneid == 0:
            warp.first_lane = thread
            warp.tables = worker.table_memory + number * LANES * worker.table_bytes
            if worker.sanitizer:
                warp.clocks = Words(worker.sanitizer.warp_clocks + number * LANES * LANES * WORD)


def _start_block(worker: Worker, slot: int, number: int) -> None:
    if slot == worker.slots_set_up:
        _set_up_block(worker, slot)
        worker.slots_set_up += 1
    worker.grid.live += worker.fibres_per_block
    block = element(Block, worker.blocks, slot)
    block.number = number
    block.live = worker.fibres_per_block
    block.block_acquired_at = 0
    row = number // worker.grid_x
    x, y, z = number % worker.grid_x, row % worker.grid_y, row // worker.grid_y
    for rank in range(worker.fibres_per_block):
        position = slot * worker.fibres_per_block + rank
        thread = element(Thread, worker.threads, position)
        thread.ctaid_x, thread.ctaid_y, thread.ctaid_z = x, y, z
        thread.serial = number * worker.fibres_per_block + rank
        thread.stack_pointer = (
            worker.stacks + (position + 1) * worker.stack_bytes - worker.stack_bias
        )
        thread.resume_at = _run_thread
        thread.state = RUNNABLE
        thread.acquired_at = 0
        thread.warp.live_lanes |= 1 << thread.laneid
        _push(worker.ready, thread)


def _run_team(worker: Worker, first_block: int) -> None:
    for slot in range(worker.team_blocks):
        _start_block(worker, slot, first_block + slot)
    turns, live = 0, 0
    while worker.grid.live and not worker.launch.stop:
        turns = turns + 1 if worker.grid.live == live else 0
        live = worker.grid.live
        if turns == _PATIENCE and worker.slot_count > worker.team_blocks:
            _grow_team(worker)
            turns = 0
        if worker.polling_lanes:
            for number in range(worker.slots_set_up * _warps_per_block(worker)):
                _answer_active_mask(worker, element(Warp, worker.warps, number))
        _append_all(worker.ready, worker.yielded)
        if worker.ready.head:
            switch_stacks(worker, _pop(worker.ready))
        else:
            worker.is_deadlocked = exchange_if_zero(worker.launch.address, DEADLOCKED)
    if worker.sanitizer:
        sanitizer.finish_team(worker)


def _grow_team(worker: Worker) -> None:
    """Doubles it, as far as there are free slots and blocks that have not started."""
    wanted, slot = 0, 0
    for used in range(worker.slots_set_up):
        wanted += element(Block, worker.blocks, used).live != 0
    while wanted and slot < worker.slot_count:
        if not element(Block, worker.blocks, slot).live:
            number = fetch_add(worker.launch.address + _NEXT_BLOCK_AT, 1)
            if number >= _block_count(worker):
                return
            _start_block(worker, slot, number)
            wanted -= 1
        slot += 1


def _run_thread(thread: Thread) -> None:
    worker, warp = thread.worker, thread.warp
    call_address(worker.entry, thread)
    thread.state = EXITED
    thread.block.live -= 1
    worker.grid.live -= 1
    warp.live_lanes &= ~(1 << thread.laneid)
    if warp.exchanging:
        for lane in range(LANES):
            if warp.exchanging >> lane & 1:
                _try_exchange(worker, warp, element(Thread, warp.first_lane, lane).mask)
    _try_block_barrier(worker, thread.block)
    _try_barrier(worker, worker.grid)
    _suspend(thread)


def _push(queue: Queue, thread: Thread) -> None:
    thread.next = NULL
    if queue.head:
        queue.tail.next = thread
    else:
        queue.head = thread
    queue.tail = thread


def _pop(queue: Queue) -> Thread:
    thread = queue.head
    queue.head = thread.next
    return thread


def _append_all(queue: Queue, other: Queue) -> None:
    if not other.head:
        return
    if queue.head:
        queue.tail.next = other.head
    else:
        queue.head = other.head
    queue.tail = other.tail
    other.head = NULL


def _suspend(thread: Thread) -> None:
    worker = thread.worker
    if worker.ready.head:
        switch_stacks(thread, _pop(worker.ready))
    else:
        switch_stacks(thread, worker)


def _arrive(thread: Thread, barrier: Barrier, state: int, site: int) -> None:
    thread.state, thread.site = state, site
    barrier.arrived += 1
    _push(barrier, thread)


def _try_barrier(worker: Worker, barrier: Barrier) -> None:
    if barrier.arrived and barrier.arrived == barrier.live:
        if worker.sanitizer:
            barrier.passed_at = sanitizer.tick(worker.sanitizer)
        barrier.arrived = 0
        _append_all(worker.ready, barrier)


def _try_block_barrier(worker: Worker, block: Block) -> None:
    if worker.sanitizer and block.arrived and block.arrived == block.live:
        sanitizer.pass_block_barrier(worker, block)
    _try_barrier(worker, block)


def block_barrier(thread: Thread, site: int) -> None:
    _arrive(thread, thread.block, AT_BLOCK_BARRIER, site)
    _try_block_barrier(thread.worker, thread.block)
    _suspend(thread)


def grid_barrier(thread: Thread, site: int) -> None:
    _arrive(thread, thread.worker.grid, AT_GRID_BARRIER, site)
    _try_barrier(thread.worker, thread.worker.grid)
    _suspend(thread)


def warp_exchange(thread: Thread, site: int, mask: int, source: int, size: int) -> int:
    warp, own = thread.warp, 1 << thread.laneid
    thread.state, thread.site = AT_EXCHANGE, site
    thread.mask = mask if mask & own else own
    thread.offered, thread.offered_size = source, size
    warp.exchanging |= own
    _try_exchange(thread.worker, warp, thread.mask)
    _suspend(thread)
    return warp.tables + thread.table_number * thread.worker.table_bytes


def _try_exchange(worker: Worker, warp: Warp, mask: int) -> None:
    """Lanes meet only if they name the same mask. Others may still be reading earlier tables."""
    members = mask & warp.live_lanes
    if members & ~warp.exchanging:
        return
    size, tables_in_use = 0, 0
    for lane in range(LANES):
        thread = element(Thread, warp.first_lane, lane)
        if members >> lane & 1:
            if thread.mask & warp.live_lanes != members:
                return
            size = max(size, thread.offered_size)
        elif warp.live_lanes >> lane & 1:
            tables_in_use |= 1 << thread.table_number
    number = 0
    while tables_in_use >> number & 1:
        number += 1
    table = warp.tables + number * worker.table_bytes
    if members != _ALL_LANES:
        zero_bytes(table, LANES * size)
    for lane in range(LANES):
        if members >> lane & 1:
            thread = element(Thread, warp.first_lane, lane)
            copy_bytes(table + lane * size, thread.offered, thread.offered_size)
            thread.table_number = number
            _push(worker.ready, thread)
    warp.exchanging &= ~members
    if worker.sanitizer:
        sanitizer.pass_warp_barrier(worker.sanitizer, warp, members)


def active_mask(thread: Thread, site: int) -> int:
    """Waits until no thread can go on, so that all the lanes that will come here have come."""
    thread.state, thread.site = AT_ACTIVE_MASK, site
    thread.warp.polling |= 1 << thread.laneid
    thread.worker.polling_lanes += 1
    _suspend(thread)
    return thread.mask


def _answer_active_mask(worker: Worker, warp: Warp) -> None:
    """Only the earliest site is answered, since its lanes may yet join those at a later one."""
    earliest, together = 0, 0
    for lane in range(LANES):
        if warp.polling >> lane & 1:
            site = element(Thread, warp.first_lane, lane).site
            if not together or site < earliest:
                earliest, together = site, 0
            if site == earliest:
                together |= 1 << lane
    warp.polling &= ~together
    for lane in range(LANES):
        if together >> lane & 1:
            thread = element(Thread, warp.first_lane, lane)
            thread.mask = together
            worker.polling_lanes -= 1
            _push(worker.ready, thread)


def let_others_run(thread: Thread) -> None:
    _push(thread.worker.yielded, thread)
    _suspend(thread)


def claim_panic(worker: Worker) -> int:
    return claim_stop(worker, PANICKED).panic_record


def overflow_stack(worker: Worker, site: int) -> None:
    claim_stop(worker, STACK_OVERFLOWED).culprit_site = site
    leave(worker)
