"""Everything that a compilation reads from outside: files and environment variables.

All of it passes through one `Files`, which keeps a record. A `RecordedFiles` made from that
record gives the same compilation again, on any machine.
"""

from __future__ import annotations

import errno
import os
from collections.abc import Collection, Mapping

from oxidec.support.limits import SOURCE_BYTES


class Files:
    """Reads this machine's files and environment."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        """What was read, by normalised path, in order."""
        self.environment: dict[str, str | None] = {}
        """What each `env!` and `option_env!` saw."""

    def read(self, path: str) -> bytes:
        """Raises `OSError`. Reads at most one byte past the size limit."""
        key = os.path.normpath(path)
        if key not in self.contents:
            self.contents[key] = self._read(path)
        return self.contents[key]

    def variable(self, name: str) -> str | None:
        return self.environment.setdefault(name, os.environ.get(name))

    def package_variable(self, package: str, name: str, value: str) -> str | None:
        """A variable that Cargo would set to `value`, for one package alone."""
        return self.environment.setdefault(f"{package}:{name}", value)

    def is_file(self, path: str) -> bool:
        return os.path.isfile(path)

    def may_be_called(self, folder: str, names: Collection[str]) -> bool:
        return os.path.basename(os.path.abspath(folder)) in names

    def is_root(self, folder: str) -> bool:
        """Whether a search of the folders above `folder` is over."""
        absolute = os.path.abspath(folder)
        return os.path.dirname(absolute) == absolute

    def _read(self, path: str) -> bytes:
        with open(path, "rb") as file:
            return file.read(SOURCE_BYTES + 1)


class RecordedFiles(Files):
    """Replays a record. Paths may have been moved, as long as all moved together."""

    def __init__(
        self, contents: Mapping[str, bytes], environment: Mapping[str, str | None] | None = None
    ) -> None:
        super().__init__()
        self._recorded = {os.path.normpath(path): data for path, data in contents.items()}
        self.environment.update(environment or {})

    def variable(self, name: str) -> str | None:
        return self.environment.get(name)

    def is_file(self, path: str) -> bool:
        return os.path.normpath(path) in self._recorded

    def may_be_called(self, folder: str, names: Collection[str]) -> bool:
        """A record does not say, but holds no file that another name would have left unread."""
        return True

    def is_root(self, folder: str) -> bool:
        highest = max((path.split(os.sep).count("..") for path in self._recorded), default=0)
        folder = os.path.normpath(folder)
        return folder == os.sep or folder.split(os.sep).count("..") > highest

    def _read(self, path: str) -> bytes:
        if not self.is_file(path):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        return self._recorded[os.path.normpath(path)]
