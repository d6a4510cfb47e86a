"""Turns `use` and `extern crate` items into imports, and reports the ones that are wrong."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.parser import ast
from oxidec.parser.tokens import PATH_KEYWORDS
from oxidec.resolve import errors, suggestions
from oxidec.resolve.context import CrateContext, Site
from oxidec.resolve.define import define_name, resolve_visibility
from oxidec.resolve.defs import UNRESOLVED, Def, DefKind
from oxidec.resolve.lookup import Walk, scope_of
from oxidec.resolve.scopes import NAMESPACES, TYPES, Binding, Import, Outside, is_at_least
from oxidec.resolve.uses import outer_rival, record_use


def add_imports(cx: CrateContext, item: ast.Use, site: Site) -> list[Import]:
    scope = site.scope
    visibility = resolve_visibility(cx, item.vis, scope)
    added: list[Import] = []

    def add(tree: ast.UseTree, outer: list[ast.Ident], is_global: bool, is_listed: bool) -> None:
        path = outer + [segment.ident for segment in tree.prefix.segments]
        is_global = is_global or tree.prefix.is_global
        if tree.kind == "nested":
            for child in tree.children:
                add(child, path, is_global, True)
            return
        name, is_type_only = None, True
        if tree.kind == "simple":
            is_type_only = path[-1].name == "self"
            if is_type_only and len(path) > 1:
                if not (is_listed and len(tree.prefix.segments) == 1):
                    cx.emit(errors.self_import_outside_list(path))
                path = path[:-1]
            name = tree.rename or path[-1]
            if name.name in PATH_KEYWORDS:
                cx.emit(errors.nameless_import(name))
                return
        elif not path:
            cx.emit(errors.glob_of_nothing(tree))
            return
        entry = Import(
            scope,
            site.macros,
            item.span,
            tree.span,
            path,
            is_global,
            name,
            visibility,
            is_type_only,
        )
        (scope.imports.setdefault(name.name, []) if name else scope.globs).append(entry)
        added.append(entry)

    add(item.tree, [], False, False)
    return added


def add_extern_crate(cx: CrateContext, item: ast.ExternCrate, site: Site) -> None:
    preludes = cx.preludes
    is_self = item.ident.name == "self"
    found = Binding(cx.crate.root) if is_self else preludes.crate_named(item.ident.name)
    if found is None:
        cx.emit(errors.missing_crate(item))
        found = Binding(UNRESOLVED)
    name = item.rename or item.ident
    visibility = resolve_visibility(cx, item.vis, site.scope)
    define_name(cx, site.scope, name, TYPES, Binding(found.res, visibility, item.span))
    is_at_root = site.scope is cx.crate.root.scope
    if is_at_root:
        preludes.add_crate(name.name, found)
    if ast.find_attribute(item.attrs, "macro_use"):
        if not is_at_root:
            cx.emit(errors.macro_use_below_root(item))
        if scope := scope_of(found):
            preludes.macro_use.append(scope)
        else:
            preludes.macro_gap = found.res if type(found.res) is Outside else UNRESOLVED


def check_imports(cx: CrateContext, entries: list[Import]) -> None:
    """Fixes the meaning of each import for good. One that fails becomes a silent error."""
    names = cx.names
    failed = [entry for entry in entries if not any(names.import_bindings(entry))]
    resolved = [entry for entry in entries if any(entry.bindings or ())]
    for entry in resolved:
        _check_resolved(cx, entry)
    if failed:
        _report_failures(cx, failed)
    for entry in resolved:
        _check_conflicts(cx, entry)
    cx.crate.imports += resolved


def _check_resolved(cx: CrateContext, entry: Import) -> None:
    bindings = entry.bindings or ()
    walks = [w for w, b in zip(cx.names.import_walks(entry), bindings, strict=False) if b]
    for walk in walks:
        record_use(cx, entry.path, walk.trail, entry.scope.module)
    if len(entry.path) > 1 and walks and walks[0].trail:
        first, binding = entry.path[0], walks[0].trail[0]
        if rival := outer_rival(cx, first.name, binding, TYPES):
            cx.emit(errors.glob_hides_outer_name(first, binding, rival))
    sources = [walk.binding for walk in walks if walk.binding and not walk.binding.is_gap]
    if not sources:
        return
    res = sources[0].res
    if entry.name is None:
        if cx.names.glob_target(entry) is None and not (type(res) is Def and res.unsupported):
            cx.emit(errors.glob_of_non_module(entry, res))
    elif type(res) is Def and res.parent is not None and res.parent.kind is DefKind.TRAIT:
        cx.emit(errors.import_from_trait(entry, res))
    elif (
        entry.scope.module.can_see(sources[0].visibility)
        and not any(is_at_least(source.visibility, entry.visibility) for source in sources)
        and not cx.crate.is_library
    ):
        is_type_only = len(sources) == 1 and bindings[TYPES] is not None
        cx.emit(errors.private_reexport(entry, is_type_only))


def _report_failures(cx: CrateContext, failed: list[Import]) -> None:
    """An import that fails only through another is not reported, unless they form a cycle."""
    explanations = [_explain(cx, entry) for entry in failed]
    for entry in failed:
        placeholder = Binding(UNRESOLVED, entry.visibility, entry.span, entry)
        entry.bindings = (placeholder,) * len(NAMESPACES)
    cx.names.forget_answers()
    causes = [
        (entry, explanation)
        for entry, explanation in zip(failed, explanations, strict=True)
        if not _depends_on_failure(cx, entry)
    ]
    by_item: dict[object, Diagnostic] = {}
    for entry, explanation in causes or [(failed[-1], explanations[-1])]:
        first = by_item.setdefault((entry.item_span, explanation.code), explanation)
        if first is not explanation and explanation.code == "E0432":
            errors.merge_unresolved_imports(first, explanation)
    for diagnostic in by_item.values():
        cx.emit(diagnostic)


def _depends_on_failure(cx: CrateContext, entry: Import) -> bool:
    walks = cx.names.import_walks(entry)
    return any(binding.via and binding.is_gap for walk in walks for binding in walk.trail)


def _explain(cx: CrateContext, entry: Import) -> Diagnostic:
    walk: Walk = cx.names.import_walks(entry)[TYPES]
    position = len(walk.trail)
    module_length = len(entry.path) - (entry.name is not None)
    is_in_module = not walk.trail or scope_of(walk.trail[-1]) is not None
    if (position < module_length - 1 and is_in_module) or entry.path[position].name == "super":
        return suggestions.missing_segment(cx, entry.path, walk, entry.scope)
    return suggestions.unresolved_import(cx, entry, walk)


def _check_conflicts(cx: CrateContext, entry: Import) -> None:
    if entry.name is None or entry.name.name == "_":
        return
    name, scope = entry.name.name, entry.scope
    siblings = scope.imports[name]
    for namespace, binding in enumerate(entry.bindings or ()):
        if binding is None or binding.is_gap:
            continue
        earlier = [
            cx.names.import_bindings(e)[namespace] for e in siblings[: siblings.index(entry)]
        ]
        for other in (scope.item(name, namespace), *earlier):
            if (
                other
                and not other.is_gap
                and not (cx.crate.is_library and other.res is binding.res)
            ):
                cx.emit(errors.defined_twice(name, other, binding))
                entry.is_used = True
                return
