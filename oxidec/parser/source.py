"""Turns a file's bytes into source text, or says why they are not Rust source."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import Diagnostic, FatalError, error, limit_passed
from oxidec.diagnostics.span import SourceFile, Span
from oxidec.support.limits import SOURCE_BYTES

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = (
    (b"\xff\xfe\x00\x00", "UTF-32LE"),
    (b"\x00\x00\xfe\xff", "UTF-32BE"),
    (b"\xff\xfe", "UTF-16LE"),
    (b"\xfe\xff", "UTF-16BE"),
)
# Without a mark, which of the first four bytes are zero when the text starts in ASCII.
_ZERO_BYTE_PATTERNS = {
    (False, True, True, True): "UTF-32LE",
    (True, True, True, False): "UTF-32BE",
    (False, True, False, True): "UTF-16LE",
    (True, False, True, False): "UTF-16BE",
}


def load_source(path: str, name: str | None = None, *, is_library: bool = False) -> SourceFile:
    """Reads the file at `path`, which diagnostics will call `name`."""
    name = name or path
    try:
        with open(path, "rb") as file:
            data = file.read(SOURCE_BYTES + 1)
    except OSError as failure:
        raise FatalError(error(None, f"cannot read `{name}`: {failure.strerror}", None)) from None
    return decode_source(data, name, is_library=is_library)


def decode_source(data: bytes, name: str, *, is_library: bool = False) -> SourceFile:
    if len(data) > SOURCE_BYTES:
        raise FatalError(limit_passed(f"the size of `{name}` in bytes", SOURCE_BYTES, None))
    if encoding := _wide_encoding(data):
        message = f"`{name}` is encoded as {encoding}, but Rust source must be UTF-8"
        start = Span(SourceFile(name, ""), 0, 0)
        raise FatalError(error(None, message, start).help("save the file as UTF-8"))
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError as failure:
        raise FatalError(_not_utf8(data, name, failure.start)) from None
    return SourceFile(name, _normalized(text), is_library)


def _normalized(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    zeros = tuple(byte == 0 for byte in data[:4])
    return next((name for pattern, name in _ZERO_BYTE_PATTERNS.items() if pattern == zeros), None)


def _not_utf8(data: bytes, name: str, offset: int) -> Diagnostic:
    file = SourceFile(name, _normalized(data.decode("utf-8", "replace")))
    at = len(_normalized(data[:offset].decode("utf-8")))
    looks_like = "binary data" if b"\0" in data else "Latin-1 or Windows-1252"
    message = f"`{name}` is not valid UTF-8; it looks like {looks_like}"
    label = f"byte 0x{data[offset]:02X} starts no UTF-8 character here"
    return error(None, message, Span(file, at, at + 1), label).help("save the file as UTF-8")
