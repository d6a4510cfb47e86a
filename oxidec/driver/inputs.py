"""Turns the paths on a command line into the roots of crates."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

_PACKAGE_FILE = "Cargo.toml"
_NEVER_SOURCE = ("target", "node_modules", "site-packages")
_MODULE = r"\bmod\s+(?:r#)?(\w+)\s*;"
_FILE = r'(?:#\[\s*path\s*=|\binclude!\s*\()\s*"([^"]+)"'
_STRING_OR_COMMENT = r"""(?s)('\\?"'|"(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/"""


class InputError(Exception):
    """A path names nothing that can be compiled."""


def find_sources(paths: Iterable[str], *, search: bool) -> list[str]:
    """With `search`, a folder that is no package stands for the packages and files below it."""
    sources: list[str] = []
    for path in paths:
        if not os.path.exists(path):
            raise InputError(f"`{path}` does not exist")
        if not os.path.isdir(path) or _is_package(path):
            sources.append(path)
        elif not search:
            raise InputError(f"`{path}` is not a Cargo package; name a `.rs` file in it")
        elif found := list(_search(path)):
            sources += found
        else:
            raise InputError(f"`{path}` holds no `.rs` file and no Cargo package")
    return list(dict.fromkeys(sources))


def _is_package(folder: str) -> bool:
    """A manifest that only lists a workspace's members is none."""
    try:
        with open(os.path.join(folder, _PACKAGE_FILE), "rb") as file:
            text = file.read()
    except OSError:
        return False
    return b"[package]" in text or b"[workspace" not in text


def _search(top: str) -> Iterator[str]:
    found: list[str] = []
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = sorted(n for n in subfolders if n[0] != "." and n not in _NEVER_SOURCE)
        if _is_package(folder):
            subfolders.clear()
            found.append(folder)
        else:
            found += (os.path.join(folder, n) for n in sorted(names) if _is_source(n))
    texts = {os.path.normpath(path): _text_of(path) for path in found}
    parts = _parts_of_crates(texts)
    return (path for path in found if parts.isdisjoint(_with_parents(os.path.normpath(path))))


def _is_source(name: str) -> bool:
    """An editor's lock file, such as `.#kernels.rs`, is none."""
    return name.endswith(".rs") and name[0] != "."


def _with_parents(path: str) -> Iterator[str]:
    while os.path.basename(path):
        yield path
        path = os.path.dirname(path)


def _parts_of_crates(texts: dict[str, str]) -> set[str]:
    """The files that others read, and the folders of their modules.

    This only decides which files are checked as roots, so a glance at the text is enough.
    """
    by_path: set[str] = set()
    by_name: dict[str, list[str]] = {}
    for path, text in texts.items():
        folder = os.path.dirname(path)
        by_path.update(os.path.normpath(os.path.join(folder, f)) for f in re.findall(_FILE, text))
        stems = [os.path.join(folder, name) for name in re.findall(_MODULE, text)]
        by_name[path] = [stem + suffix for stem in stems for suffix in ("", ".rs")]
    # The modules of `a.rs`, if it is a module itself, are in `a/` and not beside it.
    modules = {part for parts in by_name.values() for part in parts}
    return by_path.union(*(parts for path, parts in by_name.items() if path not in modules))


def _text_of(path: str) -> str:
    """Without comments."""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return re.sub(_STRING_OR_COMMENT, r"\1", file.read())
    except OSError:
        return ""
