"""The memory in which a launch's `.param`s are laid out, with the pointers that CUDA wants."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Sequence

_ALIGNMENT = 256


class ParameterBlock:
    __slots__ = ("_pointers", "address", "data")

    def __init__(self, offsets: Sequence[int], size: int) -> None:
        storage = ctypes.create_string_buffer(size + _ALIGNMENT)
        skipped = -ctypes.addressof(storage) % _ALIGNMENT
        start = ctypes.addressof(storage) + skipped
        self.data = memoryview(storage).cast("B")[skipped:]
        self._pointers = (ctypes.c_uint64 * (len(offsets) + 1))(*(start + o for o in offsets))
        self.address = ctypes.addressof(self._pointers)


class BlockPool:
    """Blocks for one entry. The driver reads a block with the GIL released, so each launch takes
    one from `idle` and puts it back; `pop` and `append` need no lock."""

    def __init__(self, slots: Sequence[tuple[int, int]]) -> None:
        """`slots` has the size and alignment of each `.param`."""
        self.offsets: list[int] = []
        self.size = 0
        for size, alignment in slots:
            self.offsets.append(self.size + -self.size % alignment)
            self.size = self.offsets[-1] + size
        self.idle: list[ParameterBlock] = []

    def pack(self, slots: Iterable[bytes]) -> bytes:
        data = bytearray(self.size)
        for offset, slot in zip(self.offsets, slots, strict=True):
            data[offset : offset + len(slot)] = slot
        return bytes(data)

    def take(self) -> ParameterBlock:
        try:
            return self.idle.pop()
        except IndexError:
            return ParameterBlock(self.offsets, self.size)
