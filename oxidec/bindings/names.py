"""Rust's names and comments as Python's. Whatever a user wrote stays a name or stays text."""

from __future__ import annotations

import keyword
import unicodedata
from collections.abc import Iterable

_USED_BY_THE_BINDINGS = frozenset(
    (
        *("bool", "bytes", "float", "int", "object", "str", "super", "tuple"),
        *("_abc", "_rt", "_PROGRAM", "self"),
    )
)
"""The bindings' annotations and bodies name these, so nothing in them may hide one."""


def _identifier(name: str) -> str:
    name = unicodedata.normalize("NFKC", name)
    name = "".join(c if f"_{c}".isidentifier() else "_" for c in name)
    return name if name.isidentifier() else f"_{name}"


def module_name(stem: str) -> str:
    """The importable name for a source file or package: `my-kernels` becomes `my_kernels`."""
    name = _identifier(stem)
    return f"{name}_" if keyword.iskeyword(name) or name in ("oxidec", "numpy") else name


class Scope:
    """Hands out distinct names. A reserved or taken one gets a trailing `_`."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = {*_USED_BY_THE_BINDINGS, *reserved}

    def name(self, rust: str) -> str:
        name = _identifier(rust)
        while name in self._taken or keyword.iskeyword(name) or _is_special(name):
            name += "_"
        self._taken.add(name)
        return name

    def names(self, rust: Iterable[str]) -> dict[str, str]:
        """Names that can stay as they are go first, so that `in` never takes `in_` from it."""
        wanted = list(rust)
        free = [n for n in wanted if n not in self._taken and not keyword.iskeyword(n)]
        given = {name: self.name(name) for name in dict.fromkeys((*free, *wanted))}
        return {name: given[name] for name in wanted}


def _is_special(name: str) -> bool:
    """Python mangles `__x` in a class, and gives `__x__` meanings of its own."""
    return name.startswith("__") and not name.endswith("___")


def _escape(text: str) -> str:
    text = text.replace("\\", "\\\\")
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def literal(text: str) -> str:
    return '"' + _escape(text).replace('"', '\\"') + '"'


def docstring(text: str) -> list[str]:
    """The lines of a docstring, or none for no text."""
    lines = [_escape(line).rstrip() for line in text.strip().replace("\r\n", "\n").split("\n")]
    body = "\n".join(lines).replace('"""', '\\"\\"\\"')
    if not body:
        return []
    is_one_line = len(lines) == 1 and not body.endswith('"')
    return (f'"""{body}"""' if is_one_line else f'"""{body}\n"""').split("\n")
