"""Work that is written down instead of being queued, to become a graph or to be timed.

Every launch and device-side copy goes through `submit`, or else first checks that `active` is
empty, so a recording misses nothing that its thread asks of the runtime.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from threading import get_ident

from oxidec.runtime.context import Stream
from oxidec.support.node import Node


class Operation(Node):
    issue: Callable[[Stream], None]
    stream: Stream
    """The one that it was asked for on."""
    owners: Sequence[object]
    """They keep its memory alive."""
    writes: Sequence[tuple[int, int]]
    """The address and size of each range that it may write."""
    note_writes: Callable[[Stream], None]
    origin: str = ""
    """The digest of the bundle that a launch's code came from."""
    foreign_arrays: Sequence[object] = ()
    """Other libraries' arrays, whose streams a replay must be ordered with."""


active: dict[int, list[Operation] | None] = {}
"""The open recordings, by thread."""


def current() -> list[Operation] | None:
    return active.get(get_ident()) if active else None


def submit(operation: Operation) -> None:
    if (recorded := current()) is not None:
        recorded.append(operation)
    else:
        operation.issue(operation.stream)
        operation.note_writes(operation.stream)


def refuse_while_recording(what: str, advice: str = "move it outside") -> None:
    """For work that would happen now, out of order with the recorded work around it."""
    if current() is not None:
        raise RuntimeError(f"{what} happens at once, so it cannot be captured or tuned; {advice}")


@contextmanager
def record() -> Iterator[list[Operation]]:
    """Recordings nest: the inner one takes the work until it ends."""
    recorded: list[Operation] = []
    with _directing_to(recorded):
        yield recorded


def suspended() -> AbstractContextManager[None]:
    return _directing_to(None)


@contextmanager
def _directing_to(recorded: list[Operation] | None) -> Iterator[None]:
    thread, outer = get_ident(), current()
    active[thread] = recorded
    try:
        yield
    finally:
        if outer is None:
            active.pop(thread, None)
        else:
            active[thread] = outer
