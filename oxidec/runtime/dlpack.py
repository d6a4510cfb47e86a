"""DLPack, both ways.

An imported capsule is read and never consumed: holding it keeps the memory alive, and its own
destructor releases it. An exported capsule is one that NumPy made, with the device and the type
rewritten. So no deleter is Python code, which could not run during shutdown or an exception.
"""

from __future__ import annotations

import ctypes
from types import SimpleNamespace
from typing import Any

import numpy as np

from oxidec.bundle.layout import SCALAR_BYTES
from oxidec.runtime.device import CPU, DEFAULT_STREAM, LEGACY_STREAM
from oxidec.runtime.dtypes import SCALAR_DTYPES, scalar_name
from oxidec.runtime.view import View

_CPU, _CUDA, _CUDA_HOST, _CUDA_MANAGED = 1, 2, 3, 13
_VERSION = (1, 1)
_READ_ONLY, _IS_COPY = 1, 2
_TYPE_CODES = {
    **{f"i{bits}": 0 for bits in (8, 16, 32, 64)},
    **{f"u{bits}": 1 for bits in (8, 16, 32, 64)},
    **{f"f{bits}": 2 for bits in (16, 32, 64)},
    "bf16": 4,
    "bool": 6,
    "f8e4m3fn": 10,
    "f8e5m2": 12,
    "f8e8m0fnu": 14,
}
_NAMES = {(code, 8 * SCALAR_BYTES[name]): name for name, code in _TYPE_CODES.items()}


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_uint64),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class _Versioned(ctypes.Structure):
    _fields_ = (
        ("major", ctypes.c_uint32),
        ("minor", ctypes.c_uint32),
        ("manager", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", _Tensor),
    )


_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _open(capsule: object) -> tuple[_Tensor, _Versioned]:
    """The tensor in a capsule, and its header, which is a blank one before DLPack 1."""
    name = _capsule_name(capsule)
    if name == b"dltensor":
        return _Tensor.from_address(_capsule_pointer(capsule, name)), _Versioned()
    managed = _Versioned.from_address(_capsule_pointer(capsule, b"dltensor_versioned"))
    if managed.major != _VERSION[0]:
        raise BufferError(f"it uses DLPack {managed.major}, and oxidec reads DLPack 1")
    return managed.tensor, managed


def device_of(place: str) -> tuple[int, int]:
    return (_CPU, 0) if place == CPU else (_CUDA, int(place.removeprefix("cuda:")))


def import_view(array: Any) -> View:
    """Raises `BufferError` for what the runtime cannot use."""
    device_type, ordinal = array.__dlpack_device__()
    if device_type not in (_CPU, _CUDA, _CUDA_HOST, _CUDA_MANAGED):
        raise BufferError(f"it is on neither the CPU nor a CUDA GPU (DLPack device {device_type})")
    is_on_gpu = device_type in (_CUDA, _CUDA_MANAGED)
    ordering = {"stream": LEGACY_STREAM} if is_on_gpu else {}
    try:
        capsule = array.__dlpack__(**ordering, max_version=_VERSION)
    except TypeError:
        capsule = array.__dlpack__(**ordering)
    tensor, header = _open(capsule)
    name = _NAMES.get((tensor.code, tensor.bits))
    dtype = SCALAR_DTYPES[name] if name else None
    if dtype is None or tensor.lanes != 1:
        raise BufferError(f"no Rust type has its DLPack type {tensor.code} of {tensor.bits} bits")
    if device_type == _CUDA_MANAGED and tensor.data:
        from oxidec.runtime.cuda.driver import ordinal_of_address

        ordinal = ordinal_of_address(tensor.data)  # DLPack numbers all managed memory 0.
    axes = range(tensor.ndim)
    return View(
        f"cuda:{ordinal}" if is_on_gpu else CPU,
        tensor.data + tensor.byte_offset,
        dtype,
        tuple(tensor.shape[axis] for axis in axes),
        tuple(tensor.strides[axis] * dtype.itemsize for axis in axes) if tensor.strides else None,
        (array, capsule),
        is_read_only=bool(header.flags & (_READ_ONLY | _IS_COPY)),
        stream=DEFAULT_STREAM if is_on_gpu else None,
        needs_retention=True,
    )


def as_numpy(view: View, typestr: str) -> np.ndarray[Any, Any]:
    """A NumPy array over a contiguous view's memory, which it keeps alive."""
    data = (view.address or view.dtype.itemsize, view.is_read_only)
    interface = {"version": 3, "shape": view.shape, "typestr": typestr, "data": data}
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=view.owner))


def export(view: View, max_version: tuple[int, int] | None, *, is_copy: bool) -> Any:
    if (name := scalar_name(view.dtype)) not in _TYPE_CODES:
        raise BufferError(f"DLPack has no type for {view.dtype}; take a `view` of numbers")
    stand_in = as_numpy(view, f"<u{view.dtype.itemsize}")
    if max_version is not None and np.lib.NumpyVersion(np.__version__) >= "2.1.0":
        capsule = stand_in.__dlpack__(max_version=max_version)
    else:
        capsule = stand_in.__dlpack__()
    tensor, header = _open(capsule)
    header.minor = max(header.minor, _VERSION[1])
    header.flags |= _IS_COPY * is_copy
    tensor.data = view.address if view.size else 0
    tensor.device_type, tensor.device_id = device_of(view.place or CPU)
    tensor.code = _TYPE_CODES[name or ""]
    return capsule
