"""Contexts, streams, buffers and checked launches, on a GPU or on the CPU.

The runtime imports the compiler only to compile for the CPU, or an instance that was not built
ahead; and CUDA only once a GPU is asked for.
"""

from oxidec.bundle.errors import BundleError
from oxidec.runtime.autotune import Autotuned, autotune
from oxidec.runtime.buffer import Array, DeviceBuffer
from oxidec.runtime.config import (
    Extents,
    LaunchConfig,
    LaunchConfig1D,
    LaunchConfig2D,
    LaunchConfig3D,
    Partition,
    RowWidth,
    partition,
)
from oxidec.runtime.context import Context, Event, Stream
from oxidec.runtime.errors import (
    BorrowError,
    DeviceError,
    KernelFault,
    KernelPanic,
    LaunchError,
    OutOfMemory,
    StaleBuildWarning,
)
from oxidec.runtime.graph import Graph, capture
from oxidec.runtime.launch import PreparedLaunch
from oxidec.runtime.pinned import pinned_empty
from oxidec.runtime.program import Kernels, Program
from oxidec.runtime.records import Enum, PlainEnum, Struct, Variant
from oxidec.runtime.tensor_map import tensor_map
from oxidec.runtime.torch_operator import torch_operator

__all__ = [
    "Array",
    "Autotuned",
    "BorrowError",
    "BundleError",
    "Context",
    "DeviceBuffer",
    "DeviceError",
    "Enum",
    "Event",
    "Extents",
    "Graph",
    "KernelFault",
    "KernelPanic",
    "Kernels",
    "LaunchConfig",
    "LaunchConfig1D",
    "LaunchConfig2D",
    "LaunchConfig3D",
    "LaunchError",
    "OutOfMemory",
    "Partition",
    "PlainEnum",
    "PreparedLaunch",
    "Program",
    "RowWidth",
    "StaleBuildWarning",
    "Stream",
    "Struct",
    "Variant",
    "autotune",
    "capture",
    "partition",
    "pinned_empty",
    "tensor_map",
    "torch_operator",
]
