"""Diagnostics as data, and the sink that gathers them. Wording for a medium is a renderer's job."""

from __future__ import annotations

from typing import Literal

from oxidec.diagnostics.span import Span
from oxidec.support.node import Node

Level = Literal["error", "warning", "note", "help"]

UNSUPPORTED = "OX0001"
LIMIT_PASSED = "OX0002"
NOT_CHECKED = "OX0003"


class Label(Node):
    span: Span
    text: str
    is_primary: bool
    replacement: str | None = None


class Diagnostic(Node):
    """`code` is an error code, a lint's name, or `None` where rustc gives none."""

    level: Level
    code: str | None
    message: str
    labels: list[Label]
    children: list[Diagnostic]

    @property
    def span(self) -> Span | None:
        return next((label.span for label in self.labels if label.is_primary), None)

    @property
    def is_lint(self) -> bool:
        return self.code is not None and self.code[0].islower()

    def label(self, span: Span, text: str = "", *, primary: bool = False) -> Diagnostic:
        self.labels.append(Label(span, text, primary))
        return self

    def note(self, message: str, span: Span | None = None) -> Diagnostic:
        self.children.append(_diagnostic("note", None, message, span, ""))
        return self

    def help(self, message: str, span: Span | None = None) -> Diagnostic:
        self.children.append(_diagnostic("help", None, message, span, ""))
        return self

    def suggest(self, message: str, span: Span, replacement: str) -> Diagnostic:
        """Adds a help that shows the source with `span` replaced."""
        label = Label(span, "", True, replacement)
        self.children.append(Diagnostic("help", None, message, [label], []))
        return self


def _diagnostic(
    level: Level, code: str | None, message: str, span: Span | None, label: str
) -> Diagnostic:
    return Diagnostic(level, code, message, [Label(span, label, True)] if span else [], [])


def error(code: str | None, message: str, span: Span | None, label: str = "") -> Diagnostic:
    return _diagnostic("error", code, message, span, label)


def warning(code: str | None, message: str, span: Span | None, label: str = "") -> Diagnostic:
    return _diagnostic("warning", code, message, span, label)


def unsupported(feature: str, span: Span | None, label: str = "") -> Diagnostic:
    """Valid Rust that we do not compile. `feature` is a noun phrase, such as "`async` blocks"."""
    return error(UNSUPPORTED, f"oxidec does not support {feature}", span, label)


def limit_passed(what: str, limit: int, span: Span | None) -> Diagnostic:
    return error(LIMIT_PASSED, f"{what} passes the limit of {limit:,}", span)


class FatalError(Exception):
    """Abandons a unit of work. Whoever can carry on catches it and emits the diagnostic."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic.message)
        self.diagnostic = diagnostic


class DiagnosticSink:
    """Gathers diagnostics in order, dropping repeats."""

    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.error_count = 0
        """Counts repeats too, so that a rise always means that the work in between failed."""
        self._seen: set[tuple[object, ...]] = set()

    def emit(self, diagnostic: Diagnostic) -> None:
        if diagnostic.level == "error" and not diagnostic.is_lint:
            self.error_count += 1
        span = diagnostic.span
        shown = span.outside_library() if span else None
        place = (shown.file, shown.lo, shown.hi) if shown else None
        key = (diagnostic.code, diagnostic.message, place)
        if key not in self._seen:
            self._seen.add(key)
            self.diagnostics.append(diagnostic)
