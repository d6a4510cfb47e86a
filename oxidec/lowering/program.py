"""Lowers the entries and all that they reach, and blames each failure on a line of the user's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from oxidec.diagnostics.diagnostic import (
    Diagnostic,
    DiagnosticSink,
    FatalError,
    Label,
    limit_passed,
)
from oxidec.diagnostics.span import Span
from oxidec.lowering import kernels
from oxidec.lowering.frame import Frame
from oxidec.lowering.function import bind_arguments, lower_body
from oxidec.lowering.options import Entry, LoweringOptions
from oxidec.lowering.symbols import Symbols, Use, signature_of
from oxidec.mir.consteval.errors import ConstError, EvalError
from oxidec.mir.instance import BrokenItem, Instance
from oxidec.mir.layout import LayoutError
from oxidec.pliron_like.core.ir import Module
from oxidec.pliron_like.dialects import gpu
from oxidec.pliron_like.dialects import mir as ops
from oxidec.resolve.defs import Def
from oxidec.support.limits import INSTANTIATION_DEPTH
from oxidec.support.node import Node
from oxidec.typeck.collect import generics_of, typeck_root


class Program(Node):
    module: Module | None
    """`None` if anything failed."""
    functions: list[ops.Function]
    """One for each entry, and a `gpu.Kernel` for a kernel."""
    reached: dict[Def, None]
    """The functions, constants and statics that the entries use."""
    broken: list[Def]
    """Those among them with errors of their own, about which nothing more has been said."""
    statics: dict[Def, ops.Global]
    instances: dict[ops.Function, Instance]
    """What each function with a body was lowered from."""
    precompiled: list[Def]
    """The `#[precompiled]` functions that host code calls, which are left out of the module."""
    externals: dict[str, Span]
    """The C functions that it calls, each with one of its calls."""


def lower_program(
    entries: Sequence[Entry], options: LoweringOptions, sink: DiagnosticSink
) -> Program:
    return _Lowering(entries, options, sink).run()


class _Lowering:
    def __init__(
        self, entries: Sequence[Entry], options: LoweringOptions, sink: DiagnosticSink
    ) -> None:
        self._entries = entries
        self._sink = sink
        self._symbols = Symbols(options)
        self._unchecked = {e.instance.definition for e in entries if e.unchecked_indexing}
        self._broken: dict[Def, None] = {}
        self._instances: dict[ops.Function, Instance] = {}
        self._has_failed = False
        self._frame: Frame | None = None

    def run(self) -> Program:
        symbols = self._symbols
        functions = []
        for entry in self._entries:
            use = Use(entry.instance, entry.instance.definition.span, None)
            symbols.reached[entry.instance.definition] = None
            with self._reporting(use):
                functions.append(symbols.module.add(_declare(entry, symbols.options)))
                symbols.pending.append((use, functions[-1]))
            self._drain()
        module = None if self._has_failed else symbols.module
        reached = symbols.reached | self._broken
        broken = list(self._broken)
        return Program(
            module,
            functions,
            reached,
            broken,
            symbols.statics,
            self._instances,
            list(symbols.precompiled),
            symbols.external_uses,
        )

    def _drain(self) -> None:
        """Depth first, so that a runaway recursion meets its limit before it can spread."""
        pending = self._symbols.pending
        while pending:
            use, function = pending.pop()
            with self._reporting(use):
                if _is_too_deep(use):
                    pending.clear()
                    raise FatalError(_too_deep(use))
                self._define(use, function)

    def _define(self, use: Use, function: ops.Function) -> None:
        self._instances[function] = use.instance
        self._frame = frame = Frame(self._symbols, use, function)
        if isinstance(function, gpu.Kernel):
            kernels.bind_parameters(frame)
        else:
            bind_arguments(frame)
        lower_body(frame, checks_bounds=typeck_root(use.instance.definition) not in self._unchecked)

    @contextmanager
    def _reporting(self, use: Use) -> Iterator[None]:
        self._frame = None
        try:
            yield
        except (FatalError, ConstError) as failure:
            self._sink.emit(_blamed(failure.diagnostic, self._span(use), use))
        except EvalError as failure:
            self._sink.emit(_blamed(failure.headline(self._span(use)), self._span(use), use))
        except LayoutError as failure:
            if failure.reason == "too_big":
                self._sink.emit(_blamed(failure.describe(self._span(use)), self._span(use), use))
            else:
                self._broken[use.instance.definition] = None
        except BrokenItem as failure:
            self._broken[failure.definition or use.instance.definition] = None
        else:
            return
        self._has_failed = True

    def _span(self, use: Use) -> Span:
        return self._frame.span if self._frame else use.span


def _declare(entry: Entry, options: LoweringOptions) -> ops.Function:
    if entry.is_kernel:
        return kernels.declare_kernel(entry)
    function = ops.Function(entry.name, *signature_of(entry.instance, options), "", True)
    function.location = entry.instance.definition.span
    return function


def _is_too_deep(use: Use) -> bool:
    """Drop glue may nest as deeply as types do, which is further than functions may."""
    instance = use.instance
    if not instance.args:
        return False
    depth = sum(other.instance.definition is instance.definition for other in use.chain())
    return depth > INSTANTIATION_DEPTH * (4 if instance.kind == "drop" else 1)


def _too_deep(use: Use) -> Diagnostic:
    what = f"the depth to which `{use.instance.definition.path}` is instantiated"
    return limit_passed(what, INSTANTIATION_DEPTH, use.span)


def _blamed(diagnostic: Diagnostic, span: Span, use: Use) -> Diagnostic:
    """A copy that points at the user's code, and names the instance in which it arose."""
    chain = use.chain()
    places = [place.outside_library() for place in (span, *[link.span for link in chain])]
    written = next((place for place in places if not place.file.is_library), span)
    blamed = Diagnostic(
        diagnostic.level,
        diagnostic.code,
        diagnostic.message,
        list(diagnostic.labels),
        list(diagnostic.children),
    )
    own = diagnostic.span
    if own is None or own.outside_library().file.is_library:
        blamed.labels = [Label(written, "", True)]
    elif generics_of(use.instance.definition).requires_monomorphization:
        caller = next((place for place in places[1:] if not place.file.is_library), None)
        blamed.note(f"this arose while instantiating `fn {use.instance.name}`", caller)
    return blamed
