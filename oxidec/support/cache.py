"""The on-disk cache: immutable blobs under names that hash all that shaped them.

A missing, stale, damaged, read-only or contended cache changes nothing but the time: `load`
answers `None` for anything but a whole entry, and `store` renames into place or gives up.
"""

from __future__ import annotations

import os
import zlib
from _blake2 import blake2b  # `hashlib` has the same one, but loads OpenSSL first.
from collections.abc import Iterable, Iterator
from contextlib import suppress

PACKAGE_DIR = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
SHIPPED_DIR = os.path.join(PACKAGE_DIR, "prebuilt")
"""Entries made when the wheel was built, so that a user's first run builds none."""

_CHECKSUM_BYTES = 4


def cache_dir() -> str:
    if chosen := os.environ.get("OXIDEC_CACHE_DIR"):
        return chosen
    base = os.environ.get("XDG_CACHE_HOME") or os.path.join(os.path.expanduser("~"), ".cache")
    return os.path.join(base, "oxidec")


def digest(parts: Iterable[bytes]) -> str:
    state = blake2b(digest_size=16)
    for part in parts:
        state.update(len(part).to_bytes(8, "little"))
        state.update(part)
    return state.hexdigest()


def package_digest(*places: str) -> str:
    """Hashes the sources in the named files and folders of this package.

    They are read again only if the file system says that one of them has been touched.
    """
    paths = sorted(path for place in places for path in _sources(os.path.join(PACKAGE_DIR, place)))
    states = ((s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in map(os.stat, paths))
    stamp = digest([ascii([*paths, *states]).encode()]).encode()
    name = f"digest-{digest(map(os.fsencode, (PACKAGE_DIR, *places)))}"
    if (known := load(name)) is not None and known.startswith(stamp):
        return known.removeprefix(stamp).decode()
    parts = []
    for path in paths:
        with open(path, "rb", buffering=0) as file:
            parts += [path[len(PACKAGE_DIR) :].replace(os.sep, "/").encode(), file.read()]
    store(name, stamp + (found := digest(parts)).encode())
    return found


def _sources(root: str) -> Iterator[str]:
    if not os.path.isdir(root):
        yield from filter(os.path.isfile, [root])
        return
    for entry in os.scandir(root):
        if entry.name.endswith((".py", ".rs", ".lark")):
            yield entry.path
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _sources(entry.path)


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_BYTES, "little")


def load(name: str) -> bytes | None:
    for folder in (SHIPPED_DIR, cache_dir()):
        with suppress(OSError), open(os.path.join(folder, name), "rb", buffering=0) as file:
            checksum, data = file.read(_CHECKSUM_BYTES), file.read()
            if checksum == _checksum(data):
                return data
    return None


def store(name: str, data: bytes) -> None:
    folder = cache_dir()
    partial = os.path.join(folder, f".{name}.{os.urandom(8).hex()}")
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        with open(partial, "xb") as file:
            file.write(_checksum(data) + data)
        os.replace(partial, os.path.join(folder, name))
    except OSError:
        with suppress(OSError):
            os.unlink(partial)
