"""`kernels.vecadd(x, y, z)`: a launch whose device, stream and grid come from its arguments."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import TYPE_CHECKING, Any

from oxidec.bundle.manifest import Instance, Kernel
from oxidec.runtime import arguments, contract, generics, recording, shortcut
from oxidec.runtime.arguments import Bound, Passed
from oxidec.runtime.buffer import DeviceBuffer
from oxidec.runtime.config import Extents, Geometry, LaunchConfig
from oxidec.runtime.context import Context, Stream
from oxidec.runtime.errors import MisshapenLaunch
from oxidec.runtime.launch import Keywords, LoadedKernel, never_changes, remember, sizes_of

if TYPE_CHECKING:
    from oxidec.runtime.tile.launch import Plan

_Route = tuple[shortcut.Shortcut, Geometry | None]


class ShortForm:
    def __init__(self, declared: Kernel, load: Callable[[Context], LoadedKernel]) -> None:
        self._declared, self._load = declared, load
        self._routes: dict[object, list[_Route]] = {}

    def launch(
        self,
        values: Sequence[Any],
        grid: Extents | None,
        block: Extents | None,
        shared_bytes: int | None,
        keywords: Keywords,
    ) -> None:
        key: object = (grid, block, shared_bytes, keywords and tuple(keywords.values()))
        try:
            routes = self._routes.get(key, ())
        except TypeError:
            key, routes = None, ()
        for attempt, geometry in () if recording.active else routes:
            if attempt(None, geometry, values):
                return
        route = self._launch_generally(values, grid, block, shared_bytes, keywords)
        if key and route and route not in routes and never_changes(key):
            remember(self._routes, key, [*routes, route])

    def _launch_generally(
        self,
        values: Sequence[Any],
        grid: Extents | None,
        block: Extents | None,
        shared_bytes: int | None,
        keywords: Keywords,
    ) -> _Route | None:
        declared = self._declared
        passed = arguments.look_at(declared, values)
        stream = _stream_of(passed)
        kernel = self._load(stream.context)
        given = kernel.spell(keywords)
        loaded = kernel.instance_for(given, passed)
        bound = arguments.bind(loaded.instance, passed, stream.context.device)
        is_inferred = grid is None
        if grid is None:
            grid = _infer_grid(declared, loaded.instance, bound)
        geometry = _complete(declared, grid, block, shared_bytes)
        if is_inferred and grid == 0:
            contract.check_requires(declared, sizes_of(bound))
            return None
        launch = kernel.prepare_geometry(geometry, given, is_proof=True)
        _join_writers(stream, passed)
        kernel.run(stream, launch, loaded, bound)

        has_fixed_shape = not is_inferred or (
            shared_bytes is None and not declared.cluster and not declared.is_cooperative
        )
        if not has_fixed_shape or not generics.is_settled_by_dtypes(declared, given):
            return None
        found = shortcut.find(loaded, kernel.device, passed, "short")
        return None if found is None else (found, None if is_inferred else geometry)


class TileShortForm:
    def __init__(self, declared: Kernel, load: Callable[[Context], LoadedKernel]) -> None:
        from oxidec.runtime.tile.replays import Replays

        self._declared, self._load = declared, load
        self._replays = Replays(declared, self._launch_generally)

    def launch(
        self,
        values: Sequence[Any],
        grid: Extents | None,
        block: Extents | None,
        shared_bytes: int | None,
        keywords: Keywords,
    ) -> None:
        self._replays.launch(None, values, grid, keywords)

    def _launch_generally(
        self, _: None, values: Sequence[Any], grid: Extents | None, keywords: Keywords
    ) -> Plan | None:
        passed = arguments.look_at(self._declared, values)
        stream = _stream_of(passed)
        kernel = self._load(stream.context)
        _join_writers(stream, passed)
        return kernel.tiles.launch(stream, passed, grid, keywords)


def _join_writers(stream: Stream, passed: Sequence[Passed]) -> None:
    for argument in passed:
        if isinstance(argument.value, DeviceBuffer):
            argument.value.order_before(stream)


def _stream_of(passed: Sequence[Passed]) -> Stream:
    """The current stream of the first array whose library has one, on the arrays' device."""
    arrays = [(p, p.view) for p in passed if p.view and p.view.place]
    if not arrays:
        return Context().default_stream()
    first, place = arrays[0][0].parameter.name, arrays[0][1].place
    for argument, view in arrays:
        if view.place != place:
            raise ValueError(
                f"`{argument.parameter.name}` is on the device {view.place}, but `{first}` is on "
                f"{place}; all the arrays of a launch must be on one device"
            )
    for _, view in arrays:
        if view.stream is not None and not view.needs_retention:
            return Stream(Context(place), view.stream, view.stream_owner)
    for argument, _ in arrays:
        if isinstance(argument.value, DeviceBuffer):
            return argument.value.stream
    return Stream(Context(place), arrays[0][1].stream or 0)


def _infer_grid(kernel: Kernel, instance: Instance, bound: Sequence[Bound]) -> int:
    outputs = {a.passed.parameter.name: a.size for a in bound if a.is_written}
    if not instance.infers_grid or not outputs:
        raise MisshapenLaunch(
            f"`{kernel.name}` needs `grid=`. A grid is inferred only for a kernel with "
            "`domain = 1`, a fixed block, no cooperation between threads, and outputs that are "
            "written only through `get_mut`"
        )
    if len(set(outputs.values())) > 1:
        lengths = ", ".join(f"`{name}` has {length}" for name, length in outputs.items())
        raise MisshapenLaunch(
            f"`{kernel.name}` needs `grid=`: its outputs' lengths differ: {lengths}"
        )
    assert kernel.contract is not None and kernel.contract.block is not None
    return -(-max(outputs.values()) // prod(kernel.contract.block))


def _complete(
    kernel: Kernel, grid: Extents, block: Extents | None, shared_bytes: int | None
) -> Geometry:
    """Takes what was not given from the contract, where that leaves no choice."""
    assert kernel.contract is not None
    least, most = kernel.contract.dynamic_shared
    if block is None and (block := kernel.contract.block) is None:
        raise MisshapenLaunch(f"`{kernel.name}` needs `block=`, which its contract does not fix")
    if shared_bytes is None and least != most:
        raise MisshapenLaunch(f"`{kernel.name}` needs `shared_bytes=`, from {least} to {most}")
    return LaunchConfig(grid, block, least if shared_bytes is None else shared_bytes).geometry
