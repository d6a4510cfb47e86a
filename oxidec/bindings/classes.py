"""Rust's types in the bindings: their annotations, and a class for each struct and enum."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from oxidec.bindings.names import Scope, docstring, literal
from oxidec.bundle.layout import Address, Array, Enum, Field, Layout, Scalar, Struct
from oxidec.bundle.manifest import Manifest
from oxidec.bundle.named_types import is_named, named_types

_ENUM_ATTRIBUTES = ("dtype", "mro", "name", "value", *dir(int))


def indent(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]


def _has_fields(enum: Enum) -> bool:
    return any(variant.fields for variant in enum.variants)


class Classes:
    def __init__(self, manifest: Manifest, scope: Scope) -> None:
        self._layouts = named_types(manifest)
        uses = Counter(layout.name for layout in self._layouts.values())
        self.names = {
            rust: scope.name(t.name if uses[t.name] == 1 else re.sub(r"\W+", "_", rust).strip("_"))
            for rust, t in self._layouts.items()
        }

    def annotation(self, layout: Layout | None) -> str:
        match layout:
            case Scalar(name="bool"):
                return "bool"
            case Scalar(name="char"):
                return "str"
            case Scalar():
                return "int" if layout.name[0] in "iu" else "float"
            case Address():
                return "int"
            case Array():
                return f"_abc.Sequence[{self.annotation(layout.element)}]"
            case Struct() if is_named(layout):
                return self.names[layout.rust]
            case Struct():
                fields = ", ".join(self.annotation(field.layout) for field in layout.fields)
                return f"tuple[{fields or '()'}]"
            case Enum():
                return self._enum_annotation(layout)
        return "object" if layout is None else "bytes"

    def _enum_annotation(self, enum: Enum) -> str:
        if enum.is_option:
            some = [self.annotation(v.fields[0].layout) for v in enum.variants if v.fields]
            return " | ".join([*some, "None"])
        name = self.names[enum.rust]
        if not _has_fields(enum):
            return name
        return " | ".join(f"{name}.{variant}" for variant in self._variant_names(enum).values())

    def _variant_names(self, enum: Enum) -> dict[str, str]:
        reserved = [*_ENUM_ATTRIBUTES, *(v.name for v in enum.variants if _is_sunder(v.name))]
        return Scope(reserved).names(variant.name for variant in enum.variants)

    def definitions(self) -> list[list[str]]:
        return [
            [f"@_PROGRAM.type({literal(rust)})", *self._definition(self.names[rust], layout)]
            for rust, layout in self._layouts.items()
        ]

    def _definition(self, name: str, layout: Struct | Enum) -> list[str]:
        if isinstance(layout, Struct):
            return _class(name, "Struct", layout.doc, self._fields(layout.fields, ()))
        names = self._variant_names(layout)
        body: list[str] = []
        if not _has_fields(layout):
            for variant in layout.variants:
                body += [f"{names[variant.name]} = {variant.discriminant}", *docstring(variant.doc)]
            return _class(name, "PlainEnum", layout.doc, body)
        for variant in layout.variants:
            fields = self._fields(variant.fields, names.values())
            body += ["", *_class(names[variant.name], "Variant", variant.doc, fields)]
        return _class(name, "Enum", layout.doc, body[1:])

    def _fields(self, fields: tuple[Field, ...], siblings: Iterable[str]) -> list[str]:
        scope = Scope(("dtype", *self.names.values(), *siblings))
        names = scope.names(f"f{f.name}" if f.name.isdigit() else f.name for f in fields)
        lines = []
        for name, field in zip(names.values(), fields, strict=True):
            lines += [f"{name}: {self.annotation(field.layout)}", *docstring(field.doc)]
        return lines


def _is_sunder(name: str) -> bool:
    """`enum` reserves `_x_`."""
    return name.startswith("_") and name.endswith("_")


def _class(name: str, base: str, doc: str, body: list[str]) -> list[str]:
    head = docstring(doc)
    lines = [*head, *([""] if head and body else []), *body]
    return [f"class {name}(_rt.{base}):", *indent(lines or ["pass"])]
