"""One compilation's options, its diagnostics, and where it is, for the report of a bug."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import DiagnosticSink
from oxidec.diagnostics.span import Span
from oxidec.resolve.files import Files
from oxidec.support.node import Node


class Options(Node):
    targets: tuple[str, ...] = ()
    """Empty for the default: the oldest target that each kernel can use."""
    instances: tuple[str, ...] = ()
    cfg: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    fmad: bool = True
    overflow_checks: bool = False
    line_tables: bool = False
    cubin: bool = False
    emit: tuple[str, ...] = ()
    deny_warnings: bool = False


class Session:
    def __init__(self, path: str, options: Options, files: Files | None = None) -> None:
        self.path = path
        self.options = options
        self.files = files or Files()
        self.sink = DiagnosticSink()
        self.phase = "starting"
        self.place: Span | None = None

    def enter(self, phase: str, place: Span | None = None) -> None:
        self.phase, self.place = phase, place


class InternalError(Exception):
    """A bug of ours that no Python exception showed, such as an error inside the library."""
