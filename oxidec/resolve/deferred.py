"""Items that an attribute generates, which are written only once a path asks for one of them.

They hold no macro calls and no imports, so defining them in the middle of a lookup is safe. Their
bodies are resolved after the crate's own, or at once if that is done.
"""

from __future__ import annotations

from collections.abc import Callable

from oxidec.parser import ast
from oxidec.resolve.context import CrateContext, Site
from oxidec.resolve.define import define_item
from oxidec.resolve.defs import Def
from oxidec.support.node import Node


class Deferred(Node):
    origin: Def
    is_inside: bool
    """Whether the items go in `origin`, which is then a module, or beside it."""
    names: list[tuple[int, str]]
    """What they define, each with its namespace."""
    write: Callable[[], list[ast.Item]]


def defer(cx: CrateContext, deferred: Deferred) -> None:
    site = cx.sites[deferred.origin]
    if deferred.is_inside:
        site = Site(deferred.origin, deferred.origin.scope, site.macros, site.folder, site.folder)

    def generate() -> None:
        for key in deferred.names:
            site.scope.deferred.pop(key, None)
        cx.unresolved += [_define(cx, item, site) for item in deferred.write()]
        if cx.is_resolved:
            from oxidec.resolve.late.items import resolve_generated

            resolve_generated(cx)

    site.scope.deferred.update(dict.fromkeys(deferred.names, generate))


def _define(cx: CrateContext, item: ast.Item, site: Site) -> Def:
    definition = define_item(cx, item, site)
    cx.sites[definition] = site
    cx.generated.add(definition)
    if type(item) is ast.Impl:
        members, item.items = item.items, []
        for member in members:
            _define(cx, member, Site(definition, site.scope, site.macros, site.folder, site.folder))
    return definition
