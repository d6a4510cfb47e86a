"""The library crates, each read at most once per process and, with the cache, per change.

A crate is always handed out in its stored form, even just after it was built, so a cold cache
and a warm one cannot behave differently.
"""

from __future__ import annotations

import os
from functools import cache, partial

from oxidec.diagnostics.diagnostic import DiagnosticSink
from oxidec.resolve.defs import Crate
from oxidec.resolve.preludes import CrateSource
from oxidec.resolve.store import CrateStore
from oxidec.support import cache as disk

LIBRARY_DIR = os.path.join(disk.PACKAGE_DIR, "library")

TARGET_CONFIG: frozenset[tuple[str, str | None]] = frozenset(
    [
        ("oxidec", None),
        ("panic", "abort"),
        ("target_arch", "x86_64"),
        ("target_endian", "little"),
        ("target_env", "gnu"),
        ("target_family", "unix"),
        ("target_os", "linux"),
        ("target_pointer_width", "64"),
        ("target_vendor", "unknown"),
        ("unix", None),
        *(("target_has_atomic", width) for width in ("8", "16", "32", "64", "ptr")),
    ]
)
"""cuda-oxide compiles host and device code together, under the host's `cfg`. Ours is one fixed
host, so that a build does not depend on where it ran."""

_COMPILER_PARTS = ("grammar", "parser", "resolve", "diagnostics/span.py", "support/node.py")


@cache
def library_names() -> tuple[str, ...]:
    names = sorted(os.listdir(LIBRARY_DIR))
    return tuple(name for name in names if os.path.isfile(_root_path(name)))


def library_sources() -> dict[str, CrateSource]:
    return {name: partial(library_crate, name) for name in library_names()}


@cache
def library_crate(name: str) -> Crate:
    data = disk.load(entry_name(name))
    if data is None:
        data = build_entry(name)
        disk.store(entry_name(name), data)
    return CrateStore(data, LIBRARY_DIR, library_crate).crate


def entry_name(name: str) -> str:
    return f"library-{name}-{_key(name)}"


def build_entry(name: str) -> bytes:
    from oxidec.resolve.context import CrateSpec
    from oxidec.resolve.crates import build_crate
    from oxidec.resolve.encode import encode_crate
    from oxidec.resolve.files import Files
    from oxidec.support.stack import run_deep

    crates: dict[str, CrateSource] = {d: partial(library_crate, d) for d in _dependencies(name)}
    spec = CrateSpec(name, _root_path(name), 2024, TARGET_CONFIG, Files(), crates, {}, True)
    return run_deep(lambda: encode_crate(build_crate(spec, DiagnosticSink()), LIBRARY_DIR))


def _root_path(name: str) -> str:
    return os.path.join(LIBRARY_DIR, name, "lib.rs")


def _dependencies(name: str) -> list[str]:
    """Found without parsing, because the key needs them. The crate can load no others."""
    with open(_root_path(name), encoding="utf-8") as file:
        lines = [line.removeprefix("pub ").rstrip(";\n").split() for line in file]
    declared = [words[2] for words in lines if words[:2] == ["extern", "crate"]]
    return [d for d in library_names() if d != name and (d in declared or d == "core")]


@cache
def _compiler_key() -> str:
    return disk.package_digest(*_COMPILER_PARTS)


@cache
def _key(name: str) -> str:
    own = disk.package_digest(os.path.join("library", name))
    return disk.digest(
        part.encode() for part in [_compiler_key(), own, *map(_key, _dependencies(name))]
    )
