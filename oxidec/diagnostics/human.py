"""The human form of a diagnostic, laid out as rustc lays it out.

A source line is shown with tabs expanded and control characters replaced, and every column here
is a column of that shown text, so that marks stay under wide characters.
"""

from __future__ import annotations

from unicodedata import category, east_asian_width

from oxidec.diagnostics.diagnostic import Diagnostic, Label
from oxidec.diagnostics.presentation import for_user
from oxidec.diagnostics.span import SourceFile
from oxidec.support.node import Node

_STYLES = {
    "error": "1;91",
    "warning": "1;93",
    "note": "1;92",
    "help": "1;96",
    "added": "92",
    "margin": "1;94",
    "message": "1",
}
_LINE_WIDTH = 140
_CONTEXT_WIDTH = 40
_SPANNED_LINES_SHOWN = 4
_CHANGED_LINES_SHOWN = 6
_BIDI_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    """`text` with nothing that a terminal would act on."""
    if text.isprintable():
        return text
    return "".join(
        "    " if c == "\t" else "\ufffd" if category(c) == "Cc" or c in _BIDI_CONTROLS else c
        for c in text
    )


def display_width(text: str) -> int:
    shown = printable(text)
    if shown.isascii():
        return len(shown)
    visible = (c for c in shown if category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if east_asian_width(c) in "WF" else 1 for c in visible)


class _Mark(Node):
    """A label placed in its file: lines from 1, and characters within a line from 0."""

    first_line: int
    start: int
    last_line: int
    end: int
    text: str
    symbol: str
    style: str


class _Row:
    """A row of marks, drawn cell by cell."""

    def __init__(self) -> None:
        self.cells: list[tuple[str, str]] = []

    def put(self, column: int, text: str, style: str) -> None:
        self.cells += [(" ", "")] * (column + len(text) - len(self.cells))
        self.cells[column : column + len(text)] = [(c, style) for c in text]


