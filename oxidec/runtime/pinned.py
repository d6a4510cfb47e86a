"""Page-locked host arrays, which a GPU copies at full speed and without blocking the host."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from oxidec.runtime import dlpack
from oxidec.runtime.buffer import shape_of
from oxidec.runtime.context import Context
from oxidec.runtime.device import CPU
from oxidec.runtime.dtypes import as_dtype
from oxidec.runtime.view import View


def pinned_empty(context: Context, shape: int | Sequence[int], dtype: Any) -> np.ndarray[Any, Any]:
    """A NumPy array whose contents are unspecified. For the CPU device it is an ordinary one."""
    element, extents = as_dtype(dtype), shape_of(shape)
    size = prod(extents) * element.itemsize
    if not size:
        return np.empty(extents, element)
    address, owner = context.backend.allocate_pinned(size)
    raw = dlpack.as_numpy(View(CPU, address, np.dtype(np.uint8), (size,), None, owner), "|u1")
    return np.ndarray(extents, element, raw)
