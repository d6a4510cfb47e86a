"""What the runtime knows of an array, whichever library it came from."""

from __future__ import annotations

from math import prod

from oxidec.runtime.dtypes import DType
from oxidec.support.node import Node


class View(Node):
    place: str | None
    """The device that holds it; `None` for an empty array whose GPU cannot be told."""
    address: int
    dtype: DType
    shape: tuple[int, ...]
    strides: tuple[int, ...] | None
    """In bytes; `None` if the array is known to be in row-major order with no gaps."""
    owner: object
    """Keeps the memory alive."""
    is_read_only: bool = False
    stream: int | None = None
    """The stream on which its library queues work."""
    needs_retention: bool = False
    """Whether its memory could be reused under a running kernel once the owner is gone."""
    stream_owner: object = None
    """Keeps `stream` valid, if its library destroys streams."""

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def is_contiguous(self) -> bool:
        if self.strides is None or 0 in self.shape:
            return True
        expected = self.dtype.itemsize
        for extent, stride in zip(reversed(self.shape), reversed(self.strides), strict=True):
            if extent != 1 and stride != expected:
                return False
            expected *= extent
        return True

    @property
    def byte_range(self) -> tuple[int, int]:
        """The lowest address of any element, and the bytes from there to the end of the highest."""
        if self.strides is None or not self.size:
            return self.address, self.size * self.dtype.itemsize
        reaches = [(n - 1) * stride for n, stride in zip(self.shape, self.strides, strict=True)]
        below = sum(reach for reach in reaches if reach < 0)
        return self.address + below, sum(map(abs, reaches)) + self.dtype.itemsize
