"""Sets the sanitizer up for a launch: the regions that a kernel may touch, and their shadows."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.cpu import image
from oxidec.cpu.memory import Arena
from oxidec.cpu.native.language import WORD, Words, element
from oxidec.cpu.native.sanitizer import CELL_BYTES
from oxidec.cpu.native.state import LANES, Region, Sanitizer, Worker
from oxidec.support.node import Node

Buffer = tuple[str, int, int]
"""A name, an address, and a size or -1."""


class NamedRegion(Node):
    name: str
    start: int
    end: int
    is_shared: bool = False
    is_mutable: bool = True


def attach_sanitizer(
    worker: Worker, facts: image.Facts, buffers: Sequence[Buffer], statics: int, arena: Arena
) -> dict[int, NamedRegion]:
    """Returns the regions by the addresses of their native twins."""
    shared = _shared_regions(worker, facts)
    regions = shared + _buffer_regions(buffers)
    for number, variable in enumerate(facts.statics):
        start = Words(statics)[number]
        name = f"`{variable.name}`"
        regions.append(NamedRegion(name, start, start + variable.size, False, variable.is_mutable))
    blocks = worker.grid_x * worker.grid_y * worker.grid_z
    warps = worker.slot_count * -(-worker.fibres_per_block // LANES)
    worker.sanitizer = sanitizer = arena.structs(Sanitizer)
    sanitizer.granule_shift = facts.granule_shift or 0
    sanitizer.shared_region_count, sanitizer.region_count = len(shared), len(regions)
    sanitizer.has_unknown_memory = facts.follows_foreign_pointers or any(
        size < 0 for _, _, size in buffers
    )
    sanitizer.private_start = worker.stacks
    sanitizer.private_end = worker.table_memory + warps * LANES * worker.table_bytes
    sanitizer.warp_clocks = arena.zeroed(warps * LANES * LANES * WORD)
    sanitizer.thread_released_at = Words(arena.zeroed(blocks * worker.fibres_per_block * WORD))
    sanitizer.block_released_at = Words(arena.zeroed(blocks * WORD))
    sanitizer.published_at = Words(arena.zeroed(blocks * WORD))
    sanitizer.regions = first = arena.structs(Region, len(regions))
    by_address = {}
    for number, region in enumerate(regions):
        native = element(Region, first, number)
        native.start, native.end = region.start, region.end
        other_blocks = (worker.slot_count - 1) * worker.shared_stride * region.is_shared
        granules = (region.end - region.start + other_blocks >> sanitizer.granule_shift) + 2
        native.cells = arena.zeroed(granules * CELL_BYTES) if region.is_mutable else 0
        by_address[native.address] = region
    return by_address


def _shared_regions(worker: Worker, facts: image.Facts) -> list[NamedRegion]:
    arrays = [(f"shared `{array.name}`", array.offset, array.size) for array in facts.shared]
    arrays.append(("dynamic shared memory", facts.dynamic_shared_at, worker.dynamic_bytes))
    base = worker.shared_memory
    return [NamedRegion(name, base + at, base + at + size, True) for name, at, size in arrays]


def _buffer_regions(buffers: Sequence[Buffer]) -> list[NamedRegion]:
    """Arguments that overlap become one region, so that a race between them shows."""
    regions: list[NamedRegion] = []
    for name, start, size in sorted(buffers, key=lambda buffer: buffer[1]):
        if size < 0:
            continue
        if regions and start < regions[-1].end:
            regions[-1].end = max(regions[-1].end, start + size)
        else:
            regions.append(NamedRegion(f"`{name}`", start, start + size))
    return regions
