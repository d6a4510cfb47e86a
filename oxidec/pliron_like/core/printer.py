"""The text form of the IR, which `parser` reads back.

    mir.function @twice {parameters = (i32), returns = (i32)} {
    ^0(%0: i32):
      %1 = mir.add %0, 2:i32 : i32 at "k.rs":3:5
      cf.return %1
    }

After an op's name come its operands, its edges, the attributes that differ from their defaults,
its result types, its location and its regions.
"""

from __future__ import annotations

import json
import math
import struct

from oxidec.diagnostics.span import NO_SPAN
from oxidec.pliron_like.core.fields import Record
from oxidec.pliron_like.core.ir import Block, Edge, Module, Op, Region, Symbol
from oxidec.pliron_like.core.location import frames
from oxidec.pliron_like.core.values import FLOAT_FORMATS, Constant, Undefined, Value


def print_module(module: Module, *, locations: bool = True) -> str:
    return "\n".join(print_op(symbol, locations=locations) for symbol in module.symbols.values())


def print_op(op: Op, *, locations: bool = True) -> str:
    printer = _Printer(locations)
    printer.op(op, "")
    return "\n".join(printer.lines) + "\n"


def implied_attributes(kind: type[Op]) -> list[str]:
    """The attributes that the text form shows elsewhere: as result types, or as a name."""
    names = [field.like for field in kind.declared if field.role == "result" and field.like]
    return [*names, "name"] if issubclass(kind, Symbol) else names


def _constant_text(value: Constant) -> str:
    if value.type.kind != "float":
        return str(value.signed if value.type.bits > 1 else value.bits)
    if layout := FLOAT_FORMATS.get(value.type):
        (number,) = struct.unpack(layout, value.bits.to_bytes(value.type.size, "little"))
        if math.isfinite(number):
            return repr(number)
    return hex(value.bits)


def _attribute_text(value: object) -> str:
    if isinstance(value, Symbol):
        is_plain = value.name.isascii() and value.name.isidentifier()
        return "@" + (value.name if is_plain else json.dumps(value.name))
    if isinstance(value, Record):
        parts = (f"{name} = {_attribute_text(getattr(value, name))}" for name in value._fields)
        return f"{type(value).__name__}({', '.join(parts)})"
    if isinstance(value, tuple):
        return f"({', '.join(map(_attribute_text, value))})"
    if isinstance(value, bytes):
        return f"#{value.hex()}"
    if value is None or isinstance(value, (str, bool)):
        return json.dumps(value)
    return str(value)


class _Printer:
    def __init__(self, locations: bool) -> None:
        self.lines: list[str] = []
        self._locations = locations
        self._values: dict[Value, int] = {}
        self._blocks: dict[Block, int] = {}

    def value(self, value: Value) -> str:
        if isinstance(value, Constant):
            return f"{_constant_text(value)}:{value.type}"
        if isinstance(value, Undefined):
            return f"undefined:{value.type}"
        return f"%{self._values.setdefault(value, len(self._values))}"

    def label(self, block: Block, arguments: list[str]) -> str:
        name = f"^{self._blocks.setdefault(block, len(self._blocks))}"
        return f"{name}({', '.join(arguments)})" if arguments else name

    def edge(self, edge: Edge) -> str:
        return self.label(edge.target, [self.value(value) for value in edge.operands])

    def op(self, op: Op, indent: str) -> None:
        parts = [", ".join(map(self.value, op.results)), "="] if op.results else []
        parts.append(op.op_name)
        if isinstance(op, Symbol):
            parts.append(_attribute_text(op))
        if op.operands or op.edges:
            parts.append(", ".join([*map(self.value, op.operands), *map(self.edge, op.edges)]))
        implied = implied_attributes(type(op))
        shown = [
            f"{field.name} = {_attribute_text(getattr(op, field.name))}"
            for field in op.declared_attributes
            if field.name not in implied and getattr(op, field.name) != field.default
        ]
        if shown:
            parts.append(f"{{{', '.join(shown)}}}")
        if op.results:
            parts.append(": " + ", ".join(value.type.name for value in op.results))
        if self._locations and op.location is not NO_SPAN:
            for span in frames(op.location):
                line, column = span.file.position(span.lo)
                parts.append(f"at {json.dumps(span.file.stable_name)}:{line}:{column}")
        self.lines.append(indent + " ".join(parts))
        if any(region.blocks for region in op.regions):
            for region in op.regions:
                self.region(region, indent)

    def region(self, region: Region, indent: str) -> None:
        self.lines[-1] += " {"
        for block in region.blocks:
            self._blocks.setdefault(block, len(self._blocks))
        for block in region.blocks:
            arguments = [f"{self.value(value)}: {value.type}" for value in block.arguments]
            self.lines.append(f"{indent}{self.label(block, arguments)}:")
            for op in block:
                self.op(op, indent + "  ")
        self.lines.append(indent + "}")
