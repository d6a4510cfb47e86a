"""The forms of `--message-format`: each turns one diagnostic into text that ends in a newline."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from oxidec.diagnostics.diagnostic import Diagnostic, Label
from oxidec.diagnostics.human import HumanRenderer, printable
from oxidec.diagnostics.presentation import for_user
from oxidec.diagnostics.span import SourceFile


def human(diagnostic: Diagnostic, *, color: bool = False) -> str:
    return HumanRenderer(color=color).render(diagnostic)


def render_all(diagnostics: Iterable[Diagnostic]) -> str:
    return "".join(map(human, diagnostics))


def short(diagnostic: Diagnostic) -> str:
    diagnostic = for_user(diagnostic)
    place = f"{diagnostic.span!r}: " if diagnostic.span else ""
    code = f"[{diagnostic.code}]" if diagnostic.code and not diagnostic.is_lint else ""
    labels = "".join(
        f": {label.text}" for label in diagnostic.labels if label.is_primary and label.text
    )
    line = f"{place}{diagnostic.level}{code}: {diagnostic.message}{labels}"
    return printable(line.replace("\n", " ")) + "\n"


def github(diagnostic: Diagnostic) -> str:
    """A workflow command, which GitHub Actions shows on the lines of a pull request."""
    properties = {"title": diagnostic.code or "oxidec"}
    if span := for_user(diagnostic).span:
        (line, column), (end_line, end_column) = map(span.file.position, (span.lo, span.hi))
        properties |= {"file": span.file.name, "line": str(line), "endLine": str(end_line)}
        if line == end_line:
            properties |= {"col": str(column), "endColumn": str(end_column)}
    listed = ",".join(f"{key}={_escaped(value, ':,')}" for key, value in properties.items())
    level = "error" if diagnostic.level == "error" else "warning"
    return f"::{level} {listed}::{_escaped(human(diagnostic).rstrip())}\n"


def _escaped(text: str, further: str = "") -> str:
    return text.translate({ord(c): f"%{ord(c):02X}" for c in "%\r\n" + further})


def rustc_json(diagnostic: Diagnostic) -> str:
    import json

    described = _describe(for_user(diagnostic)) | {"rendered": human(diagnostic)}
    return json.dumps({"$message_type": "diagnostic", **described}) + "\n"


def _describe(diagnostic: Diagnostic) -> dict[str, object]:
    return {
        "message": diagnostic.message,
        "code": {"code": diagnostic.code, "explanation": None} if diagnostic.code else None,
        "level": diagnostic.level,
        "spans": [_describe_label(label) for label in diagnostic.labels],
        "children": [_describe(child) for child in diagnostic.children],
        "rendered": None,
    }


def _describe_label(label: Label) -> dict[str, object]:
    span, file = label.span, label.span.file
    (line, column), (end_line, end_column) = map(file.position, (span.lo, span.hi))
    return {
        "file_name": file.name,
        "byte_start": _byte_offset(file, span.lo),
        "byte_end": _byte_offset(file, span.hi),
        "line_start": line,
        "line_end": end_line,
        "column_start": column,
        "column_end": end_column,
        "is_primary": label.is_primary,
        "text": [
            {
                "text": file.line(number),
                "highlight_start": column if number == line else 1,
                "highlight_end": end_column if number == end_line else len(file.line(number)) + 1,
            }
            for number in range(line, end_line + 1)
        ],
        "label": label.text or None,
        "suggested_replacement": label.replacement,
        "suggestion_applicability": None if label.replacement is None else "MaybeIncorrect",
        "expansion": None,
    }


def _byte_offset(file: SourceFile, offset: int) -> int:
    return offset if file.text.isascii() else len(file.text[:offset].encode())


FORMATS: dict[str, Callable[[Diagnostic], str]] = {
    "human": human,
    "short": short,
    "json": rustc_json,
    "github": github,
}
