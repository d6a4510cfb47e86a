"""The memory that Python, the scheduler and the kernels share during a launch.

A worker is an operating-system thread. It runs one team at a time: the blocks that must be alive
together. That is one block, or the whole grid if it has a grid barrier. A team whose threads keep
spinning takes in more blocks, since they may be waiting for those.
"""

from __future__ import annotations

from collections.abc import Callable

from oxidec.cpu.native.language import Struct, Words, exchange_if_zero, switch_stacks

LANES = 32

# Why a launch stopped.
PANICKED = 1
INTERRUPTED = 2
DEADLOCKED = 3
STACK_OVERFLOWED = 4
RACED = 5
OUT_OF_BOUNDS = 6
READ_UNWRITTEN = 7
DIVERGED = 8

# What a thread is doing.
RUNNABLE = 0
AT_BLOCK_BARRIER = 1
AT_GRID_BARRIER = 2
AT_EXCHANGE = 3
AT_ACTIVE_MASK = 4
EXITED = 5

# What an access does. An atomic or volatile one has `ATOMIC` as well, and `BLOCK_SCOPE` if it is
# atomic only among the threads of one block.
READ = 1
WRITE = 2
ATOMIC = 4
BLOCK_SCOPE = 8


class Launch(Struct):
    """What the workers have in common. The last fields describe why the launch stopped."""

    stop: int
    panic_record: int
    next_block: int
    culprit: int
    """A thread's `serial`."""
    culprit_site: int
    culprit_action: int
    witness: int
    witness_site: int
    witness_action: int
    fault_address: int
    fault_size: int
    fault_region: int
    fault_local_bytes: int
    """The size of the local variable that was overrun. The address is then an offset in it."""


class Context(Struct):
    """A suspended fibre."""

    stack_pointer: int
    resume_at: Callable[[Thread], None]
    frame_pointer: int
    launch: Launch


class Thread(Context):
    worker: Worker
    tid_x: int
    tid_y: int
    tid_z: int
    ntid_x: int
    ntid_y: int
    ntid_z: int
    ctaid_x: int
    ctaid_y: int
    ctaid_z: int
    nctaid_x: int
    nctaid_y: int
    nctaid_z: int
    laneid: int
    dynamic_smem_size: int
    shared: int
    stack_limit: int
    parameters: int
    block: Block
    warp: Warp
    serial: int
    """Its position in the whole grid."""
    next: Thread
    state: int
    site: int
    mask: int
    offered: int
    offered_size: int
    table_number: int
    acquired_at: int


class Queue(Struct):
    head: Thread
    tail: Thread


class Barrier(Queue):
    """Holds the threads that wait at it."""

    arrived: int
    live: int
    passed_at: int


class Block(Barrier):
    number: int
    block_acquired_at: int


class Warp(Struct):
    first_lane: Thread
    live_lanes: int
    exchanging: int
    polling: int
    tables: int
    clocks: Words
    """At `32 * a + b`, the time before which lane `a` knows of all that lane `b` did."""
    converged_at: int


class Worker(Context):
    grid_x: int
    grid_y: int
    grid_z: int
    block_x: int
    block_y: int
    block_z: int
    dynamic_bytes: int
    arguments: int
    entry: int
    fibres_per_block: int
    team_blocks: int
    """How many a team starts with."""
    slot_count: int
    """How many it may grow to."""
    slots_set_up: int
    blocks_per_claim: int
    threads: Thread
    blocks: Block
    warps: Warp
    ready: Queue
    yielded: Queue
    grid: Barrier
    polling_lanes: int
    is_deadlocked: bool
    stacks: int
    stack_bytes: int
    stack_bias: int
    """What a function expects to find below the top of a new stack."""
    stack_reserve: int
    shared_memory: int
    shared_stride: int
    table_memory: int
    table_bytes: int
    sanitizer: Sanitizer


class Region(Struct):
    """Memory that a kernel may touch. A shared one is given as the team's first block has it."""

    start: int
    end: int
    cells: int
    """Its shadow, or 0 if it is never written."""


class Sanitizer(Struct):
    now: int
    granule_shift: int
    regions: Region
    shared_region_count: int
    region_count: int
    has_unknown_memory: int
    private_start: int
    private_end: int
    warp_clocks: int
    thread_released_at: Words
    block_released_at: Words
    published_at: Words
    """When a thread of each block last released at a scope that takes in other blocks."""
    suspects_unwritten: int


def leave(worker: Worker) -> None:
    """Abandons this fibre, and with it the launch, whose `stop` must have been set."""
    switch_stacks(worker.threads, worker)


def claim_stop(worker: Worker, reason: int) -> Launch:
    """Returns only to the first that asks, which may then describe its reason."""
    if not exchange_if_zero(worker.launch.address, reason):
        leave(worker)
    return worker.launch
