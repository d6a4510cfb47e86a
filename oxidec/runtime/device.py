"""What the runtime asks of a device. There is one object for each device in a process.

Devices deal in addresses and handles, and check nothing: that is done above them, once for all.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from oxidec.bundle.archive import Bundle
from oxidec.bundle.compiled import Compiled
from oxidec.bundle.manifest import Entry, Instance, Kernel
from oxidec.runtime.config import Dim3, Geometry
from oxidec.support.node import Node

CPU = "cpu"
DEFAULT_STREAM = 0
LEGACY_STREAM = 1
"""CUDA's unambiguous name for it: 0 can be set to mean each thread's own default stream."""

Extent = tuple[str, int, int]
"""A parameter's name, address and size in bytes, for the sanitizer. An unknown size is -1."""


class Limits(Node):
    grid: Dim3
    block: Dim3
    threads: int
    shared_bytes: int
    """For one block, static and dynamic together, once a kernel has opted in."""
    has_clusters: bool
    has_cooperative_launch: bool


class Function(ABC):
    """A loaded entry."""

    max_threads: int
    static_shared_bytes: int

    @abstractmethod
    def admit(self, geometry: Geometry) -> None:
        """Readies the function for launches of this shape, or raises `LaunchError`."""

    @abstractmethod
    def launch(
        self, geometry: Geometry, stream: Any, parameters: int, extents: Sequence[Extent] = ()
    ) -> None:
        """Launches on a native stream. `parameters` is the address of one pointer for each
        `.param`; they are not read after this returns."""

    def in_pairs(self) -> Function:
        """The same, launched in clusters of two blocks where the device has clusters."""
        return self


class Code(ABC):
    """A loaded image."""

    @abstractmethod
    def function(self, kernel: Kernel, entry: Entry) -> Function: ...

    @abstractmethod
    def write(self, symbol: str, data: bytes, stream: int) -> None:
        """Queues a write to a variable, if this image has it. `data` must outlive the write."""


Built = tuple[Entry, Callable[[], Code]]
"""An entry, and a way to load the image that holds it."""


class Device(ABC):
    place: str
    """Where its memory is: "cpu" or "cuda:N"."""
    name: str
    limits: Limits
    capability: tuple[int, int] | None
    is_sanitizing = False

    @abstractmethod
    def allocate(self, size: int) -> tuple[int, object]:
        """Returns an address aligned to 256, and an owner. The memory is freed when the owner is
        gone and the work already queued is done."""

    def allocate_pinned(self, size: int) -> tuple[int, object]:
        """Like `allocate`, but host memory that the device can copy while the host goes on."""
        return self.allocate(size)

    def build_graph(self, issue: Callable[[int], None]) -> Callable[[int], None]:
        """`issue` queues some work on a stream. The result queues the same work, more cheaply."""
        return issue

    @abstractmethod
    def copy(self, destination: int, source: int, size: int, stream: int) -> None:
        """Queues a copy. Either address may be the host's."""

    @abstractmethod
    def zero(self, address: int, size: int, stream: int) -> None: ...

    @abstractmethod
    def new_stream(self) -> tuple[int, object]:
        """Returns a handle, and an owner that keeps it valid."""

    @abstractmethod
    def native_stream(self, stream: int) -> Any:
        """The form of a handle that `Function.launch` takes."""

    @abstractmethod
    def synchronize(self, stream: int | None) -> None:
        """Waits for one stream, or for all."""

    @abstractmethod
    def drain(self) -> None:
        """Waits for all streams and raises nothing, as a destructor must."""

    @abstractmethod
    def record(self, stream: int, *, timing: bool = False) -> Any:
        """Returns a marker of the work queued so far."""

    @abstractmethod
    def wait(self, stream: int, marker: Any) -> None:
        """Makes the stream's later work wait for a marker."""

    @abstractmethod
    def is_reached(self, marker: Any, *, block: bool) -> bool: ...

    @abstractmethod
    def elapsed_ms(self, start: Any, end: Any) -> float: ...

    @abstractmethod
    def retain(self, stream: int, owner: object) -> None:
        """Keeps `owner` alive until the work now on the stream is done."""

    @abstractmethod
    def find_built(self, bundle: Bundle, instance: Instance) -> Built | None:
        """The best of an instance's entries that runs here, if any does."""

    @abstractmethod
    def compilation_key(self) -> str:
        """All about this device that shapes the code compiled for it."""

    @abstractmethod
    def compile(
        self, bundle: Bundle, kernel: Kernel, generic_args: tuple[str, ...]
    ) -> Compiled: ...

    @abstractmethod
    def load_compiled(self, compiled: Compiled) -> Code: ...

    def order(self, later: int, earlier: int) -> None:
        """Makes one stream's later work wait for what is now on another."""
        if later != earlier:
            self.wait(later, self.record(earlier))
