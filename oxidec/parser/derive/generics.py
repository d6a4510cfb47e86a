"""The generics of a derived impl: the type's own, with the trait asked of each type parameter."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.parser.derive.subject import Adt, variants_of
from oxidec.parser.meta import split_path
from oxidec.parser.quote import Quoter
from oxidec.parser.tokens import Fragment, Group, Token
from oxidec.support.node import Node

T = TypeVar("T")

_RESOLVER_SLOTS = frozenset(("res", "unresolved", "traits", "target", "consts", "definition"))
_IMMUTABLE = (Span, Token, Group, Fragment)


def impl_generics(item: Adt, traits: list[str], quote: Quoter) -> ast.Generics:
    generics = copy_syntax(item.generics)
    type_names = set()
    for param in generics.params:
        if isinstance(param, ast.TypeParam):
            param.bounds = _bounds(traits, quote.at(param.span)) + param.bounds
            type_names.add(param.ident.name)
        if not isinstance(param, ast.LifetimeParam):
            param.default = None
    if type_names and traits:
        field_types = [field.ty for variant in variants_of(item) for field in variant.fields]
        for ty in _projections(field_types, type_names):
            bounds = _bounds(traits, quote.at(ty.span))
            generics.predicates.append(ast.BoundPredicate(ty.span, [], copy_syntax(ty), bounds))
    return generics


def _bounds(traits: list[str], quote: Quoter) -> list[ast.Bound]:
    paths = (split_path(quote(trait))[0] for trait in traits)
    return [ast.TraitBound(quote.span, path, []) for path in paths if path is not None]


def _projections(syntax: object, type_names: set[str]) -> Iterator[ast.PathType]:
    """The types such as `T::Item` in `syntax`, which a bound on `T` says nothing about."""
    if isinstance(syntax, list):
        for element in syntax:
            yield from _projections(element, type_names)
    elif isinstance(syntax, Node) and not isinstance(syntax, (*_IMMUTABLE, ast.FnPtrType)):
        if isinstance(syntax, ast.PathType) and _is_projection(syntax.path, type_names):
            yield syntax
        yield from _projections(_children(syntax), type_names)


def _is_projection(path: ast.Path, type_names: set[str]) -> bool:
    if path.qself is not None:
        ty = path.qself.ty
        return isinstance(ty, ast.PathType) and ty.path.segments[0].ident.name in type_names
    return len(path.segments) > 1 and path.segments[0].ident.name in type_names


def _children(node: Node) -> list[Any]:
    return [getattr(node, field) for field in node._fields if field not in _RESOLVER_SLOTS]


def copy_syntax(syntax: T, replacement: Callable[[object], object] = lambda _: None) -> T:
    """A copy with the resolver's slots empty, since no node may stand in two places."""
    copied: Any = syntax
    if isinstance(syntax, list):
        copied = [copy_syntax(element, replacement) for element in syntax]
    elif isinstance(syntax, Node) and not isinstance(syntax, _IMMUTABLE):
        node_class: Any = type(syntax)
        copied = replacement(syntax) or node_class(*copy_syntax(_children(syntax), replacement))
    result: T = copied
    return result
