"""The CPU as a device. All work is done by the time its call returns, so streams are trivial."""

from __future__ import annotations

import ctypes
import os
import platform
import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from oxidec.bundle.archive import Bundle
from oxidec.bundle.compiled import Compiled
from oxidec.bundle.manifest import FAST, Entry, Instance, Kernel
from oxidec.runtime.config import Geometry
from oxidec.runtime.device import CPU, DEFAULT_STREAM, Code, Device, Extent, Function, Limits
from oxidec.runtime.entries import forced_entry
from oxidec.runtime.errors import KernelFault, OutOfMemory
from oxidec.runtime.panics import read_panic

_ALIGNMENT = 256
_LIMITS = Limits(
    grid=(2**31 - 1, 65535, 65535),
    block=(1024, 1024, 64),
    threads=1024,
    shared_bytes=227 * 1024,
    has_clusters=False,
    has_cooperative_launch=True,
)
"""A Hopper GPU's, so that a launch which passes here is possible there."""


class CpuDevice(Device):
    def __init__(self, sanitize: bool) -> None:
        self.place, self.limits, self.capability = CPU, _LIMITS, None
        self.name = f"{platform.machine()} CPU, {os.cpu_count()} cores"
        self.is_sanitizing = sanitize

    def allocate(self, size: int) -> tuple[int, object]:
        try:
            storage = np.empty(size + _ALIGNMENT, np.uint8)
        except (MemoryError, ValueError, OverflowError):
            message = f"out of memory: the CPU has no room for {size} bytes; allocate less"
            raise OutOfMemory(message) from None
        start = storage.ctypes.data
        return start + -start % _ALIGNMENT, storage

    def copy(self, destination: int, source: int, size: int, stream: int) -> None:
        ctypes.memmove(destination, source, size)

    def zero(self, address: int, size: int, stream: int) -> None:
        ctypes.memset(address, 0, size)

    def new_stream(self) -> tuple[int, object]:
        return DEFAULT_STREAM, None

    def native_stream(self, stream: int) -> None:
        return None

    def synchronize(self, stream: int | None) -> None:
        pass

    def drain(self) -> None:
        pass

    def record(self, stream: int, *, timing: bool = False) -> float:
        return time.perf_counter()

    def wait(self, stream: int, marker: float) -> None:
        pass

    def is_reached(self, marker: float, *, block: bool) -> bool:
        return True

    def elapsed_ms(self, start: float, end: float) -> float:
        return 1000 * (end - start)

    def retain(self, stream: int, owner: object) -> None:
        pass

    def find_built(self, bundle: Bundle, instance: Instance) -> None:
        return None

    def compilation_key(self) -> str:
        from oxidec.cpu import host_description

        return f"{host_description()} sanitize={self.is_sanitizing} entry={forced_entry()}"

    def compile(self, bundle: Bundle, kernel: Kernel, generic_args: tuple[str, ...]) -> Compiled:
        from oxidec.driver.recompile import compile_for_cpu

        # A GPU's tuning gains a CPU nothing, but can be tested on one.
        is_tuned = forced_entry() == FAST and not self.is_sanitizing
        compiled: Compiled = compile_for_cpu(
            bundle, kernel, generic_args, self.is_sanitizing, is_tuned
        )
        return compiled

    def load_compiled(self, compiled: Compiled) -> Code:
        return _CpuCode(compiled)


class _CpuCode(Code):
    def __init__(self, compiled: Compiled) -> None:
        from oxidec.cpu import load

        self.module = load(compiled.code)
        self.panic_sites = compiled.description.panic_sites

    def function(self, kernel: Kernel, entry: Entry) -> Function:
        return _CpuFunction(self, entry)

    def write(self, symbol: str, data: bytes, stream: int) -> None:
        if address := self.module.address_of(symbol):
            ctypes.memmove(address, data, len(data))


class _CpuFunction(Function):
    def __init__(self, code: _CpuCode, entry: Entry) -> None:
        self._code, self._entry = code, entry.name
        self.max_threads, self.static_shared_bytes = _LIMITS.threads, entry.static_shared_bytes

    def admit(self, geometry: Geometry) -> None:
        pass

    def launch(
        self, geometry: Geometry, stream: Any, parameters: int, extents: Sequence[Extent] = ()
    ) -> None:
        shape = geometry[:3], geometry[3:6], geometry[6]
        failure = self._code.module.launch(self._entry, *shape, parameters, extents)
        if isinstance(failure, str):
            raise KernelFault(failure)
        if failure is not None:
            raise read_panic(failure, self._code.panic_sites) or KernelFault("a kernel trapped")
