"""How LLVM spells types, constants, strings and metadata."""

from __future__ import annotations

import struct
from functools import cache

from oxidec.diagnostics.span import Span
from oxidec.pliron_like.core.location import Location, user_span
from oxidec.pliron_like.core.types import BF16, F16, F32, F64, PTR, Type
from oxidec.pliron_like.core.values import Constant

_FLOATS = {F16: "half", BF16: "bfloat", F32: "float", F64: "double"}
_ESCAPES = [chr(c) if 32 <= c < 127 and chr(c) not in '"\\' else f"\\{c:02X}" for c in range(256)]


@cache
def type_text(type: Type) -> str:
    if type.kind == "struct":
        return f"{{{', '.join(map(type_text, type.fields))}}}"
    if type.kind == "vector":
        return f"<{len(type.fields)} x {type_text(type.fields[0])}>"
    if type.kind == "pointer" and type is not PTR:
        return f"ptr addrspace({type.name.removeprefix('ptr')})"
    return _FLOATS.get(type, type.name)


def constant_text(value: Constant) -> str:
    bits = value.bits
    if value.type.kind == "integer":
        return str(value.signed)
    if value.type.kind == "pointer":
        return f"inttoptr (i64 {value.signed} to {type_text(value.type)})" if bits else "null"
    if value.type.bits == 16:
        return f"0x{'H' if value.type is F16 else 'R'}{bits:04X}"
    return f"0x{_widened(bits) if value.type is F32 else bits:016X}"


def _widened(bits: int) -> int:
    """LLVM writes a `float` as the `double` of the same value. A NaN must keep its payload."""
    if bits >> 23 & 0xFF == 0xFF:
        return bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7FFFFF) << 29
    (number,) = struct.unpack("<f", bits.to_bytes(4, "little"))
    return int.from_bytes(struct.pack("<d", number), "little")


def quoted(text: str | bytes) -> str:
    data = text.encode(errors="surrogateescape") if isinstance(text, str) else text
    return f'"{"".join([_ESCAPES[byte] for byte in data])}"'


class Metadata:
    """The numbered nodes of a module: loop properties and line tables."""

    def __init__(self) -> None:
        self._nodes: list[str] = []
        self._shared: dict[str, str] = {}
        self._unit = ""

    def _distinct(self, text: str) -> str:
        self._nodes.append(f"!{len(self._nodes)} = {text}")
        return f"!{len(self._nodes) - 1}"

    def _node(self, text: str) -> str:
        return self._shared.get(text) or self._shared.setdefault(text, self._distinct(text))

    def _file(self, span: Span) -> str:
        return self._node(f'!DIFile(filename: {quoted(span.file.stable_name)}, directory: "")')

    def loop(self, property: str) -> str:
        return self._distinct(f"distinct !{{!{len(self._nodes)}, !{{{property}}}}}")

    def subprogram(self, name: str, location: Location) -> str:
        span = user_span(location)
        file = self._file(span)
        self._unit = self._unit or self._distinct(
            f"distinct !DICompileUnit(language: DW_LANG_Rust, file: {file}, isOptimized: true, "
            "emissionKind: DebugDirectivesOnly)"
        )
        return self._distinct(
            f"distinct !DISubprogram(name: {quoted(name)}, file: {file}, unit: {self._unit}, "
            f"line: {span.file.position(span.lo)[0]}, type: !DISubroutineType(types: !{{}}), "
            "spFlags: DISPFlagDefinition | DISPFlagOptimized)"
        )

    def line(self, subprogram: str, location: Location) -> str:
        span = user_span(location)
        line, column = span.file.position(span.lo)
        block = (
            f"!DILexicalBlockFile(scope: {subprogram}, file: {self._file(span)}, discriminator: 0)"
        )
        column = column if column < 1 << 16 else 0
        return self._node(
            f"!DILocation(line: {line}, column: {column}, scope: {self._node(block)})"
        )

    def lines(self) -> list[str]:
        if not self._unit:
            return self._nodes
        version = self._node('!{i32 2, !"Debug Info Version", i32 3}')
        named = [f"!llvm.dbg.cu = !{{{self._unit}}}", f"!llvm.module.flags = !{{{version}}}"]
        return named + self._nodes
