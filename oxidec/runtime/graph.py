"""Graphs: a run of launches and copies, checked once and then queued by one call."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from oxidec.runtime import recording
from oxidec.runtime.context import Stream, require_stream
from oxidec.runtime.frameworks import has_current_stream, view_of_foreign
from oxidec.runtime.recording import Operation


class Graph:
    """Made by `capture`. It keeps its arrays alive, and reads them anew at each launch."""

    def __init__(self, stream: Stream) -> None:
        self._stream = require_stream(stream)
        self._operations: Sequence[Operation] = ()
        self._replay: Callable[[int], None] | None = None
        self._foreign_arrays: list[object] = []

    def __len__(self) -> int:
        return len(self._operations)

    def launch(self, stream: Stream | None = None) -> None:
        """Queues it on `stream`, or on the one that it was captured for."""
        if self._replay is None:
            raise RuntimeError("a graph can be launched once its `with` block has ended well")
        stream = require_stream(stream or self._stream, self._stream.context.device)
        if (outer := recording.current()) is not None:
            outer += self._operations
            return
        views = [view_of_foreign(array, "an array") for array in self._foreign_arrays]
        others = {view.stream for view in views if view.stream is not None}
        for other in others:
            stream.backend.order(stream.handle, other)
        self._replay(stream.handle)
        for other in others:
            stream.backend.order(other, stream.handle)
        for operation in self._operations:
            operation.note_writes(stream)

    def finish(self, operations: Sequence[Operation]) -> None:
        context = self._stream.context
        for operation in operations:
            if (place := operation.stream.context.device) != context.device:
                raise ValueError(f"the graph is for {context.device}, but has work for {place}")

        def issue(handle: int) -> None:
            stream = Stream(context, handle)
            for operation in operations:
                operation.issue(stream)

        self._operations, self._replay = operations, context.backend.build_graph(issue)

    def __del__(self) -> None:
        if self._operations:
            self._stream.backend.drain()


def _stream_tellers(operations: Sequence[Operation]) -> list[object]:
    """The arrays to ask for their streams. PyTorch's all give one answer, as do CuPy's."""
    tellers: dict[object, object] = {}
    for array in (array for operation in operations for array in operation.foreign_arrays):
        tellers[type(array) if has_current_stream(array) else id(array)] = array
    return list(tellers.values())


@contextmanager
def capture(stream: Stream) -> Iterator[Graph]:
    """Gathers this thread's launches, `copy_from`s and `zero`s, in order, without running them."""
    graph = Graph(stream)
    with recording.record() as operations:
        yield graph
    graph.finish(operations)
    graph._foreign_arrays = _stream_tellers(operations)
