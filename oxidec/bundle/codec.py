"""Records to JSON and back, led by their annotations, so that the schema is stated once.

A record that stands where several could is tagged with `"is": its class's name`. Reading checks
every type, takes defaults for absent fields and ignores unknown ones.
"""

from __future__ import annotations

import json
import sys
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from oxidec.support.node import Node

N = TypeVar("N", bound=Node)

_TAG = "is"


class SchemaError(ValueError):
    """The data does not have the shape, or keep the rules, of the format."""


def dumps(record: Node) -> bytes:
    return json.dumps(_encode(record, type(record)), indent=1).encode() + b"\n"


def loads(kind: type[N], data: bytes) -> N:
    try:
        record: N = _decode(json.loads(data), kind, kind.__name__)
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise SchemaError(f"it is not JSON ({error})") from None
    return record


def same(left: Node, right: Node) -> bool:
    """Records compare by identity; this compares their contents."""
    return type(left) is type(right) and dumps(left) == dumps(right)


@cache
def _field_types(kind: type[Node]) -> dict[str, Any]:
    scope = vars(sys.modules[kind.__module__])
    return {name: eval(kind.__annotations__[name], scope) for name in kind._fields}


def _choices(kind: Any) -> tuple[Any, ...]:
    if get_origin(kind) in (Union, UnionType):
        return tuple(choice for choice in get_args(kind) if choice is not NoneType)
    return (kind,)


def _encode(value: Any, kind: Any) -> Any:
    choices = _choices(kind)
    if isinstance(value, Node):
        tag = {_TAG: type(value).__name__} if len(choices) > 1 else {}
        types = _field_types(type(value))
        return tag | {name: _encode(getattr(value, name), types[name]) for name in types}
    if isinstance(value, tuple | list):
        return [_encode(item, get_args(choices[0])[0]) for item in value]
    if isinstance(value, dict):
        return dict(sorted(value.items()))
    return value


def _decode(data: Any, kind: Any, where: str) -> Any:
    if data is None and NoneType in get_args(kind):
        return None
    for choice in (choices := _choices(kind)):
        origin, arguments = get_origin(choice), get_args(choice)
        if origin is None and issubclass(choice, Node):
            if type(data) is dict and (len(choices) == 1 or data.get(_TAG) == choice.__name__):
                return _decode_record(data, choice, where)
        elif origin is tuple and type(data) is list:
            if arguments[-1] is ... or len(arguments) == len(data):
                return tuple(_decode(v, arguments[0], f"{where}[{i}]") for i, v in enumerate(data))
        elif origin is dict and type(data) is dict:
            return {key: _decode(v, arguments[1], f"{where}.{key}") for key, v in data.items()}
        elif type(data) is choice or (origin is Literal and data in arguments):
            return data
    raise SchemaError(f"{where} cannot be {json.dumps(data)[:40]}")


def _decode_record(data: dict[str, Any], kind: Any, where: str) -> Any:
    values = {}
    for name, field_type in _field_types(kind).items():
        if name in data:
            values[name] = _decode(data[name], field_type, f"{where}.{name}")
        elif name not in kind._defaults:
            raise SchemaError(f"{where}.{name} is missing")
    return kind(**values)
