"""Reads one crate, the user's or the library's, from its root file to its resolved bodies."""

from __future__ import annotations

import os

from oxidec.diagnostics.diagnostic import DiagnosticSink
from oxidec.parser import ast
from oxidec.resolve import attributes, modules
from oxidec.resolve.collect import Collector
from oxidec.resolve.context import CrateContext, CrateSpec, Site
from oxidec.resolve.define import read_library_marks
from oxidec.resolve.defs import Crate, Def, DefKind
from oxidec.resolve.late.items import resolve_crate
from oxidec.resolve.scopes import MacroScope, Scope

_STANDARD_CRATES = ("std", "core")


def build_crate(spec: CrateSpec, sink: DiagnosticSink) -> Crate:
    """Raises `FatalError` only if the root file cannot be read."""
    crate = Crate(spec.name, spec.edition, sink, is_library=spec.is_library)
    cx = CrateContext(spec, crate)
    file = modules.read_file(cx, spec.root_path, None)
    items = file.items if cx.is_enabled(file.attrs) else []
    start = file.span.start()
    node = ast.Mod(file.span, file.attrs, None, ast.Ident(start, spec.name), [])
    root = crate.root = cx.define(DefKind.MODULE, spec.name, None, node, start)
    root.scope = Scope(root)
    read_library_marks(root, node.attrs)
    attributes.record_lint_levels(cx, node.attrs, None)
    crate.features = frozenset(
        item.name for attr in node.attrs if attr.name == "feature" for item in attr.items()
    )
    cx.preludes.standard = _prelude_root(cx, items)

    folder = os.path.dirname(spec.root_path)
    site = cx.sites[root] = Site(root, root.scope, MacroScope(), folder, folder)
    collector = Collector(cx)
    collector.begin()
    collector.items(items, site)
    collector.finish()
    resolve_crate(cx)
    return crate


def _prelude_root(cx: CrateContext, items: list[ast.Item]) -> Def | None:
    crate = cx.crate
    if crate.is_library:
        if crate.name in _STANDARD_CRATES:
            return crate.root
        wants_std = any(type(i) is ast.ExternCrate and i.ident.name == "std" for i in items)
    else:
        wants_std = not crate.root.attribute("no_std")
    for name in _STANDARD_CRATES[0 if wants_std else 1 :]:
        binding = cx.preludes.crate_named(name)
        if binding and type(binding.res) is Def:
            return binding.res
    return None
