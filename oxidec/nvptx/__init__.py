"""The GPU target. Importing it loads no LLVM; `compile_module` does."""

from __future__ import annotations

from oxidec.bundle.manifest import PanicSite
from oxidec.pliron_like.core.ir import Module
from oxidec.support.node import Node


class Options(Node):
    target: str = "sm_80"
    fmad: bool = True
    line_tables: bool = False


class PtxImage(Node):
    ptx: str
    llvm: str
    """What LLVM was given, before it optimised it."""
    panic_sites: tuple[PanicSite, ...]
    shared_bytes: dict[str, int]
    """The static shared memory of each kernel."""


def compile_module(module: Module, options: Options, kernels: list[str] | None = None) -> PtxImage:
    """Compiles the named kernels, or all, and every export. `module` is left as it was.

    It should have been through `optimize`. Raises `FatalError` for the first thing that
    `requirements.check_module` would report, and if libdevice is needed and missing.
    """
    from oxidec.nvptx.emit import emit_ptx

    return emit_ptx(module, options, kernels)