class HumanRenderer:
    def __init__(self, *, color: bool = False) -> None:
        self._color = color
        self._gutter = 0

    def render(self, diagnostic: Diagnostic) -> str:
        diagnostic = for_user(diagnostic)
        labels = [label for part in (diagnostic, *diagnostic.children) for label in part.labels]
        last_lines = (label.span.file.position(label.span.hi)[0] for label in labels)
        self._gutter = len(str(max(last_lines, default=0)))
        lines = [self._title(diagnostic), *self._snippets(diagnostic)]
        if diagnostic.children and diagnostic.labels:
            lines.append(self._margin())
        for child in sorted(diagnostic.children, key=_is_suggestion):
            lines += self._child(child)
        return "\n".join(line.rstrip() for line in lines) + "\n\n"

    def _paint(self, text: str, style: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._color and style and text else text

    def _margin(self, number: int | str = "", bar: str = "|") -> str:
        return self._paint(f"{number:>{self._gutter}} {bar}", "margin")

    def _title(self, diagnostic: Diagnostic, style: str = "message") -> str:
        has_code = diagnostic.code and not diagnostic.is_lint
        heading = diagnostic.level + (f"[{diagnostic.code}]" if has_code else "")
        message = _indented(diagnostic.message, len(heading) + 2)
        return self._paint(heading, diagnostic.level) + self._paint(f": {message}", style)

    def _child(self, child: Diagnostic) -> list[str]:
        if not child.labels:
            message = _indented(child.message, self._gutter + len(child.level) + 5)
            return [f"{self._margin(bar='=')} {self._paint(child.level, 'message')}: {message}"]
        label = child.labels[0]
        body = self._snippets(child) if label.replacement is None else self._suggestion(label)
        return [self._title(child, ""), *body]

    def _suggestion(self, label: Label) -> list[str]:
        """Marks what is added within a line, and shows any other change as lines out and in."""
        span, file, replacement = label.span, label.span.file, label.replacement or ""
        (first, start), (last, end) = file.position(span.lo), file.position(span.hi)
        before, after = file.line(first)[: start - 1], file.line(last)[end - 1 :]
        kept, edited = span.snippet(), before + replacement + after
        if "\n" not in edited and kept in replacement:
            offsets = [0, replacement.index(kept), replacement.index(kept) + len(kept)]
            text, columns = _window(edited, [len(before) + n for n in (*offsets, len(replacement))])
            marks = _Row()
            for left, right in (columns[:2], columns[2:]):
                marks.put(left, "+" * (right - left), "added")
            lines = [f"{self._margin(first)} {text}", f"{self._margin()} {self._text_of(marks)}"]
            return [self._margin(), *lines]
        old, new = (before + kept + after).split("\n"), edited.split("\n")
        while old and new and old[-1] == new[-1]:
            del old[-1], new[-1]
        removed = self._changed_lines(old, first, len(before), "-", "error")
        added = self._changed_lines(new, first, len(before), "+", "added")
        return [self._margin(), *removed, *added, self._margin()]

    def _changed_lines(
        self, lines: list[str], first: int, offset: int, sign: str, style: str
    ) -> list[str]:
        shown = [_window(line, [0 if at else offset])[0] for at, line in enumerate(lines)]
        changed = [
            f"{self._margin(number, '')}{self._paint(f'{sign} {text}', style)}"
            for number, text in enumerate(shown[:_CHANGED_LINES_SHOWN], first)
        ]
        return changed + [self._paint("...", "margin")] * (len(lines) > len(changed))

    def _snippets(self, diagnostic: Diagnostic) -> list[str]:
        by_file: dict[SourceFile, list[Label]] = {}
        for label in sorted(diagnostic.labels, key=lambda label: not label.is_primary):
            by_file.setdefault(label.span.file, []).append(label)
        lines: list[str] = []
        for file, labels in by_file.items():
            line, column = file.position(labels[0].span.lo)
            if lines:
                lines.append(self._margin())
            arrow = self._paint(" " * self._gutter + (":::" if lines else "-->"), "margin")
            lines += [f"{arrow} {printable(file.name)}:{line}:{column}", self._margin()]
            lines += self._excerpt(file, [_mark(label, diagnostic.level) for label in labels])
        return lines

    def _excerpt(self, file: SourceFile, marks: list[_Mark]) -> list[str]:
        tall = [mark for mark in marks if mark.first_line != mark.last_line]
        tall.sort(key=lambda mark: (mark.first_line, mark.start, -mark.last_line))
        lines: list[str] = []
        previous = 0
        for number in _lines_to_show(marks):
            if previous and number > previous + 1:
                lines.append(self._paint("...", "margin"))
            previous = number
            source, *rows = _draw_line(file.line(number), number, marks, tall)
            lines.append(f"{self._margin(number)} {self._text_of(source)}")
            lines += [f"{self._margin()} {self._text_of(row)}" for row in rows]
        return lines

    def _text_of(self, row: _Row) -> str:
        runs: list[list[str]] = []
        for character, style in row.cells:
            if runs and runs[-1][1] == style:
                runs[-1][0] += character
            else:
                runs.append([character, style])
        return "".join(self._paint(text, style) for text, style in runs)


def _is_suggestion(child: Diagnostic) -> bool:
    return any(label.replacement is not None for label in child.labels)


def _indented(message: str, indent: int) -> str:
    return ("\n" + " " * indent).join(map(printable, message.split("\n")))


def _mark(label: Label, level: str) -> _Mark:
    span = label.span
    first, start = span.file.position(span.lo)
    last, end = span.file.position(max(span.lo, span.hi - 1))
    symbol, style = ("^", level) if label.is_primary else ("-", "margin")
    return _Mark(first, start - 1, last, end, printable(label.text), symbol, style)


def _lines_to_show(marks: list[_Mark]) -> list[int]:
    wanted: set[int] = set()
    for mark in marks:
        opening = range(
            mark.first_line, min(mark.first_line + _SPANNED_LINES_SHOWN, mark.last_line)
        )
        wanted.update(opening, [mark.last_line])
    # One line takes no more room than the dots that would stand for it.
    return sorted(wanted | {number + 1 for number in wanted if number + 2 in wanted})


def _window(line: str, offsets: list[int]) -> tuple[str, list[int]]:
    """The part of `line` to show, and the column of each offset in it. Long lines are cut."""
    low, high = 0, len(line)
    if high > _LINE_WIDTH:
        first = min(offsets, default=0)
        low = first - _CONTEXT_WIDTH if first > _LINE_WIDTH - _CONTEXT_WIDTH else 0
        high = min(
            high, max(low + _LINE_WIDTH, min(max(offsets, default=0), low + 2 * _LINE_WIDTH))
        )
    prefix, suffix = "..." * (low > 0), "..." * (high < len(line))
    columns = [
        len(prefix) + display_width(line[low : min(offset, high)]) + (offset > len(line))
        for offset in offsets
    ]
    return prefix + printable(line[low:high]) + suffix, columns


def _draw_line(line: str, number: int, marks: list[_Mark], tall: list[_Mark]) -> list[_Row]:
    """The source line, and the rows under it. Each of `tall` has a bar of its own at the left."""
    flat = [mark for mark in marks if mark.first_line == mark.last_line == number]
    ends = [mark for mark in reversed(tall) if mark.last_line == number]
    starts = [mark for mark in tall if mark.first_line == number]
    offsets = [offset for mark in flat for offset in (mark.start, mark.end)]
    offsets += [mark.end - 1 for mark in ends] + [mark.start for mark in starts]
    text, columns = _window(line, offsets)
    indent = 2 * len(tall)
    column_of = {offset: indent + column for offset, column in zip(offsets, columns, strict=True)}
    open_marks = [mark for mark in tall if mark.first_line < number <= mark.last_line]

    def new_row() -> _Row:
        rows.append(_Row())
        for mark in open_marks:
            rows[-1].put(2 * tall.index(mark), "|", mark.style)
        return rows[-1]

    rows: list[_Row] = []
    new_row().put(indent, text, "")
    for mark in [mark for mark in starts if not line[: mark.start].strip()]:
        rows[0].put(2 * tall.index(mark), "/", mark.style)
        starts.remove(mark)
        open_marks.append(mark)

    if flat:
        underline = new_row()
        for mark in sorted(flat, key=lambda mark: (mark.start - mark.end, mark.symbol == "^")):
            width = max(column_of[mark.end] - column_of[mark.start], 1)
            underline.put(column_of[mark.start], mark.symbol * width, mark.style)
        hanging = sorted((mark for mark in flat if mark.text), key=lambda mark: mark.start)
        if hanging and _can_follow_underline(hanging[-1], flat):
            mark = hanging.pop()
            underline.put(len(underline.cells) + 1, mark.text, mark.style)
        for count in range(len(hanging), -1, -1) if hanging else ():
            row = new_row()
            for mark in hanging[:count]:
                row.put(column_of[mark.start], "|", mark.style)
            for mark in hanging[count : count + 1]:
                row.put(column_of[mark.start], mark.text, mark.style)

    for mark in ends:
        bar, row = 2 * tall.index(mark) + 1, new_row()
        rule = "_" * (column_of[mark.end - 1] - bar)
        row.put(bar, f"{rule}{mark.symbol} {mark.text}", mark.style)
        open_marks.remove(mark)
    for mark in starts:
        bar = 2 * tall.index(mark) + 1
        new_row().put(bar, "_" * (column_of[mark.start] - bar) + mark.symbol, mark.style)
        open_marks.append(mark)
    return rows


def _can_follow_underline(last: _Mark, flat: list[_Mark]) -> bool:
    return all(other is last or other.end <= last.start or _is_twin(other, last) for other in flat)


def _is_twin(other: _Mark, mark: _Mark) -> bool:
    return not other.text and (other.start, other.end) == (mark.start, mark.end)
