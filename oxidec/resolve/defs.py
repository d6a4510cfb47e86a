"""Definitions and crates: what a name can refer to.

A `Def` is its own identity, so later phases compare and hash them directly. A library `Def`
outlives a compilation and may be filled in from the cache on first touch.
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from typing import Any

from oxidec.diagnostics.diagnostic import DiagnosticSink
from oxidec.diagnostics.span import Span
from oxidec.support.node import Node

LANG_ITEMS = frozenset(
    [
        "sized",
        "copy",
        "clone",
        "send",
        "sync",
        "drop",
        "unsize",
        "tuple",
        "phantom_data",
        "unsafe_cell",
        "manually_drop",
        "non_zero",
        "non_null",
        "owned_box",
        "deref",
        "deref_mut",
        "index",
        "index_mut",
        "fn",
        "fn_mut",
        "fn_once",
        "coerce_unsized",
        "add",
        "sub",
        "mul",
        "div",
        "rem",
        "bitand",
        "bitor",
        "bitxor",
        "shl",
        "shr",
        "neg",
        "not",
        "eq",
        "partial_ord",
        "add_assign",
        "sub_assign",
        "mul_assign",
        "div_assign",
        "rem_assign",
        "bitand_assign",
        "bitor_assign",
        "bitxor_assign",
        "shl_assign",
        "shr_assign",
        "option",
        "some",
        "none",
        "ordering",
        "control_flow_continue",
        "control_flow_break",
        "iterator",
        "into_iter",
        "next",
        "try",
        "branch",
        "from_residual",
        "range",
        "range_from",
        "range_to",
        "range_full",
        "range_inclusive_new",
        "range_to_inclusive",
        "drop_in_place",
        "structural_eq",
        "format_argument",
    ]
)
"""What the language itself needs. Device libraries mark further items, which their passes name."""


class DefKind(Enum):
    """The value is what a diagnostic calls it."""

    MODULE = "module"
    STRUCT = "struct"
    UNION = "union"
    ENUM = "enum"
    VARIANT = "variant"
    TRAIT = "trait"
    IMPL = "implementation"
    TYPE_ALIAS = "type alias"
    FN = "function"
    CONST = "constant"
    STATIC = "static"
    MACRO = "macro"
    ASSOC_FN = "associated function"
    ASSOC_CONST = "associated constant"
    ASSOC_TYPE = "associated type"
    TYPE_PARAM = "type parameter"
    CONST_PARAM = "const parameter"
    LIFETIME_PARAM = "lifetime parameter"
    OPAQUE = "opaque type"
    CLOSURE = "closure"
    ANON_CONST = "constant expression"
    INLINE_CONST = "inline constant"

    __hash__ = object.__hash__


class Def:
    """Something defined in source.

    A unit or tuple struct or variant is one `Def` in both namespaces: as a value it is its
    constructor. Fields are not definitions; `field_visibilities` holds what they need.
    """

    __slots__ = (
        "children",
        "crate",
        "field_visibilities",
        "index",
        "kind",
        "lang",
        "memo",
        "name",
        "node",
        "parent",
        "scope",
        "span",
        "visibility",
    )

    crate: Crate
    index: int
    """Its position in `crate.defs`, the same on every run."""
    kind: DefKind
    name: str
    parent: Def | None
    """The enclosing definition: a function for an item in its body, the enum for a variant."""
    node: Any
    """Its AST node, with attributes."""
    span: Span
    """Its header, such as `fn f(x: u8)` or `impl A for B`: where diagnostics point."""
    visibility: Def | None
    """The module inside which it may be named, or `None` for everywhere."""
    field_visibilities: tuple[Def | None, ...]
    children: list[Def]
    """An enum's variants, a trait's or impl's items, or a module's items, in order."""
    lang: str | None
    scope: Any
    """A module's or enum's names. Only the resolver looks inside."""
    memo: dict[object, Any]
    """Results of queries."""

    def ancestors(self) -> Iterable[Def]:
        """This definition, then each that encloses it."""
        current: Def | None = self
        while current is not None:
            yield current
            current = current.parent

    @property
    def module(self) -> Def:
        return next(d for d in self.ancestors() if d.kind is DefKind.MODULE)

    @property
    def path(self) -> str:
        names = [d.name for d in self.ancestors() if d.name]
        return "::".join(reversed(names))

    def can_see(self, visibility: Def | None) -> bool:
        """Whether code in this definition may name something of that visibility."""
        return visibility is None or visibility in self.ancestors()

    def attribute(self, name: str) -> Any:
        """The first attribute whose path ends in `name`, or `None`."""
        for attribute in getattr(self.node, "attrs", ()):
            if attribute.name == name:
                return attribute
        return None

    def __repr__(self) -> str:
        return f"<{self.kind.value} {self.path}>"


class Local(Node):
    """A variable. The alternatives of an or-pattern bind the same one."""

    name: str
    span: Span
    owner: Def
    """The function, constant or closure whose body declares it."""


class PrimitiveType(Node):
    name: str


class SelfType(Node):
    """`Self`, as a type or a constructor, inside the impl, trait or type `owner`."""

    owner: Def


class Unresolved(Node):
    """A name whose failure has been reported."""


Res = Def | Local | PrimitiveType | SelfType | Unresolved


class Crate:
    """A crate, with the indexes that let later phases avoid touching all of its items."""

    name: str
    edition: int
    is_library: bool
    sink: DiagnosticSink
    """An error in a library crate's sink is a bug of ours."""
    root: Def
    defs: list[Def]
    lang_items: dict[str, Def]
    trait_impls: dict[Def, dict[object, list[Def]]]
    """By trait, then by the head of the self type: see `impl_key`."""
    inherent_impls: dict[object, list[Def]]

    def visible_crates(self) -> list[Crate]:
        """This crate and the ones that it depends on, directly or not, dependencies first."""
        raise NotImplementedError

    def lang(self, name: str) -> Def:
        """The language item `name`, from any visible crate."""
        raise NotImplementedError
