"""Puts a build's files in place: all of them or none, and never over a file of the user's.

Every output marks itself in its first bytes. All are written under temporary names before any is
renamed, so a full disk or a read-only folder leaves the last good build as it was.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress

from oxidec.bindings.module import render_bindings
from oxidec.bundle.archive import Bundle, is_bundle

_MARK = "Written by oxidec. Do not edit: `oxidec build` replaces this file."
_COMMENTS = {".py": "#", ".ll": ";"}
_HEAD_BYTES = 256


class OutputError(Exception):
    """The outputs cannot be written. The message says which, why, and what to do."""


def write_outputs(bundle: Bundle, folder: str, extra: Mapping[str, str] | None = None) -> list[str]:
    """Writes `NAME.oxb`, `NAME.py` and the extra texts, by file name. Returns their paths.

    A file that already has the right contents is left alone.
    """
    return _write(_contents(bundle, folder, extra or {}), folder)


def write_texts(texts: Mapping[str, str], folder: str) -> list[str]:
    """Writes the texts alone, in the same way."""
    return _write(_marked(texts, folder), folder)


def _write(files: dict[str, bytes], folder: str) -> list[str]:
    for path in files:
        _refuse_foreign(path)
    staged: dict[str, str] = {}
    path = folder
    try:
        os.makedirs(folder or os.curdir, exist_ok=True)
        for path, data in files.items():
            if _read(path) != data:
                place, name = os.path.split(path)
                staged[path] = os.path.join(place, f".{name[:32]}.{os.urandom(6).hex()}")
                with open(staged[path], "xb") as file:
                    file.write(data)
        for path, temporary in staged.items():
            os.replace(temporary, path)
            if path.endswith(".py"):
                _forget_bytecode(path)
    except OSError as error:
        reason = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise OutputError(
            f"cannot write {path}: {reason}; choose a writable folder with `-o DIR`"
        ) from None
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                os.unlink(temporary)
    return list(files)


def stale_outputs(bundle: Bundle, folder: str, extra: Mapping[str, str] | None = None) -> list[str]:
    """The paths that `write_outputs` would create or change."""
    files = _contents(bundle, folder, extra or {})
    return [path for path, data in files.items() if _read(path) != data]


def _forget_bytecode(path: str) -> None:
    """Python would trust it for new bindings of the same size, written in the same second."""
    folder, name = os.path.split(path)
    folder = os.path.join(folder, "__pycache__")
    with suppress(OSError):
        for cached in os.listdir(folder):
            if cached.startswith(name.removesuffix("py")) and cached.endswith(".pyc"):
                os.unlink(os.path.join(folder, cached))


def _header(name: str) -> str:
    return f"{_COMMENTS.get(os.path.splitext(name)[1], '//')} {_MARK}"


def _contents(bundle: Bundle, folder: str, extra: Mapping[str, str]) -> dict[str, bytes]:
    stem = bundle.manifest.name
    files = {f"{stem}.oxb": bundle.to_bytes()}
    files[f"{stem}.py"] = render_bindings(bundle, _header(f"{stem}.py")).encode()
    return {os.path.join(folder, name): data for name, data in files.items()} | _marked(
        extra, folder
    )


def _marked(texts: Mapping[str, str], folder: str) -> dict[str, bytes]:
    return {
        os.path.join(folder, name): f"{_header(name)}\n{text}".encode()
        for name, text in texts.items()
    }


def _read(path: str, size: int = -1) -> bytes | None:
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            return file.read(size)
    except OSError:
        return None


def _refuse_foreign(path: str) -> None:
    if not os.path.lexists(path):
        return
    head = _read(path, _HEAD_BYTES)
    if head is None:
        is_ours = False
    elif path.endswith(".oxb"):
        is_ours = is_bundle(head) or not head
    else:
        is_ours = head.startswith(_header(path).encode())
    if not is_ours:
        raise OutputError(
            f"{path} exists and was not written by oxidec, so it was not overwritten; move or "
            "delete it, or build into another folder with `-o DIR`"
        )
