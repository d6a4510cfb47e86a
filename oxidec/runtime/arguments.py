"""A launch's arguments, checked against one instance's signature and turned into `.param`s.

This is where the borrow check of a launch happens. The compiler marks slices `noalias` on the
strength of it, so it holds for `module.unsafe` too. Raw pointers are not borrows, and may overlap.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from math import prod

import numpy as np

from oxidec.bundle import layout as rust
from oxidec.bundle.manifest import Argument, Instance, Kernel, Parameter
from oxidec.runtime.buffer import view_of
from oxidec.runtime.config import Partition, RowWidth
from oxidec.runtime.device import Extent
from oxidec.runtime.dtypes import describe, dtype_of
from oxidec.runtime.errors import BorrowError
from oxidec.runtime.values import encode
from oxidec.runtime.view import View
from oxidec.support.node import Node

_ADDRESS = rust.Scalar("usize")
_WIDTH = rust.Scalar("u32")


class Passed(Node):
    """What the caller gave for a parameter, before an instance is chosen."""

    parameter: Parameter
    value: object
    view: View | None = None
    row_width: int | None = None
    partition: Partition | None = None


class Bound(Node):
    """An argument that fits its parameter."""

    passed: Passed
    is_written: bool
    slots: tuple[bytes, ...]
    size: int = 0
    """What `requires` sees: a slice's length, or a scalar's value."""


def is_written(parameter: Parameter, argument: Argument) -> bool:
    return argument.may_write or parameter.kind in ("mut_slice", "disjoint_slice")


def slot_shapes(parameter: Parameter, argument: Argument) -> list[tuple[int, int]]:
    """The size and alignment of each `.param` that a parameter becomes."""
    if parameter.kind == "pointer":
        return [(8, 8)]
    if parameter.kind == "tensor":
        return [(8, 8)] * (1 + 2 * len(parameter.extents))
    if parameter.kind != "value":
        return [(8, 8), (8, 8)] + [(4, 4)] * parameter.has_row_width
    assert argument.layout is not None
    size = rust.size_of(argument.layout)
    return [(size, rust.align_of(argument.layout))] if size else []


def look_at(kernel: Kernel, values: Sequence[object]) -> list[Passed]:
    if len(values) != len(kernel.parameters):
        names = ", ".join(parameter.name for parameter in kernel.parameters)
        raise TypeError(f"`{kernel.name}` takes ({names}), but got {len(values)} arguments")
    return [_look_at(p, value) for p, value in zip(kernel.parameters, values, strict=True)]


def _look_at(parameter: Parameter, value: object) -> Passed:
    if parameter.kind == "value":
        return Passed(parameter, value)
    if parameter.kind == "pointer" and (value is None or isinstance(value, int | np.integer)):
        return Passed(parameter, 0 if value is None else value)
    if isinstance(value, Partition):
        if not parameter.is_partition:
            raise TypeError(f"`{parameter.name}` is `{parameter.rust}`, and takes no partition")
        return Passed(parameter, value.array, view_of(value.array, parameter.name), None, value)
    if parameter.has_row_width and isinstance(value, RowWidth):
        return Passed(parameter, value.array, view_of(value.array, parameter.name), value.width)
    return Passed(parameter, value, view_of(value, parameter.name))


def bind(instance: Instance, passed: Sequence[Passed], place: str) -> list[Bound]:
    bound = [_bind(p, a, place) for p, a in zip(passed, instance.arguments, strict=True)]
    _check_borrows(bound)
    return bound


def extents_of(bound: Sequence[Bound]) -> list[Extent]:
    """The memory that each slice and pointer may reach."""
    extents = []
    for argument in bound:
        parameter, view = argument.passed.parameter, argument.passed.view
        if view is not None:
            is_bounded = view.is_contiguous or parameter.kind == "tensor"
            start, size = view.byte_range if is_bounded else (view.address, -1)
            extents.append((parameter.name, start, size))
        elif parameter.kind == "pointer":
            extents.append((parameter.name, argument.size, -1))
    return extents


def _bind(passed: Passed, argument: Argument, place: str) -> Bound:
    parameter, view, layout = passed.parameter, passed.view, argument.layout
    if view is None:
        value_layout = layout if parameter.kind == "value" and layout else _ADDRESS
        data = encode(value_layout, passed.value, parameter.name)
        size = int.from_bytes(data, "little") if len(data) <= 16 else 0
        return Bound(passed, False, (data,) if data else (), size)

    written = is_written(parameter, argument)
    _check_access(parameter, view, place, written)
    if layout is not None and not (parameter.kind == "pointer" and _is_untyped(layout)):
        _check_elements(parameter, view, layout)
    if parameter.kind == "pointer":
        return Bound(passed, written, (_word(view.address),))

    if parameter.kind == "tensor":
        numbers = (*view.shape, *element_strides(parameter, view))
        return Bound(passed, written, (_word(view.address), *[_word(n % 2**64) for n in numbers]))

    assert layout is not None
    length = view.size // prod(dtype_of(layout).shape)
    # A Rust slice is never null or misaligned, even when it is empty.
    is_empty = view.size * view.dtype.itemsize == 0
    slots = [_word(rust.align_of(layout) if is_empty else view.address), _word(length)]
    if parameter.has_row_width:
        slots.append(_row_width(passed, view, layout))
    return Bound(passed, written, tuple(slots), length)


def element_strides(parameter: Parameter, view: View) -> tuple[int, ...]:
    """An axis with one element is given the stride that it would have in row-major order."""
    strides, next_stride, size = [], 1, view.dtype.itemsize
    for axis, extent in reversed(list(enumerate(view.shape))):
        if view.strides is not None and extent > 1:
            next_stride, rest = divmod(view.strides[axis], size)
            if rest:
                raise ValueError(
                    f"`{parameter.name}` has strides of {view.strides} bytes, which are not whole "
                    f"elements of {size}"
                )
        strides.append(next_stride)
        next_stride *= max(extent, 1)
    return tuple(reversed(strides))


def _word(value: int) -> bytes:
    return value.to_bytes(8, "little")


def _is_untyped(pointee: rust.Layout) -> bool:
    """Whether a pointer to this is Rust's way to say "any memory"."""
    return rust.size_of(pointee) == 0 or rust.rust_name(pointee).endswith("c_void")


