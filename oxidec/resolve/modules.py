"""Finds and parses the files of modules."""

from __future__ import annotations

import os

from oxidec.diagnostics.diagnostic import FatalError, error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.parser.parse import parse_file
from oxidec.parser.source import decode_source
from oxidec.resolve import attributes, errors
from oxidec.resolve.context import CrateContext, Site
from oxidec.resolve.defs import DefKind
from oxidec.support.node import Node


class ModuleContents(Node):
    items: list[ast.Item]
    folder: str
    path_folder: str
    is_broken: bool = False


def read_file(cx: CrateContext, path: str, named_at: Span | None) -> ast.File:
    """Raises `FatalError` if the file cannot be read as text."""
    try:
        data = cx.spec.files.read(path)
    except (OSError, ValueError) as failure:
        reason = str(getattr(failure, "strerror", None) or failure).lower()
        raise FatalError(error(None, f"cannot read `{path}`: {reason}", named_at)) from None
    source = decode_source(data, path, is_library=cx.crate.is_library)
    return parse_file(source, cx.sink)


def read_module(cx: CrateContext, module: ast.Mod, site: Site) -> ModuleContents | None:
    """Takes the items out of `module`, or out of its file. `None` if that file is `cfg`'d out."""
    attribute = ast.find_attribute(module.attrs, "path")
    stated = attribute.string() if attribute else None
    items, module.items = module.items, []
    if items is not None:
        base = site.folder if stated is None else site.path_folder
        folder = os.path.join(base, module.ident.name if stated is None else stated)
        return ModuleContents(items, folder, folder)
    try:
        if stated is None:
            path, folder = _conventional_file(cx, module, site), site.folder
            folder = os.path.join(folder, module.ident.name)
        else:
            path = os.path.normpath(os.path.join(site.path_folder, stated))
            folder = os.path.dirname(path)
        _refuse_cycle(module, path, site)
        file = read_file(cx, path, module.span)
    except FatalError as failure:
        cx.emit(failure.diagnostic)
        return ModuleContents([], site.folder, site.path_folder, is_broken=True)
    if not cx.is_enabled(file.attrs):
        return None
    module.attrs += file.attrs
    whole_file = Span(file.span.file, 0, len(file.span.file.text))
    enclosing = [getattr(outer.node, "attrs", []) for outer in site.owner.ancestors()]
    for attrs in [*reversed(enclosing), module.attrs]:
        attributes.record_lint_levels(cx, attrs, whole_file)
    return ModuleContents(file.items, folder, os.path.dirname(path))


def _conventional_file(cx: CrateContext, module: ast.Mod, site: Site) -> str:
    if any(outer.kind is not DefKind.MODULE for outer in site.owner.ancestors()):
        raise FatalError(errors.file_module_in_block(module))
    stem = os.path.join(site.folder, module.ident.name)
    candidates = [f"{stem}.rs", os.path.join(stem, "mod.rs")]
    found = [path for path in candidates if cx.spec.files.is_file(path)]
    if len(found) == 1:
        return found[0]
    build = errors.two_module_files if found else errors.no_module_file
    raise FatalError(build(module, candidates))


def _refuse_cycle(module: ast.Mod, path: str, site: Site) -> None:
    open_files = [module.span.file, *(outer.span.file for outer in site.owner.ancestors())]
    if any(os.path.normpath(file.name) == os.path.normpath(path) for file in open_files):
        raise FatalError(error(None, f"`{path}` includes itself as a module", module.span))
