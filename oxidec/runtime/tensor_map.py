"""Tensor maps: the `TmaDescriptor`s that Hopper's bulk copies take."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from math import prod

import numpy as np

from oxidec.runtime.buffer import Array, DeviceBuffer, view_of
from oxidec.runtime.context import Stream, require_stream
from oxidec.runtime.dtypes import scalar_name
from oxidec.runtime.errors import DeviceError
from oxidec.runtime.view import View

_ALIGNMENT = 16
_GREATEST_RANK = 5
_GREATEST_BOX = 256
_SWIZZLES = (0, 32, 64, 128)
_FLOAT_TYPES = {"f16": "FLOAT16", "bf16": "BFLOAT16", "f32": "FLOAT32", "f64": "FLOAT64"}


def tensor_map(
    stream: Stream, array: Array, box: Sequence[int], *, swizzle: int = 0, fill_nan: bool = False
) -> DeviceBuffer:
    """Describes `array` for copies of `box` elements, as a buffer for a `*const TmaDescriptor`.

    `box` is in the array's own order, outermost axis first, though a kernel's coordinates are
    innermost first. `swizzle` is 0, 32, 64 or 128 bytes. Elements outside the array read as zero,
    or as NaN with `fill_nan`. The result keeps the array alive.
    """
    view = view_of(array, "array")
    context = require_stream(stream, view.place).context
    extents = tuple(map(operator.index, box))
    strides = _check(view, extents, swizzle)
    float_type = _FLOAT_TYPES.get(scalar_name(view.dtype) or "")
    if fill_nan and not float_type:
        raise ValueError(f"`fill_nan` needs floats of 16 bits or more, not {view.dtype}")
    if (context.compute_capability() or (0, 0)) < (9, 0):
        raise DeviceError(f"a tensor map needs compute capability 9.0; {context.device} has less")

    from oxidec.runtime.cuda.device import CudaDevice
    from oxidec.runtime.cuda.driver import encode_tensor_map

    assert isinstance(context.backend, CudaDevice)
    data_type = float_type or f"UINT{8 * view.dtype.itemsize}"
    description = (data_type, view.address, view.shape, strides, extents, swizzle, fill_nan)
    data = context.backend.context.run(encode_tensor_map, *description)
    if view.stream is not None:
        context.backend.order(stream.handle, view.stream)
    stored = DeviceBuffer.from_host(stream, np.frombuffer(data, f"V{len(data)}"))
    return DeviceBuffer(stream, stored.address, stored.shape, stored.dtype, (stored, view.owner))


def _check(view: View, box: tuple[int, ...], swizzle: int) -> tuple[int, ...]:
    """Returns the strides in bytes. The driver would only say "invalid value" to all of these."""
    rank, element = len(view.shape), view.dtype.itemsize
    if not 1 <= rank <= _GREATEST_RANK or 0 in view.shape or element not in (1, 2, 4, 8):
        raise ValueError(f"`array` must hold numbers on 1 to 5 axes, but has shape {view.shape}")
    strides = view.strides or tuple(element * prod(view.shape[i + 1 :]) for i in range(rank))
    is_aligned = all(n >= 0 and n % _ALIGNMENT == 0 for n in (view.address, *strides[:-1]))
    if strides[-1] != element or not is_aligned:
        raise ValueError(
            f"`array` needs contiguous rows that each start at a multiple of {_ALIGNMENT} bytes, "
            f"but is at {view.address:#x} with strides of {strides} bytes"
        )
    if len(box) != rank or not all(1 <= extent <= _GREATEST_BOX for extent in box):
        raise ValueError(f"`box` is {box}, but takes {rank} extents from 1 to {_GREATEST_BOX}")
    if swizzle not in _SWIZZLES:
        raise ValueError(f"`swizzle` is {swizzle}, but must be one of {_SWIZZLES}")
    row = box[-1] * element
    if row % _ALIGNMENT or (swizzle and row > swizzle):
        limit = f", and at most the swizzle's {swizzle}" if swizzle else ""
        raise ValueError(f"a row of `box` is {row} bytes, but must be a multiple of 16{limit}")
    return strides
