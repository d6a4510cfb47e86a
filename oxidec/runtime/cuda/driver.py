"""The driver itself: finding it, and turning its status codes into exceptions.

Every message about a missing driver is "what is wrong; what to do".
"""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from oxidec.runtime.device import LEGACY_STREAM
from oxidec.runtime.errors import DeviceError

_USE_THE_CPU = 'or use `Context("cpu")` or OXIDEC_DEVICE=cpu'
_TENSOR_MAP_BYTES = 128


class DriverFailure(DeviceError):
    """A call of the driver failed. `status` is its code's name, such as "INVALID_VALUE"."""

    def __init__(self, message: str, status: str = "") -> None:
        super().__init__(message)
        self.status = status


def driver_api() -> Any:
    """`cuda.bindings.driver`, whose constants need no driver."""
    try:
        from cuda.bindings import driver as api
    except ImportError:
        advice = f"install it with `pip install cuda-bindings`, {_USE_THE_CPU}"
        raise DeviceError(f"the package cuda-bindings is not installed; {advice}") from None
    return api


@cache
def driver() -> Any:
    """`driver_api`, initialised."""
    api = driver_api()
    try:
        (status,) = api.cuInit(0)
    except (RuntimeError, OSError):
        advice = f"install the NVIDIA driver, {_USE_THE_CPU}"
        raise DeviceError(f"no CUDA driver was found; {advice}") from None
    if status_name(status) == "NO_DEVICE":
        advice = f"check `nvidia-smi` and CUDA_VISIBLE_DEVICES, {_USE_THE_CPU}"
        raise DeviceError(f"the CUDA driver sees no GPU; {advice}")
    if status:
        advice = f"check `nvidia-smi`, start workers with `spawn`, {_USE_THE_CPU}"
        raise DeviceError(f"the CUDA driver did not start ({status.name}); {advice}")
    return api


@lru_cache(maxsize=256)
def native_stream(handle: int) -> Any:
    return driver().CUstream(handle or LEGACY_STREAM)


def status_name(status: Any) -> str:
    return str(status.name).removeprefix("CUDA_ERROR_")


def failure(what: str, status: Any) -> DriverFailure:
    missing, text = driver().cuGetErrorString(status)
    reason = "unknown error" if missing else text.decode()
    message = f"{what} failed: {reason} ({status.name})"
    if status_name(status) == "NOT_INITIALIZED":
        message += "; CUDA does not survive `fork`, so start workers with `spawn`"
    return DriverFailure(message, status_name(status))


def checked(name: str, *arguments: Any) -> Any:
    """Calls the driver, and returns what the call yields beside its status."""
    call = getattr(driver(), name)
    try:
        status, *results = call(*arguments)
    except RuntimeError as error:  # How cuda-bindings says that the driver lacks a function.
        raise DeviceError(
            f"the driver, for CUDA {version()}, is older than cuda-bindings ({error}); update it, "
            f"or `pip install 'cuda-bindings=={version().partition('.')[0]}.*'`"
        ) from None
    if status:
        raise failure(name, status)
    return results[0] if len(results) == 1 else results


def version() -> str:
    major, minor = divmod(driver().cuDriverGetVersion()[1] // 10, 100)
    return f"{major}.{minor}"


def ordinal_of_address(address: int) -> int:
    attribute = driver().CUpointer_attribute.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL
    try:
        return int(checked("cuPointerGetAttribute", attribute, address))
    except DriverFailure:
        raise BufferError(f"its address {address:#x} is not in any GPU's memory") from None


def encode_tensor_map(
    data_type: str,
    address: int,
    shape: Sequence[int],
    strides: Sequence[int],
    box: Sequence[int],
    swizzle: int,
    fill_nan: bool,
) -> bytes:
    """Takes axes outermost first; the driver takes them innermost first."""
    api = driver()
    swizzle_name = f"{swizzle}B" if swizzle else "NONE"
    fill = "NAN_REQUEST_ZERO_FMA" if fill_nan else "NONE"
    tensor_map = checked(
        "cuTensorMapEncodeTiled",
        getattr(api.CUtensorMapDataType, f"CU_TENSOR_MAP_DATA_TYPE_{data_type}"),
        len(shape),
        address,
        [api.cuuint64_t(extent) for extent in reversed(shape)],
        [api.cuuint64_t(stride) for stride in strides[-2::-1] or (0,)],
        [api.cuuint32_t(extent) for extent in reversed(box)],
        [api.cuuint32_t(1) for _ in box],
        api.CUtensorMapInterleave.CU_TENSOR_MAP_INTERLEAVE_NONE,
        getattr(api.CUtensorMapSwizzle, f"CU_TENSOR_MAP_SWIZZLE_{swizzle_name}"),
        api.CUtensorMapL2promotion.CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
        getattr(api.CUtensorMapFloatOOBfill, f"CU_TENSOR_MAP_FLOAT_OOB_FILL_{fill}"),
    )
    return ctypes.string_at(tensor_map.getPtr(), _TENSOR_MAP_BYTES)
