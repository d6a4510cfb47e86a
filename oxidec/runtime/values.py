"""Python values as the bytes of Rust values.

Only valid values are made: integers in range, real variants, real `char`s. Padding is zero.
`where` is the path to the value, from the parameter's name, and is in every error.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping, Sequence
from enum import Enum as PythonEnum
from numbers import Real
from typing import Any

import numpy as np

from oxidec.bundle import layout as rust
from oxidec.runtime import records
from oxidec.runtime.dtypes import SCALAR_DTYPES, dtype_of, scalar_name

_FLOATS = ("f16", "bf16", "f32", "f64", "f8e4m3fn", "f8e5m2")
_SURROGATES = range(0xD800, 0xE000)
_ADDRESS = rust.Scalar("usize")


def encode(layout: rust.Layout, value: Any, where: str) -> bytes:
    match layout:
        case rust.Scalar():
            return _encode_scalar(layout, value, where)
        case rust.Address():
            return _encode_integer(_ADDRESS, value, where)
        case rust.Array():
            return _encode_array(layout, value, where)
    if isinstance(value, np.void) and value.dtype == dtype_of(layout):
        if isinstance(layout, rust.Opaque):
            return value.tobytes()
        if isinstance(layout, rust.Struct):
            return _encode_fields(
                layout.fields, [value[n] for n in value.dtype.names or ()], layout.size, where
            )
    match layout:
        case rust.Struct():
            values = _struct_values(layout, value, where)
            return _encode_fields(layout.fields, values, layout.size, where)
        case rust.Enum():
            return _encode_enum(layout, value, where)
    if not isinstance(value, bytes | bytearray | memoryview) or len(bytes(value)) != layout.size:
        raise _wrong_type(layout, f"{layout.size} bytes", value, where)
    return bytes(value)


def integer_range(scalar: rust.Scalar) -> tuple[int, int]:
    """The least and greatest value of an integer type."""
    if scalar.valid:
        return scalar.valid[0], scalar.valid[1]
    bits = 8 * rust.SCALAR_BYTES[scalar.name]
    least = -(2 ** (bits - 1)) if scalar.name.startswith("i") else 0
    return least, least + 2**bits - 1


def _wrong_type(layout: rust.Layout, wanted: str, value: object, where: str) -> TypeError:
    name = rust.rust_name(layout)
    return TypeError(f"`{where}` is `{name}` and takes {wanted}, not {type(value).__qualname__}")


def _encode_scalar(scalar: rust.Scalar, value: Any, where: str) -> bytes:
    if scalar.name in _FLOATS:
        return _encode_float(scalar, value, where)
    if scalar.name == "bool":
        if not isinstance(value, bool | np.bool_):
            raise _wrong_type(scalar, "a bool", value, where)
        return bytes([bool(value)])
    if scalar.name == "char":
        value = chr(value) if isinstance(value, np.uint32) else value
        if not isinstance(value, str):
            raise _wrong_type(scalar, "a str", value, where)
        if len(value) != 1 or ord(value) in _SURROGATES:
            raise ValueError(f"`{where}` is `char` and takes one character, not {value!r}")
        return ord(value).to_bytes(4, "little")
    return _encode_integer(scalar, value, where)


def _encode_integer(scalar: rust.Scalar, value: Any, where: str) -> bytes:
    try:
        number = operator.index(value)
    except TypeError:
        raise _wrong_type(scalar, "an integer", value, where) from None
    least, greatest = integer_range(scalar)
    if not least <= number <= greatest:
        raise ValueError(
            f"`{where}` is {number}, which is out of range for `{scalar.name}` "
            f"({least}..={greatest})"
        )
    return number.to_bytes(rust.size_of(scalar), "little", signed=number < 0)


def _encode_float(scalar: rust.Scalar, value: Any, where: str) -> bytes:
    dtype = SCALAR_DTYPES[scalar.name]
    if type(value) is dtype.type:
        return bytes(value.tobytes())
    is_numpy_number = isinstance(value, np.generic) and scalar_name(value.dtype)
    if not isinstance(value, Real) and not is_numpy_number:
        raise _wrong_type(scalar, "a number", value, where)
    try:
        number = float(value)
    except OverflowError:
        raise ValueError(f"`{where}` is out of range for `{scalar.name}`") from None
    with np.errstate(over="ignore", invalid="ignore"):
        narrowed = np.array(number).astype(dtype)
    if math.isfinite(number) and not math.isfinite(float(narrowed)):
        raise ValueError(f"`{where}` is {number}, which is out of range for `{scalar.name}`")
    return narrowed.tobytes()


def _encode_array(array: rust.Array, value: Any, where: str) -> bytes:
    is_array = isinstance(value, np.ndarray) and value.ndim > 0
    if not is_array and not isinstance(value, Sequence):
        raise _wrong_type(array, "a sequence", value, where)
    if len(value) != array.length:
        raise ValueError(f"`{where}` takes {array.length} elements, not {len(value)}")
    return b"".join(encode(array.element, item, f"{where}[{i}]") for i, item in enumerate(value))


def _encode_fields(
    fields: tuple[rust.Field, ...], values: Sequence[Any], size: int, where: str
) -> bytes:
    if len(values) != len(fields):
        raise ValueError(f"`{where}` takes {len(fields)} fields, not {len(values)}")
    data = bytearray(size)
    for field, value in zip(fields, values, strict=True):
        encoded = encode(field.layout, value, f"{where}.{field.name}")
        data[field.offset : field.offset + len(encoded)] = encoded
    return bytes(data)


def _stands_for(value: object, layout: rust.Struct | rust.Enum) -> bool:
    """Whether the value's class was generated for this type, with any generic arguments."""
    return (records.rust_type_of(value) or "").partition("<")[0] == layout.rust.partition("<")[0]


