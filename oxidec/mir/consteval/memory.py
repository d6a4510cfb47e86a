"""The evaluator's memory: allocations of bytes, each unwritten, plain, or part of a pointer.

A pointer is stored as its offset, and `targets` remembers which allocation it points into.
`states` alone says where pointers are, so an entry of `targets` may be stale.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

from oxidec.mir.consteval.errors import EvalError, LimitError
from oxidec.mir.instance import Instance
from oxidec.mir.layout import POINTER_BYTES
from oxidec.resolve.defs import Def
from oxidec.support.node import Node
from oxidec.typeck.ty import TraitRef, Ty

ADDRESS_MASK = (1 << 8 * POINTER_BYTES) - 1
LARGEST_ALLOCATION = 1 << 28

UNWRITTEN, PLAIN, POINTER_START, POINTER_REST = range(4)
_PLAIN_WORD = bytes([PLAIN]) * POINTER_BYTES
_POINTER_WORD = bytes([POINTER_START]) + bytes([POINTER_REST]) * (POINTER_BYTES - 1)


class VTableOf(Node):
    ty: Ty
    principal: TraitRef | None


class Allocation:
    """Also serves as the value of an aggregate, and then never changes.

    `limit` is the size while an access needs no check but that of its bounds, and otherwise -1.
    """

    __slots__ = (
        "align",
        "data",
        "guard",
        "is_final",
        "is_mutable",
        "limit",
        "origin",
        "states",
        "targets",
    )

    def __init__(self, size: int, align: int = 1) -> None:
        if size > LARGEST_ALLOCATION:
            raise LimitError("the size of a constant in bytes", LARGEST_ALLOCATION)
        self.data = bytearray(size)
        self.states = bytearray(size)
        self.targets: dict[int, Allocation] = {}
        self.align = align
        self.limit = size
        self.is_final = False
        """Set once it belongs to a finished constant. The evaluator may then only read it."""
        self.is_mutable = False
        """Whether the running program may write to it."""
        self.origin: Def | Instance | VTableOf | None = None
        """The static, function or vtable that it is."""
        self.guard: Callable[[Allocation], None] | None = None
        """Runs before each access while `limit` is -1, to refuse or to prepare it."""

    @property
    def is_dead(self) -> bool:
        return self.guard is _refuse_dead

    def kill(self) -> None:
        self.limit, self.guard = -1, _refuse_dead

    def check_access(self, offset: int, size: int) -> None:
        if offset + size <= self.limit or not size:
            return
        if self.guard is not None:
            self.guard(self)
        if offset + size > len(self.data):
            raise EvalError(
                f"memory access failed: {size} bytes at offset {offset} "
                f"lie outside an allocation of {len(self.data)} bytes"
            )

    def check_write(self, offset: int, size: int) -> None:
        if self.is_final and size:
            self.check_access(offset, size)
            raise EvalError("writing to memory that is read-only during evaluation")
        self.check_access(offset, size)

    def read_bytes(self, offset: int, size: int) -> bytearray:
        self.check_access(offset, size)
        end = offset + size
        if self.states.count(PLAIN, offset, end) != size:
            if self.states.find(UNWRITTEN, offset, end) >= 0:
                raise EvalError("reading memory that is uninitialized")
            raise EvalError("unable to turn pointer into integer")
        return self.data[offset:end]

    def write_bytes(self, offset: int, data: bytes) -> None:
        self.check_write(offset, len(data))
        self.data[offset : offset + len(data)] = data
        self.states[offset : offset + len(data)] = bytes([PLAIN]) * len(data)

    def read_unsigned(self, offset: int, size: int) -> int:
        return int.from_bytes(self.read_bytes(offset, size), "little")

    def write_unsigned(self, offset: int, size: int, value: int) -> None:
        self.write_bytes(offset, value.to_bytes(size, "little"))

    def holds_pointer(self, offset: int) -> bool:
        self.check_access(offset, POINTER_BYTES)
        return self.states[offset : offset + POINTER_BYTES] == _POINTER_WORD

    def read_pointer(self, offset: int) -> Pointer:
        if self.holds_pointer(offset):
            address = int.from_bytes(self.data[offset : offset + POINTER_BYTES], "little")
            return Pointer(self.targets[offset], address)
        return Pointer(NOWHERE, self.read_unsigned(offset, POINTER_BYTES))

    def write_pointer(self, offset: int, pointer: Pointer) -> None:
        self.check_write(offset, POINTER_BYTES)
        end = offset + POINTER_BYTES
        self.data[offset:end] = pointer.offset.to_bytes(POINTER_BYTES, "little")
        self.states[offset:end] = _PLAIN_WORD if pointer.target is NOWHERE else _POINTER_WORD
        self.targets[offset] = pointer.target

    def pointer_offsets(self, start: int = 0, end: int | None = None) -> Iterator[int]:
        offset = self.states.find(POINTER_START, start, end)
        while offset >= 0:
            yield offset
            offset = self.states.find(POINTER_START, offset + 1, end)

    def copy_from(self, offset: int, source: Allocation, start: int, size: int) -> None:
        """The two ranges may overlap."""
        if not size:
            return
        end = start + size
        if end > source.limit:
            source.check_access(start, size)
        if offset + size > self.limit or self.is_final:
            self.check_write(offset, size)
        if source.targets:
            found = source.pointer_offsets(start, end)
            self.targets.update({at - start + offset: source.targets[at] for at in found})
        self.data[offset : offset + size] = source.data[start:end]
        self.states[offset : offset + size] = source.states[start:end]

    def repeated(self, count: int) -> Allocation:
        size = len(self.data)
        whole = Allocation(size * count, self.align)
        if size:
            whole.data[:], whole.states[:] = self.data * count, self.states * count
        for at in self.pointer_offsets():
            whole.targets.update(dict.fromkeys(range(at, size * count, size), self.targets[at]))
        return whole


class Pointer:
    """Also a place. `metadata` is a length, or a pointer to a vtable, if the pointee is unsized."""

    __slots__ = ("metadata", "offset", "target")

    def __init__(self, target: Allocation, offset: int, metadata: Metadata = None) -> None:
        self.target = target
        self.offset = offset
        self.metadata = metadata

    @property
    def length(self) -> int:
        assert isinstance(self.metadata, int)
        return self.metadata

    @property
    def vtable(self) -> Pointer:
        assert isinstance(self.metadata, Pointer)
        return self.metadata

    @property
    def is_null(self) -> bool:
        return self.target is NOWHERE and self.offset == 0

    def is_aligned(self, align: int) -> bool:
        return self.offset % align == 0 and (self.target is NOWHERE or self.target.align >= align)

    def moved(self, distance: int, metadata: Metadata = None) -> Pointer:
        return Pointer(self.target, self.offset + distance & ADDRESS_MASK, metadata)


Metadata = int | Pointer | None


def _refuse_dead(allocation: Allocation) -> None:
    raise EvalError("memory access failed: the pointer is dangling, as its variable is gone")


def _refuse_address(allocation: Allocation) -> None:
    raise EvalError("memory access failed: the pointer is null, or points to no allocation")


def finished(allocation: Allocation, origin: Def | Instance | VTableOf | None = None) -> Allocation:
    allocation.is_final, allocation.origin = True, origin
    return allocation


NOWHERE = finished(Allocation(0))
"""The target of a pointer that was made from an integer."""
NOWHERE.limit, NOWHERE.guard = -1, _refuse_address


@cache
def literal_allocation(data: bytes) -> Allocation:
    allocation = Allocation(len(data))
    allocation.write_bytes(0, data)
    return finished(allocation)


@cache
def function_pointer(function: Instance) -> Pointer:
    return Pointer(finished(Allocation(0), function), 0)
