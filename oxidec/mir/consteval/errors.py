"""How evaluation fails, and the diagnostics for it."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.diagnostics.diagnostic import Diagnostic, error, limit_passed, unsupported
from oxidec.diagnostics.span import Span
from oxidec.mir.instance import Instance
from oxidec.resolve.defs import Def

_FRAMES_SHOWN = 4


class EvalError(Exception):
    """The program did what a constant may not do. It gathers the frames that it passes."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message
        self.frames: list[tuple[Instance, Span]] = []
        """The innermost first."""

    def headline(self, span: Span) -> Diagnostic:
        return error("E0080", self.message, span)


class LimitError(EvalError):
    def __init__(self, what: str, limit: int) -> None:
        super().__init__(what)
        self.limit = limit

    def headline(self, span: Span) -> Diagnostic:
        return limit_passed(self.message, self.limit, span)


class UnsupportedError(EvalError):
    def headline(self, span: Span) -> Diagnostic:
        return unsupported(self.message, span)


class ConstError(Exception):
    """A constant has no value. Each use raises this again; the sink drops the repeats."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic.message)
        self.diagnostic = diagnostic


def evaluation_failed(constant: Instance, failure: EvalError) -> Diagnostic:
    if not failure.frames:
        return failure.headline(constant.definition.span)
    *inner, (_, span) = failure.frames
    calls = [frame for frame in inner if not frame[1].outside_library().file.is_library]
    diagnostic = failure.headline(span)
    where = "inside this call" if calls else "here"
    what = f"`{constant.name}`" if constant.definition.name else "this constant"
    diagnostic.labels[0].text = f"evaluation of {what} failed {where}"
    for function, place in reversed(calls[:_FRAMES_SHOWN]):
        diagnostic.note(f"inside `{function.name}`", place)
    return diagnostic


def evaluation_cycle(cycle: Sequence[Def]) -> Diagnostic:
    first, *others = cycle
    diagnostic = error("E0391", f"cycle detected when evaluating `{first.path}`", first.span)
    for definition in others:
        diagnostic.note(f"...which requires evaluating `{definition.path}`...", definition.span)
    return diagnostic.note(f"...which needs the value of `{first.path}` again")


def dangling_in_final_value(definition: Def) -> Diagnostic:
    message = f"encountered dangling pointer in final value of {definition.kind.value}"
    return error(None, message, definition.span)


def transmute_size_mismatch(span: Span, source: str, target: str) -> Diagnostic:
    message = "cannot transmute between types of different sizes, or dependently-sized types"
    diagnostic = error("E0512", message, span)
    return diagnostic.note(f"source type: {source}").note(f"target type: {target}")
