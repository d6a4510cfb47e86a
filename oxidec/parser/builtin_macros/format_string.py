"""Reads a format string into text and placeholders."""

from __future__ import annotations

import re
from typing import TypeAlias

from oxidec.diagnostics.diagnostic import FatalError, error
from oxidec.diagnostics.span import Span
from oxidec.support.node import Node

Reference: TypeAlias = int | str
"""An argument, by position or by name."""

STYLES = {
    "": "display",
    "?": "debug",
    "x?": "debug",
    "X?": "debug",
    "x": "lower_hex",
    "X": "upper_hex",
    "o": "octal",
    "b": "binary",
    "e": "lower_exp",
    "E": "upper_exp",
    "p": "pointer",
}

_PIECE = re.compile(
    r"""(?P<text> (?:[^{}]++|\{\{|\}\})++ )
    | \{ \s* (?P<argument> [0-9]+|(?!\d)\w+ )? \s*
      (?: : (?P<flags> (?:.?[<^>])? [-+]? \#? (?:0(?!\$))? )
            (?P<width> [0-9]+\$|(?!\d)\w+\$|[0-9]+ )?
            (?: \. (?P<precision> [0-9]+\$|(?!\d)\w+\$|[0-9]+|\* ) )?
            (?P<style> \w*\?? )
      )? \s* \}""",
    re.VERBOSE | re.DOTALL,
)
_LARGEST_NUMBER = 0xFFFF


class Placeholder(Node):
    """`spec` is what follows the colon, with `*` for each of `counts`: a width, a precision."""

    value: Reference
    counts: list[Reference]
    spec: str
    style: str


def parse_format_string(text: str, span: Span) -> list[str | Placeholder]:
    """Text keeps its doubled braces. Raises `FatalError`, at `span`, for a malformed string."""
    pieces: list[str | Placeholder] = []
    position = 0
    implicit = iter(range(len(text)))
    while position < len(text):
        found = _PIECE.match(text, position)
        if found is None:
            raise _malformed_brace(text[position], span)
        position = found.end()
        if found["text"]:
            pieces.append(found["text"])
            continue
        style = found["style"] or ""
        if style not in STYLES:
            raise FatalError(error(None, f"`{style}` is not a way to format a value", span))
        counts: list[Reference] = []
        spec = found["flags"] or ""
        for lead, count in (("", found["width"]), (".", found["precision"])):
            if count is None:
                continue
            if count[-1] in "*$":
                counts.append(next(implicit) if count == "*" else _reference(count[:-1], span))
                spec += f"{lead}*"
            else:
                spec += f"{lead}{_reference(count, span)}"
        value = _reference(found["argument"], span) if found["argument"] else next(implicit)
        pieces.append(Placeholder(value, counts, spec + style, STYLES[style]))
    return pieces


def _reference(text: str, span: Span) -> Reference:
    if text == "_":
        raise FatalError(error(None, "`_` cannot name a format argument", span))
    if text[0] not in "0123456789":
        return text
    if len(text) > 20 or int(text) > _LARGEST_NUMBER:
        message = f"a number in a format string is at most {_LARGEST_NUMBER}"
        raise FatalError(error(None, message, span))
    return int(text)


def _malformed_brace(brace: str, span: Span) -> FatalError:
    problem = "starts no valid placeholder" if brace == "{" else "closes nothing"
    diagnostic = error(None, f"a `{brace}` in this format string {problem}", span)
    return FatalError(diagnostic.help(f"a plain `{brace}` is written `{brace * 2}`"))
