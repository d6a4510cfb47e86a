"""Other libraries' arrays, seen without a copy. None of those libraries is ever imported here.

PyTorch and CuPy are read by their own methods, which are several times cheaper than either
protocol and tell the current stream. Their allocators reuse memory in stream order, so a launch
that is ordered with that stream need not keep the array alive.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from oxidec.runtime import dlpack
from oxidec.runtime.context import normal_handle
from oxidec.runtime.device import CPU
from oxidec.runtime.dtypes import DType, as_dtype
from oxidec.runtime.view import View


def view_of_foreign(array: Any, name: str) -> View:
    try:
        return _reader(type(array))(array)
    except BufferError as error:
        raise TypeError(f"`{name}` cannot be passed to a kernel: {error}") from None


def is_torch_tensor(array: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(array, torch.Tensor)


def has_current_stream(array: object) -> bool:
    return _reader(type(array)) in (_read_torch, _read_cupy)


@cache
def torch_stream_getter() -> Callable[[int], int]:
    """From a GPU's ordinal to the handle of PyTorch's current stream on it."""
    torch = sys.modules["torch"]
    raw = getattr(torch._C, "_cuda_getCurrentRawStream", None)
    return raw or (lambda ordinal: torch.cuda.current_stream(ordinal).cuda_stream)


@cache
def torch_write_marker() -> Callable[[tuple[Any]], object]:
    """Tells autograd that the tensor in a tuple was changed in place.

    The function behind the public one is cheaper, but is private and has changed its signature,
    so it is used only if it is seen to work.
    """
    torch = sys.modules["torch"]
    with suppress(AttributeError, TypeError, RuntimeError):
        direct: Callable[[tuple[Any]], object] = torch._C._increment_version
        probe = torch.empty(1, device=CPU)
        before = probe._version
        direct((probe,))
        if probe._version == before + 1:
            return direct
    return lambda tensors: torch.autograd.graph.increment_version(*tensors)


def _reader(kind: type) -> Callable[[Any], View]:
    if issubclass(kind, np.ndarray):
        return _read_numpy
    if (torch := sys.modules.get("torch")) and issubclass(kind, torch.Tensor):
        return _read_torch
    if (cupy := sys.modules.get("cupy")) and issubclass(kind, cupy.ndarray):
        return _read_cupy
    if kind.__module__.partition(".")[0] in ("jax", "jaxlib"):
        return _read_jax
    return _read_protocol


def _read_numpy(array: np.ndarray[Any, Any]) -> View:
    strides = None if array.flags.c_contiguous else array.strides
    address = array.ctypes.data
    return View(CPU, address, array.dtype, array.shape, strides, array, not array.flags.writeable)


@cache
def _torch_dtype(dtype: Any) -> DType:
    try:
        return as_dtype(dtype)
    except TypeError:
        raise BufferError(f"no Rust type matches {dtype}") from None


def _read_torch(tensor: Any) -> View:
    device = tensor.device
    if device.type not in (CPU, "cuda"):
        raise BufferError(f"it is on the device {device}, which is neither the CPU nor a CUDA GPU")
    if tensor.layout is not sys.modules["torch"].strided or tensor.is_nested:
        raise BufferError("it is not a dense tensor")
    if tensor.is_neg():
        raise BufferError("it is a lazily negated view; call `.resolve_neg()` first")
    try:
        address = tensor.data_ptr()
    except RuntimeError:
        address = 0
    if not address and tensor.numel():
        raise BufferError(f"this {type(tensor).__name__} has no memory of its own")
    dtype = _torch_dtype(tensor.dtype)
    strides = None if tensor.is_contiguous() else tuple(s * dtype.itemsize for s in tensor.stride())
    view = View(CPU, address, dtype, tuple(tensor.shape), strides, tensor)
    if device.type == "cuda":
        view.place, view.stream = str(device), torch_stream_getter()(device.index)
    return view


def _read_cupy(array: Any) -> View:
    ordinal = array.device.id
    stream = sys.modules["cupy"].cuda.get_current_stream(ordinal)
    view = View(f"cuda:{ordinal}", array.data.ptr, array.dtype, array.shape, array.strides, array)
    view.stream, view.stream_owner = normal_handle(stream.ptr), stream
    return view


def _read_jax(array: Any) -> View:
    """JAX's arrays are immutable, though its capsules do not say so."""
    view = _read_protocol(array)
    view.is_read_only = True
    return view


def _read_protocol(array: Any) -> View:
    if hasattr(array, "__dlpack__") and hasattr(array, "__dlpack_device__"):
        try:
            return dlpack.import_view(array)
        except BufferError:  # The other protocol can also describe structs.
            if not hasattr(array, "__cuda_array_interface__"):
                raise
    if interface := getattr(array, "__cuda_array_interface__", None):
        return _read_cuda_interface(array, interface)
    raise BufferError(
        f"it is a {type(array).__name__}, not a DeviceBuffer or an array with DLPack or the CUDA "
        "array interface"
    )


def _read_cuda_interface(array: object, interface: dict[str, Any]) -> View:
    from oxidec.runtime.cuda.driver import ordinal_of_address

    if interface.get("mask") is not None:
        raise BufferError("it has a mask")
    address, is_read_only = interface["data"]
    shape, strides, stream = interface["shape"], interface.get("strides"), interface.get("stream")
    is_empty = 0 in shape
    return View(
        None if is_empty else f"cuda:{ordinal_of_address(address)}",
        0 if is_empty else address,
        _interface_dtype(interface),
        tuple(shape),
        None if strides is None else tuple(strides),
        array,
        is_read_only,
        None if stream is None or is_empty else normal_handle(stream),
        needs_retention=True,
    )


def _interface_dtype(interface: dict[str, Any]) -> DType:
    """A `descr` has named fields only for a struct, and may start with nameless padding."""
    try:
        dtype: DType = np.dtype(interface["typestr"])
    except TypeError:
        raise BufferError(f"no Rust type has its typestr {interface['typestr']!r}") from None
    if dtype.kind == "V" and any(field[0] for field in interface.get("descr") or ()):
        dtype = np.lib.format.descr_to_dtype(interface["descr"])
    return dtype
