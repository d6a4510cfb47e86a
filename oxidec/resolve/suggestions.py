"""Completes the errors about missing names with "did you mean" and with imports to add."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.diagnostics.suggest import closest
from oxidec.parser.ast import Ident
from oxidec.resolve import errors
from oxidec.resolve.context import CrateContext
from oxidec.resolve.defs import Def, DefKind
from oxidec.resolve.lookup import Walk
from oxidec.resolve.scopes import NAMESPACES, PRIMITIVES, TYPES, Import, Scope

_MOST_IMPORTS = 3


def members(cx: CrateContext, scope: Scope, viewer: Def, *namespaces: int) -> list[str]:
    return [
        name
        for namespace in namespaces
        for name in cx.names.names_in(scope, namespace)
        if (binding := cx.names.member(scope, name, namespace))
        and viewer.can_see(binding.visibility)
    ]


def names_around(cx: CrateContext, scope: Scope, namespace: int) -> list[str]:
    scopes = cx.preludes.scopes(namespace)
    current: Scope | None = scope
    while current is not None:
        scopes.append(current)
        current = current.parent
    found = [name for each in scopes for name in members(cx, each, scope.module, namespace)]
    return [*found, *PRIMITIVES, *cx.preludes.crate_names()] if namespace == TYPES else found


def suggest_similar(diagnostic: Diagnostic, ident: Ident, candidates: Iterable[str]) -> None:
    similar = closest(ident.name, candidates)
    if similar is not None and (len(ident.name) > 1 or similar.lower() == ident.name.lower()):
        diagnostic.suggest(f"did you mean `{similar}`?", ident.span, similar)


def suggest_member(
    cx: CrateContext, diagnostic: Diagnostic, ident: Ident, container: Def, *namespaces: int
) -> None:
    viewer = container if container.crate is cx.crate else cx.crate.root
    suggest_similar(diagnostic, ident, members(cx, container.scope, viewer, *namespaces))


def add_remedy(
    cx: CrateContext,
    diagnostic: Diagnostic,
    ident: Ident,
    namespace: int,
    nearby: Iterable[str],
    scope: Scope,
    accepts: Callable[[object], bool],
) -> None:
    """Offers an import of that very name, or else a similar name that is in scope."""
    paths = importable_paths(cx, ident.name, [namespace], scope.module, accepts)
    for path in paths:
        diagnostic.help(f"import it with `use {path};`")
    if not paths:
        suggest_similar(diagnostic, ident, nearby)


def importable_paths(
    cx: CrateContext,
    name: str,
    namespaces: Iterable[int],
    viewer: Def,
    accepts: Callable[[object], bool],
) -> list[str]:
    """The shortest path to each item called `name`, in this crate and those that it has loaded."""
    standard = cx.preludes.standard
    roots = [crate.root for crate in reversed(cx.crate.dependencies)]
    roots.sort(key=lambda root: root is not standard)
    queue = [(cx.crate.root, "crate"), *((root, root.name) for root in roots)]
    seen = {module for module, _ in queue}
    found: dict[object, str] = {}
    for module, prefix in queue:
        for namespace in namespaces:
            binding = cx.names.member(module.scope, name, namespace)
            if binding is None or binding.is_gap or (binding.via and module.crate is cx.crate):
                continue
            if viewer.can_see(binding.visibility) and accepts(binding.res):
                found.setdefault(binding.res, f"{prefix}::{name}")
        for inner_name in module.scope.item_names(TYPES):
            inner = module.scope.item(inner_name, TYPES)
            res = inner.res
            is_container = type(res) is Def and res.kind in (DefKind.MODULE, DefKind.ENUM)
            if is_container and res not in seen and viewer.can_see(inner.visibility):
                seen.add(res)
                queue.append((res, f"{prefix}::{inner_name}"))
    return list(found.values())[:_MOST_IMPORTS]


def missing_segment(
    cx: CrateContext, path: list[Ident], walk: Walk, scope: Scope, nearby: Iterable[str] = ()
) -> Diagnostic:
    """For a segment that had to be a module or a type."""
    ident = path[len(walk.trail)]
    container = walk.trail[-1].res if walk.trail else None
    diagnostic = errors.missing_prefix(ident, container)
    if type(container) is Def and container.scope is not None:
        suggest_member(cx, diagnostic, ident, container, *NAMESPACES)
    elif container is None:
        candidates = [*nearby, *names_around(cx, scope, TYPES)]
        add_remedy(cx, diagnostic, ident, TYPES, candidates, scope, lambda _: True)
    return diagnostic


def unresolved_import(cx: CrateContext, entry: Import, walk: Walk) -> Diagnostic:
    position = len(walk.trail)
    ident = entry.path[position]
    container = walk.trail[-1].res if walk.trail else None
    diagnostic = errors.unresolved_import(entry, position, container)
    paths = importable_paths(cx, ident.name, NAMESPACES, entry.scope.module, lambda _: True)
    for path in paths:
        diagnostic.help(f"there is a `{path}`")
    if type(container) is Def and container.scope is not None:
        suggest_member(cx, diagnostic, ident, container, *NAMESPACES)
    elif container is None and not paths:
        suggest_similar(diagnostic, ident, names_around(cx, entry.scope, TYPES))
    return diagnostic
