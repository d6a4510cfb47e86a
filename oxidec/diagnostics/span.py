"""Where a piece of syntax came from: a range of a file, and the macros that carried it there."""

from __future__ import annotations

from bisect import bisect_right

from oxidec.support.node import Node


class SourceFile(Node):
    """A file's text, without a byte-order mark and with `\\n` line ends."""

    name: str
    text: str
    is_library: bool = False
    _line_starts: list[int] | None = None
    bundled_name: str | None = None
    """Its path inside a bundle, which generated code quotes so that builds are reproducible."""

    @property
    def stable_name(self) -> str:
        return self.bundled_name or self.name

    def line_starts(self) -> list[int]:
        if self._line_starts is None:
            starts = [0]
            for line in self.text.split("\n")[:-1]:
                starts.append(starts[-1] + len(line) + 1)
            self._line_starts = starts
        return self._line_starts

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of `offset`, both from 1 and in characters."""
        starts = self.line_starts()
        line = bisect_right(starts, offset)
        return line, offset - starts[line - 1] + 1

    def line(self, number: int) -> str:
        starts = self.line_starts()
        end = starts[number] - 1 if number < len(starts) else len(self.text)
        return self.text[starts[number - 1] : end]

    def __repr__(self) -> str:
        return f"SourceFile({self.name!r})"


class Expansion(Node):
    """One use of a macro."""

    macro_name: str
    call_site: Span
    definition: object
    """The macro's `Def`, which gives `$crate` and hygiene their meaning."""
    depth: int


class SyntaxContext(Node):
    """The marks on a token that a macro's body wrote, the latest outermost.

    Two local names are the same only if their contexts are the same object, so a transcriber
    makes one context for each pair of expansion and earlier context.
    """

    expansion: Expansion
    parent: SyntaxContext | None


class Span(Node):
    """The characters `lo` up to `hi` of `file`."""

    file: SourceFile
    lo: int
    hi: int
    context: SyntaxContext | None = None

    def to(self, end: Span) -> Span:
        """From here to `end`; just this span where a macro put the two side by side."""
        if end.file is not self.file or end.context is not self.context or end.hi < self.lo:
            return self
        return Span(self.file, self.lo, max(self.hi, end.hi), self.context)

    def start(self) -> Span:
        return Span(self.file, self.lo, self.lo, self.context)

    def last_character(self) -> Span:
        return Span(self.file, max(self.lo, self.hi - 1), self.hi, self.context)

    def contains(self, other: Span) -> bool:
        return other.file is self.file and self.lo <= other.lo and other.hi <= self.hi

    def source_callsite(self) -> Span:
        """The outermost macro call that led here, or this span if none did."""
        span = self
        while span.context is not None:
            span = span.context.expansion.call_site
        return span

    def outside_library(self) -> Span:
        """The innermost place on the way here that the user wrote."""
        span = self
        while span.file.is_library and span.context is not None:
            span = span.context.expansion.call_site
        return span

    def snippet(self) -> str:
        """The text, for quoting in a diagnostic. No verdict may depend on it."""
        return self.file.text[self.lo : self.hi]

    def __repr__(self) -> str:
        line, column = self.file.position(self.lo)
        return f"{self.file.name}:{line}:{column}"


NO_SPAN = Span(SourceFile("<built-in>", "", is_library=True), 0, 0)
