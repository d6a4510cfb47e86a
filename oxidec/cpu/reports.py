"""Puts into words why a launch stopped: a deadlock, an overflow, or a sanitizer's finding."""

from __future__ import annotations

from oxidec.cpu import image
from oxidec.cpu.native import state
from oxidec.cpu.native.language import element
from oxidec.cpu.native.state import Launch, Thread, Worker
from oxidec.cpu.shadow import NamedRegion

Extents = tuple[int, int, int]

_WAITS = {
    state.AT_BLOCK_BARRIER: "at a block barrier",
    state.AT_GRID_BARRIER: "at a grid barrier",
    state.AT_EXCHANGE: "for the rest of its warp",
}
_VERBS = {state.READ: "reads", state.WRITE: "writes", state.READ | state.WRITE: "updates"}
_WAITS_SHOWN = 4


def _coordinates(number: int, extents: Extents) -> str:
    x, y, z = extents
    return str(number) if y * z == 1 else str((number % x, number // x % y, number // x // y))


class Report:
    def __init__(self, facts: image.Facts, kernel: str, grid: Extents, block: Extents) -> None:
        self.regions: dict[int, NamedRegion] = {}
        self._sites = facts.sites
        self._kernel = kernel
        self._grid = grid
        self._block = block

    def message(self, launch: Launch, workers: list[Worker]) -> str:
        if launch.stop == state.DEADLOCKED:
            return self._deadlock(workers)
        site = self._sites[launch.culprit_site]
        if launch.stop == state.STACK_OVERFLOWED:
            return f"{site}: stack overflow in `{self._kernel}`: this function recurses too deeply"
        if launch.stop == state.DIVERGED:
            return self._divergence(launch)
        region = self.regions.get(launch.fault_region)
        access = self._access(launch.culprit, launch.culprit_site, launch.culprit_action)
        if launch.fault_local_bytes:
            title = "out-of-bounds access"
            place = f"at byte {launch.fault_address} of a local variable"
            place += f", which has {launch.fault_local_bytes} bytes"
        elif region is None:
            title = "out-of-bounds access"
            place = f"at address {launch.fault_address:#x}, outside the kernel's memory"
        else:
            title = "read of unwritten shared memory"
            place = f"at byte {launch.fault_address - region.start} of {region.name}"
            if launch.stop == state.OUT_OF_BOUNDS:
                title = "out-of-bounds access"
                place += f", which has {region.end - region.start} bytes"
        lines = [access]
        if launch.stop == state.RACED:
            title = f"data race in {'shared' if region and region.is_shared else 'global'} memory"
            lines.append(self._access(launch.witness, launch.witness_site, launch.witness_action))
            lines.append("nothing orders the two: no barrier, and no release and acquire")
        bytes_touched = f"{launch.fault_size} byte{'s' * (launch.fault_size != 1)}"
        return "\n  ".join(
            [f"{site}: {title} in `{self._kernel}`: {bytes_touched} {place}", *lines]
        )

    def _thread(self, serial: int) -> str:
        block, rank = divmod(serial, self._block[0] * self._block[1] * self._block[2])
        return (
            f"thread {_coordinates(rank, self._block)} of block {_coordinates(block, self._grid)}"
        )

    def _access(self, serial: int, site: int, action: int) -> str:
        verb = _VERBS[action & (state.READ | state.WRITE)]
        how = "atomically " * bool(action & state.ATOMIC)
        scope = ", with block scope," * bool(action & state.BLOCK_SCOPE)
        return f"{self._thread(serial)} {how}{verb} it{scope} at {self._sites[site]}"

    def _divergence(self, launch: Launch) -> str:
        site = self._sites[launch.culprit_site]
        other = "has exited without reaching it"
        if launch.witness_action != state.EXITED:
            other = f"waits at another, at {self._sites[launch.witness_site]}"
        return (
            f"{site}: divergent barrier in `{self._kernel}`\n"
            f"  {self._thread(launch.culprit)} waits at {site}\n"
            f"  {self._thread(launch.witness)} {other}"
        )

    def _deadlock(self, workers: list[Worker]) -> str:
        """Names one thread for each place at which any waits."""
        stuck = next(worker for worker in workers if worker.is_deadlocked)
        first = Thread(stuck.word("threads"))
        waiters: dict[int, Thread] = {}
        for position in range(stuck.slots_set_up * stuck.fibres_per_block):
            thread = element(Thread, first, position)
            if thread.state in _WAITS:
                waiters.setdefault(thread.site, thread)
        lines = [
            f"{self._thread(thread.serial)} waits {_WAITS[thread.state]} at {self._sites[site]}"
            for site, thread in list(waiters.items())[:_WAITS_SHOWN]
        ]
        site = self._sites[next(iter(waiters))]
        return "\n  ".join([f"{site}: deadlock in `{self._kernel}`: no thread can go on", *lines])
