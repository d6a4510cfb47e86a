"""Definitions and crates: what a name can refer to.

A `Def` is its own identity, so later phases compare and hash them directly. A library `Def`
outlives a compilation and may be filled in from the cache on first touch.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any, Protocol

from oxidec.diagnostics.diagnostic import Diagnostic, DiagnosticSink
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


class DefStore(Protocol):
    """Where the heavy parts of a cached library's definitions wait."""

    def load_syntax(self, definition: Def) -> None: ...

    def load_children(self, definition: Def) -> list[Def]: ...

    def load_scope(self, definition: Def) -> Any: ...


class Def:
    """Something defined in source.

    A unit or tuple struct or variant is one `Def` in both namespaces: as a value it is its
    constructor. Fields are not definitions; `field_visibilities` holds what they need.

    In a library, only `node` and `span` cost anything to touch.
    """

    __slots__ = (
        "_children",
        "_node",
        "_scope",
        "_span",
        "crate",
        "field_visibilities",
        "has_errors",
        "index",
        "kind",
        "lang",
        "memo",
        "name",
        "parent",
        "primitive_type",
        "unsupported",
        "visibility",
    )

    def __init__(
        self, crate: Crate, index: int, kind: DefKind, name: str, parent: Def | None
    ) -> None:
        self.crate = crate
        self.index = index
        """Its position in `crate.defs`, the same on every run."""
        self.kind = kind
        self.name = name
        """Empty for an impl, a closure, an anonymous constant and an `impl Trait`."""
        self.parent = parent
        """The enclosing definition: a function for an item in its body, the enum for a variant."""
        self.visibility: Def | None = None
        """The module inside which it may be named, or `None` for everywhere."""
        self.field_visibilities: tuple[Def | None, ...] = ()
        self.lang: str | None = None
        self.unsupported: str | None = None
        """The phrase of `#[unsupported = "..."]`: any use of this item is `OX0001`."""
        self.primitive_type: str | None = None
        """For an anonymous constant whose place fixes its type: `usize` or `u32`."""
        self.has_errors = False
        """Whether expanding or resolving it, or a closure or constant in it, met an error."""
        self.memo: dict[object, Any] = {}
        """Results of queries."""
        self._node: Any = None
        self._span: Any = None
        self._children: list[Def] | None = None
        self._scope: Any = None

    def set_syntax(self, node: Any, span: Span) -> None:
        self._node, self._span = node, span

    @property
    def node(self) -> Any:
        """Its AST node. The `items` of a module, trait or impl are emptied: see `children`."""
        if self._node is None and self.crate.store is not None:
            self.crate.store.load_syntax(self)
        return self._node

    @property
    def span(self) -> Span:
        """Its header, such as `fn f(x: u8)` or `impl A for B`: where diagnostics point."""
        if self._span is None and self.crate.store is not None:
            self.crate.store.load_syntax(self)
        span: Span = self._span
        return span

    @property
    def children(self) -> list[Def]:
        """In order: an enum's variants; a trait's, impl's or module's items; or what the
        `impl Trait`s of a function's signature define, `TYPE_PARAM`s and then `OPAQUE`s."""
        if self._children is None:
            store = self.crate.store
            self._children = [] if store is None else store.load_children(self)
        return self._children

    @property
    def scope(self) -> Any:
        """A module's, enum's or trait's names. Only the resolver looks inside."""
        if self._scope is None and self.crate.store is not None:
            self._scope = self.crate.store.load_scope(self)
        return self._scope

    @scope.setter
    def scope(self, scope: Any) -> None:
        self._scope = scope

    def children_named(self, name: str) -> Sequence[Def]:
        """More than one only where a type and a value share the name, or after an error."""
        by_name: dict[str, list[Def]] | None = self.memo.get("children_named")
        if by_name is None:
            by_name = self.memo["children_named"] = {}
            for child in self.children:
                by_name.setdefault(child.name, []).append(child)
        return by_name.get(name, ())

    def child(self, name: str, kind: DefKind | None = None) -> Def | None:
        for child in self.children_named(name):
            if kind is None or child.kind is kind:
                return child
        return None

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

    @property
    def is_tile_entry(self) -> bool:
        return self.kind is DefKind.FN and bool(self.attribute("entry")) and self.is_tile_code

    @property
    def is_tile_code(self) -> bool:
        """Whether it is in a `#[cutile::module]`, where const arguments may be shapes."""
        return any(d.kind is DefKind.MODULE and d.attribute("module") for d in self.ancestors())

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


UNRESOLVED = Unresolved()

Res = Def | Local | PrimitiveType | SelfType | Unresolved


ImplKey = Def | str | tuple[str, Def] | None
"""The syntactic head of an impl's self type.

It is a struct's, enum's or union's `Def`; a primitive's name, `!` included; one of `&`, `&mut`,
`*const`, `*mut`, `slice`, `array`, `tuple` and `fn`; or `("dyn", trait)`. It is `None` for a
parameter, an alias, a projection and an error: such an impl may apply to any type.
"""