def _struct_values(struct: rust.Struct, value: Any, where: str) -> Sequence[Any]:
    if value is None and struct.size == 0:
        return [None] * len(struct.fields)
    if not struct.name:
        if not isinstance(value, tuple | list):
            raise _wrong_type(struct, "a tuple", value, where)
        return value
    if isinstance(value, records.Struct) and _stands_for(value, struct):
        return records.field_values(value)
    names = [field.name for field in struct.fields]
    if isinstance(value, Mapping) and set(value) == set(names):
        return [value[name] for name in names]
    raise _wrong_type(struct, f"the bindings' class {struct.name}", value, where)


def _encode_enum(enum: rust.Enum, value: Any, where: str) -> bytes:
    variant, values = _choose_variant(enum, value, where)
    data = bytearray(_encode_fields(variant.fields, values, enum.size, where))
    if variant.tag is not None:
        tag = variant.tag.to_bytes(enum.tag_size, "little")
        data[enum.tag_offset : enum.tag_offset + enum.tag_size] = tag
    return bytes(data)


def _choose_variant(enum: rust.Enum, value: Any, where: str) -> tuple[rust.Variant, list[Any]]:
    if enum.is_option:
        values = [] if value is None else [value]
        for variant in enum.variants:
            if len(variant.fields) == len(values):
                return variant, values
    if isinstance(value, type) and issubclass(value, records.Variant) and not value.__rust_fields__:
        value = value()
    if isinstance(value, records.Variant) and _stands_for(value, enum):
        return enum.variants[records.variant_position(value)], records.field_values(value)
    is_foreign = isinstance(value, PythonEnum) and not _stands_for(value, enum)
    if not isinstance(value, int | np.integer) or is_foreign:
        raise _wrong_type(enum, f"a variant of the bindings' class {enum.name}", value, where)
    for variant in enum.variants:
        if variant.discriminant == value and not variant.fields:
            return variant, []
    raise ValueError(f"`{where}` is {value}, which is no variant of `{enum.rust}` without fields")
