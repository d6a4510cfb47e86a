"""`DeviceBuffer`: a contiguous, typed block of one device's memory."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from math import prod
from typing import Any, Protocol, Self

import numpy as np

from oxidec.runtime import dlpack, recording
from oxidec.runtime.context import Stream, require_stream
from oxidec.runtime.device import CPU, LEGACY_STREAM
from oxidec.runtime.dtypes import DType, as_dtype, describe
from oxidec.runtime.errors import BorrowError
from oxidec.runtime.frameworks import view_of_foreign
from oxidec.runtime.shared_writes import SharedWrites
from oxidec.runtime.view import View

SIGNATURE_ALIGNMENT = 16
_NO_ORDERING = -1
_signatures: dict[tuple[str, DType], object] = {}


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...


class SupportsCudaArrayInterface(Protocol):
    @property
    def __cuda_array_interface__(self) -> Any: ...


Array = SupportsDLPack | SupportsCudaArrayInterface
"""A `DeviceBuffer`, or an array of NumPy, PyTorch, CuPy, JAX or the like."""


def signature_of(place: str, dtype: DType) -> object:
    """One object for each device and dtype, so that a launch can check both with one `is`."""
    return _signatures.setdefault((place, dtype), object())


def shape_of(shape: int | Sequence[int]) -> tuple[int, ...]:
    extents = tuple(map(operator.index, shape if isinstance(shape, Sequence) else (shape,)))
    if min(extents, default=0) < 0:
        raise ValueError(f"`shape` is {shape}, and cannot be negative")
    return extents


class DeviceBuffer:
    """Made by `from_host`, `zeroed`, `empty` or `wrap`.

    Its memory is freed when the buffer, its views and its exports are gone, and the work queued
    on it is done. Copies and exports are ordered after the stream that wrote it last,
    through any view.
    """

    __slots__ = (
        "__weakref__",
        "_address",
        "_dtype",
        "_exported_streams",
        "_last_writer",
        "_owner",
        "_shape",
        "_shared_writes",
        "_signature",
        "_size",
    )

    def __init__(
        self, stream: Stream, address: int, shape: tuple[int, ...], dtype: DType, owner: object
    ) -> None:
        self._address, self._owner = address, owner
        self._shape, self._dtype, self._size = shape, dtype, prod(shape)
        self._last_writer = stream
        self._shared_writes: SharedWrites | None = None
        self._exported_streams: dict[int, Stream] = {}
        is_ordinary = self.nbytes > 0 and address % SIGNATURE_ALIGNMENT == 0
        self._signature = signature_of(stream.context.device, dtype) if is_ordinary else None

    @classmethod
    def empty(cls, stream: Stream, shape: int | Sequence[int], dtype: Any) -> Self:
        """A buffer whose contents are unspecified."""
        element = as_dtype(dtype)
        extents = (*shape_of(shape), *element.shape)
        size = prod(extents) * element.base.itemsize
        backend = require_stream(stream).backend
        address, owner = backend.allocate(size) if size else (0, ())
        return cls(stream, address, extents, element.base, owner)

    @classmethod
    def zeroed(cls, stream: Stream, shape: int | Sequence[int], dtype: Any) -> Self:
        buffer = cls.empty(stream, shape, dtype)
        buffer.zero(stream)
        return buffer

    @classmethod
    def from_host(cls, stream: Stream, array: Any) -> Self:
        """Copies an array, keeping its shape and dtype, and waits for the copy."""
        host = np.asarray(array)
        if not host.dtype.isnative:
            host = host.astype(host.dtype.newbyteorder("="))
        buffer = cls.empty(stream, host.shape, host.dtype)
        buffer.copy_from_host(stream, host)
        return buffer

    @classmethod
    def wrap(cls, stream: Stream, array: Array) -> Self:
        """Shares the memory of another library's contiguous, writable array."""
        view = view_of(array, "array")
        place = require_stream(stream, view.place).context.device
        if not view.is_contiguous or view.is_read_only:
            raise ValueError("`array` must be contiguous and writable")
        if view.stream is not None:
            stream.backend.order(stream.handle, view.stream)
        owner = view.owner if place == CPU else _Borrowed(stream, view.owner)
        return cls(stream, view.address, view.shape, view.dtype, owner)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> DType:
        return self._dtype

    @property
    def size(self) -> int:
        return self._size

    @property
    def nbytes(self) -> int:
        return self._size * self._dtype.itemsize

    @property
    def device(self) -> str:
        return self._last_writer.context.device

    @property
    def stream(self) -> Stream:
        """The stream that wrote it last, or on which it was made."""
        return self._last_writer

    @property
    def address(self) -> int:
        return self.as_view().address

    def __len__(self) -> int:
        return self._shape[0] if self._shape else 1

    def to_host(self, stream: Stream | None = None) -> np.ndarray[Any, Any]:
        """Copies it to a new NumPy array, and waits. Raises `KernelPanic` if a kernel did."""
        host = np.empty(self._shape, self._dtype)
        self.copy_to_host(self._last_writer if stream is None else stream, host)
        return host

    def copy_to_host(self, stream: Stream, out: np.ndarray[Any, Any], *, wait: bool = True) -> None:
        """Without `wait`, `out` holds the data once the stream has got that far."""
        self._require_alike("out", out)
        if not (out.flags.c_contiguous and out.flags.writeable):
            raise ValueError("`out` must be contiguous and writable")
        self._transfer(stream, out.ctypes.data, self._address_on(stream), out, wait)

    def copy_from_host(
        self, stream: Stream, array: np.ndarray[Any, Any], *, wait: bool = True
    ) -> None:
        """Overwrites it with an array of its dtype and size. Without `wait`, leave the array
        alone until the stream has got that far."""
        host = np.ascontiguousarray(array)
        self._require_alike("array", host)
        self._transfer(stream, self._address_on(stream), host.ctypes.data, host, wait)

    def copy_from(self, stream: Stream, source: DeviceBuffer) -> None:
        """Queues a copy from a buffer of its device, dtype and size."""
        if not isinstance(source, DeviceBuffer):
            raise TypeError(
                f"`source` takes a DeviceBuffer, not a {type(source).__name__}; use "
                "`copy_from_host`, or `DeviceBuffer.wrap` it"
            )
        self._require_alike("source", source)
        destination, origin = self._address_on(stream), source._address_on(stream)
        if abs(destination - origin) < self.nbytes:
            raise BorrowError(
                "E0502: `source` overlaps the buffer that it is copied to; copy through another"
            )
        self._copy(stream, destination, origin, source._owner)

    def zero(self, stream: Stream) -> None:
        address, size = self._address_on(stream), self.nbytes
        self._submit(stream, lambda on: on.backend.zero(address, size, on.handle), address, None)

    def view(self, dtype: Any) -> DeviceBuffer:
        """The same memory, as a flat run of another element type."""
        element = as_dtype(dtype)
        if not element.itemsize or self.nbytes % element.itemsize:
            raise ValueError(f"{self.nbytes} bytes are not a whole number of {describe(element)}")
        shape = (self.nbytes // element.itemsize, *element.shape)
        return self._part(self.address, shape, element.base)

    def __getitem__(self, rows: slice) -> DeviceBuffer:
        """The same memory, from one position on the first axis to another."""
        if not isinstance(rows, slice) or rows.step not in (None, 1) or not self._shape:
            raise TypeError(
                "a DeviceBuffer takes only `[start:stop]`; `to_host()` gives its values"
            )
        chosen, rest = range(len(self))[rows], self._shape[1:]
        address = self.address + chosen.start * prod(rest) * self._dtype.itemsize
        return self._part(address, (len(chosen), *rest), self._dtype)

    def _part(self, address: int, shape: tuple[int, ...], dtype: DType) -> DeviceBuffer:
        if self._shared_writes is None:
            self._shared_writes = SharedWrites()
            self.note_write(self._last_writer)
        part = DeviceBuffer(self._last_writer, address, shape, dtype, self._owner)
        part._shared_writes = self._shared_writes
        return part

    def free(self) -> None:
        """Gives up the memory now. Any later use of this buffer is a `ValueError`."""
        self._signature = self._owner = None

    def as_view(self, name: str = "the buffer") -> View:
        owner = self._owner
        if owner is None:
            raise ValueError(f"{name} was freed; make a new DeviceBuffer, or call `free()` later")
        return View(self.device, self._address, self._dtype, self._shape, None, owner)

    def note_write(self, stream: Stream) -> None:
        self._last_writer = stream
        if self._shared_writes is not None:
            self._shared_writes.note(stream, self._address, self._address + self.nbytes)

    def writers_besides(self, stream: Stream) -> list[Stream]:
        """The streams that work on `stream` must wait for, to see all that was written here."""
        writers = [self._last_writer]
        if self._shared_writes is not None:
            writers = self._shared_writes.writers(self._address, self._address + self.nbytes)
        return [writer for writer in writers if writer.handle != stream.handle]

    def order_before(self, stream: Stream) -> None:
        for writer in self.writers_besides(stream):
            stream.join(writer)

    def _address_on(self, stream: Stream) -> int:
        self.order_before(require_stream(stream, self.device))
        return self.address

    def _transfer(
        self, stream: Stream, destination: int, source: int, host: object, wait: bool
    ) -> None:
        if wait:
            recording.refuse_while_recording("a copy without `wait=False`")
        self._copy(stream, destination, source, host)
        if wait:
            stream.synchronize()
        elif recording.current() is None:
            stream.backend.retain(stream.handle, host)

    def _copy(self, stream: Stream, destination: int, source: int, other_owner: object) -> None:
        def issue(on: Stream) -> None:
            on.backend.copy(destination, source, self.nbytes, on.handle)

        self._submit(stream, issue, destination, other_owner)

    def _submit(
        self, stream: Stream, issue: Callable[[Stream], None], destination: int, other_owner: object
    ) -> None:
        if self.nbytes:
            owners, writes = (self._owner, other_owner), [(destination, self.nbytes)]
            note = self.note_write if destination == self._address else lambda _: None
            recording.submit(recording.Operation(issue, stream, owners, writes, note))

    def _require_alike(self, name: str, other: DeviceBuffer | np.ndarray[Any, Any]) -> None:
        if other.dtype != self._dtype:
            raise TypeError(f"`{name}` holds {describe(other.dtype)}, not {describe(self._dtype)}")
        if other.size != self._size:
            raise ValueError(f"`{name}` has {other.size} elements, not {self._size}")

    def __dlpack_device__(self) -> tuple[int, int]:
        return dlpack.device_of(self.device)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            if tuple(dl_device) != dlpack.device_of(CPU) or copy is False:
                raise BufferError(
                    f"a DeviceBuffer on {self.device} is exported there, or copied to the CPU"
                )
            return dlpack.export(view_of(self.to_host(), "array"), max_version, is_copy=True)
        source, consumer = self, self._last_writer
        if stream != _NO_ORDERING:
            consumer = Stream(consumer.context, stream or 0)
        if copy:
            recording.refuse_while_recording("an export with `copy=True`")
            source = DeviceBuffer.empty(consumer, self._shape, self._dtype)
            source.copy_from(consumer, self)
        elif stream != _NO_ORDERING:
            self.order_before(consumer)
        return dlpack.export(source.as_view(), max_version, is_copy=bool(copy))

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self.device == CPU:
            raise AttributeError("a DeviceBuffer on the CPU has no CUDA array interface")
        self.order_before(stream := self._last_writer)
        # A consumer may use the stream for as long as this buffer lives.
        self._exported_streams.setdefault(stream.handle, stream)
        dtype = self._dtype
        if dtype.kind == "f" and dtype.itemsize == 1:  # There is no typestr `f1`.
            dtype = np.dtype("V1")
        return {
            "version": 3,
            "data": (self.address if self.nbytes else 0, False),
            "shape": self._shape,
            "strides": None,
            "typestr": dtype.str,
            "descr": _descr(dtype),
            "stream": stream.handle or LEGACY_STREAM,
        }

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray[Any, Any]:
        if self.device != CPU:
            raise TypeError(f"this DeviceBuffer is on {self.device}; copy it with `to_host()`")
        shared = dlpack.as_numpy(self.as_view(), f"|V{self._dtype.itemsize}").view(self._dtype)
        return shared.astype(self._dtype if dtype is None else dtype, copy=bool(copy))

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a DeviceBuffer cannot be pickled or copied; send its `to_host()` instead")

    def __repr__(self) -> str:
        state = ", freed" if self._owner is None else ""
        return f"<DeviceBuffer of {self._dtype}, shape {self._shape}, on {self.device}{state}>"


def _descr(dtype: DType) -> object:
    """Rust reorders a struct's fields and overlaps an enum's, and a `descr` can say neither."""
    try:
        return dtype.descr
    except ValueError:
        return [("", dtype.str)]


class _Borrowed:
    """Another library's GPU memory, handed back only when no stream can still be using it."""

    def __init__(self, stream: Stream, owner: object) -> None:
        self._backend, self._owner = stream.backend, owner

    def __del__(self) -> None:
        self._backend.drain()


def view_of(array: object, name: str) -> View:
    """Looks at any array that was passed for the named parameter."""
    if isinstance(array, DeviceBuffer):
        return array.as_view(f"`{name}`")
    return view_of_foreign(array, name)
