"""A GPU as a device."""

from __future__ import annotations

import gc
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from oxidec.bundle.archive import Bundle
from oxidec.bundle.compiled import Compiled
from oxidec.bundle.manifest import Instance, Kernel, capability_of, runs_on
from oxidec.runtime.cuda.code import CudaCode
from oxidec.runtime.cuda.context import PrimaryContext, Resource
from oxidec.runtime.cuda.driver import DriverFailure, checked, driver, native_stream
from oxidec.runtime.device import Built, Code, Device, Limits
from oxidec.runtime.errors import DeviceError, OutOfMemory

_NAME_BYTES = 256
_HOPPER = (9, 0)


class CudaDevice(Device):
    capability: tuple[int, int]
    native_stream = staticmethod(native_stream)

    def __init__(self, ordinal: int) -> None:
        self.place = f"cuda:{ordinal}"
        if ordinal >= (count := checked("cuDeviceGetCount")):
            raise DeviceError(f"there is no {self.place}; the driver's count of GPUs is {count}")
        self._device = checked("cuDeviceGet", ordinal)
        name = checked("cuDeviceGetName", _NAME_BYTES, self._device)
        self.name = name.partition(b"\0")[0].decode()
        read = self.attribute
        self.capability = read("COMPUTE_CAPABILITY_MAJOR"), read("COMPUTE_CAPABILITY_MINOR")
        self.limits = Limits(
            grid=(read("MAX_GRID_DIM_X"), read("MAX_GRID_DIM_Y"), read("MAX_GRID_DIM_Z")),
            block=(read("MAX_BLOCK_DIM_X"), read("MAX_BLOCK_DIM_Y"), read("MAX_BLOCK_DIM_Z")),
            threads=read("MAX_THREADS_PER_BLOCK"),
            shared_bytes=read("MAX_SHARED_MEMORY_PER_BLOCK_OPTIN"),
            has_clusters=self.capability >= _HOPPER and bool(read("CLUSTER_LAUNCH")),
            has_cooperative_launch=bool(read("COOPERATIVE_LAUNCH")),
        )
        self.multiprocessors = read("MULTIPROCESSOR_COUNT")
        self.context = PrimaryContext(self._device, self.place)
        self._retained: deque[tuple[Resource, object]] = deque()
        self._reaping = threading.Lock()
        self._capturing = threading.RLock()
        """Waiting for the whole context is an error while any of its streams is captured."""

    def attribute(self, name: str) -> int:
        attribute = getattr(driver().CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}")
        return int(checked("cuDeviceGetAttribute", attribute, self._device))

    def allocate(self, size: int) -> tuple[int, object]:
        """`cuMemFree` waits for all of the device's work, whichever stream used the memory."""
        pointer = self._try_allocate(size)
        if pointer is None:
            gc.collect()
            pointer = self._try_allocate(size)
        if pointer is None:
            free, total = self.context.call("cuMemGetInfo")
            raise OutOfMemory(
                f"out of memory: {self.place} has {free} of {total} bytes free, and {size} were "
                "asked for; free other buffers, empty your framework's cache, or allocate less"
            )
        return int(pointer), Resource(self.context, pointer, "cuMemFree")

    def _try_allocate(self, size: int) -> Any:
        try:
            return self.context.call("cuMemAlloc", size) if size < 2**60 else None
        except DriverFailure as error:
            if error.status != "OUT_OF_MEMORY":
                raise
            return None

    def allocate_pinned(self, size: int) -> tuple[int, object]:
        try:
            pointer = self.context.call("cuMemHostAlloc", size, driver().CU_MEMHOSTALLOC_PORTABLE)
        except DriverFailure as error:
            if error.status != "OUT_OF_MEMORY":
                raise
            message = f"out of memory: {size} bytes cannot be pinned; use an ordinary array"
            raise OutOfMemory(message) from None
        return int(pointer), Resource(self.context, pointer, "cuMemFreeHost")

    def build_graph(self, issue: Callable[[int], None]) -> Callable[[int], None]:
        call = self.context.call
        stream, _owner = self.new_stream()
        mode = driver().CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED
        with self._capturing:
            call("cuStreamBeginCapture", stream, mode)
            try:
                issue(stream)
            finally:
                graph = Resource(self.context, call("cuStreamEndCapture", stream), "cuGraphDestroy")
        handle = call("cuGraphInstantiate", graph.handle, 0)
        executable = Resource(self.context, handle, "cuGraphExecDestroy")
        return lambda target: call("cuGraphLaunch", executable.handle, native_stream(target))

    def copy(self, destination: int, source: int, size: int, stream: int) -> None:
        self.context.call("cuMemcpyAsync", destination, source, size, native_stream(stream))

    def zero(self, address: int, size: int, stream: int) -> None:
        self.context.call("cuMemsetD8Async", address, 0, size, native_stream(stream))

    def new_stream(self) -> tuple[int, object]:
        stream = self.context.call("cuStreamCreate", driver().CUstream_flags.CU_STREAM_NON_BLOCKING)
        return int(stream), Resource(self.context, stream, "cuStreamDestroy")

    def synchronize(self, stream: int | None) -> None:
        if stream is None:
            with self._capturing:
                self.context.call("cuCtxSynchronize")
        else:
            self.context.call("cuStreamSynchronize", native_stream(stream))
        self._reap()

    def drain(self) -> None:
        # At exit, or after a fork, the thread that holds the lock may be gone.
        is_held = self._capturing.acquire(timeout=1)
        try:
            self.context.release("cuCtxSynchronize")
        finally:
            if is_held:
                self._capturing.release()

    def record(self, stream: int, *, timing: bool = False) -> Resource:
        flags = 0 if timing else driver().CUevent_flags.CU_EVENT_DISABLE_TIMING
        event = Resource(self.context, self.context.call("cuEventCreate", flags), "cuEventDestroy")
        self.context.call("cuEventRecord", event.handle, native_stream(stream))
        return event

    def wait(self, stream: int, marker: Resource) -> None:
        self.context.call("cuStreamWaitEvent", native_stream(stream), marker.handle, 0)

    def is_reached(self, marker: Resource, *, block: bool) -> bool:
        try:
            self.context.call("cuEventSynchronize" if block else "cuEventQuery", marker.handle)
        except DriverFailure as error:
            if error.status != "NOT_READY":
                raise
            return False
        return True

    def elapsed_ms(self, start: Resource, end: Resource) -> float:
        return float(self.context.call("cuEventElapsedTime", start.handle, end.handle))

    def retain(self, stream: int, owner: object) -> None:
        if self.context.call("cuStreamIsCapturing", native_stream(stream)):
            return  # Nothing runs yet, and a graph's user keeps its memory alive.
        self._retained.append((self.record(stream), owner))
        self._reap()

    def _reap(self) -> None:
        if self._retained and self._reaping.acquire(blocking=False):
            try:
                while self._retained and self.is_reached(self._retained[0][0], block=False):
                    self._retained.popleft()
            finally:
                self._reaping.release()

    def find_built(self, bundle: Bundle, instance: Instance) -> Built | None:
        usable = [
            e for e in instance.entries if not e.variant and runs_on(e.target, self.capability)
        ]
        if not usable:
            return None
        entry = max(
            usable, key=lambda entry: (capability_of(entry.target), entry.target[-1] == "a")
        )
        image = next(image for image in bundle.manifest.images if image.target == entry.target)

        def load() -> Code:
            ptx, cubin = bundle.ptx(image.target).encode(), bundle.cubin(image.target)
            return CudaCode(self.context, self.multiprocessors, ptx, cubin, image.panic_sites)

        return entry, load

    def compilation_key(self) -> str:
        major, minor = self.capability
        return f"sm_{major}{minor}{'a' if self.capability == _HOPPER else ''}"

    def compile(self, bundle: Bundle, kernel: Kernel, generic_args: tuple[str, ...]) -> Compiled:
        from oxidec.driver.recompile import compile_for_gpu

        compiled: Compiled = compile_for_gpu(bundle, kernel, generic_args, self.compilation_key())
        return compiled

    def load_compiled(self, compiled: Compiled) -> Code:
        sites = compiled.description.panic_sites
        return CudaCode(self.context, self.multiprocessors, compiled.code, None, sites)
