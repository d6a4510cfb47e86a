"""Chooses, at each launch, between a kernel's general entry and its fast one.

The choice is made from the packed parameters, below every other launch path, so no path can reach
a fast entry without its promises having been tested. `OXIDEC_ENTRY=general` never takes one, and
`OXIDEC_ENTRY=fast` takes it whenever that is right, however small the launch, on the CPU too.
"""

from __future__ import annotations

import ctypes
import os
from collections.abc import Sequence
from typing import Any

from oxidec.bundle.manifest import FAST, FAST_LIMIT, Entry, Instance, Kernel
from oxidec.runtime.arguments import slot_shapes
from oxidec.runtime.config import Geometry
from oxidec.runtime.contract import check_requires
from oxidec.runtime.device import Code, Extent, Function
from oxidec.runtime.errors import LaunchError

_WORDS: dict[int, Any] = {
    1: ctypes.c_uint8,
    2: ctypes.c_uint16,
    4: ctypes.c_uint32,
    8: ctypes.c_uint64,
}
_REMEMBERED = 256


def forced_entry() -> str:
    forced = os.environ.get("OXIDEC_ENTRY", "")
    if forced not in ("", "general", FAST):
        raise ValueError(f"OXIDEC_ENTRY is `general` or `{FAST}`, not `{forced}`")
    return forced


def load_function(code: Code, kernel: Kernel, instance: Instance, entry: Entry) -> Function:
    """`entry` is the general one."""
    general, forced = code.function(kernel, entry), forced_entry()
    fast = [e for e in instance.entries if e.variant == FAST and e.target == entry.target]
    # What fits on a device at once was judged of the general entry.
    if not fast or forced == "general" or kernel.is_cooperative or kernel.cluster:
        return general
    properties = dict(fast[0].properties or {})
    if forced:
        properties.update(least_threads=0, least_width=0)
    return Chooser(kernel, instance, general, code.function(kernel, fast[0]), properties)


class Chooser(Function):
    def __init__(
        self,
        kernel: Kernel,
        instance: Instance,
        general: Function,
        fast: Function,
        properties: dict[str, int],
    ) -> None:
        self.general, self.fast = general, fast
        self.max_threads = general.max_threads
        self.static_shared_bytes = general.static_shared_bytes
        self._kernel = kernel
        self._lanes, self._domain = properties["lanes"], properties["domain"]
        self.least_threads = properties["least_threads"]
        self._least_width = properties.get("least_width", 0)
        self._verdicts: dict[tuple[int, ...], bool] = {}

        readers: list[Any] = []
        forbidden: dict[int, int] = {}
        self._sizes: dict[str, tuple[int, Any]] = {}
        for parameter, argument in zip(kernel.parameters, instance.arguments, strict=True):
            own = [_WORDS.get(size) for size, _ in slot_shapes(parameter, argument)]
            is_slice = parameter.kind.endswith("slice")
            position = len(readers) + is_slice
            readers += [word and word.from_address for word in own]
            if is_slice:
                forbidden[position] = -FAST_LIMIT
            if own and readers[position] and kernel.contract and kernel.contract.requires:
                self._sizes[parameter.name] = position, readers[position]
        for position in range(len(readers)):
            if multiple := properties.get(f"multiple.{position}"):
                forbidden[position] = forbidden.get(position, 0) | multiple - 1
        self._forbidden = [(n, readers[n], bits) for n, bits in forbidden.items()]
        """Each with the bits that it must not have."""
        self._pointers = ctypes.c_uint64 * len(readers)
        self._extended = ctypes.c_uint64 * (len(readers) + 2)

    def __getattr__(self, name: str) -> Any:
        """Questions about the compiled code are answered by the general entry."""
        return getattr(self.general, name)

    def admit(self, geometry: Geometry) -> None:
        self.general.admit(geometry)
        self.fast.admit(geometry)

    def launch(
        self, geometry: Geometry, stream: Any, parameters: int, extents: Sequence[Extent] = ()
    ) -> None:
        gx, gy, gz, bx, by, bz, shared = geometry
        lanes = self._lanes
        if (
            gx * gy * gz * bx * by * bz < self.least_threads
            or not self._suits(geometry)
            or not self._are_promised(pointers := self._pointers.from_address(parameters)[:])
        ):
            self.general.launch(geometry, stream, parameters, extents)
        elif lanes == 1:
            self.fast.launch(geometry, stream, parameters, extents)
        else:
            # The last word is the grid's true width, and the one before points to it.
            extended = self._extended(*pointers, 0, gx)
            address = ctypes.addressof(extended)
            extended[-2] = address + 8 * (len(pointers) + 1)
            self.fast.launch(
                (-(-gx // lanes), gy, gz, bx, by, bz, shared), stream, address, extents
            )

    def _suits(self, geometry: Geometry) -> bool:
        gx, gy, gz, bx, by, bz, _ = geometry
        rank = 3 if gz * bz > 1 else 2 if gy * by > 1 else 1
        # In a grid of few columns, rounding them up would leave most merged threads idle.
        is_wide = not self.least_threads or gx % self._lanes == 0 or gx > 4 * self._lanes
        return (
            is_wide
            and rank <= self._domain
            and bx % self._lanes == 0
            and self._least_width <= gx * bx <= FAST_LIMIT
            and bx * by * bz <= self.fast.max_threads
        )

    def _are_promised(self, pointers: list[int]) -> bool:
        for position, read, bits in self._forbidden:
            if read(pointers[position]).value & bits:
                return False
        if not self._sizes:
            return True
        sizes = tuple([read(pointers[position]).value for position, read in self._sizes.values()])
        if (verdict := self._verdicts.get(sizes)) is None:
            if len(self._verdicts) >= _REMEMBERED:
                self._verdicts.clear()
            verdict = self._verdicts[sizes] = self._meets_contract(sizes)
        return verdict

    def _meets_contract(self, sizes: tuple[int, ...]) -> bool:
        """A raw launch is not held to `requires`, but then it gets the general entry."""
        try:
            check_requires(self._kernel, dict(zip(self._sizes, sizes, strict=True)))
        except LaunchError:
            return False
        return True
