"""Which streams have written which part of the memory that a buffer and its views share.

Each stream keeps one range, around all that it wrote. That may order too much but never too
little, and pieces that are handed to different streams still overlap in time.
"""

from __future__ import annotations

from oxidec.runtime.context import Stream


class SharedWrites:
    def __init__(self) -> None:
        self._ranges: dict[int, tuple[Stream, int, int]] = {}

    def note(self, stream: Stream, start: int, end: int) -> None:
        """A write of all that another stream wrote takes the place of that stream's."""
        for handle, (_, low, high) in list(self._ranges.items()):
            if handle != stream.handle and start <= low and high <= end:
                self._ranges.pop(handle, None)
        _, low, high = self._ranges.get(stream.handle, (stream, start, end))
        self._ranges[stream.handle] = stream, min(start, low), max(end, high)

    def writers(self, start: int, end: int) -> list[Stream]:
        ranges = list(self._ranges.values())
        return [stream for stream, low, high in ranges if low < end and start < high]
