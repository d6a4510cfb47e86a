"""Modules and functions on a GPU, and the launch itself."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from functools import lru_cache
from math import prod
from typing import Any

from oxidec.bundle.manifest import Entry, Kernel, PanicSite
from oxidec.runtime.config import Geometry
from oxidec.runtime.contract import refusal
from oxidec.runtime.cuda.context import PrimaryContext
from oxidec.runtime.cuda.driver import (
    DriverFailure,
    checked,
    driver,
    failure,
    native_stream,
    status_name,
    version,
)
from oxidec.runtime.device import DEFAULT_STREAM, Code, Extent, Function
from oxidec.runtime.errors import DeviceError
from oxidec.runtime.panics import RECORD_SYMBOL

_LOG_BYTES = 8192
_PORTABLE_CLUSTER = 8
_REMEMBERED_CONFIGS = 256
_WRONG_CONTEXT = ("INVALID_CONTEXT", "INVALID_HANDLE", "CONTEXT_IS_DESTROYED")


class CudaCode(Code):
    """Never unloaded, since a captured graph may still launch from it."""

    def __init__(
        self,
        context: PrimaryContext,
        multiprocessors: int,
        ptx: bytes,
        cubin: bytes | None,
        panic_sites: Sequence[PanicSite],
    ) -> None:
        self.context, self.multiprocessors = context, multiprocessors
        self.module = None
        if cubin is not None:
            with suppress(DriverFailure):  # It is for another chip, or a newer driver.
                self.module = context.call("cuModuleLoadData", cubin)
        if self.module is None:
            self.module = self._load_ptx(ptx)
        if self._address_of(RECORD_SYMBOL) is not None:
            record = context.new_panic_record(panic_sites).to_bytes(8, "little")
            self.write(RECORD_SYMBOL, record, DEFAULT_STREAM)
            context.call("cuStreamSynchronize", native_stream(DEFAULT_STREAM))

    def function(self, kernel: Kernel, entry: Entry) -> Function:
        return CudaFunction(self, kernel, entry)

    def write(self, symbol: str, data: bytes, stream: int) -> None:
        if data and (address := self._address_of(symbol)) is not None:
            self.context.call("cuMemcpyHtoDAsync", address, data, len(data), native_stream(stream))

    def _address_of(self, symbol: str) -> Any:
        try:
            return self.context.call("cuModuleGetGlobal", self.module, symbol.encode())[0]
        except DriverFailure as error:
            if error.status != "NOT_FOUND":
                raise
            return None

    def _load_ptx(self, ptx: bytes) -> Any:
        log, options = bytearray(_LOG_BYTES), driver().CUjit_option
        keys = [options.CU_JIT_ERROR_LOG_BUFFER, options.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES]
        text = ctypes.create_string_buffer(ptx)
        try:
            return self.context.call("cuModuleLoadDataEx", text, len(keys), keys, [log, len(log)])
        except DriverFailure as error:
            if error.status == "UNSUPPORTED_PTX_VERSION":
                raise DeviceError(
                    f"the driver, for CUDA {version()}, is too old for this PTX; update it"
                ) from None
            said = log.partition(b"\0")[0].decode(errors="replace")
            raise DeviceError(f"the driver refused the PTX: {error}\n{said}".strip()) from None


class CudaFunction(Function):
    def __init__(self, code: CudaCode, kernel: Kernel, entry: Entry) -> None:
        self._context, self._multiprocessors = code.context, code.multiprocessors
        self._kernel = kernel
        self._handle = code.context.call("cuModuleGetFunction", code.module, entry.name.encode())
        self._lock = threading.Lock()
        self._dynamic_limit = self.attribute("MAX_DYNAMIC_SHARED_SIZE_BYTES")
        self.max_threads = self.attribute("MAX_THREADS_PER_BLOCK")
        self.static_shared_bytes = self.attribute("SHARED_SIZE_BYTES")
        self._enqueue = _enqueue_cooperative if kernel.is_cooperative else driver().cuLaunchKernel

    def attribute(self, name: str) -> int:
        return int(self._context.call("cuFuncGetAttribute", _attribute(name), self._handle))

    def blocks_per_multiprocessor(self, threads: int, shared_bytes: int) -> int:
        query = "cuOccupancyMaxActiveBlocksPerMultiprocessor"
        return int(self._context.call(query, self._handle, threads, shared_bytes))

    def admit(self, geometry: Geometry) -> None:
        with self._lock:
            if geometry[6] > self._dynamic_limit:
                self._set_attribute("MAX_DYNAMIC_SHARED_SIZE_BYTES", geometry[6])
                self._dynamic_limit = geometry[6]
        if not (self._kernel.cluster or self._kernel.is_cooperative):
            return
        blocks, resident = prod(geometry[:3]), self._resident_blocks(geometry)
        if self._kernel.is_cooperative and blocks > resident:
            raise refusal(
                self._kernel,
                f"a cooperative grid must be resident all at once, but it has {blocks} blocks and "
                f"{self._context.place} holds {resident}",
                "CooperativeGridTooLarge",
                *(blocks, resident),
            )

    def launch(
        self, geometry: Geometry, stream: Any, parameters: int, extents: Sequence[Extent] = ()
    ) -> None:
        """Nearly always the right context is current, and the driver refuses a function of any
        other. So it is cheaper to launch and see than to ask first."""
        gx, gy, gz, bx, by, bz, shared = geometry
        (status,) = self._enqueue(
            self._handle, gx, gy, gz, bx, by, bz, shared, stream, parameters, 0
        )
        if status:
            self._context.adopt_thread()
            self._context.run(self._launch_again, status, geometry, stream, parameters)

    def in_pairs(self) -> Function:
        paired = copy(self)
        paired._enqueue = _enqueue_in_pairs
        return paired

    def _launch_again(self, status: Any, geometry: Geometry, stream: Any, parameters: int) -> None:
        if status_name(status) in _WRONG_CONTEXT:
            (status,) = self._enqueue(self._handle, *geometry, stream, parameters, 0)
        if status:
            raise failure(f"the launch of `{self._kernel.name}`", status)

    def _set_attribute(self, name: str, value: int) -> None:
        self._context.call("cuFuncSetAttribute", self._handle, _attribute(name), value)

    def _resident_blocks(self, geometry: Geometry) -> int:
        cluster = self._kernel.cluster
        if cluster is None:
            each = self.blocks_per_multiprocessor(prod(geometry[3:6]), geometry[6])
            return each * self._multiprocessors
        try:
            if prod(cluster) > _PORTABLE_CLUSTER:
                self._set_attribute("NON_PORTABLE_CLUSTER_SIZE_ALLOWED", 1)
            clusters = self._context.run(_resident_clusters, self._handle, geometry)
        except DriverFailure:
            clusters = 0
        if not clusters:
            raise refusal(
                self._kernel,
                f"{self._context.place} cannot hold one cluster of {cluster} with the block "
                f"{geometry[3:6]} and {geometry[6]} bytes of dynamic shared memory",
                "ClusterHasNoResidency",
                cluster,
            )
        return clusters * prod(cluster)


def _attribute(name: str) -> Any:
    return getattr(driver().CUfunction_attribute, f"CU_FUNC_ATTRIBUTE_{name}")


def _enqueue_cooperative(*arguments: Any) -> Any:
    """Takes what `cuLaunchKernel` does, whose last argument this call lacks."""
    return driver().cuLaunchCooperativeKernel(*arguments[:-1])


def _enqueue_in_pairs(function: Any, *arguments: Any) -> Any:
    """Takes what `cuLaunchKernel` does."""
    *geometry, stream, parameters, extra = arguments
    config = _paired_config(tuple(geometry), int(stream))
    return driver().cuLaunchKernelEx(config, function, parameters, extra)


@lru_cache(_REMEMBERED_CONFIGS)
def _paired_config(geometry: Sequence[int], stream: int) -> Any:
    api, config = driver(), _launch_config(geometry)
    cluster = api.CUlaunchAttribute()
    cluster.id = api.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION
    shape = cluster.value.clusterDim
    shape.x, shape.y, shape.z = 2, 1, 1
    config.hStream, config.attrs, config.numAttrs = stream, [cluster], 1
    return config


def _resident_clusters(function: Any, geometry: Geometry) -> int:
    """The cluster's shape is compiled into the function, so the config need not repeat it."""
    return int(checked("cuOccupancyMaxActiveClusters", function, _launch_config(geometry)))


def _launch_config(geometry: Sequence[int]) -> Any:
    config = driver().CUlaunchConfig()
    config.gridDimX, config.gridDimY, config.gridDimZ = geometry[:3]
    config.blockDimX, config.blockDimY, config.blockDimZ = geometry[3:6]
    config.sharedMemBytes = geometry[6]
    return config
