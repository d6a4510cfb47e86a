"""The values of requests and replies, in the forms that `cuda_core::runtime` gives them."""

from __future__ import annotations

import ctypes
import itertools
import struct
from typing import Any, NamedTuple

_WORD = struct.Struct("<QQQ")
_NUMBER, _TEXT, _BYTES, _OBJECT, _LIST, _SLICE = range(6)
_REPLY_PLACES = 16
_U64_MAX = 2**64 - 1


class Slice(NamedTuple):
    address: int
    length: int


class Text:
    """A string at an address that stays valid for as long as this object lives."""

    def __init__(self, text: str) -> None:
        data = text.encode(errors="replace")
        self._storage = ctypes.create_string_buffer(data)
        self.address, self.length = ctypes.addressof(self._storage), len(data)


class Wire:
    def __init__(self) -> None:
        self._objects: dict[int, object] = {}
        self._handles = itertools.count(1)
        self._texts: dict[str, Text] = {}

    def release(self, handle: int) -> None:
        del self._objects[handle]

    def read(self, address: int) -> Any:
        return self._decode(*_WORD.unpack(ctypes.string_at(address, _WORD.size)))

    def _decode(self, kind: int, value: int, length: int) -> Any:
        if kind == _NUMBER:
            return value
        if kind == _OBJECT:
            return self._objects[value]
        if kind == _SLICE:
            return Slice(value, length)
        if kind == _LIST:
            words = ctypes.string_at(value, length * _WORD.size) if length else b""
            return [self._decode(*word) for word in _WORD.iter_unpack(words)]
        data = ctypes.string_at(value, length) if length else b""
        return data.decode() if kind == _TEXT else data

    def write(self, reply: int, result: object) -> None:
        """A tuple is its parts in order. Any object that is no number or text gets a handle."""
        if result is not None:
            places = (ctypes.c_uint64 * _REPLY_PLACES).from_address(reply)
            for place, value in enumerate(self._encode(result)):
                places[place] = value

    def _encode(self, value: object) -> list[int]:
        if isinstance(value, int):
            return [min(value, _U64_MAX)]
        if isinstance(value, float):
            return [int.from_bytes(struct.pack("<d", value), "little")]
        if isinstance(value, tuple):
            return [number for part in value for number in self._encode(part)]
        if isinstance(value, str):
            value = self._texts.get(value) or self._texts.setdefault(value, Text(value))
        if isinstance(value, Text):
            return [value.address, value.length]
        handle = next(self._handles)
        self._objects[handle] = value
        return [handle]
