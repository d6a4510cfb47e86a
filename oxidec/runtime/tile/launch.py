"""One tile kernel on one device.

All that a launch checks or chooses follows from its signature: where each array is, how it is laid
out and cut, and the scalars. So a signature that has passed once goes straight to the device.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy

import numpy as np

from oxidec.bundle.manifest import Instance, Kernel
from oxidec.runtime import arguments, contract, generics
from oxidec.runtime.arguments import Bound, Passed
from oxidec.runtime.config import Extents, Geometry
from oxidec.runtime.context import Stream
from oxidec.runtime.launch import Keywords, LoadedKernel, remember
from oxidec.runtime.loader import Loader
from oxidec.runtime.tile import shapes
from oxidec.runtime.tile.variants import Variant
from oxidec.support.node import Node


class _Plan(Node):
    """It holds no array, so remembering it keeps no memory alive."""

    variant: Variant
    geometry: Geometry
    data: bytes
    bindings: list[tuple[bool, int]]
    """The `is_written` and `size` of each `Bound`."""


class TileLauncher:
    def __init__(self, kernel: LoadedKernel, loader: Loader) -> None:
        self._kernel, self._loader, self._declared = kernel, loader, kernel.declared
        self._instances: dict[object, tuple[Instance, list[Variant]]] = {}
        self._plans: dict[object, _Plan] = {}

    def launch(
        self, stream: Stream, passed: Sequence[Passed], grid: Extents | None, keywords: Keywords
    ) -> None:
        key = (repr((grid, keywords)), *map(_signature, passed))
        plan = self._plans.get(key)
        if plan is None:
            if (plan := self._plan(passed, grid, keywords)) is None:
                return
            remember(self._plans, key, plan)
        pairs, variant = zip(passed, plan.bindings, strict=True), plan.variant
        bound = [Bound(given, is_written, (), size) for given, (is_written, size) in pairs]
        self._kernel.enqueue(
            stream, variant.function, plan.geometry, variant.blocks, plan.data, bound
        )

    def _plan(
        self, passed: Sequence[Passed], wanted_grid: Extents | None, keywords: Keywords
    ) -> _Plan | None:
        """`None` if the outputs are empty."""
        declared, device = self._declared, self._kernel.device
        shapes.check_ranks(declared, passed)
        shapes.check_preconditions(declared, passed)
        given = shapes.infer_extents(declared, self._kernel.spell(keywords), passed)
        generic_args = generics.infer(self._loader.bundle.manifest, declared, given, passed)
        instance, variants = self._instance(generic_args, shapes.unit_axes(passed))
        shapes.check_extents(declared, instance, passed)
        bound = arguments.bind(instance, passed, device.place)
        grid = shapes.choose_grid(declared, instance, passed, wanted_grid)
        if 0 in grid:
            return None
        contract.check_device(declared, (*grid, 1, 1, 1, 0), device)
        slots = [slot for argument in bound for slot in argument.slots]
        numbers = [int.from_bytes(slot, "little", signed=True) for slot in slots]
        variant = next(each for each in variants if each.suits(numbers, device))
        geometry = variant.geometry(grid)
        contract.check_function(declared, variant.function, geometry, device, is_proof=False)
        data = variant.pack(slots, numbers, grid, device)
        return _Plan(variant, geometry, data, [(each.is_written, each.size) for each in bound])

    def _instance(
        self, generic_args: tuple[str, ...], unit_axes: tuple[int, ...]
    ) -> tuple[Instance, list[Variant]]:
        key = (generic_args, unit_axes)
        if key not in self._instances:
            kernel = _with_unit_axes(self._declared, unit_axes)
            instance, code, general = self._loader.code_for(kernel, generic_args)
            entries = [entry for entry in instance.entries if entry.target == general.target]
            self._instances[key] = instance, [Variant(kernel, instance, code, e) for e in entries]
        return self._instances[key]


def _signature(argument: Passed) -> object:
    view, cut, value = argument.view, argument.partition, argument.value
    if view is None:
        # Equality would confuse the two zeros. An object of another type may change, so it
        # matches nothing.
        if isinstance(value, np.generic):
            return type(value), value.tobytes()
        return repr(value) if type(value) in (int, float, bool) else object()
    layout = (view.address, view.dtype, view.shape, view.strides, view.place, view.is_read_only)
    return layout, cut and (cut.tile, cut.is_prefix, cut.map_shape, cut.blocks)


def _with_unit_axes(declared: Kernel, unit_axes: tuple[int, ...]) -> Kernel:
    kernel = copy(declared)
    kernel.parameters = tuple(map(copy, declared.parameters))
    for parameter, axis in zip(kernel.parameters, unit_axes, strict=True):
        parameter.unit_axis = axis
    return kernel
