"""Questions about resolved syntax that need no types, and so can never be part of a cycle."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from oxidec.parser import ast
from oxidec.resolve.defs import Crate, Def, DefKind, SelfType
from oxidec.support.node import Node
from oxidec.typeck.query import query

_NOT_CHILDREN = frozenset(
    [
        "span",
        "attrs",
        "res",
        "definition",
        "target",
        "ident",
        "op_span",
        "lit",
        "call",
        "label",
        "traits",
    ]
)
_child_fields: dict[type, tuple[str, ...]] = {}


def children(node: Any) -> list[Any]:
    fields = _child_fields.get(type(node))
    if fields is None:
        fields = _child_fields[type(node)] = tuple(
            name for name in node._fields if name not in _NOT_CHILDREN and "span" not in name
        )
    found: list[Any] = []
    for name in fields:
        value = getattr(node, name)
        if type(value) is list:
            found += value
        elif isinstance(value, Node):
            found.append(value)
    return found


def walk(*roots: Any) -> Iterator[Any]:
    """The nodes and all inside them, in source order, leaving out nested items."""
    pending = [root for root in reversed(roots) if root is not None]
    while pending:
        node = pending.pop()
        yield node
        if type(node) is not ast.ItemStmt:
            pending += reversed(children(node))


def declared_generics(definition: Def) -> ast.Generics | None:
    return getattr(definition.node, "generics", None)


def declared_lifetime_count(definition: Def) -> int:
    generics = declared_generics(definition)
    return sum(type(p) is ast.LifetimeParam for p in generics.params) if generics else 0


def resolved_def(path: ast.Path, *kinds: DefKind) -> Def | None:
    """What the whole path names, if that is a definition of one of these kinds."""
    res = path.res
    return res if isinstance(res, Def) and res.kind in kinds and not path.unresolved else None


def bound_trait(bound: ast.Bound) -> Def | None:
    if type(bound) is ast.TraitBound and not bound.is_maybe:
        return resolved_def(bound.path, DefKind.TRAIT)
    return None


def plain_res(node: ast.Type) -> object:
    """What a type names, if it is a path with nothing left to resolve."""
    if type(node) is ast.PathType and not node.path.unresolved and node.path.qself is None:
        return node.path.res
    return None


def supertrait_bounds(trait: Def) -> list[tuple[list[ast.GenericParam], ast.Bound]]:
    """The bounds on `Self`, each with the `for<..>` parameters of its `where` clause."""
    found: list[tuple[list[ast.GenericParam], ast.Bound]]
    found = [([], bound) for bound in trait.node.supertraits]
    for predicate in trait.node.generics.predicates:
        if type(predicate) is ast.BoundPredicate and type(plain_res(predicate.ty)) is SelfType:
            found += [(predicate.bound_params, bound) for bound in predicate.bounds]
    return found


@query
def supertrait_defs(trait: Def) -> tuple[Def, ...]:
    """All the traits above this one. It is among them only if they form a cycle."""
    found: dict[Def, None] = {}
    pending = [trait]
    while pending:
        for _, bound in supertrait_bounds(pending.pop()):
            above = bound_trait(bound)
            if above is not None and above not in found:
                found[above] = None
                pending.append(above)
    return tuple(found)


def associated_item(container: Def, name: str, is_type: bool = False) -> Def | None:
    for item in container.children_named(name):
        if (item.kind is DefKind.ASSOC_TYPE) is is_type:
            return item
    return None


def parent_of(definition: Def) -> Def:
    assert definition.parent is not None
    return definition.parent


def trait_of(item: Def) -> Def | None:
    """The trait that declares this associated item, or the method that returns this opaque type."""
    while item.kind is DefKind.OPAQUE:
        item = parent_of(item)
    is_associated = item.kind in (DefKind.ASSOC_FN, DefKind.ASSOC_CONST, DefKind.ASSOC_TYPE)
    return item.parent if is_associated and parent_of(item).kind is DefKind.TRAIT else None


def is_auto_trait(trait: Def) -> bool:
    return trait.lang in ("send", "sync") or bool(trait.node.is_auto)


def has_feature(crate: Crate, name: str) -> bool:
    """Whether `#![feature(name)]` is on. The library has every feature."""
    return crate.is_library or name in crate.features
