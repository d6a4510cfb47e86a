"""`build --watch`. It polls, which works on every file system and with every editor."""

from __future__ import annotations

import gc
import os
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import NoReturn

_SECONDS_BETWEEN_LOOKS = 0.2


def keep_building(root: str, build: Callable[[], Mapping[str, bytes]]) -> NoReturn:
    """`build` gives what it read. Ends on Ctrl-C."""
    with suppress(KeyboardInterrupt):
        while True:
            read = build()
            gc.collect()
            print("watching for changes; Ctrl-C stops", file=sys.stderr, flush=True)
            sys.stdout.flush()
            _wait_for_change(root, read)
    sys.exit(0)


def _wait_for_change(root: str, read: Mapping[str, bytes]) -> None:
    """A new source file counts too, since it may be the module that the build missed."""
    folders = {os.path.dirname(path) or os.curdir for path in (root, *read)}
    present = _sources_in(folders)
    while _sources_in(folders) == present and all(_holds(*each) for each in read.items()):
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _sources_in(folders: Iterable[str]) -> set[tuple[str, str]]:
    found = set()
    for folder in folders:
        with suppress(OSError):
            found |= {(folder, name) for name in os.listdir(folder) if name.endswith(".rs")}
    return found


def _holds(path: str, data: bytes) -> bool:
    try:
        with open(path, "rb") as file:
            return file.read(len(data) + 1) == data
    except OSError:
        return False
