"""The texts of `oxidec explain`, read from the files in `explanations/`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from oxidec.support.node import Node

_FOLDER = os.path.join(os.path.dirname(__file__), "explanations")
_HEADING = re.compile(r"^## (\w+): (.*)\n", re.MULTILINE)
_EXAMPLE = re.compile(r"^```rust( fails)?(.*)\n((?s:.*?))^```$", re.MULTILINE)
_CODE = re.compile(r"(E|OX|)([0-9]{1,4})")


class Example(Node):
    source: str
    fails: bool
    options: str
    """What follows `oxidec check FILE` on the command line."""


class Explanation(Node):
    code: str
    title: str
    body: str

    def examples(self) -> list[Example]:
        return [_example(block) for block in _EXAMPLE.finditer(self.body)]


def all_explanations() -> Iterator[Explanation]:
    for name in sorted(os.listdir(_FOLDER)):
        if name.endswith(".md"):
            with open(os.path.join(_FOLDER, name), encoding="utf-8") as file:
                _, *parts = _HEADING.split(file.read())
            for code, title, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
                yield Explanation(code, title, body.strip())


def explanation_of(code: str) -> str | None:
    """Takes `E0502`, `e502` and `502` alike."""
    spelled = _CODE.fullmatch(code.strip("[] ").upper())
    wanted = spelled and f"{spelled[1] or 'E'}{spelled[2]:0>4}"
    return next((_text_of(entry) for entry in all_explanations() if entry.code == wanted), None)


def _text_of(entry: Explanation) -> str:
    text = _EXAMPLE.sub(lambda block: _shown(_example(block), entry.code), entry.body)
    return f"{entry.code}: {entry.title}\n\n" + re.sub(r"\n{3,}", "\n\n", text)


def _example(block: re.Match[str]) -> Example:
    return Example(block[3], bool(block[1]), block[2].strip())


def _shown(example: Example, code: str) -> str:
    options = f", with `{example.options}`" if example.options else ""
    caption = f"This gives {code}" if example.fails else "This compiles"
    lines = "\n".join(f"    {line}".rstrip() for line in example.source.splitlines())
    return f"\n{caption}{options}:\n\n{lines}"
