"""Writes unmatched values as patterns. A printer takes the text of a constructor's fields."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from oxidec.typeck.collect import AdtDef, VariantDef
from oxidec.typeck.ty import BOOL, CHAR, Int, Ty

Printer = Callable[[Sequence[str]], str]


def show_tuple(fields: Sequence[str]) -> str:
    return f"({fields[0]},)" if len(fields) == 1 else f"({', '.join(fields)})"


def show_reference(fields: Sequence[str]) -> str:
    return f"&{fields[0]}"


def variant_printer(adt: AdtDef, variant: VariantDef) -> Printer:
    def show(fields: Sequence[str]) -> str:
        owner = adt.definition
        is_in_prelude = owner.crate.is_library and owner.name in ("Option", "Result")
        name = variant.name if is_in_prelude or not adt.is_enum else f"{owner.name}::{variant.name}"
        if variant.shape == "unit":
            return name
        if variant.shape == "tuple":
            return f"{name}({', '.join(fields)})"
        pairs = zip(variant.fields, fields, strict=True)
        shown = [f"{field.name}: {text}" for field, text in pairs if text != "_"]
        rest = [".."] if len(shown) < len(fields) else []
        return f"{name} {{ {', '.join(shown + rest)} }}"

    return show


def slice_printer(gap: int | None) -> Printer:
    def show(elements: Sequence[str]) -> str:
        parts = elements if gap is None else [*elements[:gap], "..", *elements[gap:]]
        return f"[{', '.join(parts)}]"

    return show


def range_printer(ty: Ty, low: int, high: int) -> Printer:
    def show(_: Sequence[str]) -> str:
        if ty is BOOL:
            return "_" if low < high else "true" if low else "false"
        if type(ty) is Int and high > ty.max:
            return "_" if low <= ty.min else f"{_show_scalar(min(low, ty.max), ty)}.."
        if type(ty) is Int and low < ty.min:
            return f"..{_show_scalar(high + 1, ty)}"
        if type(ty) is not Int and ty is not CHAR:
            return "_"
        first = _show_scalar(low, ty)
        return first if low == high else f"{first}..={_show_scalar(high, ty)}"

    return show


def _show_scalar(value: int, ty: Ty) -> str:
    if type(ty) is not Int:
        is_plain = 32 <= value < 127 and chr(value) not in "'\\"
        return f"'{chr(value)}'" if is_plain else f"'\\u{{{value:x}}}'"
    name = ty.head[0]
    if value == ty.max:
        return f"{name}::MAX"
    return f"{name}::MIN" if value == ty.min and ty.is_signed else f"{value}_{name}"
