"""Requests about the program's SIMT kernels: loading, preparing and launching them.

The borrow checker has judged the arguments of a typed launch, so they are only packed here.
"""

from __future__ import annotations

import copy
import os
import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from oxidec.bundle import layout as rust
from oxidec.bundle.archive import Bundle
from oxidec.bundle.manifest import Argument, Parameter
from oxidec.runtime import contract
from oxidec.runtime.arguments import Bound, Passed, is_written, slot_shapes
from oxidec.runtime.bridge.devices import Devices, refuse_in_graph
from oxidec.runtime.bridge.failures import FILE_NOT_FOUND, NOT_FOUND, NOT_SUPPORTED, Refused
from oxidec.runtime.bridge.wire import Slice
from oxidec.runtime.context import Context, Stream
from oxidec.runtime.device import CPU
from oxidec.runtime.entries import Chooser
from oxidec.runtime.launch import LoadedKernel, PreparedLaunch, sizes_of
from oxidec.runtime.loader import LoadedInstance, Loader
from oxidec.runtime.view import View

_GEOMETRY = struct.Struct("<7I")
_CLUSTER = struct.Struct("<3I")
_BYTE = np.dtype(np.uint8)
_BUILT_SUFFIXES = (".ptx", ".cubin", ".ltoir", ".ll")


class Source(Protocol):
    """The kernels that were compiled with the program."""

    @property
    def crate_names(self) -> Sequence[str]: ...

    @property
    def bundle(self) -> Bundle: ...

    @property
    def entries(self) -> Mapping[str, tuple[str, tuple[str, ...]]]: ...

    @property
    def constants(self) -> Mapping[str, str]: ...


class Module:
    """One copy of the kernels, with its own statics and constants."""

    def __init__(self, bundle: Bundle, context: Context) -> None:
        self.context, self.loader = context, Loader(bundle, context.backend)
        self._kernels: dict[tuple[str, bool], LoadedKernel] = {}

    def kernel(self, name: str, is_cooperative: bool = False) -> LoadedKernel:
        if (name, is_cooperative) not in self._kernels:
            declared = copy.copy(self.loader.bundle.kernel(name))
            declared.is_cooperative |= is_cooperative
            self._kernels[name, is_cooperative] = LoadedKernel(self.loader, declared)
        return self._kernels[name, is_cooperative]


