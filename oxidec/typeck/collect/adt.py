"""Structs, enums and unions: their variants, fields, representation and discriminants."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.diagnostics.diagnostic import error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind
from oxidec.support.node import Node
from oxidec.typeck.collect import consts, signatures
from oxidec.typeck.collect.syntax import parent_of
from oxidec.typeck.query import query
from oxidec.typeck.ty import INTS, ISIZE, Int, Term, Ty, Unevaluated, Value, substitute

MAX_ALIGNMENT = 1 << 29


class Repr(Node):
    is_c: bool = False
    is_transparent: bool = False
    pack: int | None = None
    align: int | None = None
    int: Int | None = None


class FieldDef(Node):
    name: str
    index: int
    span: Span
    visibility: Def | None
    node: ast.FieldDef
    owner: Def
    _ty: Ty | None = None

    @property
    def ty(self) -> Ty:
        if self._ty is None:
            self._ty = signatures.ItemLowerer(self.owner).lower_type(self.node.ty)
        return self._ty

    def ty_with(self, args: Sequence[Term]) -> Ty:
        """The type under these generic arguments, not normalised."""
        return substitute(self.ty, args)


class VariantDef(Node):
    definition: Def
    name: str
    index: int
    shape: ast.Shape
    fields: tuple[FieldDef, ...]
    _by_name: dict[str, FieldDef]

    def field_named(self, name: str) -> FieldDef | None:
        return self._by_name.get(name)


class AdtDef(Node):
    definition: Def
    variants: tuple[VariantDef, ...]
    repr: Repr
    _by_definition: dict[Def, VariantDef]

    @property
    def is_enum(self) -> bool:
        return self.definition.kind is DefKind.ENUM

    @property
    def is_union(self) -> bool:
        return self.definition.kind is DefKind.UNION

    @property
    def is_struct(self) -> bool:
        return self.definition.kind is DefKind.STRUCT

    @property
    def is_fieldless(self) -> bool:
        return not any(variant.fields for variant in self.variants)

    @property
    def discriminant_type(self) -> Int:
        return self.repr.int or ISIZE

    def variant_of(self, definition: Def) -> VariantDef:
        return self._by_definition[definition]

    def all_fields(self) -> list[FieldDef]:
        return [field for variant in self.variants for field in variant.fields]

    def discriminants(self) -> tuple[int, ...]:
        return _discriminants(self.definition)


@query
def adt_def(definition: Def) -> AdtDef:
    if definition.kind is DefKind.VARIANT:
        return adt_def(parent_of(definition))
    sources = definition.children if definition.kind is DefKind.ENUM else [definition]
    variants = tuple(_variant(definition, source, index) for index, source in enumerate(sources))
    by_definition = {variant.definition: variant for variant in variants}
    return AdtDef(definition, variants, _repr(definition), by_definition)


def _variant(owner: Def, definition: Def, index: int) -> VariantDef:
    fields = []
    for position, node in enumerate(definition.node.fields):
        name = str(position) if node.ident is None else node.ident.name
        # A variant's fields are as visible as the variant.
        visibility = definition.field_visibilities[position] if owner is definition else None
        fields.append(FieldDef(name, position, node.span, visibility, node, owner))
    shape: ast.Shape = getattr(definition.node, "shape", "named")
    by_name = {field.name: field for field in reversed(fields)}
    return VariantDef(definition, definition.name, index, shape, tuple(fields), by_name)


def repr_hints(definition: Def) -> list[ast.MetaItem]:
    attributes = getattr(definition.node, "attrs", ())
    return [hint for each in attributes if each.name == "repr" for hint in each.items()]


def alignment_of(hint: ast.MetaItem) -> int | None:
    """The `N` of `align(N)` or `packed(N)`, if it is a valid one."""
    if hint.items is None:
        return 1 if hint.name == "packed" and hint.is_word else None
    literal = hint.items[0].value if len(hint.items) == 1 and not hint.items[0].name else None
    if literal is None or literal.kind != "int" or literal.suffix:
        return None
    value: int = literal.value
    return value if 0 < value <= MAX_ALIGNMENT and value & value - 1 == 0 else None


def _repr(definition: Def) -> Repr:
    """Reads the valid hints; the item checks report the others."""
    result = Repr()
    for hint in repr_hints(definition):
        if hint.name == "C":
            result.is_c = True
        elif hint.name == "transparent":
            result.is_transparent = True
        elif hint.name in INTS:
            result.int = INTS[hint.name]
        elif hint.name == "packed":
            result.pack = alignment_of(hint)
        elif hint.name == "align":
            result.align = max(result.align or 1, alignment_of(hint) or 1)
    return result


@query
def _discriminants(definition: Def) -> tuple[int, ...]:
    adt = adt_def(definition)
    ty = adt.discriminant_type
    values: list[int] = []
    for variant in adt.variants:
        written = getattr(variant.definition.node, "discriminant", None)
        value = None if written is None else _evaluate(definition, written, ty)
        if value is None:
            value = values[-1] + 1 if values else 0
            if value > ty.max and written is None:
                label = f"overflowed on value after {values[-1]}"
                span = variant.definition.span
                definition.crate.sink.emit(
                    error("E0370", "enum discriminant overflowed", span, label)
                )
        values.append(ty.wrap(value))
    return tuple(values)


def _evaluate(owner: Def, written: ast.AnonConst, ty: Int) -> int | None:
    term: Term | None = signatures.ItemLowerer(owner).lower_const(written, ty)
    if type(term) is Unevaluated:
        term = consts.evaluate_const(term.definition, term.args)
    return term.head if type(term) is Value else None
