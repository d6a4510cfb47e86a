"""Contexts, streams and events: the user's handles on a device."""

from __future__ import annotations

import os
import sys
import threading
from typing import Any

from oxidec.runtime.device import CPU, DEFAULT_STREAM, LEGACY_STREAM, Device
from oxidec.runtime.errors import DeviceError

_lock = threading.RLock()
_devices: dict[tuple[str, bool], Device] = {}
_has_announced_fallback = False


def _open(place: str, sanitize: bool) -> Device:
    with _lock:
        if (place, sanitize) not in _devices:
            if place == CPU:
                from oxidec.runtime.cpu_device import CpuDevice

                _devices[place, sanitize] = CpuDevice(sanitize)
            else:
                from oxidec.runtime.cuda.device import CudaDevice

                _devices[place, sanitize] = CudaDevice(int(place.removeprefix("cuda:")))
        return _devices[place, sanitize]


def _parse_place(name: str, origin: str) -> str:
    kind, colon, ordinal = name.strip().lower().partition(":")
    if kind == CPU and not colon:
        return CPU
    if kind == "cuda" and (not colon or ordinal.isdecimal()):
        return f"cuda:{int(ordinal or 0)}"
    raise ValueError(f'{origin} is {name!r}, but must be "cpu", "cuda" or "cuda:N"')


def _default_place() -> str:
    global _has_announced_fallback
    try:
        return _open("cuda:0", False).place
    except DeviceError as error:
        if not _has_announced_fallback:
            _has_announced_fallback = True
            reason = str(error).partition(";")[0]
            print(f"oxidec: running on the CPU, as {reason}", file=sys.stderr)
        return CPU


class Context:
    """A device: "cpu", "cuda" or "cuda:N". By default `OXIDEC_DEVICE`, else GPU 0, else the CPU.

    Contexts on one device are interchangeable; on a GPU all use CUDA's primary context.
    `sanitize`, or `OXIDEC_SANITIZE=1`, makes the CPU device look for races and bad accesses.
    """

    def __init__(self, device: str | None = None, *, sanitize: bool | None = None) -> None:
        wants_sanitizer = os.environ.get("OXIDEC_SANITIZE", "") not in ("", "0")
        wants_sanitizer = wants_sanitizer if sanitize is None else sanitize
        if device is not None:
            place = _parse_place(str(device), "`device`")
        elif chosen := os.environ.get("OXIDEC_DEVICE"):
            place = _parse_place(chosen, "OXIDEC_DEVICE")
        else:
            place = CPU if wants_sanitizer else _default_place()
        if sanitize and place != CPU:
            raise ValueError(f"`sanitize` needs the CPU device; on {place}, use compute-sanitizer")
        self.device = place
        self.sanitize = wants_sanitizer and place == CPU
        self.backend = _open(place, self.sanitize)
        self._default_stream = Stream(self, DEFAULT_STREAM)

    def default_stream(self) -> Stream:
        return self._default_stream

    def new_stream(self) -> Stream:
        """A stream that does not wait for the default stream."""
        return Stream(self, *self.backend.new_stream())

    def external_stream(self, stream: Any) -> Stream:
        """Wraps a PyTorch or CuPy stream, any object with `__cuda_stream__`, or a handle."""
        if hasattr(stream, "__cuda_stream__"):
            handle = stream.__cuda_stream__()[1]
        else:
            handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
        if not isinstance(handle, int):
            raise TypeError(f"`stream` takes a CUDA stream, not {type(stream).__name__}")
        return Stream(self, handle, stream)

    def new_event(self) -> Event:
        return Event(self)

    def synchronize(self) -> None:
        """Waits for all streams. Raises `KernelPanic` if a kernel panicked."""
        self.backend.synchronize(None)

    def device_name(self) -> str:
        return self.backend.name

    def compute_capability(self) -> tuple[int, int] | None:
        """`None` on the CPU."""
        return self.backend.capability

    def __repr__(self) -> str:
        return f"Context({self.device!r}{', sanitize=True' * self.sanitize})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_context, (self.device, self.sanitize)


def _restore_context(device: str, sanitize: bool) -> Context:
    return Context(device, sanitize=sanitize)


def normal_handle(handle: int) -> int:
    return DEFAULT_STREAM if handle == LEGACY_STREAM else handle


class Stream:
    """A queue of work that runs in order. On the CPU, work is done by the time it is queued."""

    __slots__ = ("_owner", "backend", "context", "handle", "native")

    def __init__(self, context: Context, handle: int, owner: object = None) -> None:
        self.context = context
        self.backend = context.backend
        self.handle = normal_handle(handle)
        self.native = context.backend.native_stream(self.handle)
        self._owner = owner

    def synchronize(self) -> None:
        """Waits for the work queued so far. Raises `KernelPanic` if a kernel panicked."""
        self.backend.synchronize(self.handle)

    def record_event(self) -> Event:
        event = Event(self.context)
        event.record(self)
        return event

    def wait(self, event: Event) -> None:
        """Makes later work wait for the event, without blocking the host."""
        if event.context.device != self.context.device and CPU in (
            event.context.device,
            self.context.device,
        ):
            event.synchronize()
        elif event.marker is not None:
            self.backend.wait(self.handle, event.marker)

    def fork(self) -> Stream:
        """A new stream that starts after the work queued so far."""
        stream = self.context.new_stream()
        stream.join(self)
        return stream

    def join(self, other: Stream) -> None:
        """Makes later work wait for what is now queued on `other`."""
        if other.context.device == self.context.device:
            self.backend.order(self.handle, other.handle)
        else:
            self.wait(other.record_event())

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self.handle

    def __repr__(self) -> str:
        return f"<Stream {self.handle:#x} on {self.context.device}>"


def require_stream(stream: object, place: str | None = None) -> Stream:
    """Checks an argument that must be a stream, and on the given device."""
    if not isinstance(stream, Stream):
        raise TypeError(
            f"`stream` takes a Stream, not {type(stream).__name__}; get one from "
            "`context.default_stream()` or `context.external_stream(...)`"
        )
    if place not in (None, stream.context.device):
        raise ValueError(f"`stream` is on {stream.context.device}, but is used for {place}")
    return stream


class Event:
    """A point in a stream. One that was never recorded counts as reached."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.marker: Any = None

    def record(self, stream: Stream) -> None:
        handle = require_stream(stream, self.context.device).handle
        self.marker = self.context.backend.record(handle, timing=True)

    def query(self) -> bool:
        return self.marker is None or self.context.backend.is_reached(self.marker, block=False)

    def synchronize(self) -> None:
        if self.marker is not None:
            self.context.backend.is_reached(self.marker, block=True)

    def elapsed_ms(self, end: Event) -> float:
        """The time from this event to `end`. It waits for both."""
        if self.marker is None or end.marker is None or end.context.device != self.context.device:
            raise ValueError("both events must have been recorded, on one device")
        self.synchronize()
        end.synchronize()
        return self.context.backend.elapsed_ms(self.marker, end.marker)
