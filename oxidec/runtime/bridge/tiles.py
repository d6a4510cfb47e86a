"""Requests of the Tile dialect: tensors, launches and graphs. A tensor's storage is a buffer of
bytes, and the program keeps its shape."""

from __future__ import annotations

import ctypes
import os
from array import array
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np

from oxidec.bundle.manifest import Generic, Kernel, Parameter
from oxidec.runtime import contract
from oxidec.runtime.arguments import Passed
from oxidec.runtime.bridge.devices import Devices, refuse_in_graph
from oxidec.runtime.bridge.failures import INVALID_VALUE, NOT_FOUND, Refused
from oxidec.runtime.bridge.kernels import Module, Source
from oxidec.runtime.buffer import DeviceBuffer
from oxidec.runtime.config import partition
from oxidec.runtime.context import Context, Stream
from oxidec.runtime.dtypes import SCALAR_DTYPES
from oxidec.runtime.graph import Graph, capture
from oxidec.runtime.view import View

_STORED_AS = {"tf32": "f32", "f4e2m1fnx2": "u8"}


class Tiles:
    def __init__(self, source: Source, devices: Devices) -> None:
        self._source, self._devices = source, devices
        self._modules: dict[Context, Module] = {}
        self._captures: list[tuple[ExitStack, Graph]] = []

    def random_seed(self) -> int:
        return int.from_bytes(os.urandom(8))

    def allocate_tensor(self, stream: Stream, size: int) -> tuple[DeviceBuffer, int]:
        storage = DeviceBuffer.empty(stream, size, np.uint8)
        return storage, storage.address

    def borrow_tensor(self, ordinal: int, address: int, size: int) -> DeviceBuffer:
        stream = self._devices.open_context(ordinal).default_stream()
        return DeviceBuffer(stream, address, (size,), np.dtype(np.uint8), ())

    def upload(self, stream: Stream, storage: DeviceBuffer, source: int) -> None:
        refuse_in_graph("a copy from the host")
        with self._devices.noting_panics():
            storage.copy_from_host(stream, _host_bytes(source, storage.nbytes))

    def download(self, stream: Stream, storage: DeviceBuffer, destination: int) -> None:
        refuse_in_graph("a copy to the host")
        self._devices.copy(stream, destination, storage.address, storage.nbytes)
        self._devices.synchronize(stream)

    def copy_tensor(self, stream: Stream, destination: DeviceBuffer, source: DeviceBuffer) -> None:
        destination.copy_from(stream, source)

    def fill_tensor(self, stream: Stream, storage: DeviceBuffer, element: bytes) -> None:
        if not any(element):
            storage.zero(stream)
            return
        self._devices.fill(stream, storage.address, element, storage.nbytes // len(element))

    def launch_tiles(
        self,
        stream: Stream,
        path: str,
        generics: list[str] | int,
        grid: bytes | int,
        arguments: list[list[Any]],
        runs: int,
    ) -> None:
        """A number stands for generics or a grid that were not given."""
        declared = next((k for k in self._source.bundle.manifest.kernels if k.path == path), None)
        if declared is None:
            raise Refused(NOT_FOUND, f"the program has no kernel `{path}`")
        if stream.context not in self._modules:
            self._modules[stream.context] = Module(self._source.bundle, stream.context)
        pairs = list(zip(declared.parameters, arguments, strict=True))
        passed = [_passed(parameter, *words) for parameter, words in pairs]
        keywords: dict[str, Any] = {p.generic: words[1] for p, words in pairs if p.generic}
        if isinstance(generics, list):
            keywords = _keywords(declared, generics)
        extents = tuple(array("I", grid)) if isinstance(grid, bytes) else None
        if not self._devices.has_panicked:
            with self._devices.noting_panics():
                kernel = self._modules[stream.context].kernel(declared.name)
                if runs:
                    kernel.tiles.launch(stream, passed, extents, keywords)
                else:
                    kernel.tiles.fit(passed, extents, keywords)

    def begin_graph(self, stream: Stream) -> None:
        stack = ExitStack()
        self._captures.append((stack, stack.enter_context(capture(stream))))

    def end_graph(self) -> Graph:
        if not self._captures:
            raise Refused(INVALID_VALUE, "no capture has begun")
        stack, graph = self._captures.pop()
        stack.close()
        return graph

    def launch_graph(self, graph: Graph, stream: Stream) -> None:
        with self._devices.noting_panics():
            graph.launch(stream)


def _host_bytes(address: int, size: int) -> Any:
    return np.ctypeslib.as_array((ctypes.c_uint8 * size).from_address(address))


def _passed(parameter: Parameter, kind: str, element: str, *words: Any) -> Passed:
    dtype = SCALAR_DTYPES[_STORED_AS.get(element, element)]
    if kind == "scalar":
        return Passed(parameter, np.frombuffer(words[0].to_bytes(8, "little"), dtype)[0])
    if kind == "pointer":
        return Passed(parameter, words[0])
    storage, address, shape, strides = words[:4]
    steps = tuple(stride * dtype.itemsize for stride in array("i", strides))
    view = View(storage.device, address, dtype, tuple(array("i", shape)), steps, storage)
    if kind == "input":
        return Passed(parameter, storage, view)
    tile, is_prefix, map_shape, blocks = words[4:]
    cut = partition(storage, tuple(array("Q", tile)), prefix=bool(is_prefix))
    cut = cut.map(tuple(array("Q", map_shape)), blocks) if map_shape else cut
    return Passed(parameter, storage, view, None, cut)


def _keywords(kernel: Kernel, texts: Sequence[str]) -> dict[str, Any]:
    wanted = sum(_length(generic) or 1 for generic in kernel.generics)
    if len(texts) != wanted:
        names = ", ".join(generic.name for generic in kernel.generics)
        reason = f"its generics <{names}> take {wanted} strings, but it was given {len(texts)}"
        raise contract.refusal(kernel, reason)
    remaining = iter(texts)
    return {generic.name: _value(kernel, generic, remaining) for generic in kernel.generics}


def _length(generic: Generic) -> int | None:
    """Of an array."""
    text = generic.const_type.rpartition("; ")[2].removesuffix("]")
    return int(text) if text.isdigit() else None


def _value(kernel: Kernel, generic: Generic, texts: Iterator[str]) -> object:
    if generic.kind == "type":
        return next(texts)
    taken = [next(texts) for _ in range(_length(generic) or 1)]
    try:
        values = [int({"true": "1", "false": "0"}.get(text, text)) for text in taken]
    except ValueError:
        reason = f"`{generic.name}` is `{generic.const_type}`, but it was given {taken}"
        raise contract.refusal(kernel, reason) from None
    return tuple(values) if _length(generic) else values[0]
