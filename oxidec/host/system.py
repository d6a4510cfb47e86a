"""What `std` asks of the operating system, answered by Python so that it is the same everywhere.

A request is a name and its arguments, and a reply is a list. Both are sequences of byte strings,
each after its length in eight bytes, and numbers are decimal text. `std::sys` is the other side.
Only reading and writing, which must be fast, go straight to the C library.
"""

from __future__ import annotations

import ctypes
import errno
import os
import sys
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import Any

_LENGTH_BYTES = 8
_NO_CHARACTER = 0x110000

_ERROR_KINDS = {
    errno.ENOENT: "NotFound",
    errno.EACCES: "PermissionDenied",
    errno.EPERM: "PermissionDenied",
    errno.EEXIST: "AlreadyExists",
    errno.EPIPE: "BrokenPipe",
    errno.EINVAL: "InvalidInput",
    errno.EINTR: "Interrupted",
    errno.EAGAIN: "WouldBlock",
    errno.ETIMEDOUT: "TimedOut",
    errno.ENOMEM: "OutOfMemory",
    errno.ENOSYS: "Unsupported",
    errno.ENOTDIR: "NotADirectory",
    errno.EISDIR: "IsADirectory",
    errno.ENOTEMPTY: "DirectoryNotEmpty",
    errno.EROFS: "ReadOnlyFilesystem",
    errno.ENOSPC: "StorageFull",
}
_OPEN_FLAGS = {"a": os.O_APPEND, "t": os.O_TRUNC, "c": os.O_CREAT, "x": os.O_CREAT | os.O_EXCL}


def _open(path: bytes, mode: bytes) -> list[int]:
    letters = mode.decode()
    writes = "w" in letters or "a" in letters
    flags = (os.O_RDWR if "r" in letters else os.O_WRONLY) if writes else os.O_RDONLY
    for letter in letters:
        flags |= _OPEN_FLAGS.get(letter, 0)
    return [os.open(path, flags, 0o666)]


def _status(of: bytes | int) -> list[int]:
    status = os.stat(of)
    return [status.st_mode, status.st_size, status.st_mtime_ns]


def _remove_tree(path: bytes) -> None:
    import shutil

    shutil.rmtree(os.fsdecode(path))


def _command(streams: bytes, folder: bytes, count: bytes, *words: bytes) -> list[Any]:
    """After `count` words of the command come the names and values of its environment."""
    import subprocess

    choices = {"i": None, "p": subprocess.PIPE, "n": subprocess.DEVNULL}
    stdin, stdout, stderr = (choices[letter] for letter in streams.decode())
    environment = dict(zip(words[int(count) :: 2], words[int(count) + 1 :: 2], strict=True))
    done = subprocess.run(
        words[: int(count)],
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        cwd=folder or None,
        env=environment,
        check=False,
    )
    return [done.returncode, done.stdout or b"", done.stderr or b""]


_SERVICES: dict[bytes, Callable[..., Any]] = {
    b"open": _open,
    b"seek": lambda file, offset, origin: [os.lseek(int(file), int(offset), int(origin))],
    b"truncate": lambda file, size: os.ftruncate(int(file), int(size)),
    b"sync": lambda file: os.fsync(int(file)),
    b"status": _status,
    b"file_status": lambda file: _status(int(file)),
    b"list": os.listdir,
    b"make_folder": os.mkdir,
    b"make_folders": lambda path: os.makedirs(path or b".", exist_ok=True),
    b"remove": os.remove,
    b"remove_folder": os.rmdir,
    b"remove_tree": _remove_tree,
    b"rename": os.replace,
    b"resolve": lambda path: [os.path.realpath(path, strict=True)],
    b"current_folder": lambda: [os.getcwdb()],
    b"change_folder": os.chdir,
    b"variable": lambda name: [os.environb[name]] if name in os.environb else [],
    b"variables": lambda: [word for pair in os.environb.items() for word in pair],
    b"set_variable": os.environb.__setitem__,
    b"remove_variable": lambda name: os.environb.pop(name, None) and None,
    b"describe_error": lambda code: [
        os.strerror(int(code)),
        _ERROR_KINDS.get(int(code), "Uncategorized"),
    ],
    b"sleep": lambda nanoseconds: time.sleep(int(nanoseconds) / 1e9),
    b"cores": lambda: [os.cpu_count() or 1],
    b"command": _command,
}


def _is_alphabetic(c: str) -> bool:
    return c.isalpha() or c.islower() or c.isupper() or unicodedata.category(c) == "Nl"


def _is_shown_plainly(c: str) -> bool:
    return c.isprintable() and unicodedata.category(c) not in ("Mn", "Me")


_PROPERTIES: tuple[Callable[[str], bool], ...] = (
    _is_alphabetic,
    str.islower,
    str.isupper,
    lambda c: unicodedata.category(c)[0] == "N",
    _is_shown_plainly,
)
"""In the order of `core::unicode::Property`."""


def _changed_case(code: int, is_upper: int, position: int) -> int:
    text = chr(code).upper() if is_upper else chr(code).lower()
    return ord(text[position]) if position < len(text) else _NO_CHARACTER


def _unpacked(data: bytes) -> Iterator[bytes]:
    end = 0
    while end < len(data):
        start = end + _LENGTH_BYTES
        end = start + int.from_bytes(data[end:start], "little")
        yield data[start:end]


def _packed(values: Iterable[object]) -> bytes:
    words = (value if isinstance(value, bytes) else str(value).encode() for value in values)
    return b"".join(len(word).to_bytes(_LENGTH_BYTES, "little") + word for word in words)


class System:
    def __init__(self) -> None:
        self.arguments: list[bytes] = []
        self._reply = b""
        self._services = {**_SERVICES, b"arguments": lambda: self.arguments}

    def symbols(self) -> dict[str, Any]:
        function, word, address = ctypes.CFUNCTYPE, ctypes.c_uint32, ctypes.c_void_p
        library = ctypes.CDLL(None)
        return {
            "oxidec_system": function(ctypes.c_int64, address, ctypes.c_size_t)(self._request),
            "oxidec_take_reply": function(None, address)(self._take_reply),
            "oxidec_errno": library["__error" if sys.platform == "darwin" else "__errno_location"],
            "oxidec_clock": function(ctypes.c_uint64, word)(
                lambda is_wall: time.time_ns() if is_wall else time.monotonic_ns()
            ),
            "oxidec_has_property": function(word, word, word)(
                lambda code, which: _PROPERTIES[which](chr(code))
            ),
            "oxidec_changed_case": function(word, word, word, word)(_changed_case),
        }

    def _request(self, address: int, size: int) -> int:
        """Gives the size of the reply, or an error's number, negated."""
        name, *arguments = _unpacked(ctypes.string_at(address, size))
        try:
            self._reply = _packed(self._services[name](*arguments) or ())
        except OSError as failure:
            return -(failure.errno or errno.EIO)
        except (ValueError, OverflowError):
            return -errno.EINVAL
        return len(self._reply)

    def _take_reply(self, address: int) -> None:
        ctypes.memmove(address, self._reply, len(self._reply))
