"""Rust layouts as NumPy dtypes, which are how the runtime names every element type."""

from __future__ import annotations

from importlib import import_module
from typing import Any

import numpy as np

from oxidec.bundle.layout import Address, Array, Enum, Field, Layout, Scalar, Struct

DType = np.dtype[Any]

_NUMBERS: dict[str, DType] = {
    "bool": np.dtype(np.bool_),
    **{f"{sign}{8 * size}": np.dtype(f"{sign}{size}") for sign in "iu" for size in (1, 2, 4, 8)},
    **{f"f{8 * size}": np.dtype(f"f{size}") for size in (2, 4, 8)},
}
_EXTENDED = {
    "bf16": "bfloat16",
    "f8e4m3fn": "float8_e4m3fn",
    "f8e5m2": "float8_e5m2",
    "f8e8m0fnu": "float8_e8m0fnu",
}
EXTENDED_NAMES = {numpy_name: name for name, numpy_name in _EXTENDED.items()}
"""The types from ml_dtypes, which takes several times as long to import as NumPy does."""
_NAMES = {dtype: name for name, dtype in _NUMBERS.items()}


class _ScalarDTypes(dict[str, DType]):
    def __missing__(self, name: str) -> DType:
        numpy_name = _EXTENDED[name]
        return self.setdefault(name, np.dtype(getattr(import_module("ml_dtypes"), numpy_name)))


SCALAR_DTYPES = _ScalarDTypes(
    _NUMBERS,
    usize=_NUMBERS["u64"],
    isize=_NUMBERS["i64"],
    char=_NUMBERS["u32"],
    u128=np.dtype([("low", "u8"), ("high", "u8")]),
    i128=np.dtype([("low", "u8"), ("high", "i8")]),
)


def scalar_name(dtype: DType) -> str | None:
    """Rust's name for a dtype of numbers."""
    if name := _NAMES.get(dtype):
        return name
    name = EXTENDED_NAMES.get(dtype.type.__name__)
    return name if name and dtype == SCALAR_DTYPES[name] else None


def dtype_of(layout: Layout) -> DType:
    match layout:
        case Scalar():
            return SCALAR_DTYPES[layout.name]
        case Address():
            return SCALAR_DTYPES["usize"]
        case Array():
            element = dtype_of(layout.element)
            if element.itemsize == 0:
                return np.dtype([])
            return np.dtype((element.base, (layout.length, *element.shape)))
        case Struct():
            return _record(_members(layout.fields), layout.size)
        case Enum():
            return _enum_dtype(layout)
    return np.dtype(f"V{layout.size}")


def _members(fields: tuple[Field, ...]) -> list[tuple[str, DType, int]]:
    return [
        (f"f{f.name}" if f.name.isdigit() else f.name, dtype_of(f.layout), f.offset) for f in fields
    ]


def _record(members: list[tuple[str, DType, int]], size: int) -> DType:
    names, formats, offsets = ([member[part] for member in members] for part in range(3))
    description: Any = {"names": names, "formats": formats, "offsets": offsets, "itemsize": size}
    record: DType = np.dtype(description)
    return record


def _enum_dtype(layout: Enum) -> DType:
    """The tag alone if no variant has fields; else the tag, overlaid with each variant."""
    sign = "i" if any(variant.discriminant < 0 for variant in layout.variants) else "u"
    tag = SCALAR_DTYPES.get(f"{sign}{8 * layout.tag_size}")
    members = [
        (variant.name, _record(_members(variant.fields), layout.size), 0)
        for variant in layout.variants
        if variant.fields
    ]
    if tag is None:
        return _record(members, layout.size)
    if not members and tag.itemsize == layout.size:
        return tag
    tag_name = "tag_" if any(name == "tag" for name, _, _ in members) else "tag"
    return _record([(tag_name, tag, layout.tag_offset), *members], layout.size)


def as_dtype(description: Any) -> DType:
    """The dtype of anything that NumPy takes for one, a generated class, or a PyTorch dtype."""
    if type(description).__module__ == "torch":
        description = str(description).removeprefix("torch.")
    if isinstance(description, str) and description.startswith(("bfloat", "float8_")):
        import_module("ml_dtypes")
    dtype: DType = np.dtype(description)
    if dtype.hasobject:
        raise TypeError("device memory cannot hold Python objects")
    return dtype


def describe(dtype: DType) -> str:
    """Names a dtype for people who think in either language: "float32 (f32)"."""
    name = scalar_name(dtype)
    return f"{dtype} ({name})" if name not in (None, "bool") else str(dtype)
