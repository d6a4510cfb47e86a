"""Kernels on a device, their proofs, and the general path of a launch."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from oxidec.bundle.errors import BundleError
from oxidec.bundle.manifest import Kernel
from oxidec.runtime import arguments, contract, frameworks, generics, recording, shortcut
from oxidec.runtime.arguments import Bound, Passed
from oxidec.runtime.buffer import DeviceBuffer
from oxidec.runtime.config import (
    CONFIG_OF_DOMAIN,
    Extents,
    Geometry,
    LaunchConfig,
)
from oxidec.runtime.context import Stream, require_stream
from oxidec.runtime.device import Function
from oxidec.runtime.errors import MisshapenLaunch
from oxidec.runtime.loader import LoadedInstance, Loader
from oxidec.runtime.parameter_block import BlockPool

if TYPE_CHECKING:
    from oxidec.runtime.tile.launch import TileLauncher
    from oxidec.runtime.tile.replays import Replays

K = TypeVar("K")
V = TypeVar("V")
Keywords = Mapping[str, Any] | None

_REMEMBERED = 256


def remember(memo: dict[K, V], key: K, value: V) -> V:
    """A memo that stays small however many shapes a program launches."""
    if len(memo) >= _REMEMBERED:
        memo.clear()
    memo[key] = value
    return value


def never_changes(option: object) -> bool:
    """Whether it may be part of a memo's key. A tensor can stand for a number, and be updated."""
    if type(option) is tuple:
        return all(map(never_changes, option))
    is_dtype = isinstance(option, np.dtype) or type(option).__name__ == "dtype"
    return option is None or is_dtype or isinstance(option, int | str | type | np.integer)


class PreparedLaunch:
    """The proof that a launch's shape suits one kernel on one device, from `prepare_*`.

    It is reusable, and any thread may use it. The checks that depend on generic arguments which
    were left to inference are made at the first launch of each instance.
    """

    __slots__ = ("_admitted", "_geometry", "_given", "_is_proof", "_kernel", "_shortcuts")

    def __init__(
        self, kernel: LoadedKernel, geometry: Geometry, given: Mapping[str, str], is_proof: bool
    ) -> None:
        self._kernel, self._geometry, self._given = kernel, geometry, given
        self._is_proof = is_proof
        self._admitted: set[LoadedInstance] = set()
        self._shortcuts: list[shortcut.Shortcut] = []
        declared = kernel.declared
        contract.check_shape(declared, geometry, is_proof=is_proof)
        if not declared.generics:
            contract.check_bounds(declared, declared.instances[0], geometry)
        contract.check_device(declared, geometry, kernel.device)
        if len(given) == len(declared.generics):
            self._admit(kernel.instance_for(given, ()))

    @property
    def config(self) -> LaunchConfig:
        return LaunchConfig(self._geometry[:3], self._geometry[3:6], self._geometry[6])

    def __repr__(self) -> str:
        kernel = self._kernel
        return (
            f"<PreparedLaunch of `{kernel.declared.name}` on {kernel.device.place}: {self.config}>"
        )

    def _admit(self, loaded: LoadedInstance) -> None:
        if loaded not in self._admitted:
            declared, device, geometry = self._kernel.declared, self._kernel.device, self._geometry
            contract.check_bounds(declared, loaded.instance, geometry)
            contract.check_function(
                declared, loaded.function, geometry, device, is_proof=self._is_proof
            )
            self._admitted.add(loaded)