def index_key(key: ImplKey) -> object:
    """`key` in the form that the indexes hold, which for a library is plain data."""
    if type(key) is Def:
        return (key.crate.name, key.index) if key.crate.is_library else key
    return ("dyn", index_key(key[1])) if type(key) is tuple else key


class LintLevel(Node):
    """`#[level(names)]` on the syntax that `span` covers, or without one on the whole crate."""

    span: Span | None
    level: str
    names: tuple[str, ...]


class Crate:
    """A crate, with the indexes that let later phases avoid touching all of its items.

    The indexes hold positions in `defs`. The methods that read them search every visible crate,
    so ask the crate whose view matters: after instantiation, that is the user's.
    """

    root: Def

    def __init__(self, name: str, edition: int, sink: DiagnosticSink, *, is_library: bool) -> None:
        self.name = name
        self.edition = edition
        self.is_library = is_library
        self.sink = sink
        """An error in a library crate's sink is a bug of ours."""
        self.defs: Sequence[Def] = []
        """Every definition, those in bodies included, each after its parent."""
        self.dependencies: list[Crate] = []
        self.store: DefStore | None = None
        self.features: frozenset[str] = frozenset()
        """The names in `#![feature(..)]`."""
        self.lang_items: dict[str, int] = {}
        self.trait_impls: dict[object, dict[object, list[int]]] = {}
        """By trait, then by `ImplKey`."""
        self.inherent_impls: dict[object, list[int]] = {}
        self.inherent_members: dict[object, dict[str, list[int]]] = {}
        self.traits_by_item: dict[str, list[int]] = {}
        self.lint_levels: list[LintLevel] = []
        """Outermost first, so the last that covers a place decides."""
        self.blame: dict[Diagnostic, Def] = {}
        """The item in which each of the resolver's diagnostics arose, if not a whole module."""
        self.imports: list[Any] = []
        self.resolver: Any = None
        """For a user's crate, what `instances` needs to resolve more names later."""
        self.has_unread_code = False
        """Whether some macro call was left unexpanded, so that the names in it went unseen."""
        self._visible: list[Crate] | None = None

    def depend_on(self, dependency: Crate) -> None:
        if dependency is not self and dependency not in self.dependencies:
            self.dependencies.append(dependency)
            self._visible = None

    def visible_crates(self) -> list[Crate]:
        """This crate and the ones that it depends on, directly or not, dependencies first."""
        if self._visible is None:
            below = (c for direct in self.dependencies for c in direct.visible_crates())
            self._visible = [*dict.fromkeys(below), self]
        return self._visible

    def find_lang(self, name: str) -> Def | None:
        for crate in self.visible_crates():
            index = crate.lang_items.get(name)
            if index is not None:
                return crate.defs[index]
        return None

    def lang(self, name: str) -> Def:
        """The language item `name`, which some visible crate must have."""
        found = self.find_lang(name)
        if found is None:
            raise LookupError(f"the library lacks the language item `{name}`")
        return found

    def impls_of(self, trait: Def, *keys: ImplKey) -> list[Def]:
        """The impls of `trait` that may apply to a type with one of these heads."""
        trait_key = index_key(trait)
        wanted = dict.fromkeys([*map(index_key, keys), None])
        found = []
        for crate in self.visible_crates():
            if by_key := crate.trait_impls.get(trait_key):
                found += [crate.defs[index] for key in wanted for index in by_key.get(key, ())]
        return found

    def all_impls_of(self, trait: Def) -> list[Def]:
        trait_key = index_key(trait)
        return [
            crate.defs[index]
            for crate in self.visible_crates()
            for indexes in crate.trait_impls.get(trait_key, {}).values()
            for index in indexes
        ]

    def inherent_impls_of(self, key: ImplKey) -> list[Def]:
        """The inherent impls that may be for a type with this head."""
        wanted = dict.fromkeys([index_key(key), None])
        return [
            crate.defs[index]
            for crate in self.visible_crates()
            for each in wanted
            for index in crate.inherent_impls.get(each, ())
        ]

    def inherent_items(self, key: ImplKey, name: str) -> list[Def]:
        """The items called `name` in those impls. An item's `parent` is its impl."""
        wanted = dict.fromkeys([index_key(key), None])
        return [
            crate.defs[index]
            for crate in self.visible_crates()
            for each in wanted
            if (members := crate.inherent_members.get(each))
            for index in members.get(name, ())
        ]

    def traits_with_item(self, name: str) -> list[Def]:
        """Every trait that declares `name`, in scope or not: for suggestions."""
        return [
            crate.defs[index]
            for crate in self.visible_crates()
            for index in crate.traits_by_item.get(name, ())
        ]

    def __repr__(self) -> str:
        return f"<crate {self.name}>"
