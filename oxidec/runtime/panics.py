"""The record that a panicking kernel leaves, on either device, and its message.

The record starts with three `u32`s: its state, the site that has the template, and the site that
has the location, which differ under `#[track_caller]`. From byte 16 come the template's values, a
`u64` each: two for 128 bits, none for an opaque one. A `str` is its length and, in the high half,
the offset of its text in the record.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence

from oxidec.bundle.layout import SCALAR_BYTES
from oxidec.bundle.manifest import PanicSite
from oxidec.runtime.errors import KernelPanic
from oxidec.runtime.rust_format import Value, format_message

RECORD_SYMBOL = "__oxidec_panic"
RECORD_BYTES = 4096

_HEADER = struct.Struct("<III4x")
_WRITTEN = 2
_WORD_BYTES = 8


def read_panic(record: bytes, sites: Sequence[PanicSite]) -> KernelPanic | None:
    state, site, place = _HEADER.unpack_from(record)
    if state != _WRITTEN:
        return None
    if max(site, place) >= len(sites):
        return KernelPanic("a kernel panicked, and the record of where was overwritten")
    message = format_message(sites[site].template, _values(record, sites[site].arguments))
    return KernelPanic(message, sites[place].file, sites[place].line, sites[place].column)


def _values(record: bytes, kinds: Sequence[str]) -> Iterator[Value]:
    offset = _HEADER.size
    for kind in kinds:
        if kind == "opaque":
            yield kind, None
            continue
        size = max(SCALAR_BYTES.get(kind, 0), _WORD_BYTES)
        bits = int.from_bytes(record[offset : offset + size], "little")
        offset += size
        if kind == "str":
            start, length = divmod(bits, 2**32)
            yield kind, record[start : start + length].decode(errors="ignore")
        else:
            yield kind, bits