class Kernels:
    def __init__(self, source: Source, devices: Devices) -> None:
        self._source, self._devices = source, devices

    def load(self, context: Context) -> Module:
        return Module(self._source.bundle, context)

    def load_named(self, context: Context, name: str) -> Module:
        if name.replace("-", "_") not in self._source.crate_names:
            own = ", ".join(self._source.crate_names)
            raise Refused(FILE_NOT_FOUND, f"there is no module `{name}`; this program has {own}")
        return self.load(context)

    def load_file(self, context: Context, path: str) -> Module:
        stem, suffix = os.path.splitext(os.path.basename(path))
        if suffix in _BUILT_SUFFIXES and stem.replace("-", "_") in self._source.crate_names:
            return self.load(context)
        try:
            with open(path, "rb") as file:
                return self.load_image(context, file.read())
        except OSError as error:
            own = f"{self._source.crate_names[-1]}.ptx"
            message = f"cannot read {path}: {error.strerror}; this program's kernels are {own}"
            raise Refused(FILE_NOT_FOUND, message) from None

    def load_image(self, context: Context, image: bytes) -> Module:
        bundle = self._source.bundle
        if any(bundle.ptx(each.target).encode() in image for each in bundle.manifest.images):
            return self.load(context)
        raise Refused(NOT_SUPPORTED, "oxidec loads only the kernels of the program itself")

    def find_entry(self, module: Module, entry: str) -> str:
        self._find(module, entry)
        return entry

    def set_constant(self, module: Module, path: str, stream: Stream | int, data: bytes) -> None:
        """A constant that no kernel reads is not in the bundle, and needs no setting."""
        refuse_in_graph("setting a constant")
        symbol = self._source.constants.get(path)
        for constant in self._source.bundle.manifest.constants:
            if constant.symbol == symbol and isinstance(stream, Stream):
                module.loader.set_constant(constant, data, stream.handle)
            elif constant.symbol == symbol:
                self._devices.synchronize(module.context)
                module.loader.set_constant(constant, data, module.context.default_stream().handle)
                self._devices.synchronize(module.context)

    def function_property(self, module: Module, entry: str, name: str) -> int:
        function = self._function(module, entry)
        if module.context.device != CPU:
            return int(function.attribute(name))
        known = {
            "SHARED_SIZE_BYTES": function.static_shared_bytes,
            "MAX_THREADS_PER_BLOCK": function.max_threads,
        }
        return int(known.get(name, 0))

    def occupancy(self, module: Module, entry: str, threads: int, shared_bytes: int) -> int:
        if module.context.device == CPU:
            return 1
        return int(self._function(module, entry).blocks_per_multiprocessor(threads, shared_bytes))

    def prepare(self, module: Module, entry: str, geometry: bytes, *_: object) -> None:
        kernel, given = self._find(module, entry)
        kernel.prepare_geometry(_GEOMETRY.unpack(geometry), given, is_proof=True)

    def validate_stream(
        self, module: Module, entry: str, _geometry: bytes, stream: Stream, *_: object
    ) -> None:
        if stream.context is not module.context:
            places = module.context.device, stream.context.device
            raise contract.refusal(
                self._find(module, entry)[0].declared,
                "it is loaded on {}, but the stream is on {}".format(*places),
                "ContextMismatch",
                *map(self._devices.ordinal_of, (module.context, stream.context)),
            )

    def check_sizes(
        self, module: Module, entry: str, _geometry: bytes, _stream: object, words: list[Any]
    ) -> None:
        kernel, given = self._find(module, entry)
        bound = _bind(kernel.instance_for(given, ()), list(_slots(words)))
        contract.check_requires(kernel.declared, sizes_of(bound))

    def launch_prepared(
        self, module: Module, entry: str, geometry: bytes, stream: Stream, words: list[Any]
    ) -> None:
        self.validate_stream(module, entry, geometry, stream)
        kernel, given = self._find(module, entry)
        proof = kernel.prepare_geometry(_GEOMETRY.unpack(geometry), given, is_proof=True)
        self._run(kernel, kernel.instance_for(given, ()), proof, stream, words)

    def launch(
        self, module: Module, entry: str, stream: Stream, how: list[Any], words: list[Any]
    ) -> None:
        geometry, cluster, is_cooperative = how
        self.validate_stream(module, entry, geometry, stream)
        kernel, given = self._find(module, entry, bool(is_cooperative))
        declared, cluster = kernel.declared, _CLUSTER.unpack(cluster)
        if any(cluster) and cluster != (declared.cluster or (1, 1, 1)):
            reason = f"a cluster of {cluster} needs `#[cluster_launch{cluster}]` on the kernel"
            raise contract.refusal(declared, reason)
        launch = kernel.prepare_geometry(_GEOMETRY.unpack(geometry), given, is_proof=False)
        self._run(kernel, kernel.instance_for(given, ()), launch, stream, words)

    def _find(
        self, module: Module, entry: str, is_cooperative: bool = False
    ) -> tuple[LoadedKernel, dict[str, str]]:
        if entry not in self._source.entries:
            raise Refused(NOT_FOUND, f"the program has no kernel `{entry}`")
        name, generic_args = self._source.entries[entry]
        kernel = module.kernel(name, is_cooperative)
        names = (generic.name for generic in kernel.declared.generics)
        return kernel, dict(zip(names, generic_args, strict=True))

    def _function(self, module: Module, entry: str) -> Any:
        kernel, given = self._find(module, entry)
        function = kernel.instance_for(given, ()).function
        return function.general if isinstance(function, Chooser) else function

    def _run(
        self,
        kernel: LoadedKernel,
        loaded: LoadedInstance,
        launch: PreparedLaunch,
        stream: Stream,
        words: list[Any],
    ) -> None:
        bound = _bind(loaded, list(_slots(words)))
        if not self._devices.has_panicked:
            with self._devices.noting_panics():
                kernel.run(stream, launch, loaded, bound)


def _slots(words: list[Any]) -> Iterator[bytes]:
    for word in words:
        if isinstance(word, Slice):
            yield from (number.to_bytes(8, "little") for number in word)
        elif word:
            yield word


def _bind(loaded: LoadedInstance, slots: list[bytes]) -> list[Bound]:
    pairs = list(zip(loaded.kernel.parameters, loaded.instance.arguments, strict=True))
    shapes = [slot_shapes(*pair) for pair in pairs]
    wanted, given = [size for each in shapes for size, _ in each], list(map(len, slots))
    if wanted != given:
        types = ", ".join(parameter.rust for parameter, _ in pairs)
        reason = f"it takes ({types}), in parts of {wanted} bytes, but the launch has {given}"
        raise contract.refusal(loaded.kernel, reason)
    remaining = iter(slots)
    return [
        _bind_one(*pair, [next(remaining) for _ in shape])
        for pair, shape in zip(pairs, shapes, strict=True)
    ]


def _bind_one(parameter: Parameter, argument: Argument, slots: list[bytes]) -> Bound:
    if parameter.kind in ("value", "pointer"):
        value = int.from_bytes(slots[0][:16], "little") if slots else 0
        return Bound(Passed(parameter, value), False, tuple(slots), value)
    assert argument.layout is not None
    address, length = (int.from_bytes(slot, "little") for slot in slots[:2])
    # A Rust slice is never null, even when it is empty.
    slots[0] = (address or rust.align_of(argument.layout)).to_bytes(8, "little")
    view = View(None, address, _BYTE, (length * rust.size_of(argument.layout),), None, None)
    return Bound(
        Passed(parameter, None, view), is_written(parameter, argument), tuple(slots), length
    )
