"""Where an op came from: a span, and the calls through which it was inlined."""

from __future__ import annotations

from oxidec.diagnostics.span import Span
from oxidec.support.node import Node


class InlinedAt(Node):
    """Code at `callee` that now stands where the call at `caller` stood."""

    callee: Location
    caller: Location


Location = Span | InlinedAt


def inlined(callee: Location, caller: Location) -> Location:
    """Frames inside the library mean nothing to the user, so they give way to their caller."""
    if isinstance(callee, Span) and callee.outside_library().file.is_library:
        return caller
    return InlinedAt(callee, caller)


def user_span(location: Location) -> Span:
    """The innermost place that the user wrote; a place in the library only if there is none."""
    while isinstance(location, InlinedAt):
        location = location.callee
    return location.outside_library()


def frames(location: Location) -> list[Span]:
    """The place itself, and then each call that led to it."""
    found = []
    pending = [location]
    while pending:
        next_location = pending.pop()
        if isinstance(next_location, InlinedAt):
            pending += [next_location.caller, next_location.callee]
        else:
            found.append(next_location.outside_library())
    return found


def line_and_column(span: Span) -> str:
    line, column = span.file.position(span.lo)
    return f"{span.file.stable_name}:{line}:{column}"
