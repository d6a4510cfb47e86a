"""Requests about contexts, streams, events and memory."""

from __future__ import annotations

import ctypes
import os
import sys
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from oxidec.runtime import recording
from oxidec.runtime.bridge.failures import INVALID_DEVICE, INVALID_VALUE, NOT_SUPPORTED, Refused
from oxidec.runtime.context import Context, Event, Stream
from oxidec.runtime.cuda.driver import checked, driver
from oxidec.runtime.device import CPU
from oxidec.runtime.errors import KernelPanic

_CPU_CAPABILITY = (8, 0)
"""What the CPU device claims to programs that ask before they use an instruction."""
_CPU_STACK_BYTES = 1024
_C_LIBRARY = ctypes.CDLL(None)
_TENSOR_MAP_BYTES = 128
_PORTABLE_SHARED_BYTES = 48 * 1024
"""What a block may have on any GPU without opting in to more."""
_GPU_PROPERTIES = {
    "multiprocessors": "MULTIPROCESSOR_COUNT",
    "multiprocessor_threads": "MAX_THREADS_PER_MULTIPROCESSOR",
    "l2_bytes": "L2_CACHE_SIZE",
}


class Devices:
    """A kernel's panic is the error of every later wait, on the CPU as on a GPU."""

    def __init__(self, place: str | None, sanitize: bool) -> None:
        self._place, self._sanitize = place, sanitize
        self._contexts: dict[int, Context] = {}
        self._bound: Context | None = None
        self._allocations: dict[int, object] = {}
        self._panic: KernelPanic | None = None
        self._stack_bytes = _CPU_STACK_BYTES

    def open_context(self, ordinal: int) -> Context:
        if not self._contexts:
            self._contexts[0] = Context(self._place, sanitize=self._sanitize or None)
        if ordinal not in self._contexts:
            if ordinal >= self.device_count():
                count = self.device_count()
                raise Refused(INVALID_DEVICE, f"there is no device {ordinal}; the count is {count}")
            first = int(self._contexts[0].device.removeprefix("cuda:"))
            self._contexts[ordinal] = Context(f"cuda:{(first + ordinal) % self.device_count()}")
        self.bind_context(self._contexts[ordinal])
        return self._contexts[ordinal]

    def ordinal_of(self, context: Context) -> int:
        return next(ordinal for ordinal, each in self._contexts.items() if each is context)

    def bind_context(self, context: Context) -> None:
        """The thread is the program's own, and a launch is cheaper with its context current."""
        self._bound = context
        if context.device != CPU:
            checked("cuCtxSetCurrent", _call(context, "cuCtxGetCurrent"))

    def device_count(self) -> int:
        context = self._contexts.get(0) or self.open_context(0)
        return 1 if context.device == CPU else int(_call(context, "cuDeviceGetCount"))

    def device_name(self, context: Context) -> str:
        return context.device_name()

    def device_property(self, context: Context, name: str) -> int:
        backend: Any = context.backend
        if name in _GPU_PROPERTIES and context.device != CPU:
            return int(backend.attribute(_GPU_PROPERTIES[name]))
        major, minor = backend.capability or _CPU_CAPABILITY
        known: dict[str, int] = {
            "major": major,
            "minor": minor,
            "multiprocessors": os.cpu_count() or 1,
            "multiprocessor_threads": backend.limits.threads,
            "l2_bytes": 0,
            "shared_bytes": backend.limits.shared_bytes,
            "cooperative": backend.limits.has_cooperative_launch,
            "clusters": backend.limits.has_clusters,
        }
        return known[name]

    def launch_limits(self, context: Context) -> tuple[int, ...]:
        limits = context.backend.limits
        return limits.threads, _PORTABLE_SHARED_BYTES, *limits.block, *limits.grid

    def stack_size(self, context: Context) -> int:
        if context.device == CPU:
            return self._stack_bytes
        return int(_call(context, "cuCtxGetLimit", _stack_limit()))

    def set_stack_size(self, context: Context, size: int) -> None:
        if context.device == CPU:
            self._stack_bytes = size
        else:
            _call(context, "cuCtxSetLimit", _stack_limit(), size)

    # Streams and events

    def default_stream(self, context: Context) -> tuple[Stream, int]:
        return context.default_stream(), context.default_stream().handle

    def new_stream(self, context: Context) -> tuple[Stream, int]:
        stream = context.new_stream()
        return stream, stream.handle

    def synchronize(self, target: Stream | Context | Event) -> None:
        with self.noting_panics():
            target.synchronize()
        # The driver has just given C's buffer whatever kernels printed.
        _C_LIBRARY.fflush(None)
        if self._panic is not None:
            raise self._panic

    def wait(self, stream: Stream, event: Event) -> None:
        stream.wait(event)

    def join(self, stream: Stream, other: Stream) -> None:
        stream.join(other)

    def new_event(self, context: Context) -> Event:
        return context.new_event()

    def record(self, event: Event, stream: Stream) -> None:
        event.record(stream)

    def is_reached(self, event: Event) -> bool:
        return event.query()

    def elapsed_ms(self, start: Event, end: Event) -> float:
        return start.elapsed_ms(end)

    @contextmanager
    def noting_panics(self) -> Iterator[None]:
        """The message is printed at once, since a program may never wait, or ignore the error."""
        try:
            yield
        except KernelPanic as panic:
            if self._panic is None:
                self._panic = panic
                print(f"a kernel panicked: {panic}", file=sys.stderr, flush=True)

    @property
    def has_panicked(self) -> bool:
        return self._panic is not None

    # Memory

    def allocate(self, context: Context, size: int) -> int:
        if not size:
            return 0
        address, self._allocations[address] = context.backend.allocate(size)
        return address

    def free(self, address: int) -> None:
        if address and self._allocations.pop(address, None) is None:
            raise Refused(INVALID_VALUE, f"{address:#x} is not the start of an allocation")

    def copy(self, stream: Stream, destination: int, source: int, size: int) -> None:
        if size:
            with self.noting_panics():
                _submit(stream, partial(stream.backend.copy, destination, source, size))

    def copy_and_wait(self, stream: Stream, destination: int, source: int, size: int) -> None:
        refuse_in_graph("a copy that waits")
        self.copy(stream, destination, source, size)
        self.synchronize(stream)

    def zero(self, stream: Stream, address: int, size: int) -> None:
        if size:
            _submit(stream, partial(stream.backend.zero, address, size))

    def fill(self, stream: Stream, address: int, element: bytes, count: int) -> None:
        """Each copy doubles what has been filled."""
        filled, size = len(element), len(element) * count
        if not size or not any(element):
            self.zero(stream, address, size)
            return
        refuse_in_graph("filling memory with anything but zeros")
        first = ctypes.create_string_buffer(element)
        self.copy(stream, address, ctypes.addressof(first), filled)
        while filled < size:
            self.copy(stream, address + filled, address, min(filled, size - filled))
            filled *= 2

    # The raw calls, which name no context

    def raw_stream(self, handle: int) -> Stream:
        return Stream(self._current(), handle)

    def raw_allocate(self, size: int) -> int:
        return self.allocate(self._current(), size)

    def raw_copy(self, handle: int, destination: int, source: int, size: int) -> None:
        self.copy(self.raw_stream(handle), destination, source, size)

    def raw_fill(self, handle: int, address: int, element: bytes, count: int) -> None:
        self.fill(self.raw_stream(handle), address, element, count)

    def raw_synchronize(self, handle: int) -> None:
        self.synchronize(self.raw_stream(handle))

    def memory_info(self) -> tuple[int, ...]:
        if (context := self._current()).device != CPU:
            return tuple(map(int, _call(context, "cuMemGetInfo")))
        total = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
        return total - sum(getattr(each, "nbytes", 0) for each in self._allocations.values()), total

    def encode_tensor_map(self, target: int, address: int, axes: list[bytes], modes: bytes) -> None:
        if (context := self._current()).device == CPU:
            raise Refused(NOT_SUPPORTED, "the CPU device has no tensor maps")
        api = driver()
        shape, strides = ([api.cuuint64_t(n) for n in array("Q", data)] for data in axes[:2])
        box, steps = ([api.cuuint32_t(n) for n in array("I", data)] for data in axes[2:])
        kinds = ("DataType", "Interleave", "Swizzle", "L2promotion", "FloatOOBfill")
        data_type, *rest = (
            getattr(api, f"CUtensorMap{kind}")(value)
            for kind, value in zip(kinds, array("I", modes), strict=True)
        )
        layout = (len(shape), address, shape, strides or [api.cuuint64_t(0)], box, steps)
        encoded = _call(context, "cuTensorMapEncodeTiled", data_type, *layout, *rest)
        ctypes.memmove(target, encoded.getPtr(), _TENSOR_MAP_BYTES)

    def _current(self) -> Context:
        return self._bound or self.open_context(0)


def refuse_in_graph(what: str) -> None:
    if recording.current() is not None:
        raise Refused(NOT_SUPPORTED, f"{what} cannot be captured in a graph; move it outside")


def _submit(stream: Stream, queue: Callable[[int], None]) -> None:
    """`queue` takes a stream's handle. The program keeps the memory alive."""
    recording.submit(
        recording.Operation(lambda on: queue(on.handle), stream, (), (), lambda _: None)
    )


def _call(context: Context, name: str, *arguments: object) -> Any:
    backend: Any = context.backend
    return backend.context.call(name, *arguments)


def _stack_limit() -> Any:
    return driver().CUlimit.CU_LIMIT_STACK_SIZE
