"""Rust's formatting of scalars, for the messages of panics: no device runs `core::fmt`."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from oxidec.bundle.layout import SCALAR_BYTES
from oxidec.runtime.dtypes import SCALAR_DTYPES

Value = tuple[str, Any]
"""A kind from `PanicSite.arguments`, with the bits of a scalar or pointer, or a "str"'s text."""

_PIECE = r"\{\{|\}\}|\{(?::((?:.[<^>])?[^}]*))?\}"
_SPEC = r"(?s)(?:(.)?([<^>]))?([+-])?(#)?(0)?(\d+|\*)?(?:\.(\d+|\*))?(.*)"
_RADIX_PREFIXES = {"x": "0x", "X": "0x", "o": "0o", "b": "0b"}
_ESCAPES = {"\0": "\\0", "\t": "\\t", "\n": "\\n", "\r": "\\r", "\\": "\\\\"}
_UNKNOWN: Value = ("opaque", None)


def format_message(template: str, values: Iterable[Value]) -> str:
    remaining = iter(values)

    def replace(piece: re.Match[str]) -> str:
        return piece[0][0] if piece[0] in ("{{", "}}") else _placeholder(piece[1] or "", remaining)

    return re.sub(_PIECE, replace, template)


def _count(text: str | None, values: Iterator[Value]) -> int | None:
    count = next(values, _UNKNOWN)[1] if text == "*" else text
    return None if count is None else min(int(count), 0xFFFF)


def _placeholder(spec: str, values: Iterator[Value]) -> str:
    parts = re.fullmatch(_SPEC, spec)
    assert parts is not None
    fill, align, sign, alternate, zero, width_text, precision_text, style = parts.groups()
    width, precision = _count(width_text, values) or 0, _count(precision_text, values)
    kind, value = next(values, _UNKNOWN)
    if value is None:
        return ".."
    if kind in ("str", "char", "bool"):
        if kind != "bool" and style.endswith("?"):
            return _quote(value, '"') if kind == "str" else _quote(chr(value), "'")
        text = (
            value if kind == "str" else chr(value) if kind == "char" else str(bool(value)).lower()
        )
        return _pad(text[:precision], width, fill, align or "<")
    if kind == "pointer":
        text, prefix = f"{value:x}", "0x"
    elif kind[0] in "iu":
        text = _integer(kind, value, style, precision)
        prefix = _RADIX_PREFIXES.get(style[:1], "") if alternate else ""
    else:
        text, prefix = _float(kind, value, style, precision), ""
    prefix = ("-" if text[0] == "-" else "+" if sign == "+" and text != "NaN" else "") + prefix
    digits = text.removeprefix("-")
    if zero:
        return prefix + digits.rjust(width - len(prefix), "0")
    return _pad(prefix + digits, width, fill, align or ">")


def _pad(text: str, width: int, fill: str | None, align: str) -> str:
    room = max(width - len(text), 0)
    before = {"<": 0, "^": room // 2, ">": room}[align]
    return (fill or " ") * before + text + (fill or " ") * (room - before)


def _quote(text: str, quote: str) -> str:
    escapes = _ESCAPES | {quote: "\\" + quote}
    shown = (escapes.get(c) or (c if c.isprintable() else f"\\u{{{ord(c):x}}}") for c in text)
    return quote + "".join(shown) + quote


def _integer(kind: str, bits: int, style: str, precision: int | None) -> str:
    modulus = 256 ** SCALAR_BYTES[kind]
    bits %= modulus
    if style[:1] in _RADIX_PREFIXES:
        return format(bits, style[0])
    value = bits - modulus if kind[0] == "i" and bits >= modulus // 2 else bits
    if style not in ("e", "E"):
        return str(value)
    from decimal import Decimal

    digits = max(len(str(abs(value)).rstrip("0")) - 1, 0) if precision is None else precision
    scientific = f"{Decimal(value):.{digits}e}" if value else f"{0:.{digits}e}"
    return _plain_exponent(scientific, style)


def _plain_exponent(scientific: str, letter: str) -> str:
    mantissa, _, exponent = scientific.partition("e")
    return f"{mantissa}{letter}{int(exponent)}"


def _float(kind: str, bits: int, style: str, precision: int | None) -> str:
    dtype = SCALAR_DTYPES[kind]
    number = np.frombuffer(bits.to_bytes(16, "little"), dtype)[0]
    number = number if kind == "f64" else np.float32(number)
    wide = float(number)
    if not math.isfinite(wide):
        return "NaN" if math.isnan(wide) else str(wide)
    is_debug = style.endswith("?") and precision is None
    is_extreme = is_debug and wide != 0 and not type(number)(1e-4) <= abs(number) < 1e16
    if style in ("e", "E") or is_extreme:
        shortest = np.format_float_scientific(number, trim="-")
        scientific = shortest if precision is None else f"{wide:.{precision}e}"
        return _plain_exponent(scientific, "E" if style == "E" else "e")
    if precision is not None:
        return f"{wide:.{precision}f}"
    return np.format_float_positional(number, trim="0" if is_debug else "-")
