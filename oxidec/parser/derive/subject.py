"""The type that a trait is derived for, and the code that takes its values apart."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from oxidec.parser import ast
from oxidec.parser.literals import INT_SUFFIXES
from oxidec.parser.quote import Quoter, Trees
from oxidec.support.node import Node

Adt: TypeAlias = ast.Struct | ast.Enum | ast.Union


def variants_of(item: Adt) -> list[ast.Variant]:
    """A struct or union counts as one variant."""
    if isinstance(item, ast.Enum):
        return item.variants
    shape: ast.Shape = item.shape if isinstance(item, ast.Struct) else "named"
    return [ast.Variant(item.span, [], item.ident, shape, item.fields, None)]


class Field(Node):
    """`own` and `other` are place expressions, in `self` and in `other`. `quote` points here."""

    name: str
    ty: ast.Type
    quote: Quoter
    own: Trees
    other: Trees


Body: TypeAlias = Callable[[ast.Variant, list[Field]], Trees]


class Subject:
    def __init__(self, item: Adt, quote: Quoter, is_copy: bool) -> None:
        self.item = item
        self.quote = quote
        self.is_copy = is_copy
        self.variants = variants_of(item)
        self.is_enum = isinstance(item, ast.Enum)
        reprs = [entry.name for attr in item.attrs if attr.name == "repr" for entry in attr.items()]
        self.is_packed = "packed" in reprs
        self.tag_type = next((name for name in reprs if name in INT_SUFFIXES), "isize")

    def self_type(self) -> Trees:
        quote = self.quote.at(self.item.ident.span)
        name = quote.name(self.item.ident.name)
        args = [quote.name(param.ident.name) for param in self.item.generics.params]
        return quote("$name<$args>", name=name, args=quote.joined(",", args)) if args else name

    def tag(self, value: str) -> Trees:
        """The discriminant of `self` or `other`, in the enum's own integer type."""
        return self.quote(f"($crate::intrinsics::discriminant_value({value}) as {self.tag_type})")

    def fields(self, variant: ast.Variant) -> list[Field]:
        fields = []
        for position, field in enumerate(variant.fields):
            name = field.ident.name if field.ident else str(position)
            quote = self.quote.at(field.span)
            own, other = (self._place(quote, side, name, position) for side in ("self", "other"))
            fields.append(Field(name, field.ty, quote, own, other))
        return fields

    def _place(self, quote: Quoter, side: str, name: str, position: int) -> Trees:
        if self.is_enum:
            return quote("*$binding", binding=quote.name(f"__{side}_{position}"))
        # A packed struct's field may be misaligned, so it is copied out before it is borrowed.
        template = f"({{ {side}.$name }})" if self.is_packed else f"{side}.$name"
        return quote(template, name=quote.name(name))

    def construct(self, variant: ast.Variant, values: list[Trees]) -> Trees:
        """`Self::Variant { field: value, ... }`, which is also a pattern."""
        quote = self.quote
        entries: Trees = []
        for position, (field, value) in enumerate(zip(variant.fields, values, strict=True)):
            here = quote.at(field.span)
            name = here.name(field.ident.name if field.ident else str(position))
            entries += here("$name: $value,", name=name, value=value)
        template = "Self::$name { $entries }" if self.is_enum else "Self { $entries }"
        return quote(template, name=quote.name(variant.ident.name), entries=entries)

    def _pattern(self, variant: ast.Variant, side: str) -> Trees:
        names = [f"__{side}_{position}" for position in range(len(variant.fields))]
        return self.construct(variant, [self.quote.name(name) for name in names])

    def for_each_variant(self, body: Body) -> Trees:
        """An expression that is `body` for whichever variant `self` is."""
        if not self.is_enum:
            return body(self.variants[0], self.fields(self.variants[0]))
        if not self.variants:
            return self.quote("match *self {}")
        arms: Trees = []
        for variant in self.variants:
            value = body(variant, self.fields(variant))
            arms += self.quote(
                "$pat => { $value }", pat=self._pattern(variant, "self"), value=value
            )
        return self.quote("match self { $arms }", arms=arms)

    def for_each_pair(self, body: Body, otherwise: Trees) -> Trees:
        """`body` where `self` and `other` are one variant with fields, else `otherwise`."""
        if not self.is_enum or not self.variants:
            return self.for_each_variant(body)
        arms: Trees = []
        for variant in self.variants:
            if variant.fields or len(self.variants) == 1:
                arms += self.quote(
                    "($own, $other) => { $value }",
                    own=self._pattern(variant, "self"),
                    other=self._pattern(variant, "other"),
                    value=body(variant, self.fields(variant)),
                )
        if not arms:
            return otherwise
        if len(self.variants) > 1:
            arms += self.quote("_ => { $otherwise }", otherwise=otherwise)
        return self.quote("match (self, other) { $arms }", arms=arms)
