"""The CPU device: the same IR, compiled for this machine. Importing it loads no LLVM."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oxidec.bundle.manifest import PanicSite
from oxidec.support.node import Node

if TYPE_CHECKING:
    from oxidec.cpu.device import LoadedModule
    from oxidec.pliron_like.core.ir import Module


class Options(Node):
    fmad: bool = True
    """Allows fusing, which the CPU never does: its floats are those of rustc on any machine."""
    sanitize: bool = False


class CpuImage(Node):
    code: bytes
    """For `load`, on a machine with the same `host_description`."""
    llvm: str
    panic_sites: tuple[PanicSite, ...]
    shared_bytes: dict[str, int]
    """The static shared memory of each kernel."""


def compile_module(module: Module, options: Options) -> CpuImage:
    """Compiles every kernel, and leaves `module`, which should have been optimised, as it was.

    Raises `FatalError` for the first thing that `requirements.check_module` would report.
    """
    from oxidec.cpu.emit import emit_image

    return emit_image(module, options)


def load(code: bytes) -> LoadedModule:
    from oxidec.cpu.device import LoadedModule

    return LoadedModule(code)


def host_description() -> str:
    """All of this machine that shapes the code."""
    from oxidec.cpu.host import describe

    return describe()
