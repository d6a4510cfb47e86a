"""The entries of one instance of a tile kernel, and what each needs of a launch."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from math import prod

from oxidec.bundle.manifest import Entry, Instance, Kernel, Quantity, TensorMap
from oxidec.runtime import contract
from oxidec.runtime.arguments import slot_shapes
from oxidec.runtime.config import Dim3, Geometry
from oxidec.runtime.device import Code, Device, Function
from oxidec.runtime.parameter_block import BlockPool

_RELATIONS: dict[str, Callable[[int, int], bool]] = {
    "equals": operator.eq,
    "multiple_of": lambda number, divisor: number % divisor == 0,
    "at_least": operator.ge,
    "at_most": operator.le,
}
_GRID_SLOTS = [(4, 4)] * 3
_MAP_SLOT = (128, 64)
_REMEMBERED_MAPS = 1024
_LEAST_PAIRED_BYTES = 40 * 2**20
"""Operands that stay in L2 are read faster by blocks that do not wait for each other."""


class Variant:
    def __init__(self, kernel: Kernel, instance: Instance, code: Code, entry: Entry) -> None:
        assert entry.tile is not None
        self._kernel, self._code, self._entry, self._launch = kernel, code, entry, entry.tile
        self._is_admitted = False
        pairs = zip(kernel.parameters, instance.arguments, strict=True)
        slots = [slot for pair in pairs for slot in slot_shapes(*pair)]
        self.blocks = BlockPool([*slots, *_GRID_SLOTS, *[_MAP_SLOT] * len(entry.tile.tensor_maps)])

    @cached_property
    def function(self) -> Function:
        return self._code.function(self._kernel, self._entry)

    def suits(self, numbers: Sequence[int], device: Device) -> bool:
        """`numbers` has each `.param` as a signed integer."""
        launch = self._launch
        if launch.conditions and launch.shared_bytes > device.limits.shared_bytes:
            return False
        return all(_RELATIONS[c.relation](numbers[c.position], c.value) for c in launch.conditions)

    def function_for(self, grid: Dim3, numbers: Sequence[int]) -> Function:
        axis, maps = self._launch.paired_axis, self._launch.tensor_maps
        if axis is None or grid[0] % 2 or grid[axis] % 2:
            return self.function
        size = sum(each.element_bytes * prod(_evaluate(each.extents, numbers)) for each in maps)
        return self.function.in_pairs() if size >= _LEAST_PAIRED_BYTES else self.function

    def geometry(self, grid: Dim3) -> Geometry:
        launch, (x, y, z) = self._launch, grid
        return -(-x // launch.merged_blocks), y, z, launch.threads, 1, 1, launch.shared_bytes

    def admit(self, geometry: Geometry, device: Device) -> None:
        """Only the grid differs between its launches, so once is enough."""
        if not self._is_admitted:
            contract.check_function(self._kernel, self.function, geometry, device, is_proof=False)
            self._is_admitted = True

    def pack(
        self, slots: Sequence[bytes], numbers: Sequence[int], grid: Dim3, device: Device
    ) -> bytes:
        maps = [_tensor_map(device, wanted, numbers) for wanted in self._launch.tensor_maps]
        return self.blocks.pack([*slots, *[extent.to_bytes(4, "little") for extent in grid], *maps])


def _evaluate(quantities: Sequence[Quantity], numbers: Sequence[int]) -> tuple[int, ...]:
    return tuple(q.scale * (1 if q.position is None else numbers[q.position]) for q in quantities)


def _tensor_map(device: Device, wanted: TensorMap, numbers: Sequence[int]) -> bytes:
    shape, strides = (_evaluate(each[::-1], numbers) for each in (wanted.extents, wanted.strides))
    return _encode(device, wanted, numbers[wanted.address], shape, strides)


@lru_cache(_REMEMBERED_MAPS)
def _encode(
    device: Device,
    wanted: TensorMap,
    address: int,
    shape: tuple[int, ...],
    strides: tuple[int, ...],
) -> bytes:
    from oxidec.runtime.cuda.device import CudaDevice
    from oxidec.runtime.cuda.driver import encode_tensor_map

    assert isinstance(device, CudaDevice)
    size, box = wanted.element_bytes, wanted.box[::-1]
    description = (f"UINT{8 * size}", address, shape, (*strides, size), box, wanted.swizzle_bytes)
    data: bytes = device.context.run(encode_tensor_map, *description, False)
    return data
