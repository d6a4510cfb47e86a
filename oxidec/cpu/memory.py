"""The memory that a launch needs besides its arguments. Pages cost nothing until touched."""

from __future__ import annotations

import ctypes
import mmap
import sys
from typing import TypeVar

from oxidec.cpu.native.language import Struct

S = TypeVar("S", bound=Struct)

_MAP_NORESERVE = 0x4000 if sys.platform == "linux" else 0
_SPARE_MAPPINGS = 64
_LARGEST_SPARE = 256 * 1024 * 1024
_spares: dict[int, list[mmap.mmap]] = {}


class Arena:
    """Owns memory until it is released."""

    def __init__(self) -> None:
        self._owned: list[object] = []
        self._borrowed: list[mmap.mmap] = []

    def structs(self, kind: type[S], count: int = 1) -> S:
        return kind(self.zeroed(kind.SIZE * count))

    def zeroed(self, size: int) -> int:
        if size > 16 * mmap.PAGESIZE:
            self._owned.append(mapping := _map(size))
            return _address_of(mapping)
        self._owned.append(words := (ctypes.c_int64 * (size // 8 + 1))())
        return ctypes.addressof(words)

    def scratch(self, size: int) -> int:
        """Page-aligned, and holding whatever an earlier launch left, which saves the faults."""
        size = 1 << max(size, mmap.PAGESIZE).bit_length()
        try:
            mapping = _spares[size].pop()
        except LookupError:
            mapping = _map(size)
        self._borrowed.append(mapping)
        return _address_of(mapping)

    def release(self) -> None:
        for mapping in self._borrowed:
            spares = _spares.setdefault(len(mapping), [])
            if len(spares) < _SPARE_MAPPINGS and len(mapping) <= _LARGEST_SPARE:
                spares.append(mapping)
        self._owned, self._borrowed = [], []


def _map(size: int) -> mmap.mmap:
    try:
        return mmap.mmap(-1, size, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _MAP_NORESERVE)
    except (OSError, OverflowError):
        raise MemoryError(f"the CPU device cannot get {size:,} bytes for this launch") from None


def _address_of(mapping: mmap.mmap) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(mapping))
