"""One tile kernel on one device.

All that a launch checks or chooses follows from the forms of its arguments (types, shapes, strides
and cuts), and then from their values (addresses and scalars). Both steps are remembered.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy

import numpy as np

from oxidec.bundle.manifest import Instance, Kernel
from oxidec.runtime import arguments, contract, generics
from oxidec.runtime.arguments import Bound, Passed
from oxidec.runtime.config import Dim3, Extents, Geometry
from oxidec.runtime.context import Stream
from oxidec.runtime.device import Device, Function
from oxidec.runtime.launch import Keywords, LoadedKernel, remember
from oxidec.runtime.loader import Loader
from oxidec.runtime.tile import shapes
from oxidec.runtime.tile.variants import Variant
from oxidec.support.node import Node


class _Fit(Node):
    """What follows from the forms of the arguments."""

    instance: Instance
    variants: list[Variant]
    grid: Dim3
    plans: dict[object, Plan]


class Plan(Node):
    """What follows from their values too. It holds no array, so it keeps no memory alive."""

    device: Device
    variant: Variant
    function: Function
    geometry: Geometry
    data: bytes
    bindings: list[tuple[bool, int]]
    """The `is_written` and `size` of each `Bound`."""


class TileLauncher:
    def __init__(self, kernel: LoadedKernel, loader: Loader) -> None:
        self._kernel, self._loader, self._declared = kernel, loader, kernel.declared
        self._instances: dict[object, tuple[Instance, list[Variant]]] = {}
        self._fits: dict[object, _Fit] = {}

    def launch(
        self, stream: Stream, passed: Sequence[Passed], grid: Extents | None, keywords: Keywords
    ) -> Plan | None:
        """Gives what it launched, unless the grid was empty."""
        forms, values = (repr((grid, keywords)), *map(_form, passed)), tuple(map(_value, passed))
        fit = self._fits.get(forms) or remember(self._fits, forms, self.fit(passed, grid, keywords))
        if 0 in fit.grid:
            arguments.bind(fit.instance, passed, self._kernel.device.place)
            return None
        plan = fit.plans.get(values) or remember(fit.plans, values, self._plan(fit, passed))
        pairs, variant = zip(passed, plan.bindings, strict=True), plan.variant
        bound = [Bound(given, is_written, (), size) for given, (is_written, size) in pairs]
        self._kernel.enqueue(stream, plan.function, plan.geometry, variant.blocks, plan.data, bound)
        return plan

    def fit(
        self, passed: Sequence[Passed], wanted_grid: Extents | None, keywords: Keywords
    ) -> _Fit:
        """Checks the forms of the arguments, and compiles their instance if it is new."""
        declared = self._declared
        shapes.check_ranks(declared, passed)
        shapes.check_preconditions(declared, passed)
        given = shapes.infer_extents(declared, self._kernel.spell(keywords), passed)
        generic_args = generics.infer(self._loader.bundle.manifest, declared, given, passed)
        instance, variants = self._instance(generic_args, shapes.unit_axes(passed))
        shapes.check_extents(declared, instance, passed)
        grid = shapes.choose_grid(declared, instance, passed, wanted_grid)
        contract.check_device(declared, (*grid, 1, 1, 1, 0), self._kernel.device)
        return _Fit(instance, variants, grid, {})

    def _plan(self, fit: _Fit, passed: Sequence[Passed]) -> Plan:
        device = self._kernel.device
        bound = arguments.bind(fit.instance, passed, device.place)
        slots = [slot for argument in bound for slot in argument.slots]
        numbers = [int.from_bytes(slot, "little", signed=True) for slot in slots]
        variant = next(each for each in fit.variants if each.suits(numbers, device))
        geometry = variant.geometry(fit.grid)
        variant.admit(geometry, device)
        data = variant.pack(slots, numbers, fit.grid, device)
        bindings = [(each.is_written, each.size) for each in bound]
        function = variant.function_for(fit.grid, numbers)
        return Plan(device, variant, function, geometry, data, bindings)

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


def _form(argument: Passed) -> object:
    view, cut = argument.view, argument.partition
    if view is None:
        return type(argument.value)
    layout = (view.dtype, view.shape, view.strides, view.place, view.is_read_only)
    return layout, cut and (cut.tile, cut.is_prefix, cut.map_shape, cut.blocks)


def _value(argument: Passed) -> object:
    """Equality would confuse the two zeros. An object that may change matches nothing."""
    if argument.view is not None:
        return argument.view.address
    if isinstance(value := argument.value, np.generic):
        return value.tobytes()
    return repr(value) if type(value) in (int, float, bool) else object()


def _with_unit_axes(declared: Kernel, unit_axes: tuple[int, ...]) -> Kernel:
    kernel = copy(declared)
    kernel.parameters = tuple(map(copy, declared.parameters))
    for parameter, axis in zip(kernel.parameters, unit_axes, strict=True):
        parameter.unit_axis = axis
    return kernel
