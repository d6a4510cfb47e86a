"""Loads compiled code and launches its kernels, with the blocks spread over the cores."""

from __future__ import annotations

import ctypes
import itertools
import math
import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import llvmlite.binding as binding

from oxidec.cpu import host, image
from oxidec.cpu.memory import Arena
from oxidec.cpu.native import state
from oxidec.cpu.native.state import LANES, Barrier, Block, Launch, Queue, Thread, Warp, Worker
from oxidec.cpu.reports import Extents, Report
from oxidec.cpu.shadow import Buffer, attach_sanitizer

_SECONDS_BETWEEN_LOOKS = 0.1
_WORK_SYMBOL = "native.work"
_PANIC_RECORD_BYTES = 4096
_RECURSION_ROOM = {True: 256 * 1024, False: 8 * 1024 * 1024}
"""For each stack, by whether every thread has one."""
_RESIDENT_THREADS, _RESIDENT_BLOCKS = 160 * 2048, 160 * 32
"""More than any GPU runs at once, and so more than a correct kernel can wait for."""
_CLAIMS_PER_WORKER = 16
_BRIEF_THREADS = 32_768
"""With no loops, this many threads take less time than starting a worker would."""

_library_numbers = itertools.count()
_linking = threading.Lock()


@cache
def _jit() -> Any:
    return binding.create_lljit_compiler(host.machine(), suppress_errors=True)


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class LoadedModule:
    """Has its own copy of the statics. Any number of threads may launch from it at once."""

    def __init__(self, code: bytes) -> None:
        self._facts, objects = image.unpack(code)
        self._kernels = {kernel.name: kernel for kernel in self._facts.kernels}
        library = binding.JITLibraryBuilder().add_current_process()
        for object_code in objects:
            library.add_object_img(object_code)
        symbols = [_WORK_SYMBOL, *self._facts.exports.values()]
        symbols += [kernel.symbol for kernel in self._facts.kernels]
        if self._facts.granule_shift is not None:
            symbols.append(image.EXPORT_PREFIX + image.STATICS_TABLE)
        for symbol in symbols:
            library.export_symbol(symbol)
        with _linking:
            self._symbols = library.link(_jit(), f"kernels{next(_library_numbers)}")
        self._work = ctypes.CFUNCTYPE(None, ctypes.c_int64)(self._symbols[_WORK_SYMBOL])

    def address_of(self, name: str) -> int | None:
        symbol = self._facts.exports.get(name)
        return None if symbol is None else int(self._symbols[symbol])

    def launch(
        self,
        entry: str,
        grid: Extents,
        block: Extents,
        shared_bytes: int,
        params: int,
        buffers: Sequence[Buffer] = (),
    ) -> bytes | str | None:
        """Runs to the end. Gives a panic's record, a message for any other failure, or `None`.

        `params` is as for `cuLaunchKernel`. `buffers` are the name, address and size of all the
        memory that the kernel was given, with -1 for an unknown size; only the sanitizer looks.
        """
        kernel = self._kernels[entry]
        arena = Arena()
        launch = arena.structs(Launch)
        launch.panic_record = arena.zeroed(_PANIC_RECORD_BYTES)
        blocks, threads = math.prod(grid), math.prod(grid) * math.prod(block)
        if not threads:
            return None
        is_brief = threads <= _BRIEF_THREADS and not (kernel.has_loops or kernel.is_recursive)
        is_sanitized = self._facts.granule_shift is not None
        count = 1 if kernel.syncs_grid or is_brief or is_sanitized else min(blocks, _core_count())
        resident = min(_RESIDENT_THREADS // math.prod(block), _RESIDENT_BLOCKS)
        room = min(blocks, -(-resident // count)) if kernel.spins else 1
        workers = [arena.structs(Worker) for _ in range(count)]
        for worker in workers:
            worker.launch, worker.arguments, worker.dynamic_bytes = launch, params, shared_bytes
            worker.grid_x, worker.grid_y, worker.grid_z = grid
            worker.block_x, worker.block_y, worker.block_z = block
            worker.fibres_per_block = math.prod(block) if kernel.has_fibres else 1
            worker.team_blocks = blocks if kernel.syncs_grid else 1
            worker.slot_count = max(room, worker.team_blocks)
            share = 1 if kernel.spins else blocks // (count * _CLAIMS_PER_WORKER)
            worker.blocks_per_claim = max(share, worker.team_blocks)
            self._equip_within_memory(worker, kernel, arena)
        report = Report(self._facts, kernel.name, grid, block)
        if is_sanitized:
            statics = self._symbols[image.EXPORT_PREFIX + image.STATICS_TABLE]
            report.regions = attach_sanitizer(workers[0], self._facts, buffers, statics, arena)
        if is_brief:
            self._work(workers[0].address)
        else:
            self._run_apart(launch, workers, arena)
        outcome: bytes | str | None = None
        if launch.stop == state.PANICKED:
            outcome = ctypes.string_at(launch.panic_record, _PANIC_RECORD_BYTES)
        elif launch.stop:
            outcome = report.message(launch, workers)
        arena.release()
        return outcome

    def _equip_within_memory(self, worker: Worker, kernel: image.KernelFacts, arena: Arena) -> None:
        """Room to grow is only address space, but a system may ration even that."""
        while worker.slot_count > worker.team_blocks:
            with suppress(MemoryError):
                self._equip(worker, kernel, arena)
                return
            worker.slot_count = max(worker.slot_count // 8, worker.team_blocks)
        self._equip(worker, kernel, arena)

    def _equip(self, worker: Worker, kernel: image.KernelFacts, arena: Arena) -> None:
        fibres = worker.slot_count * worker.fibres_per_block
        warps = worker.slot_count * -(-worker.fibres_per_block // LANES)
        worker.entry = self._symbols[kernel.symbol]
        worker.threads = arena.structs(Thread, fibres)
        worker.blocks = arena.structs(Block, worker.slot_count)
        worker.warps = arena.structs(Warp, warps)
        worker.ready, worker.yielded = arena.structs(Queue), arena.structs(Queue)
        worker.grid = arena.structs(Barrier)
        worker.stack_reserve = kernel.stack_bytes
        recursion = kernel.is_recursive * (_RECURSION_ROOM[kernel.has_fibres] + kernel.stack_bytes)
        # The odd size keeps the tops of the stacks out of each other's cache sets.
        worker.stack_bytes = _round_up(kernel.stack_bytes + recursion, 4096) + 5 * 64
        worker.stack_bias = 8 if host.architecture() == "x86_64" else 0
        worker.table_bytes = LANES * self._facts.exchange_bytes
        stacks = fibres * worker.stack_bytes
        worker.stacks = arena.scratch(stacks + warps * LANES * worker.table_bytes)
        worker.table_memory = worker.stacks + stacks
        shared = self._facts.dynamic_shared_at + worker.dynamic_bytes
        worker.shared_stride = _round_up(shared + 1, image.SHARED_ALIGN)
        worker.shared_memory = arena.scratch(worker.slot_count * worker.shared_stride)

    def _run_apart(self, launch: Launch, workers: list[Worker], arena: Arena) -> None:
        """This thread only waits, so that it can take a Ctrl-C and stop the others."""

        def work(worker: Worker, finished: threading.Event, _kept_alive: Arena) -> None:
            self._work(worker.address)
            finished.set()

        started = []
        try:
            for worker in workers:
                finished = threading.Event()
                threading.Thread(target=work, args=(worker, finished, arena), daemon=True).start()
                started.append(finished)
            for finished in started:
                # Another library may have made signals restart a wait instead of ending it.
                while not finished.wait(_SECONDS_BETWEEN_LOOKS):
                    pass
        except BaseException:
            launch.stop = state.INTERRUPTED
            for finished in started:
                finished.wait()
            raise


def _round_up(size: int, multiple: int) -> int:
    return size + -size % multiple