def _check_access(parameter: Parameter, view: View, place: str, written: bool) -> None:
    name = parameter.name
    if view.place not in (None, place):
        raise ValueError(
            f"`{name}` is on {view.place}, but the launch is on the device {place}; copy it there "
            "first, as with `DeviceBuffer.from_host`"
        )
    if parameter.kind.endswith("slice") and not view.is_contiguous:
        raise ValueError(
            f"`{name}` is `{parameter.rust}` and takes a contiguous array, but this one has the "
            f"shape {view.shape} and strides of {view.strides} bytes; pass a contiguous copy"
        )
    if written and view.is_read_only:
        raise ValueError(f"`{name}` is read-only, but the kernel may write it")


def _check_elements(parameter: Parameter, view: View, layout: rust.Layout) -> None:
    name, wanted = parameter.name, dtype_of(layout)
    if view.dtype != wanted.base:
        expected = describe(wanted.base)
        if isinstance(layout, rust.Struct | rust.Enum) and layout.name:
            expected = f"{layout.name}.dtype"
        raise TypeError(
            f"`{name}` is `{parameter.rust}` and takes an array of {expected}, "
            f"not of {describe(view.dtype)}"
        )
    if view.size % prod(wanted.shape):
        whole = rust.rust_name(layout)
        raise ValueError(f"`{name}` has {view.size} values, which is no whole number of `{whole}`")
    if view.size and view.address % (alignment := rust.align_of(layout)):
        raise ValueError(
            f"`{name}` is at {view.address:#x}, but `{rust.rust_name(layout)}` must be aligned to "
            f"{alignment} bytes"
        )


def _row_width(passed: Passed, view: View, layout: rust.Layout) -> bytes:
    name, width = passed.parameter.name, passed.row_width
    if width is None:
        if len(view.shape) != 2 + len(dtype_of(layout).shape):
            raise TypeError(
                f"`{name}` needs a row width: pass a two-dimensional array, or "
                f"`RowWidth({name}, width)`"
            )
        width = view.shape[1]
    return encode(_WIDTH, width, f"{name}.width")


def _check_borrows(bound: Sequence[Bound]) -> None:
    borrows = [
        (argument, view.byte_range[0], sum(view.byte_range))
        for argument in bound
        if (view := argument.passed.view) and argument.passed.parameter.kind != "pointer"
    ]
    for (first, start, end), (second, other_start, other_end) in combinations(borrows, 2):
        shared = min(end, other_end) - max(start, other_start)
        if shared > 0 and (first.is_written or second.is_written):
            raise _conflicting_borrows(first, second, shared)


def _conflicting_borrows(first: Bound, second: Bound, shared: int) -> BorrowError:
    writer, other = (first, second) if first.is_written else (second, first)
    written, overlapped = writer.passed.parameter.name, other.passed.parameter.name
    if other.is_written:
        conflict = f"E0499: `{written}` and `{overlapped}` are both borrowed as mutable"
    else:
        conflict = f"E0502: `{written}` is borrowed as mutable and `{overlapped}` as immutable"
    return BorrowError(
        f"{conflict}, but they overlap by {shared} bytes; an array that a kernel may write must "
        "share no memory with its other arguments"
    )
