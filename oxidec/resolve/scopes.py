"""Scopes and bindings: the names that a module, an enum, a trait or a block declares.

A scope holds only what is written in it. Imports are never copied in: `lookup` follows them when
a name is asked for, so a glob of a large library costs nothing until it is used.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from oxidec.diagnostics.span import Span
from oxidec.parser.ast import Ident
from oxidec.resolve.defs import UNRESOLVED, Def, DefKind, PrimitiveType, Res, Unresolved
from oxidec.support.node import Node

TYPES, VALUES, MACROS = NAMESPACES = (0, 1, 2)
NAMESPACE_NAMES = ("type", "value", "macro")

_PRIMITIVE_NAMES = "bool char str f16 f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize"
PRIMITIVES = {name: PrimitiveType(name) for name in _PRIMITIVE_NAMES.split()}


class Outside(Node):
    """Something real that we cannot see into. `feature` is the phrase for `unsupported`."""

    feature: str
    is_crate: bool = False


Gap = Outside | Unresolved
"""Why a name may be missing from a scope through no fault of the code that asks for it."""


class Binding(Node):
    """What a name means in one namespace.

    It came through the import `via` from the binding `source`, if those are set. `rival` is a
    different meaning that another glob offers, which makes any use an error.
    """

    res: Res | Outside
    visibility: Def | None = None
    span: Span | None = None
    via: Import | None = None
    source: Binding | None = None
    rival: Binding | None = None

    @property
    def is_gap(self) -> bool:
        return type(self.res) is Outside or self.res is UNRESOLVED

    def mark_used(self) -> None:
        binding: Binding | None = self
        while binding is not None and binding.via is not None:
            binding.via.is_used = True
            binding = binding.source


ERROR_BINDING = Binding(UNRESOLVED)
Bindings = tuple[Binding | None, ...]
"""One entry for each namespace."""


class MacroScope(Node):
    """A link in the chain of `macro_rules!` definitions that are textually in scope.

    A link without a macro stands after a call that is still unexpanded. Expanding the call
    points that link at whatever it defined.
    """

    parent: MacroScope | None = None
    macro: Def | None = None
    start: MacroScope | None = None
    """On the link that ends an expansion: the chain as it was before that expansion."""

    def find(self, name: str) -> Def | None:
        link: MacroScope | None = self
        while link is not None:
            if link.macro is not None and link.macro.name == name:
                return link.macro
            link = link.parent
        return None

    def before_call_that_made(self, macro: Def) -> MacroScope | None:
        """The chain as it was before the outermost finished call that defined `macro`, if any."""
        starts: list[MacroScope] = []
        link: MacroScope | None = self
        while link is not None and link.macro is not macro:
            if link.start is not None:
                starts.append(link.start)
            link = link.parent
            while starts and starts[-1] is link:
                starts.pop()
        return starts[-1] if link and starts else None

    def names(self) -> Iterable[str]:
        link: MacroScope | None = self
        while link is not None:
            if link.macro is not None:
                yield link.macro.name
            link = link.parent


class Import(Node):
    """One leaf of a `use` tree. A glob has no `name`, and binds its path's target as a type."""

    scope: Scope
    macros: MacroScope
    item_span: Span
    span: Span
    path: list[Ident]
    is_global: bool
    name: Ident | None
    visibility: Def | None
    is_type_only: bool
    bindings: Bindings | None = None
    """`None` until it is resolved."""
    is_used: bool = False

    @property
    def text(self) -> str:
        names = [ident.name for ident in self.path]
        return "::".join(names if self.name else [*names, "*"])


class Scope:
    """`owner` is the module, enum or trait; or for a block, the definition that encloses it."""

    __slots__ = (
        "deferred",
        "gap",
        "globs",
        "imports",
        "items",
        "memo",
        "module",
        "owner",
        "parent",
        "traits",
    )

    def __init__(self, owner: Def, parent: Scope | None = None) -> None:
        self.owner = owner
        self.module: Def = owner.module if parent is None else parent.module
        self.parent = parent
        """Only a block has one: names do not flow into a module from around it."""
        self.items: tuple[dict[str, Binding], ...] = ({}, {}, {})
        self.deferred: dict[tuple[int, str], Callable[[], None]] = {}
        """For each name that is not defined yet, in its namespace, what defines it."""
        self.imports: dict[str, list[Import]] = {}
        self.globs: list[Import] = []
        self.gap: Gap | None = None
        self.memo: tuple[dict[str, Binding | None], ...] = ({}, {}, {})
        self.traits: list[Binding] | None = None
        """Every binding here that may be a trait, once `lookup` has gathered them."""

    def item(self, name: str, namespace: int) -> Binding | None:
        if self.deferred and (generate := self.deferred.get((namespace, name))):
            generate()
        return self.items[namespace].get(name)

    def item_names(self, namespace: int) -> Iterable[str]:
        return [*self.items[namespace], *(name for n, name in self.deferred if n == namespace)]

    def own_traits(self) -> list[Binding]:
        """The traits among the items, leaving imports aside."""
        return [binding for binding in self.items[TYPES].values() if is_trait(binding)]

    @property
    def is_empty(self) -> bool:
        return not (any(self.items) or self.deferred or self.imports or self.globs or self.gap)


def is_trait(binding: Binding) -> bool:
    return type(binding.res) is Def and binding.res.kind is DefKind.TRAIT


def is_at_least(visibility: Def | None, other: Def | None) -> bool:
    return visibility is None or (other is not None and other.can_see(visibility))


def narrower(visibility: Def | None, other: Def | None) -> Def | None:
    return other if is_at_least(visibility, other) else visibility
