"""Makes the `Def` of an item, and binds its name."""

from __future__ import annotations

from typing import Any

from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve import errors
from oxidec.resolve.context import CrateContext, Site
from oxidec.resolve.defs import Def, DefKind
from oxidec.resolve.lookup import scope_of
from oxidec.resolve.scopes import MACROS, TYPES, VALUES, Binding, Outside, Scope, narrower

_KINDS: dict[type, DefKind] = {
    ast.Mod: DefKind.MODULE,
    ast.Struct: DefKind.STRUCT,
    ast.Union: DefKind.UNION,
    ast.Enum: DefKind.ENUM,
    ast.Trait: DefKind.TRAIT,
    ast.Impl: DefKind.IMPL,
    ast.TyAlias: DefKind.TYPE_ALIAS,
    ast.Fn: DefKind.FN,
    ast.Const: DefKind.CONST,
    ast.Static: DefKind.STATIC,
}
_ASSOCIATED_KINDS: dict[type, DefKind] = {
    ast.TyAlias: DefKind.ASSOC_TYPE,
    ast.Fn: DefKind.ASSOC_FN,
    ast.Const: DefKind.ASSOC_CONST,
}
_VALUE_NODES = (ast.Fn, ast.Const, ast.Static)


def define_item(cx: CrateContext, item: Any, site: Site) -> Def:
    owner = site.owner
    is_associated = owner.kind in (DefKind.IMPL, DefKind.TRAIT) and type(item) in _ASSOCIATED_KINDS
    kind = (_ASSOCIATED_KINDS if is_associated else _KINDS)[type(item)]
    name = "" if kind is DefKind.IMPL else item.ident.name
    definition = cx.define(kind, name, owner, item, _header(item))
    if is_associated or owner.kind is DefKind.MODULE:
        owner.children.append(definition)
    if owner.kind is DefKind.TRAIT:
        definition.visibility = owner.visibility
    elif not (kind is DefKind.IMPL or (owner.kind is DefKind.IMPL and owner.node.trait_ref)):
        definition.visibility = resolve_visibility(cx, item.vis, site.scope)
    if kind in (DefKind.MODULE, DefKind.ENUM, DefKind.TRAIT):
        definition.scope = Scope(definition)
    read_library_marks(definition, item.attrs)
    if name and owner.kind is not DefKind.IMPL:
        scope = owner.scope if is_associated else site.scope
        namespace = VALUES if type(item) in _VALUE_NODES else TYPES
        _bind(cx, scope, definition, namespace, definition.visibility)
    if kind is DefKind.ENUM:
        for variant in item.variants:
            _define_variant(cx, variant, definition)
    elif kind is DefKind.STRUCT or kind is DefKind.UNION:
        visibilities = [resolve_visibility(cx, field.vis, site.scope) for field in item.fields]
        definition.field_visibilities = tuple(visibilities)
        _bind_constructor(cx, site.scope, definition)
    return definition


def _define_variant(cx: CrateContext, variant: ast.Variant, enum: Def) -> None:
    definition = cx.define(DefKind.VARIANT, variant.ident.name, enum, variant, variant.ident.span)
    definition.visibility = enum.visibility
    definition.field_visibilities = (enum.visibility,) * len(variant.fields)
    enum.children.append(definition)
    read_library_marks(definition, variant.attrs)
    _bind(cx, enum.scope, definition, TYPES, enum.visibility)
    _bind_constructor(cx, enum.scope, definition)


def _bind_constructor(cx: CrateContext, scope: Scope, definition: Def) -> None:
    if getattr(definition.node, "shape", "named") == "named":
        return
    visibility = definition.visibility
    for field_visibility in definition.field_visibilities:
        visibility = narrower(visibility, field_visibility)
    if definition.attribute("non_exhaustive"):
        visibility = narrower(visibility, cx.crate.root)
    _bind(cx, scope, definition, VALUES, visibility)


def define_macro(cx: CrateContext, item: ast.MacroRules, site: Site) -> Def:
    """A library's derives and attributes are items of their module, as procedural macros are."""
    macro = cx.define(DefKind.MACRO, item.ident.name, site.owner, item, _header(item))
    read_library_marks(macro, item.attrs)
    if macro.attribute("macro_export"):
        _bind(cx, cx.crate.root.scope, macro, MACROS, None)
    elif not cx.crate.is_library:
        macro.visibility = cx.crate.root
    elif macro.attribute("builtin_derive") or macro.attribute("builtin_attribute"):
        _bind(cx, site.scope, macro, MACROS, None)
    return macro


def read_library_marks(definition: Def, attrs: list[ast.Attribute]) -> None:
    if not definition.crate.is_library:
        return
    attrs[:] = [attribute for attribute in attrs if attribute.name != "doc"]
    for attribute in attrs:
        if attribute.name == "lang" and (name := attribute.string()):
            definition.lang = name
            definition.crate.lang_items[name] = definition.index
        elif attribute.name == "unsupported":
            definition.unsupported = attribute.string()
        elif attribute.name == "incomplete":
            definition.scope.gap = Outside(f"all of `{definition.path}`")


def _bind(
    cx: CrateContext, scope: Scope, definition: Def, namespace: int, visibility: Def | None
) -> None:
    binding = Binding(definition, visibility, definition.span)
    define_name(cx, scope, definition.node.ident, namespace, binding)


def define_name(
    cx: CrateContext, scope: Scope, ident: ast.Ident, namespace: int, binding: Binding
) -> None:
    if ident.name == "_":
        return
    earlier = scope.items[namespace].setdefault(ident.name, binding)
    if earlier.is_gap:
        scope.items[namespace][ident.name] = binding
    elif earlier is not binding and not binding.is_gap:
        cx.emit(errors.defined_twice(ident.name, earlier, binding))


def resolve_visibility(
    cx: CrateContext, visibility: ast.Visibility | None, scope: Scope
) -> Def | None:
    """A restriction must name an enclosing module, so it needs no imports."""
    if visibility is None:
        return scope.module
    path = visibility.path
    if path is None:
        return None
    idents = [segment.ident for segment in path.segments]
    walk = cx.names.walk(idents, path.is_global, TYPES, scope, lambda _ident, _namespace: None)
    target = scope_of(walk.binding)
    if target is not None and target.owner.kind is DefKind.MODULE:
        if scope.module.can_see(target.owner):
            return target.owner
        cx.emit(errors.visibility_not_ancestor(path))
    elif walk.binding is not None:
        cx.emit(errors.wrong_kind("E0577", "module", errors.describe(walk.binding.res), path))
    else:
        cx.emit(errors.unresolved_visibility(path, walk.trail))
    return None


def _header(item: Any) -> Span:
    if type(item) is ast.Fn:
        return item.sig.span
    if type(item) is ast.Impl:
        return item.header_span
    end: Span = item.ident.span
    if type(item) is ast.Const or type(item) is ast.Static:
        end = item.ty.span
    elif getattr(item, "generics", None) and item.generics.params:
        end = item.generics.span
    whole: Span = item.span
    return Span(whole.file, whole.lo, end.hi, whole.context) if whole.contains(end) else whole