class LoadedKernel:
    """One kernel of a bundle on one device. The bindings' methods call these."""

    def __init__(self, loader: Loader, declared: Kernel) -> None:
        self.declared, self.device, self._loader = declared, loader.device, loader
        self._prepared: dict[object, PreparedLaunch] = {}

    def prepare(self, config: object, keywords: Keywords = None) -> PreparedLaunch:
        declared = self.declared
        assert declared.contract is not None
        wanted = CONFIG_OF_DOMAIN[declared.contract.domain]
        if not isinstance(config, wanted):
            raise MisshapenLaunch(
                f"`{declared.name}` has `domain = {declared.contract.domain}`, so `config` takes a "
                f"{wanted.__name__}, not a {type(config).__name__}"
            )
        return self.prepare_geometry(config.geometry, self.spell(keywords), is_proof=True)

    def launch(
        self,
        stream: Stream,
        proof: PreparedLaunch,
        values: Sequence[Any],
        keywords: Keywords = None,
    ) -> None:
        if type(proof) is not PreparedLaunch or proof._kernel is not self:
            raise self._not_its_proof(proof)
        if keywords:
            proof = self._narrow(proof, self.spell(keywords))
        for attempt in () if recording.active else proof._shortcuts:
            if attempt(stream, proof._geometry, values):
                return
        self._launch_generally(stream, proof, values)

    def launch_unsafe(
        self, stream: Stream, launch: Any, values: Sequence[Any], keywords: Keywords = None
    ) -> None:
        if type(launch) is LaunchConfig:
            launch = self.prepare_geometry(launch.geometry, self.spell(keywords), is_proof=False)
            keywords = None
        elif type(launch) is not PreparedLaunch:
            raise TypeError(
                f"`launch` takes a LaunchConfig or a proof from `prepare_{self.declared.name}`, "
                f"not a {type(launch).__name__}"
            )
        self.launch(stream, launch, values, keywords)

    def spell(self, keywords: Keywords) -> dict[str, str]:
        return generics.from_keywords(self.declared, keywords) if keywords else {}

    def prepare_geometry(
        self, geometry: Geometry, given: Mapping[str, str], *, is_proof: bool
    ) -> PreparedLaunch:
        key = (geometry, is_proof, *given.items())
        return self._prepared.get(key) or remember(
            self._prepared, key, PreparedLaunch(self, geometry, given, is_proof)
        )

    def instance_for(self, given: Mapping[str, str], passed: Sequence[Passed]) -> LoadedInstance:
        bundle, declared = self._loader.bundle, self.declared
        if declared.kind != "simt":
            raise BundleError(
                f"{bundle.path} holds `{declared.name}` as a {declared.kind} kernel, which this "
                "oxidec cannot launch; upgrade oxidec, or rebuild it with `oxidec build`"
            )
        generic_args = generics.infer(bundle.manifest, declared, given, passed)
        return self._loader.instance(declared, generic_args)

    def run(
        self, stream: Stream, launch: PreparedLaunch, loaded: LoadedInstance, bound: Sequence[Bound]
    ) -> None:
        """Makes the last checks of bound arguments, and launches."""
        launch._admit(loaded)
        if launch._is_proof:
            contract.check_requires(self.declared, sizes_of(bound))
        data = loaded.blocks.pack(slot for argument in bound for slot in argument.slots)
        self.enqueue(stream, loaded.function, launch._geometry, loaded.blocks, data, bound)

    def enqueue(
        self,
        stream: Stream,
        function: Function,
        geometry: Geometry,
        blocks: BlockPool,
        data: bytes,
        bound: Sequence[Bound],
    ) -> None:
        """Launches with the packed `.param`s, in order with the other work on its arrays."""
        block = blocks.take()
        block.data[: len(data)] = data
        views = [argument.passed.view for argument in bound if argument.passed.view]
        extents = arguments.extents_of(bound) if self.device.is_sanitizing else ()

        def issue(target: Stream) -> None:
            function.launch(geometry, target.native, block.address, extents)

        if (recorded := recording.current()) is not None:
            owners = [block, *(view.owner for view in views)]
            writes = [a.passed.view.byte_range for a in bound if a.is_written and a.passed.view]
            note, origin = partial(_note_writes, bound=bound), self._loader.bundle.digest
            foreign = [
                a.passed.value for a in bound if a.passed.view and a.passed.view.stream is not None
            ]
            recorded.append(
                recording.Operation(issue, stream, owners, writes, note, origin, foreign)
            )
            return
        others = {view.stream for view in views if view.stream is not None} - {stream.handle}
        for other in others:
            self.device.order(stream.handle, other)
        issue(stream)
        blocks.idle.append(block)
        for other in others:
            self.device.order(other, stream.handle)
        if owners := [view.owner for view in views if view.needs_retention]:
            self.device.retain(stream.handle, owners)
        _note_writes(stream, bound)

    def launch_tiles(
        self, stream: Stream, values: Sequence[Any], grid: Extents | None, keywords: Keywords = None
    ) -> None:
        self._place_of(stream)
        self._replays.launch(stream, values, grid, keywords)

    @cached_property
    def _replays(self) -> Replays:
        from oxidec.runtime.tile.replays import Replays

        def generally(stream: Stream, values: Sequence[Any], *options: Any) -> Any:
            return self.tiles.launch(stream, arguments.look_at(self.declared, values), *options)

        return Replays(self.declared, generally)

    @cached_property
    def tiles(self) -> TileLauncher:
        from oxidec.runtime.tile.launch import TileLauncher

        return TileLauncher(self, self._loader)

    def _place_of(self, stream: Stream) -> str:
        if (place := require_stream(stream).context.device) != self.device.place:
            reason = f"it is loaded on the device {self.device.place}, but `stream` is on {place}"
            raise contract.refusal(self.declared, reason)
        return place

    def _launch_generally(
        self, stream: Stream, launch: PreparedLaunch, values: Sequence[Any]
    ) -> None:
        place = self._place_of(stream)
        passed = arguments.look_at(self.declared, values)
        loaded = self.instance_for(launch._given, passed)
        self.run(stream, launch, loaded, arguments.bind(loaded.instance, passed, place))
        if generics.is_settled_by_dtypes(self.declared, launch._given):
            form: shortcut.Form = "proved" if launch._is_proof else "raw"
            found = shortcut.find(loaded, self.device, passed, form)
            if found and found not in launch._shortcuts:
                launch._shortcuts.append(found)

    def _narrow(self, proof: PreparedLaunch, given: dict[str, str]) -> PreparedLaunch:
        for name, value in given.items():
            if (proved := proof._given.get(name, value)) != value:
                reason = f"the proof is for `{name}` = {proved}, but the launch has {value}"
                raise contract.refusal(self.declared, reason)
        if given.keys() <= proof._given.keys():
            return proof
        merged = {**proof._given, **given}
        return self.prepare_geometry(proof._geometry, merged, is_proof=proof._is_proof)

    def _not_its_proof(self, proof: object) -> Exception:
        name = self.declared.name
        if not isinstance(proof, PreparedLaunch):
            return MisshapenLaunch(
                f"`launch` takes the proof that `prepare_{name}(config)` returns, not a "
                f"{type(proof).__name__}; only `module.unsafe.{name}` takes a raw LaunchConfig"
            )
        other = proof._kernel
        source = f"`{other.declared.name}`"
        if other.declared.name == name:
            source += f" of another module ({other._loader.bundle.path} on {other.device.place})"
        reason = f"the proof was prepared for {source}; use `prepare_{name}` of this module"
        return contract.refusal(self.declared, reason)


def sizes_of(bound: Sequence[Bound]) -> dict[str, int]:
    return {argument.passed.parameter.name: argument.size for argument in bound}


def _note_writes(stream: Stream, bound: Sequence[Bound]) -> None:
    for array in (argument.passed.value for argument in bound if argument.is_written):
        if isinstance(array, DeviceBuffer):
            array.note_write(stream)
        elif frameworks.is_torch_tensor(array):
            frameworks.torch_write_marker()((array,))
