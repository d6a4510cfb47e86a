"""One GPU's primary context: calls made within it, and what its errors mean.

Each call makes the context current and then restores the thread's own, so any thread may call,
and other libraries stay on their devices. A trap ends the context for the whole process, and every
later call fails with the same status; the panic records, in host memory, say why.
"""

from __future__ import annotations

import atexit
import ctypes
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

from oxidec.bundle.manifest import PanicSite
from oxidec.runtime.cuda.driver import DriverFailure, checked, driver
from oxidec.runtime.errors import KernelFault, KernelPanic
from oxidec.runtime.panics import RECORD_BYTES, read_panic

T = TypeVar("T")

_FAULTS = frozenset(
    (
        "ASSERT",
        "CONTAINED",
        "HARDWARE_STACK_ERROR",
        "ILLEGAL_ADDRESS",
        "ILLEGAL_INSTRUCTION",
        "INVALID_ADDRESS_SPACE",
        "INVALID_PC",
        "LAUNCH_FAILED",
        "LAUNCH_TIMEOUT",
        "MISALIGNED_ADDRESS",
        "TENSOR_MEMORY_LEAK",
    )
)


class PrimaryContext:
    def __init__(self, device: Any, place: str) -> None:
        self.place = place
        self._handle = checked("cuDevicePrimaryCtxRetain", device)
        self._records: list[tuple[int, Sequence[PanicSite]]] = []
        self._ended_by: KernelPanic | None = None
        atexit.register(self._report_unseen_panic, os.getpid())

    def call(self, name: str, *arguments: Any) -> Any:
        return self.run(checked, name, *arguments)

    def run(self, work: Callable[..., T], *arguments: Any) -> T:
        try:
            checked("cuCtxPushCurrent", self._handle)
            try:
                return work(*arguments)
            finally:
                driver().cuCtxPopCurrent()
        except DriverFailure as failure:
            raise self.explain(failure) from None

    def release(self, name: str, *arguments: Any) -> None:
        """A call from a destructor, which can neither raise nor use up the news of a panic.

        It may come while a library captures a graph. Unless this thread's capture mode is relaxed,
        the driver would then refuse to free memory, and end the capture.
        """
        with suppress(Exception), ExitStack() as undo:
            api = driver()
            checked("cuCtxPushCurrent", self._handle)
            undo.callback(api.cuCtxPopCurrent)
            relaxed = api.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED
            mode = checked("cuThreadExchangeStreamCaptureMode", relaxed)
            undo.callback(api.cuThreadExchangeStreamCaptureMode, mode)
            getattr(api, name)(*arguments)

    def adopt_thread(self) -> None:
        """Leaves GPU 0's context current on a thread that has none, as CUDA's runtime would."""
        with suppress(DriverFailure):
            if self.place == "cuda:0" and not int(checked("cuCtxGetCurrent")):
                checked("cuCtxSetCurrent", self._handle)

    def new_panic_record(self, sites: Sequence[PanicSite]) -> int:
        """Returns its address on the device. It is mapped host memory, which outlives a trap."""
        flags = driver().CU_MEMHOSTALLOC_DEVICEMAP
        address = int(self.call("cuMemHostAlloc", RECORD_BYTES, flags))
        ctypes.memset(address, 0, RECORD_BYTES)
        self._records.append((address, sites))
        return int(self.call("cuMemHostGetDevicePointer", address, 0))

    def explain(self, failure: DriverFailure) -> Exception:
        if failure.status not in _FAULTS:
            return failure
        if (cause := self._ended_by) is not None:
            return type(cause)(
                f"{self.place} cannot be used after a kernel panic or fault ({cause}). CUDA cannot "
                'recover from one, so restart the process; `Context("cpu")` still works, and '
                "survives panics"
            )
        self._ended_by = self._recorded_panic() or KernelFault(
            f"a kernel faulted on {self.place}, and {failure}. To find where, run it with "
            '`Context("cpu", sanitize=True)` or under compute-sanitizer'
        )
        return type(self._ended_by)(*self._ended_by.args)

    def _recorded_panic(self) -> KernelPanic | None:
        for address, sites in self._records:
            if panic := read_panic(ctypes.string_at(address, RECORD_BYTES), sites):
                return panic
        return None

    def _report_unseen_panic(self, process: int) -> None:
        """If another library's synchronisation met the trap, the user has seen no message.
        A forked child does not own the records."""
        if process == os.getpid() and self._ended_by is None and (panic := self._recorded_panic()):
            print(f"oxidec: a kernel panicked on {self.place} at {panic}", file=sys.stderr)


class Resource:
    """A driver's handle, which is destroyed with this object."""

    __slots__ = ("_context", "_destructor", "handle")

    def __init__(self, context: PrimaryContext, handle: Any, destructor: str) -> None:
        self._context, self.handle, self._destructor = context, handle, destructor

    def __del__(self) -> None:
        self._context.release(self._destructor, self.handle)
