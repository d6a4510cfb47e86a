"""Reads the text form that `printer` writes. The dialects that it uses must have been imported.

Values, blocks and symbols may have any name and may be used before they are defined. `//` starts
a comment. An op that states no location gets its own place in the text.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from oxidec.diagnostics.span import SourceFile, Span
from oxidec.pliron_like.core.fields import REQUIRED, Record
from oxidec.pliron_like.core.ir import OPS_BY_NAME, Block, Edge, Module, Op, Region, Symbol
from oxidec.pliron_like.core.location import InlinedAt, Location
from oxidec.pliron_like.core.printer import implied_attributes
from oxidec.pliron_like.core.types import PTR, Type, struct_type, type_named
from oxidec.pliron_like.core.values import Value, constant, float_constant, undefined

T = TypeVar("T")

_TOKEN = r'//[^\n]*|@?"(?:[^"\\]|\\.)*"|-?\d[\w.]*(?:(?<=e)[-+]\d+)?|[%^@#]?[\w.]+|\n|\S'
_WORDS = {"true": True, "false": False, "null": None}
_COLUMNS = 1 << 20


class ParseError(Exception):
    pass


def parse_module(text: str, name: str = "<ir>") -> Module:
    return _Parser(SourceFile(name, text)).module()


class _StatedFile(SourceFile):
    """A file known only by the positions that the text states, which its offsets encode."""

    def position(self, offset: int) -> tuple[int, int]:
        return divmod(offset, _COLUMNS)

    def line(self, number: int) -> str:
        return ""


def _symbol_name(token: str) -> str:
    return str(json.loads(token[1:])) if token[1] == '"' else token[1:]


class _Parser:
    def __init__(self, file: SourceFile) -> None:
        self._file = file
        found = [m for m in re.finditer(_TOKEN, file.text + "\n") if not m[0].startswith("//")]
        self._tokens = [match[0] for match in found] + ["", ""]
        self._offsets = [match.start() for match in found] + [len(file.text)] * 2
        self._position = 0
        self._files: dict[str, SourceFile] = {}
        self._values: dict[str, Value] = {}
        self._awaited: dict[str, Value] = {}
        self._blocks: dict[str, Block] = {}
        self._symbols: dict[str, Any] = {}
        for first, second in zip(self._tokens, self._tokens[1:], strict=False):
            if first in OPS_BY_NAME and second[:1] == "@":
                self._symbols[_symbol_name(second)] = object.__new__(OPS_BY_NAME[first])

    def module(self) -> Module:
        module = Module()
        while self._skip_lines():
            self._values, self._blocks = {}, {}
            symbol = self._op()
            if not isinstance(symbol, Symbol):
                raise self._error("only symbols stand at the top of a module")
            if self._awaited:
                raise self._error(f"{next(iter(self._awaited))} is never defined")
            module.add(symbol)
        return module

    def _error(self, message: str) -> ParseError:
        line, _ = self._file.position(self._offsets[max(self._position - 1, 0)])
        return ParseError(f"{self._file.name}:{line}: {message}")

    def _peek(self, ahead: int = 0) -> str:
        return self._tokens[self._position + ahead]

    def _next(self) -> str:
        if not self._peek():
            raise self._error("the text ends too soon")
        self._position += 1
        return self._tokens[self._position - 1]

    def _accept(self, token: str) -> bool:
        found = self._peek() == token
        self._position += found
        return found

    def _expect(self, token: str) -> None:
        if (found := self._next()) != token:
            raise self._error(f"expected {token!r}, found {found!r}")

    def _skip_lines(self) -> str:
        while self._accept("\n"):
            pass
        return self._peek()

    def _list(self, item: Callable[[], T], closer: str = "") -> list[T]:
        if closer and self._skip_lines() and self._accept(closer):
            return []
        items = [item()]
        while self._accept(",") and self._skip_lines():
            items.append(item())
        if closer:
            self._expect(closer)
        return items

    def _type(self) -> Type:
        name = self._next()
        type = struct_type(self._list(self._type, ">")) if name == "<" else type_named(name)
        if type is None:
            raise self._error(f"`{name}` is not a type")
        return type

    def _define(self, name: str, value: Value) -> None:
        if name in self._values:
            raise self._error(f"{name} is defined twice")
        self._values[name] = value
        if name in self._awaited:
            self._awaited.pop(name).replace_with(value)

    def _value(self) -> Value:
        token = self._next()
        if token[0] == "%":
            return self._values.get(token) or self._awaited.setdefault(token, Value(PTR))
        self._expect(":")
        type = self._type()
        if token == "undefined":
            return undefined(type)
        if type.kind == "float" and not token.startswith("0x"):
            return float_constant(type, float(token))
        return constant(type, int(token, 0))

    def _block(self, name: str, region: Region) -> Block:
        return self._blocks.get(name) or self._blocks.setdefault(name, Block(region))

    def _input(self, region: Region | None) -> Value | Edge:
        if self._peek()[0] != "^" or region is None:
            return self._value()
        target = self._block(self._next(), region)
        return Edge(target, self._list(self._value, ")") if self._accept("(") else ())

    def _named_attribute(self) -> tuple[str, Any]:
        name = self._next()
        self._expect("=")
        return name, self._attribute()

    def _attribute(self) -> Any:
        if self._peek() == "<" or type_named(self._peek()):
            return self._type()
        token = self._next()
        if token == "(":
            return tuple(self._list(self._attribute, ")"))
        if token[0] == "@" and _symbol_name(token) in self._symbols:
            return self._symbols[_symbol_name(token)]
        if token[0] == "#":
            return bytes.fromhex(token[1:])
        if token[0] == '"':
            return json.loads(token)
        if token[0] in "-0123456789":
            return int(token, 0)
        if token in _WORDS:
            return _WORDS[token]
        for record in Record.__subclasses__():
            if record.__name__ == token and self._accept("("):
                return record(**dict(self._list(self._named_attribute, ")")))
        raise self._error(f"`{token}` is not an attribute")

    def _location(self) -> Location | None:
        if not self._accept("at"):
            return None
        name, _, line, _, column = [self._next() for _ in range(5)]
        file = self._files.setdefault(name, _StatedFile(json.loads(name), ""))
        offset = int(line) * _COLUMNS + int(column)
        span, caller = Span(file, offset, offset), self._location()
        return InlinedAt(span, caller) if caller else span

    def _op(self, block: Block | None = None) -> Op:
        start = self._offsets[self._position]
        names = self._list(self._next, "=") if self._peek()[:1] == "%" else []
        kind = OPS_BY_NAME.get(name := self._next())
        if kind is None:
            raise self._error(f"`{name}` is not an op")
        attributes: dict[str, Any] = {}
        if self._peek()[:1] == "@":
            attributes["name"] = _symbol_name(self._next())
        op: Op = self._symbols[attributes["name"]] if attributes else object.__new__(kind)
        has_inputs = self._peek() not in ("{", ":", "at", "\n")
        region = block.region if block else None
        inputs = self._list(lambda: self._input(region)) if has_inputs else []
        op.operands = [part for part in inputs if isinstance(part, Value)]
        op.edges = [part for part in inputs if isinstance(part, Edge)]
        if self._peek(1) != "\n" and self._accept("{"):
            attributes.update(self._list(self._named_attribute, "}"))
        types = self._list(self._type) if self._accept(":") else []
        if len(types) != len(names):
            raise self._error("each result needs a type")
        self._set_attributes(op, attributes, types)
        op.location = self._location() or Span(self._file, start, start + 1)
        op.results = [Value(type, op) for type in types]
        if block is not None:
            block.insert(op)
        for result_name, value in zip(names, op.results, strict=True):
            self._define(result_name, value)
        op.regions = [self._region(op) for field in kind.declared if field.role == "region"]
        self._expect("\n")
        return op

    def _set_attributes(self, op: Op, attributes: dict[str, Any], types: list[Type]) -> None:
        implied = implied_attributes(type(op))
        for field in op.declared_attributes:
            if field.name in implied and field.name not in attributes:
                is_variadic = any(f.like == field.name and f.is_variadic for f in op.declared)
                value = tuple(types) if is_variadic else next(iter(types), REQUIRED)
            else:
                value = attributes.pop(field.name, field.default)
            if value is REQUIRED:
                raise self._error(f"{op.op_name} needs `{field.name}`")
            setattr(op, field.name, value)
        if attributes:
            raise self._error(f"{op.op_name} has no `{next(iter(attributes))}`")

    def _argument(self, block: Block) -> None:
        name = self._next()
        self._expect(":")
        self._define(name, block.add_argument(self._type()))

    def _region(self, owner: Op) -> Region:
        region = Region(owner)
        if not self._accept("{"):
            return region
        while self._skip_lines() != "}":
            if self._peek()[:1] == "^" or not region.blocks:
                region.blocks.append(self._block(self._next(), region))
                if self._accept("("):
                    self._list(lambda: self._argument(region.blocks[-1]), ")")
                self._expect(":")
            else:
                self._op(region.blocks[-1])
        self._expect("}")
        return region
