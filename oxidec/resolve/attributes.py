"""Attributes: which ones exist, what the lint attributes say, and the derives."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import error, unsupported, warning
from oxidec.diagnostics.span import Expansion, Span
from oxidec.parser import ast
from oxidec.parser.literals import is_literal
from oxidec.parser.tokens import Token, span_of, unwrapped
from oxidec.resolve import expand
from oxidec.resolve.builtin_attributes import LINT_LEVELS, form_errors, placement_errors
from oxidec.resolve.context import CrateContext, Site
from oxidec.resolve.defs import Def, LintLevel
from oxidec.resolve.scopes import Outside

_TOOLS = ("clippy", "diagnostic", "miri", "rust_analyzer", "rustfmt")
_BUILT_IN_NAMES = """
    automatically_derived cfg cfg_attr cold collapse_debuginfo coverage crate_name crate_type
    debugger_visualizer deprecated derive doc export_name feature global_allocator ignore inline
    instruction_set link link_name link_ordinal link_section macro_export macro_use must_use naked
    no_builtins no_implicit_prelude no_link no_main no_mangle no_std non_exhaustive optimize
    panic_handler path recursion_limit repr should_panic target_feature track_caller
    type_length_limit used windows_subsystem
"""
_BUILT_IN = frozenset((*_BUILT_IN_NAMES.split(), *LINT_LEVELS))
_HELPERS = ("default", "unroll")
"""Read by `#[derive(Default)]` and by `#[kernel]`, so they need no import."""


def record_lint_levels(cx: CrateContext, attrs: list[ast.Attribute], span: Span | None) -> None:
    for attribute in attrs:
        if attribute.name in LINT_LEVELS and not cx.crate.is_library:
            lints = [item for item in attribute.items() if item.is_word]
            if attribute.name in ("allow", "expect", "warn") and not attribute.span.file.is_library:
                _refuse_forbidden(cx, lints)
            names = tuple(lint.name for lint in lints)
            cx.crate.lint_levels.append(LintLevel(span, attribute.name, names))


def note_unsafe_code(cx: CrateContext, what: str, span: Span) -> None:
    """The `unsafe_code` lint, which is off unless an attribute names it."""
    if not span.file.is_library and any("unsafe_code" in at.names for at in cx.crate.lint_levels):
        cx.emit(warning("unsafe_code", f"this {what} is `unsafe`", span))


def _refuse_forbidden(cx: CrateContext, lints: list[ast.MetaItem]) -> None:
    for outer in cx.crate.lint_levels:
        for lint in lints if outer.level == "forbid" else ():
            if lint.name in outer.names and (outer.span is None or outer.span.contains(lint.span)):
                message = f"`{lint.name}` is under a `forbid`, which nothing can relax"
                cx.emit(error("E0453", message, lint.span))


def check_attributes(cx: CrateContext, attrs: list[ast.Attribute], site: Site, owner: Def) -> None:
    """Any attribute that is not built in must name an attribute macro, all of which are inert."""
    if attrs and not cx.crate.is_library:
        _check_built_in(cx, attrs, site, owner)
    for attribute in attrs:
        path = attribute.path
        first = path.segments[0].ident.name
        is_known = first in _TOOLS if len(path.segments) > 1 else first in _BUILT_IN
        if is_known or path.segments[0].span.file.is_library:
            continue
        is_helper = path.text in _HELPERS or owner in cx.outside_derives
        if is_helper and not expand.walk_macro_path(cx, path, site, expand.ATTRIBUTE).trail:
            continue
        macro = expand.resolve_macro(cx, path, site, expand.ATTRIBUTE)
        if type(macro) is Outside and not is_helper:
            cx.emit(unsupported(macro.feature, path.span))


def _check_built_in(cx: CrateContext, attrs: list[ast.Attribute], site: Site, owner: Def) -> None:
    for attribute in attrs:
        if attribute.path.text in _BUILT_IN:
            if len(attribute.args) > 1:
                _expand_value(cx, attribute, site)
            for diagnostic in form_errors(attribute):
                cx.emit(diagnostic)
    if attrs is getattr(owner.node, "attrs", None):
        for diagnostic in placement_errors(owner.node):
            cx.emit(diagnostic)


def _expand_value(cx: CrateContext, attribute: ast.Attribute, site: Site) -> None:
    """The value of `#[name = value]` is a literal, or a macro call that gives one."""
    equals, *value = attribute.args
    depth = cx.macro_depth
    while len(value := unwrapped(value)) > 1:
        from oxidec.parser.builtin_macros.call import as_macro_call

        if (call := as_macro_call(value)) is None:
            break
        if (expanded := expand.expand_tokens(cx, call, site, depth)) is None:
            return
        value, depth = expanded, depth + 1
    if len(value) == 1 and type(value[0]) is Token and is_literal(value[0]):
        attribute.args = [equals, *value]
    else:
        cx.emit(error(None, "an attribute's value must be a literal", span_of(attribute.args[1:])))


def outside_attribute(cx: CrateContext, attrs: list[ast.Attribute]) -> Outside | None:
    """An attribute such as `#[tokio::main]`, which may make anything of what it stands on."""
    for attribute in attrs:
        first, *rest = attribute.path.segments
        crate = cx.preludes.crate_named(first.ident.name) if rest else None
        if crate and type(crate.res) is Outside:
            return crate.res
    return None


def run_derives(cx: CrateContext, definition: Def, site: Site) -> list[ast.Item]:
    attrs = [attribute for attribute in definition.node.attrs if attribute.name == "derive"]
    if not attrs:
        return []
    from oxidec.parser.derive import derive, derive_paths

    calls: list[tuple[str, Expansion]] = []
    for path in [path for attribute in attrs for path in derive_paths(attribute, cx.sink)]:
        macro = expand.resolve_macro(cx, path, site, expand.DERIVE)
        if type(macro) is Def:
            name = macro.attribute("builtin_derive").items()[0].name
            calls.append((name, Expansion(macro.name, path.span, macro, 1)))
            continue
        cx.outside_derives.add(definition)
        if type(macro) is Outside:
            cx.emit_for_missing_item(unsupported(macro.feature, path.span), path, site.owner)
    is_copy = any(name == "Copy" for name, _ in calls)
    return [
        item
        for name, expansion in calls
        for item in derive(name, definition.node, expansion, cx.sink, is_copy=is_copy)
    ]
