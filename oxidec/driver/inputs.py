"""Turns the paths on a command line into the roots of crates."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

_PACKAGE_FILE = "Cargo.toml"
_NEVER_SOURCE = ("target", "node_modules", "site-packages")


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
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = sorted(n for n in subfolders if n[0] != "." and n not in _NEVER_SOURCE)
        if _is_package(folder):
            subfolders.clear()
            yield folder
            continue
        files = sorted(name for name in names if name.endswith(".rs"))
        modules = {name for file in files for name in _declared_modules(os.path.join(folder, file))}
        subfolders[:] = [name for name in subfolders if name not in modules]
        yield from (os.path.join(folder, f) for f in files if f.removesuffix(".rs") not in modules)


def _declared_modules(path: str) -> list[str]:
    """Only decides which files are checked as roots, so a glance at the text is enough."""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return re.findall(
                r"^\s*(?:pub\S*\s+)?mod\s+(?:r#)?(\w+)\s*;", file.read(), re.MULTILINE
            )
    except OSError:
        return []
